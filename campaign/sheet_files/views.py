"""The import page: a file or a paste, its preview, and the confirmation."""

from contextlib import suppress
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.utils.translation import gettext

from campaign import limits
from campaign.access.gms import gm_view
from campaign.children import ChildEnded
from campaign.explain import explain
from campaign.hosting.sharing import apart
from campaign.journal import AlreadyDone, Author
from campaign.journal.recorder import Interrupted
from campaign.models import Campaign
from campaign.names import fold, sort_key
from campaign.refusal import Refusal
from campaign.sheet_files.exporting import cast_csv, forum
from campaign.sheet_files.forms import ADDING, DOUBTS, MOST_BYTES, TOO_LARGE, ImportForm, too_large
from campaign.sheet_files.importing.highlights import highlighted
from campaign.sheet_files.importing.plans import ImportPlan, SheetFile, plan_import
from campaign.sheet_files.importing.preview import digest_of, looks_foreign, previews_of
from campaign.sheet_files.importing.questions import destinations, questions_of
from campaign.sheet_files.importing.services import StalePreview, import_sheets
from campaign.sheets.catalog import Catalog
from campaign.sheets.sheet import Sheet, sheets_of
from campaign.text.encodings import CODE_PAGES
from campaign.web.page_forms import form_author, posted
from campaign.web.responses import REFUSED
from campaign.web.uploads import takes_upload

UNREAD_SHOWN = 10_000
# Reading so many bytes, or loading so many sheets to compare them, takes longer than starting a process.
_LONG_FILE, _LARGE_CAST = 20_000, 200


class _Asked(NamedTuple):
    """What the form holds, in a shape that a child process can take. An `author` confirms the import."""

    campaign: Campaign
    source: SheetFile | None
    answers: dict[str, str]
    code_page_field: str
    author: Author | None
    previewed: str


# A paste may come along with the file of the last preview, which Base64 makes a third larger.
@takes_upload(limits.SHEET_FILE_MB, TOO_LARGE, copies=1 + 4 / 3)
@gm_view
def import_page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = ImportForm(posted(request), request.FILES or None)
    source = form.source if form.is_valid() else None
    author = form_author(request, campaign) if "confirm" in request.POST else None
    asked = _Asked(campaign, source, form.answers, form.code_page_field, author, request.POST.get("previewed", ""))
    if not source:
        shown = _shown(asked, problems=[str(problem) for problems in form.errors.values() for problem in problems])
    elif len(source.data) < _LONG_FILE and campaign.characters.count() < _LARGE_CAST:
        shown = _answer(asked)
    else:
        try:
            shown = apart(_answer, asked, writes=bool(author))
        except ChildEnded:
            problem = gettext("The work was cut short. Show the preview to see what is left.")
            shown = _shown(asked, problems=[problem], is_cut_short=True)
    if not shown:
        messages.success(request, gettext("The sheets are imported. One Undo in the journal takes them all back."))
        return redirect("characters", campaign.key)
    if "HX-Request" in request.headers:
        return HttpResponse(shown["preview"] + shown["source"])
    context = {"campaign": campaign, "form": form, "most_bytes": MOST_BYTES, "too_large": too_large()}
    return render(request, "sheet_files/import.html", context | shown, status=REFUSED if shown["is_refused"] else 200)


def _answer(asked: _Asked) -> dict[str, Any]:
    """Return nothing once the sheets are imported, or else what to show."""
    assert asked.source
    try:
        if asked.author:
            with suppress(StalePreview):
                import_sheets(asked.author, asked.source, asked.previewed)
                return {}
        return _shown(asked, plan_import(asked.campaign, asked.source))
    except AlreadyDone:
        return {}
    except Refusal as refusal:
        return _shown(asked, problems=[explain(refusal)], is_cut_short=isinstance(refusal, Interrupted))


def _shown(asked: _Asked, plan: ImportPlan | None = None, **outcome: object) -> dict[str, Any]:
    traits = [(trait.key, trait.name) for trait in asked.campaign.traits.filter(retired=False)]
    context: dict[str, Any] = asked._asdict() | {
        **outcome,
        "questions": questions_of(plan, asked.answers),
        "destinations": destinations(asked.campaign, plan, asked.answers),
        "code_pages": CODE_PAGES.items(),
        "adding": ADDING.items(),
        "traits": sorted(traits, key=lambda trait: sort_key(trait[1])),
    }
    if plan:
        doubts = plan.reading.doubts
        skipped = [doubt.why for doubt in doubts[DOUBTS:] if not doubt.settled]
        unread = [*skipped, *plan.reading.unread, *plan.overflow]
        context |= {
            "plan": plan,
            "digest": digest_of(plan),
            "highlighted": highlighted(plan.reading),
            "guesses": plan.reading.guesses[:DOUBTS],
            "doubts": doubts[:DOUBTS],
            "skipped": sum(not doubt.settled for doubt in doubts),
            "previews": previews_of(plan),
            "foreign": looks_foreign(plan),
            "unread": "\n".join(map(str, unread[:UNREAD_SHOWN])),
            "unread_left_out": len(unread[UNREAD_SHOWN:]),
        }
    return {
        "preview": render_to_string("sheet_files/import.html#preview", context),
        "source": render_to_string("sheet_files/import_source.html", context),
        "is_refused": bool(outcome.get("problems")),
        "has_plan": bool(plan),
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
