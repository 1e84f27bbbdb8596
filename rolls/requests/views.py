"""Players' requests, on top of the GM's journal."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from campaign.access.gms import author_of, gm_view
from campaign.explain import explain
from campaign.live.regions import Part
from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.web.responses import action, refusable, valid
from rolls.growth.services import dot_of
from rolls.models import Request
from rolls.play.acts import fingerprint
from rolls.play.asking import cup_of
from rolls.play.table import Table
from rolls.requests import asks, messages, player_dice, replies
from rolls.requests.forms import AnswerForm, MessageForm
from rolls.rules.growth import BuyDot
from rolls.rules.plans import rolled


def request_cards(table: Table) -> list[Part]:
    table.found(key for request in table.open_requests for key in request.planned.characters)
    return [(each.key, render_to_string("requests/request.html", _card(table, each))) for each in table.open_requests]


def _card(table: Table, request: Request) -> dict[str, Any]:
    context: dict[str, Any] = {"campaign": table.campaign, "asked": request}
    if request.is_words:
        return context
    if isinstance(request.planned, BuyDot):
        return context | _dot_card(table, request.planned)
    try:
        waiting = player_dice.HandedRoll(table, request)
    except Refusal as refusal:
        intent = request.planned.intents[0]
        context |= {
            "traits": asks.trait_names(table, intent),
            "spell_name": asks.spell_name(request.planned, intent.who),
        }
        return context | {"problem": explain(refusal), "what": intent.what}
    return context | {
        "preview": waiting.preview,
        "made": [roll for part in waiting.made if (roll := rolled(waiting.made, part))],
        "awaited": table.found(waiting.awaited) if request.is_handed else [],
        "may_hand_over": request.is_asked and not player_dice.obstacle_to_handing(table, waiting.preview),
    }


def _dot_card(table: Table, plan: BuyDot) -> dict[str, Any]:
    card = {"traits": asks.trait_names(table, plan.intents[0])}
    try:
        dot = dot_of(table, plan)
    except Refusal as refusal:
        return card | {"problem": explain(refusal)}
    return card | {"dot": dot, "shown": fingerprint(dot)}


@gm_view
def waiting(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """For the title of a hidden tab, which has no stream."""
    return HttpResponse(str(asks.waiting_in([campaign])[campaign.pk]))


@gm_view
@action
def settle(request: HttpRequest, campaign: Campaign, key: str, hand_back: bool) -> None:
    form = valid(AnswerForm(request.POST))
    author, shown = author_of(request, campaign), form.cleaned_data["shown"]
    player_dice.settle(author, key, cup_of(request), shown=shown, hand_back=hand_back, reply=form.reply)


@gm_view
@action
def answer(request: HttpRequest, campaign: Campaign, key: str, decides: bool) -> None:
    form = valid(AnswerForm(request.POST))
    author, said = author_of(request, campaign), form.cleaned_data
    if decides and said["granted"]:
        replies.grant(author, key, form.reply, shown=said["shown"])
    else:
        private = said["private"] or author.secret
        asks.answer(author, key, granted=False if decides else None, reason=said["reason"], private=private)


@gm_view
def choose_player(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    players = [one for one in Table(campaign).cast if one.is_player]
    return render(request, "requests/message.html#players", {"campaign": campaign, "players": players})


@gm_view
@refusable
def write(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse | None:
    if request.method != "POST":
        to = messages.addressee(Table(campaign), key)
        context = {"campaign": campaign, "to": to, "form": MessageForm(auto_id=False)}
        return render(request, "requests/message.html", context)
    messages.write_to(author_of(request, campaign), key, **valid(MessageForm(request.POST)).cleaned_data)
    return None
