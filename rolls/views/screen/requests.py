"""Players' requests, on top of the GM's journal."""

from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from campaign.accounts.access import author_of, gm_view
from campaign.explain import explain
from campaign.live.regions import Part
from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.views.responses import action, valid
from rolls.forms.player import AnswerForm, SettleForm
from rolls.models import Request
from rolls.play.requests import asks, player_dice
from rolls.play.table import Table
from rolls.rules.plans import rolled


def request_cards(table: Table) -> list[Part]:
    table.found(key for request in table.open_requests for key in request.planned.characters)
    return [(each.key, render_to_string("screen/request.html", _card(table, each))) for each in table.open_requests]


def _card(table: Table, request: Request) -> dict[str, Any]:
    context: dict[str, Any] = {"campaign": table.campaign, "asked": request}
    try:
        waiting = player_dice.HandedRoll(table, request)
    except Refusal as refusal:
        intent = request.planned.intents[0]
        return context | {"problem": explain(refusal), "what": intent.what, "traits": asks.trait_names(table, intent)}
    return context | {
        "preview": waiting.preview,
        "made": [roll for part in waiting.made if (roll := rolled(waiting.made, part))],
        "awaited": table.found(waiting.awaited) if request.is_handed else [],
        "may_hand_over": request.is_asked and not player_dice.obstacle_to_handing(table, waiting.preview),
    }


@gm_view
@action
def settle(request: HttpRequest, campaign: Campaign, key: str, hand_back: bool) -> None:
    said = valid(SettleForm(request.POST)).cleaned_data
    player_dice.settle(author_of(request, campaign), key, hand_back=hand_back, **said)


@gm_view
@action
def answer(request: HttpRequest, campaign: Campaign, key: str) -> None:
    said = valid(AnswerForm(request.POST)).cleaned_data
    asks.answer(author_of(request, campaign), key, **said)
