from typing import Any

from django.forms import SlugField
from django.http import HttpResponse

from campaign import limits
from campaign.models import Carried, Scene
from campaign.names import fold
from campaign.web.paging import LISTED
from campaign.web.responses import valid
from rolls.combat import loot, prepared, services, summary
from rolls.combat.forms import RosterForm, TurnForm
from rolls.models import Fight
from rolls.play import acts
from rolls.play.calls import Call, gm_action, gm_dialog
from rolls.play.forms import KeysField
from rolls.play.table import Table
from rolls.rules.combat import mobs
from rolls.rules.combat.turns import EndBeat, Leave, TakeTurn
from rolls.rules.initiative import GivenUp
from rolls.rules.plans import Recruit
from rolls.scenes.services import find_scene


@gm_dialog
def roster(call: Call, key: str = "") -> HttpResponse:
    """Show who starts the fight or, once it runs, who joins it. With a key or a scene, who is in a prepared fight."""
    table = call.table
    edited = prepared.find(call.campaign, key) if key else None
    scene = find_scene(call.campaign, call.request.GET["scene"]) if "scene" in call.request.GET else None
    joining = bool(table.fight and not (edited or scene))
    fighting = table.fighter_keys if joining else set()
    ticked = [] if joining else _ticked(table, edited, scene)
    if "find" in call.request.GET:
        ticked = valid(RosterForm(call.request.GET)).recruits
    recruits = {recruit.key: recruit for recruit in ticked}
    # Past a page of those who are not ticked, a search finds the rest.
    wanted = fold(call.request.GET.get("find", ""))
    cast, unread = table.at_hand_and(LISTED, wanted, recruits)
    free = [one for one in cast if not (one.key in fighting and (one.is_player or one.copy_of))]
    free.sort(key=lambda one: not (one.in_scene or one.key in recruits))
    others = [one.key for one in free if one.key not in recruits and (not wanted or wanted in fold(one.name))]
    listed, rows = {*recruits, *others[:LISTED]}, []
    for one in (one for one in free if one.key in listed):
        # One who is already fighting can only be reinforced by copies.
        recruit = recruits.get(one.key, Recruit(one.key, copies=int(one.key in fighting), hidden=one.hidden))
        side = services.usual_side(table, one, joining=joining) if recruit.side is None else recruit.side
        row = {"character": one, "ticked": one.key in recruits, "recruit": recruit, "side": side}
        rows.append(row | {"hides": recruit.hides(was_hidden=one.hidden)})
    context: dict[str, Any] = {"joining": joining, "edited": edited, "rows": rows, "sides": range(limits.SIDES)}
    context["unlisted"] = unread + len(others[LISTED:])
    context["form"] = RosterForm(initial={"name": edited and edited.name}, auto_id=False)
    context["rolls_initiative"] = table.game.rolls_initiative and not (edited or scene)
    context["prepared"] = [] if joining or edited or scene else prepared.prepared(call.campaign)
    context |= {"for_scene": scene, "scene": edited.scene if edited else scene or table.scene}
    context["scenes"] = [] if joining else call.campaign.scenes.values_list("key", "title")
    return call.render("combat/roster.html", **context)


def _ticked(table: Table, edited: Fight | None, scene: Scene | None) -> list[Recruit]:
    if scene:
        edited = Fight(roster=[{"key": key} for key in scene.roles.values_list("character__key", flat=True)])
    return prepared.recruits_of(table, edited) if edited else services.everyone_in_scene(table)


@gm_action
def prepare(call: Call, key: str = "") -> None:
    form = valid(RosterForm(call.request.POST))
    said = form.cleaned_data
    prepared.prepare(call.author, said["name"], form.recruits, key, said["scene"])


@gm_action
def start(call: Call) -> None:
    form = valid(RosterForm(call.request.POST))
    recruits = services.everyone_in_scene(call.table) if "everyone" in call.request.POST else form.recruits
    services.start(call.author, recruits, form.cleaned_data["name"], call.cup)


@gm_action
def join(call: Call) -> None:
    services.join(call.author, valid(RosterForm(call.request.POST)).recruits, call.cup)


@gm_action
def leave(call: Call, key: str, how: GivenUp = "") -> None:
    acts.perform(call.author, Leave(call.table.named([key]), how))


@gm_action
def end_beat(call: Call) -> None:
    acts.perform(call.author, EndBeat(call.request.POST.get("beat", "")))


@gm_action
def end(call: Call) -> None:
    summary.end(call.author, call.request.POST.get("fight", ""))


@gm_action
def take_turn(call: Call, key: str) -> None:
    acts.perform(call.author, TakeTurn(mobs.named_by(call.table.now, [key], to_act=True), **call.read(TurnForm)))


@gm_dialog
def hand_over(call: Call) -> HttpResponse | None:
    if call.posted is not None:
        loot.hand_over(call.author, **call.read(givers=KeysField(), gear=SlugField(), receiver=SlugField()))
        return None
    givers = call.request.GET.get("from", "").split(",")[: limits.FIGHTERS]
    here = (one for one in call.table.at_hand if one.in_scene and one.vitality and one.key not in givers)
    receivers = [one for one in here if not one.copy_of][: limits.PARTICIPANTS]
    held = set(Carried.objects.filter(character__in=[one.pk for one in receivers]).values_list("character", "gear"))
    # A pile that has run out keeps its place, or the next one would slide under the pointer.
    shown = call.campaign.gear.filter(key__in=call.request.GET.getlist("shown")[: limits.GEAR])
    found = {gear.pk: loot.Pile(gear, []) for gear in shown}
    found |= {pile.gear.pk: pile for pile in loot.piles_of(call.campaign, givers)}
    piles = [(pile, [(one, (one.pk, pk) in held) for one in receivers]) for pk, pile in found.items()]
    return call.render("combat/hand_over.html", piles=piles, givers=",".join(givers))
