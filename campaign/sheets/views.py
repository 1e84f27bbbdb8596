"""On these pages a GM lists, reads, edits and prints sheets."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.translation import gettext
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from campaign.access.gms import author_of, gm_view, still_gm
from campaign.journal import AlreadyDone, Author
from campaign.journal.invariants import to_mend
from campaign.journal.recorder import entries_by
from campaign.journal.revisions import Conflict
from campaign.live.regions import Dismissed, Moment, Part, Regions, Subscription
from campaign.live.response import stream_response
from campaign.models import Campaign, Character, Scene
from campaign.names import fold, sort_key
from campaign.refusal import Refusal
from campaign.sheets.catalog import Catalog
from campaign.sheets.forms import PortraitForm, SheetForm
from campaign.sheets.portraits import set_portrait
from campaign.sheets.printout import print_layout
from campaign.sheets.services import (
    create_sheet,
    duplicate_sheet,
    edit_sheet,
    find_character,
    made_for_scene,
    set_archived,
)
from campaign.sheets.sheet import Sheet
from campaign.sheets.values import blank_sheet
from campaign.stored import Who
from campaign.web.editor import save_dialog
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.paging import paged
from campaign.web.responses import CONFLICT, action, refusable, show_refusal


@gm_view
def characters(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    search = request.GET.get("q", "").strip()
    wanted = fold(search)
    cast = campaign.characters.filter(copy_of=None).values_list("archived", "is_player", "name", "pk")
    order = sorted(
        (archived, archived or not is_player, sort_key(name), pk)
        for archived, is_player, name, pk in cast
        if not wanted or wanted in fold(name)
    )
    # The party is on every page.
    party = [pk for _, is_paged, _, pk in order if not is_paged]
    others = paged(request, [pk for _, is_paged, _, pk in order if is_paged])
    listed = [*party, *others.rows]
    stored = campaign.characters.defer("gm_notes").in_bulk(listed)
    found = [stored[pk] for pk in listed if pk in stored]
    context = {
        "campaign": campaign,
        "search": search,
        "paged": others,
        "has_levels": campaign.has_levels(),
        "party": [each for each in found if each.is_player and not each.archived],
        "npcs": [each for each in found if not each.is_player and not each.archived],
        "archived": [each for each in found if each.archived],
    }
    return render(request, "sheets/list.html", context)


@gm_view
def things_to_mend(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """This checks the whole campaign, so the list of sheets does not wait for it."""
    problems = to_mend(campaign)
    context = {"campaign": campaign, "to_mend": problems}
    return render(request, "sheets/to_mend.html", context) if problems else HttpResponse()


@gm_view
def character(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    shown = get_object_or_404(campaign.characters, key=key)
    context = {"campaign": campaign, "character": shown, "parts": _parts(campaign, shown)}
    return render(request, "sheets/character.html", context)


@gm_view
def character_stream(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    require_gm = still_gm(request)
    language = request.LANGUAGE_CODE

    def regions(moment: Moment) -> Regions:
        require_gm(moment)
        shown = moment.campaign.characters.filter(key=key).first()
        if shown is None:
            raise Dismissed
        return {"sheet": moment.once(("sheet page", key, language), lambda: _parts(moment.campaign, shown))}

    return stream_response(request, campaign, Subscription(campaign.pk, language, regions))


@gm_view
@action
def duplicate(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    twin = duplicate_sheet(author_of(request, campaign), key)
    return HttpResponseClientRedirect(reverse("edit_character", args=[campaign.key, twin.key]))


@gm_view
@action
def archive(request: HttpRequest, campaign: Campaign, key: str, archived: bool) -> HttpResponse:
    set_archived(author_of(request, campaign), key, archived)
    return HttpResponseClientRefresh()


def _parts(campaign: Campaign, shown: Character) -> list[Part]:
    context = {"campaign": campaign, "character": shown, "sheet": Sheet(shown, Catalog(campaign)), "is_gm": True}
    return [("sheet", render_to_string("sheets/character.html#live", context))]


@gm_view
def print_page(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    sheet = Sheet(get_object_or_404(campaign.characters, key=key), Catalog(campaign))
    return render(request, "sheets/print.html", {"campaign": campaign, "sheet": sheet} | print_layout(sheet))


@gm_view
def new_character(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    sheet = blank_sheet(campaign, is_player=request.GET.get("npc") != "1")
    scene = campaign.scenes.filter(key=request.GET.get("scene", "")).first()
    # An NPC who is prepared for later must not appear on the phones.
    if scene or "aside" in request.GET:
        sheet.character.in_scene = False
    form = SheetForm(sheet, posted(request))
    if form.is_valid() and (key := _create(form, author := form_author(request, campaign))):
        if scene:
            made_for_scene.send(Scene, author=author, scene=scene.key, character=key)
        if "again" not in request.POST:
            at_table = f"{campaign.get_absolute_url()}?who={key}"
            return redirect("edit_scene", campaign.key, scene.key) if scene else redirect(at_table)
        messages.success(request, gettext("The sheet of %(name)s is saved.") % {"name": form.cleaned_data["name"]})
        return redirect(request.get_full_path())
    return _editor(request, campaign, form, scene)


@gm_view
def edit_character(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    character = get_object_or_404(campaign.characters, key=key)
    form = SheetForm(Sheet(character, Catalog(campaign)), posted(request))
    unsaved = save_sheet_form(form, form_author(request, campaign))
    return _editor(request, campaign, unsaved) if unsaved else redirect(character)


@gm_view
@refusable
def portrait(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse | None:
    character = find_character(campaign, key)
    form = PortraitForm(character, posted(request))
    if not form.is_bound:
        return render(request, "sheets/portrait.html", {"character": character, "form": form})
    return save_dialog(request, form, partial(set_portrait, author_of(request, campaign), key))


def save_sheet_form(form: SheetForm, author: Author) -> SheetForm | None:
    """Save the form and return None, or return the form to show, with its errors or the conflict."""
    if not form.is_valid():
        return form
    try:
        edit_sheet(author, form.sheet.key, form.changes, form.opened, for_player=form.for_player)
    except AlreadyDone:
        pass
    except Conflict as conflict:
        character = get_object_or_404(author.campaign.characters, key=form.sheet.key)
        return form.after_conflict(Sheet(character, Catalog(author.campaign)), conflict)
    except Refusal as refusal:
        show_refusal(form, refusal)
        return form
    return None


def _create(form: SheetForm, author: Author) -> str | None:
    try:
        return create_sheet(author, form.changes).key
    except AlreadyDone:
        return next(entries_by(author).get().for_gm.find(Who)).key
    except Refusal as refusal:
        show_refusal(form, refusal)
        return None


def _editor(request: HttpRequest, campaign: Campaign, form: SheetForm, scene: Scene | None = None) -> HttpResponse:
    status = CONFLICT if form.their_changes else status_of(form)
    return render(request, "sheets/editor.html", {"campaign": campaign, "form": form, "scene": scene}, status=status)
