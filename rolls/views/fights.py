from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign import limits
from campaign.access import author_of, gm_view
from campaign.models import Campaign
from campaign.views.responses import action, valid
from rolls.forms.fights import RosterForm
from rolls.play import ending, fights, turns
from rolls.play.table import Table


@gm_view
def roster(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """Who starts the fight or, once it runs, who joins it."""
    table = Table(campaign)
    fighting = {fighter.key for fighter in table.battle.order.present} if table.battle else set()
    offered = [one for one in table.cast if not (one.key in fighting and (one.is_player or one.copy_of))]
    rows = [
        {
            "character": one,
            "ticked": not table.battle and one.in_scene and one.vitality > 0,
            "fighting": one.key in fighting,
            "side": fights.PARTY if one.is_player else fights.FOES,
        }
        for one in sorted(offered, key=lambda one: not one.in_scene)
    ]
    context = {"campaign": campaign, "running": bool(table.battle), "rows": rows, "sides": range(limits.SIDES)}
    return render(request, "screen/roster.html", context)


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
    fights.leave(author_of(request, campaign), [key])


@gm_view
@action
def end_beat(request: HttpRequest, campaign: Campaign) -> None:
    turns.end_beat(author_of(request, campaign), request.POST.get("beat", ""))


@gm_view
@action
def end(request: HttpRequest, campaign: Campaign) -> None:
    ending.end(author_of(request, campaign))
