"""The dialog of a character's experience: the next dots, one of them in detail, and the ledger."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.access.gms import author_of, gm_view
from campaign.access.seats import Visit, seat_view
from campaign.journal.readers import GM, Reader
from campaign.models import Campaign
from campaign.refusal import Refusal, gettext_noop
from campaign.starters import EXPERIENCE
from campaign.web.responses import action, refusable, valid
from rolls.growth import habits
from rolls.growth import services as purchases
from rolls.growth.forms import ApprovalForm, DotForm
from rolls.growth.ledger import ledger_of
from rolls.play.acts import fingerprint
from rolls.play.table import Table
from rolls.rules.growth import BuyDot, next_dot, next_dots


@gm_view
@refusable
def for_gm(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    if request.method == "POST":
        form = valid(DotForm(request.POST))
        purchases.buy(author_of(request, campaign), form.plan(key), form.cleaned_data["shown"])
    return _dialog(request, Table(campaign), key, GM, {})


@seat_view
@refusable
def for_player(request: HttpRequest, visit: Visit) -> HttpResponse:
    seat, key = visit.seat, visit.character_key
    if not seat.character:
        raise Http404
    if request.method == "POST":
        author = author_of(request, seat.campaign, seat.character.name)
        purchases.ask_for(author, valid(DotForm(request.POST)).plan(key))
    return _dialog(request, Table(seat.campaign), key, Reader(character=key), {"read_only": visit.preview})


@gm_view
@action
def approve(request: HttpRequest, campaign: Campaign, key: str) -> None:
    purchases.approve(author_of(request, campaign), key, **valid(ApprovalForm(request.POST)).cleaned_data)


def _dialog(request: HttpRequest, table: Table, key: str, reader: Reader, context: dict[str, Any]) -> HttpResponse:
    game, actor = table.game, table.state([key]).actor(key)
    if not (game.gauge(EXPERIENCE) and actor.is_player):
        raise Refusal(gettext_noop("%(name)s earns no experience."), name=actor.name)
    plans = (each.planned for each in table.open_requests)
    asked = [plan.trait for plan in plans if isinstance(plan, BuyDot) and plan.who == key]
    context |= {"is_gm": reader.is_gm, "actor": actor, "asked": asked, "gauge": game.traits[EXPERIENCE].names}
    if "dot" in request.GET:
        dot = next_dot(game, actor, request.GET["dot"])
        context |= {"dot": dot, "shown": fingerprint(dot), "gains": habits.gains(table, key, dot)}
        return render(request, "growth/dot.html", context | {"see_odds": reader.is_gm or table.rules.players_see_odds})
    dots = next_dots(game, actor)
    context |= {"dots": dots, "ledger": ledger_of(table, key, reader)}
    return render(request, "growth/dots.html", context | {"waiting": [dot for dot in dots if dot.trait.key in asked]})
