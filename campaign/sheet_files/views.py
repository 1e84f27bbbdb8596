"""The import page: a file or a paste, its preview, and the confirmation."""

import weakref
from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext

from campaign import limits
from campaign.access.gms import gm_view
from campaign.explain import explain
from campaign.hosting.sharing import giving_way
from campaign.journal import AlreadyDone
from campaign.models import Campaign
from campaign.names import fold, sort_key
from campaign.refusal import Refusal
from campaign.sheet_files.exporting import cast_csv, forum
from campaign.sheet_files.forms import ADDING, DOUBTS, MOST_BYTES, TOO_LARGE, ImportForm, too_large
from campaign.sheet_files.importing.highlights import highlighted
from campaign.sheet_files.importing.plans import ImportPlan, plan_import
from campaign.sheet_files.importing.preview import digest_of, looks_foreign, previews_of
from campaign.sheet_files.importing.questions import destinations, questions_of
from campaign.sheet_files.importing.services import StalePreview, import_sheets
from campaign.sheets.catalog import Catalog
from campaign.sheets.sheet import Sheet, sheets_of
from campaign.text.encodings import CODE_PAGES
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.uploads import takes_upload

UNREAD_SHOWN = 10_000


# A paste may come along with the file of the last preview, which Base64 makes a third larger.
@takes_upload(limits.SHEET_FILE_MB, TOO_LARGE, copies=1 + 4 / 3)
@gm_view
@giving_way()
def import_page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form, plan = ImportForm(posted(request), request.FILES or None), None
    confirming = "confirm" in request.POST
    try:
        if form.is_valid() and form.source:
            if confirming:
                with suppress(StalePreview):
                    import_sheets(form_author(request, campaign), form.source, request.POST.get("previewed", ""))
                    return _done(request, campaign)
            plan = plan_import(campaign, form.source)
    except AlreadyDone:
        return _done(request, campaign)
    except Refusal as refusal:
        form.add_error(None, explain(refusal))
    context = _context(campaign, form, plan) | {"outdated": confirming}
    if "HX-Request" in request.headers:
        response = render(request, "sheet_files/import.html#preview", context | {"is_refreshed": True})
    else:
        response = render(request, "sheet_files/import.html", context, status=status_of(form))
    context.get("previews", []).clear()
    return response


def _done(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    messages.success(request, gettext("The sheets are imported. One Undo in the journal takes them all back."))
    return redirect("characters", campaign.key)


def _context(campaign: Campaign, form: ImportForm, plan: ImportPlan | None) -> dict[str, Any]:
    context: dict[str, Any] = {}
    if plan:
        doubts = plan.reading.doubts
        skipped = [doubt.why for doubt in doubts[DOUBTS:] if not doubt.settled]
        unread = [*skipped, *plan.reading.unread, *plan.overflow]
        context = {
            # A template's context is left to the garbage collector, which would stop every table for 200 ms to free a
            # large plan. So the context does not keep the plan, and its previews are emptied after use.
            "plan": weakref.proxy(plan),
            "digest": digest_of(plan),
            "source": highlighted(plan.reading),
            "guesses": plan.reading.guesses[:DOUBTS],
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


@gm_view
def cast(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    stored = campaign.characters.filter(archived=False, copy_of=None)
    listed = sorted(stored, key=lambda character: (not character.is_player, sort_key(character.name)))
    catalog = Catalog(campaign)
    filename = f"{slugify(fold(campaign.name)) or 'paravent'}.csv"
    return HttpResponse(
        cast_csv.write(sheets_of(listed, catalog), catalog),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


@gm_view
def forum_text(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    sheet = Sheet(get_object_or_404(campaign.characters, key=key), Catalog(campaign))
    return render(request, "sheet_files/forum.html", {"text": forum.write(sheet)})
