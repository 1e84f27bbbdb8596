from functools import partial

from django.http import HttpResponse

from campaign.explain import explain
from campaign.models import SavedSpell
from campaign.sheets.services import find_character
from campaign.sheets.sheet import Sheet
from campaign.web.responses import REFUSED, valid
from rolls.magic import services
from rolls.magic.forms import SavedSpellForm, SpellForm
from rolls.play import acts, life_cycle
from rolls.play.calls import Call, gm_action, gm_dialog
from rolls.play.forms import RollForm, sides_of
from rolls.rules.magic.casting import Backlash


@gm_dialog
def edit(call: Call, key: str, spell: str = "") -> HttpResponse | None:
    owner = find_character(call.campaign, key)
    stored = services.find_spell(owner.spells.all(), spell) if spell else SavedSpell(character=owner)
    form = SavedSpellForm(Sheet(owner, call.table.catalog), stored, call.posted)
    save = partial(services.revise_spell, call.author, key, key=spell)
    return call.edit(form, save, "magic/spell_editor.html", spell=stored)


@gm_action
def keep(call: Call) -> HttpResponse | None:
    """Save the spell that the roll panel holds."""
    sides, spell = sides_of(call.read(RollForm), call.table), valid(SpellForm(call.posted)).spell
    try:
        for side in sides[:1]:
            services.keep(call.author, side, spell, replacing=call.request.POST.get("replacing", ""))
    except services.NameInUse as refusal:
        life_cycle.refuse_repeat(call.author)
        return call.render("magic/panel.html#replace", REFUSED, message=explain(refusal), key=refusal.key)
    return None


@gm_action
def backlash(call: Call, key: str) -> None:
    acts.perform(call.author, Backlash(key), call.cup, shown=call.shown)
