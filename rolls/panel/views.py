"""The roll panel's requests: draw it, and roll what it holds."""

from dataclasses import replace

from django.http import HttpResponse, QueryDict
from django.utils.http import urlencode

from campaign import journal
from campaign.journal import Author
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.web.responses import valid
from rolls.magic.services import casting_of
from rolls.models import Request
from rolls.panel.forms import BESIDE_A_SPELL, AdjustForm, PanelForm, fields_of, plan_of
from rolls.panel.parts import Panel
from rolls.panel.selection import turn_name
from rolls.play import acts, life_cycle
from rolls.play.calls import Call, gm_action, gm_dialog
from rolls.play.forms import Choices
from rolls.play.table import Table
from rolls.requests import player_dice, replies
from rolls.requests.forms import PanelReplyForm
from rolls.rules.dice.faces import cup_for
from rolls.rules.plans import Plan


@gm_dialog
def panel(call: Call) -> HttpResponse:
    table, query = call.table, call.request.GET.copy()
    adjusting = valid(AdjustForm(query)).cleaned_data
    if key := adjusting["adjust"]:
        asked = life_cycle.find_open(table, Author(call.campaign), key)
        if asked.is_dot:
            raise Refusal(gettext_noop("A dot is approved with its price."))
        reason = "" if valid(PanelReplyForm(query)).cleaned_data["private"] else replies.as_reason(asked)
        kept = {"request": key, "turn": turn_name(table), "reason": reason}
        query = _query(fields_of(asked.planned.as_of(table.now), table) | kept)
    elif key := adjusting["load"]:
        loaded = fields_of(casting_of(table.sheet(adjusting["who"]), key), table)
        chosen = {name: values for name, values in query.lists() if name in BESIDE_A_SPELL}
        query = _query(loaded | chosen | {"turn": turn_name(table), "loaded": True})
    elif key := query.get("request"):
        ended = Request.objects.filter(campaign=call.campaign, key=key).exclude(status__in=Request.OPEN).first()
        # Its words go with it: they may have been answered in private, and the next roll would publish them.
        if ended and query.get("reason") == replies.as_reason(ended):
            query["reason"] = ""
    return call.render("panel/panel.html", panel=Panel(table, query))


def _query(fields: Choices) -> QueryDict:
    return QueryDict(urlencode(fields, doseq=True), mutable=True)


@gm_action
def roll(call: Call) -> HttpResponse | None:
    choices = call.read(PanelForm)
    author, plan = call.author, plan_of(choices, call.table)
    if not choices["request"]:
        _roll(author, plan, choices)
        return None
    said = call.read(PanelReplyForm)
    with journal.locked(call.campaign):
        table = Table.of(author)
        asked = life_cycle.find_open(table, author, choices["request"])
        if plan.reason == replies.as_reason(asked):
            plan = replace(plan, reason=asked.planned.reason)
        # The GM may have gone on to roll for someone else. The reply then stays on its card.
        is_answered = asked in life_cycle.answered_by(table, plan, asked.key, secret=True)
        if is_answered:
            plan = replies.before_roll(table, author, asked, plan, replies.Reply(said["reply"], said["private"]))
        elif said["private"] and asked.planned.reason and fold(asked.planned.reason) in fold(plan.reason):
            plan = replace(plan, reason="")
        _roll(author, plan, choices)
    return None if is_answered else HttpResponse(status=204, headers={"Paravent-Unanswered": "yes"})


def _roll(author: Author, plan: Plan, choices: Choices) -> None:
    if choices["hand_over"]:
        player_dice.hand_to_players(author, plan, shown=choices["shown"], answering=choices["request"])
    else:
        acts.perform(author, plan, cup_for(choices["typed"]), shown=choices["shown"], answering=choices["request"])
