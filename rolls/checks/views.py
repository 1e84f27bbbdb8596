from django.http import HttpResponse

from campaign.web.responses import REFUSED
from rolls.checks import repeats
from rolls.play import acts, life_cycle
from rolls.play.calls import Call, gm_action
from rolls.play.forms import RollForm, sides_of


@gm_action
def pin(call: Call, on: bool) -> None:
    for side in sides_of(call.read(RollForm), call.table)[:1]:
        repeats.pin(call.author, side, on=on)


@gm_action
def roll_again(call: Call, key: str) -> HttpResponse | None:
    """It has no preview, so a roll that would do more than roll is first shown, to be confirmed."""
    life_cycle.refuse_repeat(call.author)
    preview = acts.preview(call.table, repeats.plan_to_repeat(call.table, key))
    if preview.has_consequences and call.shown != preview.fingerprint:
        return call.render("checks/confirm.html", REFUSED, preview=preview)
    acts.perform(call.author, preview.plan, call.cup, shown=call.shown if preview.has_consequences else "")
    return None
