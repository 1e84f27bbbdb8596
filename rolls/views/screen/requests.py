"""Players' requests, on top of the GM's journal."""

from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from campaign.accounts.access import author_of, gm_view
from campaign.explain import explain
from campaign.live.regions import Part
from campaign.models import Campaign
from campaign.names import sort_key
from campaign.refusal import Refusal
from campaign.views.responses import action, valid
from rolls.forms.player import AnswerForm
from rolls.models import Request
from rolls.play import acts
from rolls.play.requests import asks, player_dice
from rolls.play.table import Table


def request_cards(table: Table) -> list[Part]:
    pending = asks.pending(table.campaign)
    table.found(request.character.key for request in pending)
    return [(request.key, render_to_string("screen/request.html", _card(table, request))) for request in pending]


def _card(table: Table, request: Request) -> dict[str, Any]:
    # PostgreSQL does not keep the order of a JSON object's keys.
    awaited = sorted(table.found(request.awaited), key=lambda sheet: sort_key(sheet.character.name))
    context: dict[str, Any] = {"campaign": table.campaign, "asked": request, "awaited": awaited}
    try:
        ready = acts.prepare(table, asks.plan_of(table, request))
    except Refusal as refusal:
        return context | {"problem": explain(refusal)}
    return context | {"ready": ready, "may_hand_over": request.from_player and table.rules.players_roll}


@gm_view
@action
def roll(request: HttpRequest, campaign: Campaign, key: str) -> None:
    player_dice.roll_the_rest(author_of(request, campaign), key)


@gm_view
@action
def hand_back(request: HttpRequest, campaign: Campaign, key: str) -> None:
    player_dice.hand_back(author_of(request, campaign), key)


@gm_view
@action
def answer(request: HttpRequest, campaign: Campaign, key: str) -> None:
    said = valid(AnswerForm(request.POST)).cleaned_data
    asks.answer(author_of(request, campaign), key, granted=said["granted"], reason=said["reason"])
