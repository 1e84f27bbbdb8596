"""The dialog of a character's experience: the next dots, one of them in detail, and the ledger."""

from typing import Any

from django import forms
from django.http import HttpResponse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.journal.readers import GM, Reader
from campaign.refusal import Refusal, gettext_noop
from campaign.starters import EXPERIENCE
from campaign.web.paging import LISTED
from rolls.growth import habits, services
from rolls.growth.ledger import ledger_of
from rolls.play.acts import fingerprint
from rolls.play.calls import Call, gm_dialog, gm_service, seat_dialog
from rolls.play.forms import key_field
from rolls.rules.growth import BuyDot, next_dot, next_dots

_PRICE = forms.IntegerField(label=_("Price"), min_value=0, max_value=limits.RATING**2)
_DOT = {"price": _PRICE, "trait": key_field(), "rating": forms.IntegerField(min_value=0, max_value=limits.RATING)}

approve = gm_service(services.approve, price=_PRICE, shown=key_field())


@gm_dialog
def for_gm(call: Call, key: str) -> HttpResponse:
    if call.posted is not None:
        services.buy(call.author, BuyDot(key, **call.read(**_DOT)), call.shown)
    return _dialog(call, key, GM)


@seat_dialog
def for_player(call: Call) -> HttpResponse:
    key = call.player.key
    if call.posted is not None:
        services.ask_for(call.author, BuyDot(key, **call.read(**_DOT)))
    return _dialog(call, key, Reader(character=key))


def _dialog(call: Call, key: str, reader: Reader) -> HttpResponse:
    table, request = call.table, call.request
    game, actor = table.game, table.state([key]).actor(key)
    if not (game.gauge(EXPERIENCE) and actor.is_player):
        raise Refusal(gettext_noop("%(name)s earns no experience."), name=actor.name)
    plans = (each.planned for each in table.open_requests)
    asked = [plan.trait for plan in plans if isinstance(plan, BuyDot) and plan.who == key]
    context: dict[str, Any] = {
        "is_gm": reader.is_gm,
        "actor": actor,
        "asked": asked,
        "gauge": game.traits[EXPERIENCE].names,
    }
    if "dot" in request.GET:
        dot = next_dot(game, actor, request.GET["dot"])
        context |= {"dot": dot, "shown": fingerprint(dot), "gains": habits.gains(table, key, dot)}
        return call.render("growth/dot.html", see_odds=reader.is_gm or table.rules.players_see_odds, **context)
    dots = next_dots(game, actor)
    context |= {"dots": dots, "ledger": ledger_of(table, key, reader, None if "whole" in request.GET else LISTED)}
    return call.render("growth/dots.html", waiting=[dot for dot in dots if dot.trait.key in asked], **context)
