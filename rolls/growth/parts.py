from typing import Any

from django.template import Context

from rolls.growth.services import dot_of
from rolls.play.acts import fingerprint
from rolls.play.drawing import noting_refusal, register
from rolls.play.table import Table
from rolls.rules.growth import BuyDot


@register.inclusion_tag("growth/request.html", takes_context=True)
def dot_request(context: Context, table: Table, plan: BuyDot) -> dict[str, Any]:
    """Draw the inside of the GM's card for a dot."""
    card = {name: context[name] for name in ("campaign", "asked", "traits")}
    with noting_refusal(card):
        dot = dot_of(table, plan)
        card |= {"dot": dot, "shown": fingerprint(dot)}
    return card
