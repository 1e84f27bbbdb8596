"""One small dialog, for whatever the GM makes up."""

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Character, Gear, Scene
from campaign.models.gear import BARE_HANDS
from campaign.sheets.services import edit_sheet
from campaign.web.fields import form_field
from rolls.invent import services
from rolls.invent.names import free_names
from rolls.play.calls import Call, gm_action, gm_page, gm_service


class NpcForm(forms.Form):
    name = form_field(Character, "name")
    figure = forms.IntegerField(min_value=1, max_value=limits.RATING)
    vitality = forms.IntegerField(label=_("vitality"), required=False, min_value=1, max_value=limits.VITALITY)
    weapon = forms.CharField(label=_("Weapon"), required=False, max_length=limits.NAME)
    worth = forms.CharField(label=_("Damage dice"), required=False, max_length=limits.NAME)


class ItemForm(forms.Form):
    who = forms.SlugField(label=_("Character"))
    kind = forms.ChoiceField(choices=Gear.Kind.choices)
    name = forms.CharField(label=_("Name"), max_length=limits.NAME)
    worth = forms.CharField(required=False, max_length=limits.NAME)


_KINDS = {"npc": _("NPC"), "scene": _("Scene"), "weapon": _("Weapon"), "armour": _("Armour")}


@gm_page
def dialog(call: Call) -> HttpResponse:
    table, asked = call.table, call.request.GET
    what = asked["what"] if asked.get("what") in _KINDS else "npc"
    who, kind = asked.get("who", ""), Gear.Kind.ARMOUR if what == "armour" else Gear.Kind.WEAPON
    here = [one for one in table.at_hand_and(0, keys=[who])[0] if one.in_scene or one.key == who]
    return call.render(
        "invent/dialog.html",
        kinds=_KINDS,
        what=what,
        who=who,
        here=sorted(here, key=lambda one: (one.key != who, one.is_player))[: limits.PARTICIPANTS],
        names=free_names(table),
        figure=services.usual_figure(table),
        vitality=table.catalog.usual_vitality,
        pools=table.rules.actions.counts_successes,
        has_levels=table.rules.has_levels,
        gear=[
            (gear.name, services.in_force(table, gear))
            for gear in table.catalog.gear.values()
            if gear.kind == kind and not gear.retired and gear.key != BARE_HANDS
        ],
    )


@gm_action
def make_npc(call: Call) -> None:
    said = call.read(NpcForm)
    weapon = services.NewGear(Gear.Kind.WEAPON, said["weapon"], said["worth"])
    services.make_npc(call.author, said["name"], said["figure"], weapon, said["vitality"])


@gm_action
def equip(call: Call) -> None:
    said = call.read(ItemForm)
    services.equip(call.author, call.table.named([said.pop("who")]), services.NewGear(**said))


@gm_action
def rename(call: Call, key: str) -> None:
    edit_sheet(call.author, key, call.read(name=form_field(Character, "name")))


make_scene = gm_service(services.make_scene, title=form_field(Scene, "title"), text=form_field(Scene, "players_text"))
_JOTTED = forms.CharField(label=_("Note"), max_length=limits.NOTES)
note_on_character = gm_service(services.note_on_character, jotted=_JOTTED)
note_on_scene = gm_service(services.note_on_scene, jotted=_JOTTED)
