"""The GM's answers and messages, then what a player may do."""

from dataclasses import replace

from django.forms import SlugField
from django.http import HttpResponse

from campaign.web.responses import valid
from rolls.play.calls import Call, gm_action, gm_dialog, gm_page, seat_action, seat_dialog
from rolls.play.forms import flag_field
from rolls.requests import asks, messages, player_dice, replies
from rolls.requests.forms import AnswerForm, AskForm, MessageForm, asked_plan
from rolls.rules.plans import Plan


@gm_page
def waiting(call: Call) -> HttpResponse:
    """A hidden tab has no stream, so it asks for the count to put in its title."""
    return HttpResponse(str(asks.waiting_in([call.campaign])[call.campaign.pk]))


@gm_action
def settle(call: Call, key: str, hand_back: bool) -> None:
    reply = valid(AnswerForm(call.posted)).reply
    player_dice.settle(call.author, key, call.cup, shown=call.shown, hand_back=hand_back, reply=reply)


@gm_action
def answer(call: Call, key: str, decides: bool) -> None:
    form = valid(AnswerForm(call.posted))
    if decides and form.cleaned_data["granted"]:
        replies.grant(call.author, key, form.reply, shown=call.shown)
    else:
        private = form.reply.private or call.author.secret
        asks.answer(call.author, key, granted=False if decides else None, reason=form.reply.text, private=private)


@gm_page
def choose_player(call: Call) -> HttpResponse:
    return call.render("requests/message.html#players", players=call.table.players)


@gm_dialog
def write(call: Call, key: str) -> HttpResponse | None:
    if call.posted is None:
        to = messages.addressee(call.table, key)
        return call.render("requests/message.html", to=to, form=MessageForm(auto_id=False))
    messages.write_to(call.author, key, **call.read(MessageForm))
    return None


def plan_asked(call: Call, task: str = "") -> Plan:
    """With a task's key, the player asks for their usual roll in that task."""
    player, asked = call.player.key, call.read(AskForm)
    if not (task := task or asked["usual"]):
        return asked_plan(asked, call.table.sheet(player))
    return replace(asks.usual_roll(call.table, task, player), reason=asked["reason"])


@seat_action
def ask(call: Call, key: str = "") -> None:
    asks.ask(call.author, plan_asked(call, key), **call.read(private=flag_field()))


@seat_action
def withdraw(call: Call, key: str) -> None:
    asks.withdraw(call.author, call.player.key, key)


@seat_dialog
def orders(call: Call, key: str) -> HttpResponse | None:
    if call.posted is None:
        return call.render("requests/orders.html", asked=asks.own_orders(call.table, call.player.key, key))
    asks.reword_orders(call.author, call.player.key, key, **call.read(MessageForm))
    return None


@seat_action
def roll(call: Call, key: str) -> None:
    player_dice.roll_own_part(call.author, key, call.player.key, call.read(part=SlugField())["part"], call.cup)
