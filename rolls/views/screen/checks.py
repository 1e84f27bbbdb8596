"""The roll panel's requests: draw it, roll what it holds, pin a roll, roll one again."""

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.http import urlencode

from campaign.accounts.access import author_of, gm_view
from campaign.journal import Author
from campaign.models import Campaign
from campaign.views.responses import action, refusable, valid
from rolls.forms.panel import AdjustForm, PanelForm, fields_of, plan_of, sides_of
from rolls.play import acts
from rolls.play.checks import repeats
from rolls.play.requests import asks, player_dice
from rolls.play.table import Table
from rolls.rules.faces import cup_for
from rolls.views.screen.panel import Panel
from rolls.views.screen.selection import turn_name


@gm_view
@refusable
def panel(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    table, query = Table(campaign), request.GET
    if key := valid(AdjustForm(query)).cleaned_data["adjust"]:
        plan = asks.plan_of(table, asks.waiting(Author(campaign), key))
        query = QueryDict(urlencode(fields_of(plan, table) | {"request": key, "turn": turn_name(table)}))
    return render(request, "screen/panel.html", {"campaign": campaign, "panel": Panel(table, query)})


@gm_view
@action
def roll(request: HttpRequest, campaign: Campaign) -> None:
    choices = valid(PanelForm(request.POST)).cleaned_data
    author, plan = author_of(request, campaign), plan_of(choices, campaign.system)
    if choices["hand_over"]:
        player_dice.hand_to_players(author, plan, replacing=choices["request"])
    elif choices["request"]:
        asks.roll_adjusted(author, choices["request"], plan, cup_for(choices["typed"]))
    else:
        acts.settle(author, plan, cup_for(choices["typed"]))


@gm_view
@action
def pin(request: HttpRequest, campaign: Campaign, on: bool) -> None:
    for side in sides_of(valid(PanelForm(request.POST)).cleaned_data)[:1]:
        repeats.pin(author_of(request, campaign), side, on=on)


@gm_view
@action
def roll_again(request: HttpRequest, campaign: Campaign, key: str) -> None:
    repeats.roll_again(author_of(request, campaign), key)
