"""The import page: a file or a paste, its preview, and the confirmation."""

from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from campaign import limits
from campaign.accounts.access import gm_view
from campaign.explain import explain
from campaign.forms.sheet_import import ADDING, MOST_BYTES, ImportForm, too_large
from campaign.journal import AlreadyDone
from campaign.models import Campaign
from campaign.names import sort_key
from campaign.refusal import Refusal
from campaign.sheet_files.arrivals import Plan, plan_import
from campaign.sheet_files.imports import import_sheets
from campaign.sheet_files.preview import previews_of
from campaign.views.page_forms import form_author, posted, status_of

TOO_LARGE = 413
UNREAD_SHOWN = 10_000


@csrf_exempt
@gm_view
def import_page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """The CSRF check comes second: it reads the body, and would answer a huge one with no word of the limit."""
    if int(request.META.get("CONTENT_LENGTH") or 0) > settings.DATA_UPLOAD_MAX_MEMORY_SIZE:
        context = _context(campaign, ImportForm(), None) | {"problems": [too_large()]}
        return render(request, "sheets/import.html", context, status=TOO_LARGE)
    return _preview_or_import(request, campaign)


@csrf_protect
def _preview_or_import(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form, plan = ImportForm(posted(request), request.FILES or None), None
    confirming = "confirm" in request.POST
    try:
        if form.is_valid() and form.source:
            if confirming and request.POST.get("previewed") == form.signature:
                import_sheets(form_author(request, campaign), form.source)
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
    questions = form.answers
    context: dict[str, Any] = {}
    if plan:
        unknown, unread = dict.fromkeys(plan.reading.unknown, ""), plan.reading.unread
        questions = {label: answer for label, answer in questions.items() if answer or label in unknown}
        questions |= {label: "" for label in unknown if label not in questions}
        context = {
            "plan": plan,
            "previews": previews_of(plan),
            "unread": "\n".join(map(str, unread[:UNREAD_SHOWN])),
            "unread_left_out": len(unread[UNREAD_SHOWN:]),
        }
    traits = [(trait.key, trait.name) for trait in campaign.traits.filter(retired=False)]
    return context | {
        "campaign": campaign,
        "form": form,
        "problems": [problem for problems in form.errors.values() for problem in problems],
        "questions": list(questions.items())[: limits.TRAITS],
        "adding": ADDING.items(),
        "traits": sorted(traits, key=lambda trait: sort_key(trait[1])),
        "most_bytes": MOST_BYTES,
        "too_large": too_large(),
    }
