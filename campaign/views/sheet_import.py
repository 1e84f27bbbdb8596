"""The import page: a file or a paste, its preview, and the confirmation."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from campaign import limits
from campaign.accounts.access import gm_view
from campaign.explain import explain
from campaign.forms.import_questions import destinations, questions_of
from campaign.forms.sheet_import import ADDING, DOUBTS, MOST_BYTES, TOO_LARGE, ImportForm, too_large
from campaign.journal import AlreadyDone
from campaign.models import Campaign
from campaign.names import sort_key
from campaign.refusal import Refusal
from campaign.sheet_files.arrivals import Plan, plan_import
from campaign.sheet_files.imports import Outdated, import_sheets
from campaign.sheet_files.preview import digest_of, looks_foreign, previews_of
from campaign.text.encodings import CODE_PAGES
from campaign.views.page_forms import form_author, posted, status_of
from campaign.views.uploads import takes_upload

UNREAD_SHOWN = 10_000


# A paste may come along with the file of the last preview, which Base64 makes a third larger.
@takes_upload(limits.SHEET_FILE_MB, TOO_LARGE, copies=1 + 4 / 3)
@gm_view
def import_page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form, plan = ImportForm(posted(request), request.FILES or None), None
    confirming = "confirm" in request.POST
    try:
        if form.is_valid() and form.source:
            if confirming:
                with suppress(Outdated):
                    import_sheets(form_author(request, campaign), form.source, request.POST.get("previewed", ""))
                    return _done(request, campaign)
            plan = plan_import(campaign, form.source)
    except AlreadyDone:
        return _done(request, campaign)
    except Refusal as refusal:
        form.add_error(None, explain(refusal))
    context = _context(campaign, form, plan) | {"outdated": confirming}
    if "HX-Request" in request.headers:
        return render(request, "sheets/import.html#preview", context)
    return render(request, "sheets/import.html", context, status=status_of(form))


def _done(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    messages.success(request, gettext("The sheets are imported. One Undo in the journal takes them all back."))
    return redirect("characters", campaign.key)


def _context(campaign: Campaign, form: ImportForm, plan: Plan | None) -> dict[str, Any]:
    context: dict[str, Any] = {}
    if plan:
        doubts = plan.reading.doubts
        skipped = [doubt.why for doubt in doubts[DOUBTS:] if not doubt.settled]
        unread = [*skipped, *plan.reading.unread, *plan.overflow]
        context = {
            "plan": plan,
            "digest": digest_of(plan),
            "doubts": doubts[:DOUBTS],
            "skipped": sum(not doubt.settled for doubt in doubts),
            "previews": previews_of(plan),
            "foreign": looks_foreign(plan),
            "unread": "\n".join(map(str, unread[:UNREAD_SHOWN])),
            "unread_left_out": len(unread[UNREAD_SHOWN:]),
        }
    traits = [(trait.key, trait.name) for trait in campaign.traits.filter(retired=False)]
    return context | {
        "campaign": campaign,
        "form": form,
        "problems": [problem for problems in form.errors.values() for problem in problems],
        "questions": questions_of(plan, form.answers),
        "destinations": destinations(campaign, plan, form.answers),
        "code_pages": CODE_PAGES.items(),
        "sides": form.sides,
        "adding": ADDING.items(),
        "traits": sorted(traits, key=lambda trait: sort_key(trait[1])),
        "most_bytes": MOST_BYTES,
        "too_large": too_large(),
    }
