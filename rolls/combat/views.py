from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign import limits
from campaign.access.gms import author_of, gm_view
from campaign.models import Campaign, Scene
from campaign.web.responses import action, refusable, valid
from rolls.combat import prepared as prepared_fights
from rolls.combat import services as fights
from rolls.combat import summary as fight_summary
from rolls.combat.forms import RosterForm
from rolls.models import Fight
from rolls.play import acts
from rolls.play.table import Table
from rolls.rules.combat.turns import EndBeat, Leave
from rolls.rules.plans import Recruit
from rolls.scenes.services import find_scene


@gm_view
@refusable
def roster(request: HttpRequest, campaign: Campaign, key: str = "") -> HttpResponse:
    """Who starts the fight or, once it runs, who joins it. With a key or a scene, who is in a prepared fight."""
    table = Table(campaign)
    edited = prepared_fights.find(campaign, key) if key else None
    scene = find_scene(campaign, request.GET["scene"]) if "scene" in request.GET else None
    joining = bool(table.fight and not (edited or scene))
    fighting = table.fighter_keys if joining else set()
    ticked = [] if joining else _ticked(table, edited, scene)
    recruits = {recruit.key: recruit for recruit in ticked}
    rows = []
    for one in sorted(table.cast, key=lambda one: not (one.in_scene or one.key in recruits)):
        if one.key in fighting and (one.is_player or one.copy_of):
            continue
        # One who is already fighting can only be reinforced by copies.
        recruit = recruits.get(one.key, Recruit(one.key, copies=int(one.key in fighting), hidden=one.hidden))
        side = fights.usual_side(table, one, joining=joining) if recruit.side is None else recruit.side
        row = {"character": one, "ticked": one.key in recruits, "recruit": recruit, "side": side}
        rows.append(row | {"hides": recruit.hides(was_hidden=one.hidden)})
    context = {"campaign": campaign, "joining": joining, "edited": edited, "rows": rows, "sides": range(limits.SIDES)}
    context["form"] = RosterForm(initial={"name": edited and edited.name}, auto_id=False)
    context["prepared"] = [] if joining or edited or scene else prepared_fights.prepared(campaign)
    context |= {"for_scene": scene, "scene": edited.scene if edited else scene or table.scene}
    context["scenes"] = [] if joining else campaign.scenes.values_list("key", "title")
    return render(request, "combat/roster.html", context)


def _ticked(table: Table, edited: Fight | None, scene: Scene | None) -> list[Recruit]:
    if scene:
        edited = Fight(roster=[{"key": key} for key in scene.roles.values_list("character__key", flat=True)])
    return prepared_fights.recruits_of(table, edited) if edited else fights.everyone_in_scene(table)


@gm_view
@action
def prepare(request: HttpRequest, campaign: Campaign, key: str = "") -> None:
    form = valid(RosterForm(request.POST))
    said = form.cleaned_data
    prepared_fights.prepare(author_of(request, campaign), said["name"], form.recruits, key, said["scene"])


@gm_view
@action
def discard(request: HttpRequest, campaign: Campaign, key: str) -> None:
    prepared_fights.discard(author_of(request, campaign), key)


@gm_view
@action
def start_prepared(request: HttpRequest, campaign: Campaign, key: str) -> None:
    prepared_fights.start(author_of(request, campaign), key)


@gm_view
@action
def start(request: HttpRequest, campaign: Campaign) -> None:
    form = valid(RosterForm(request.POST))
    recruits = fights.everyone_in_scene(Table(campaign)) if "everyone" in request.POST else form.recruits
    fights.start(author_of(request, campaign), recruits, form.cleaned_data["name"])


@gm_view
@action
def join(request: HttpRequest, campaign: Campaign) -> None:
    fights.join(author_of(request, campaign), valid(RosterForm(request.POST)).recruits)


@gm_view
@action
def leave(request: HttpRequest, campaign: Campaign, key: str) -> None:
    acts.perform(author_of(request, campaign), Leave(Table(campaign).named([key])))


@gm_view
@action
def end_beat(request: HttpRequest, campaign: Campaign) -> None:
    acts.perform(author_of(request, campaign), EndBeat(request.POST.get("beat", "")))


@gm_view
@action
def end(request: HttpRequest, campaign: Campaign) -> None:
    fight_summary.end(author_of(request, campaign), request.POST.get("fight", ""))
