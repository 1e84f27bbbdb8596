"""The dialog of a saved spell, on its character's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.access.gms import author_of, gm_view
from campaign.journal.revisions import Conflict
from campaign.models import Campaign, SavedSpell
from campaign.sheets.catalog import Catalog
from campaign.sheets.services import find_character
from campaign.sheets.sheet import Sheet
from campaign.web.page_forms import posted
from campaign.web.responses import REFUSED, action, refusable, valid
from rolls.magic import services as spells
from rolls.magic.editor import SavedSpellForm


@gm_view
@refusable
def edit(request: HttpRequest, campaign: Campaign, key: str, spell: str = "") -> HttpResponse | None:
    owner = find_character(campaign, key)
    stored = spells.find_spell(owner, spell) if spell else SavedSpell(character=owner)
    form = SavedSpellForm(Sheet(owner, Catalog(campaign)), stored, posted(request))
    if not form.is_bound:
        return render(request, "magic/spell_editor.html", {"campaign": campaign, "spell": stored, "form": form})
    try:
        spells.revise_spell(author_of(request, campaign), key, valid(form).edit, spell)
    except Conflict as conflict:
        context = {"conflict": conflict, "contested": form.contested(conflict)}
        return render(request, "scenes/conflict.html", context, status=REFUSED)
    return None


@gm_view
@action
def delete(request: HttpRequest, campaign: Campaign, key: str, spell: str) -> None:
    spells.delete_spell(author_of(request, campaign), key, spell)
