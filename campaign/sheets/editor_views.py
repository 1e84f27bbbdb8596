from contextlib import suppress
from dataclasses import replace

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext

from campaign.access.gms import gm_view
from campaign.journal import AlreadyDone, Author
from campaign.journal.revisions import Revision
from campaign.models import Campaign, Scene
from campaign.refusal import Refusal
from campaign.sheets.catalog import Catalog
from campaign.sheets.forms import SheetForm
from campaign.sheets.services import Conflict, create_sheet, edit_sheet
from campaign.sheets.sheet import Sheet
from campaign.sheets.values import blank_sheet
from campaign.stored import Who
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.refusals import show_refusal
from campaign.web.responses import CONFLICT
from rolls.scenes.services import edit_scene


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
            with suppress(Refusal):  # The scene has just been deleted, and the sheet stands without it.
                edit_scene(replace(author, token=""), scene.key, Revision({}), cast=[key])
        if scene and "again" not in request.POST:
            return redirect("edit_scene", campaign.key, scene.key)
        if "again" not in request.POST:
            return redirect(f"{campaign.get_absolute_url()}?who={key}")
        messages.success(request, gettext("The sheet of %(name)s is saved.") % {"name": form.cleaned_data["name"]})
        return redirect(request.get_full_path())
    return _editor(request, campaign, form, scene)


@gm_view
def edit_character(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    character = get_object_or_404(campaign.characters, key=key)
    form = SheetForm(Sheet(character, Catalog(campaign)), posted(request))
    unsaved = save_sheet_form(form, form_author(request, campaign))
    return _editor(request, campaign, unsaved) if unsaved else redirect(character)


def save_sheet_form(form: SheetForm, author: Author) -> SheetForm | None:
    """Nothing once it is saved; otherwise the form to show, with its errors or the conflict."""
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
        return next(author.campaign.entries.get(token=author.token).for_gm.find(Who)).key
    except Refusal as refusal:
        show_refusal(form, refusal)
        return None


def _editor(request: HttpRequest, campaign: Campaign, form: SheetForm, scene: Scene | None = None) -> HttpResponse:
    status = CONFLICT if form.their_changes else status_of(form)
    return render(request, "sheets/editor.html", {"campaign": campaign, "form": form, "scene": scene}, status=status)
