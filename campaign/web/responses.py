"""A request that acts gets a short answer. What it changed reaches the page by the stream, as it does everyone's."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_POST

from campaign.access.gms import author_of
from campaign.access.seats import Visit
from campaign.explain import explain
from campaign.journal import AlreadyDone, Author
from campaign.journal.recorder import refuse_repeat
from campaign.journal.undo import Blocked
from campaign.models import Campaign
from campaign.refusal import Invalid, Refusal

CONFLICT = 409
REFUSED = 422
BLOCKERS_SHOWN = 8

Form = TypeVar("Form", bound=BaseForm)


def refusable(view: Callable[..., HttpResponseBase | None]) -> Callable[..., HttpResponseBase]:
    """No answer means done. A refusal becomes an alert, which the page shows beside the control that was used."""

    @wraps(view)
    def answered(request: HttpRequest, place: Campaign | Visit | Author, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            try:
                return view(request, place, *args, **kwargs) or HttpResponse(status=204)
            except Refusal:
                # Whatever is wrong with it now, an act that has already been done is only a repeat.
                refuse_repeat(author_of(request, place if isinstance(place, Campaign) else place.campaign))
                raise
        except AlreadyDone:
            return HttpResponse(status=204, headers={"Paravent-Already-Done": "yes"})
        except Blocked as blocked:
            return _offer_to_undo_together(request, blocked)
        except Refusal as refusal:
            # A browser that asks for a whole page has no control to show an alert beside.
            template = "422.html" if "text/html" in request.headers.get("Accept", "") else "components/refusal.html"
            return render(request, template, {"message": explain(refusal)}, status=REFUSED)

    return answered


def action(view: Callable[..., HttpResponseBase | None]) -> Callable[..., HttpResponseBase]:
    return require_POST(refusable(view))


def opening_tab(key: str, url: str, title: str) -> HttpResponse:
    """Answer that the act is done, and that the GM screen should show in a tab the HTML that `url` serves."""
    return HttpResponse(status=204, headers={"Paravent-Tab": json.dumps({"key": key, "url": url, "title": title})})


def valid(form: Form) -> Form:
    """Return a small form if it is valid, or refuse with its first error, which shows as one alert."""
    if not form.is_valid():
        raise Refusal("%(problem)s", problem=first_error(form))
    return form


def _offer_to_undo_together(request: HttpRequest, blocked: Blocked) -> HttpResponse:
    campaign = blocked.entry.campaign
    context = {
        "campaign": campaign,
        "entry": blocked.entry,
        "breach": blocked.breach,
        "blockers": blocked.blockers,
        "shown": blocked.blockers[:BLOCKERS_SHOWN],
        "along_with": " ".join(blocker.key for blocker in blocked.blockers),
    }
    return render(request, "journal_pages/blocked.html", context, status=REFUSED)


_ONE_NAME_FIELD = {"name_fr": "name", "name_en": "name"}


def show_refusal(form: BaseForm, refusal: Refusal) -> None:
    """Put each problem beside its field, or on top where the form has no such field."""
    problems = refusal.problems if isinstance(refusal, Invalid) else {"": refusal}
    for name, problem in {_ONE_NAME_FIELD.get(name, name): problem for name, problem in problems.items()}.items():
        form.add_error(name if name in form.fields else None, explain(problem))


def first_error(form: BaseForm) -> str:
    name, errors = next(iter(form.errors.items()))
    label = form.fields[name].label if name in form.fields else None
    return f"{label} – {errors[0]}" if label else str(errors[0])
