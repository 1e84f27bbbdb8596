"""The roll panel's requests: draw it, roll what it holds, pin a roll, roll one again."""

from dataclasses import replace

from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render
from django.utils.http import urlencode

from campaign import journal
from campaign.access.gms import author_of, gm_view
from campaign.explain import explain
from campaign.journal import Author
from campaign.models import Campaign
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.web.responses import REFUSED, action, refusable, valid
from rolls.checks import repeats
from rolls.magic import saved_spells
from rolls.models import Request
from rolls.panel.forms import BESIDE_A_SPELL, AdjustForm, Choices, PanelForm, fields_of, plan_of, sides_of
from rolls.panel.parts import Panel
from rolls.panel.selection import turn_name
from rolls.play import acts
from rolls.play.asking import cup_of, table_of
from rolls.play.table import Table
from rolls.requests import asks, life_cycle, player_dice, replies
from rolls.requests.forms import PanelReplyForm
from rolls.rules.dice.faces import cup_for
from rolls.rules.magic.casting import Backlash
from rolls.rules.plans import Plan


@gm_view
@refusable
def panel(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    table, query = table_of(request, campaign), request.GET.copy()
    adjusting = valid(AdjustForm(query)).cleaned_data
    if key := adjusting["adjust"]:
        asked = life_cycle.find_open(table, Author(campaign), key)
        if asked.is_dot:
            raise Refusal(gettext_noop("A dot is approved with its price."))
        reason = "" if valid(PanelReplyForm(query)).cleaned_data["private"] else replies.as_reason(asked)
        kept = {"request": key, "turn": turn_name(table), "reason": reason}
        query = _query(fields_of(asks.plan_of(table, asked), table) | kept)
    elif key := adjusting["load"]:
        sheet = table.sheet(adjusting["who"])
        loaded = fields_of(saved_spells.plan_of(sheet, saved_spells.find(sheet, key)), table)
        chosen = {name: values for name, values in query.lists() if name in BESIDE_A_SPELL}
        query = _query(loaded | chosen | {"turn": turn_name(table), "loaded": True})
    elif key := query.get("request"):
        ended = Request.objects.filter(campaign=campaign, key=key).exclude(status__in=Request.OPEN).first()
        # Its words go with it: they may have been answered in private, and the next roll would publish them.
        if ended and query.get("reason") == replies.as_reason(ended):
            query["reason"] = ""
    return render(request, "panel/panel.html", {"campaign": campaign, "panel": Panel(table, query)})


def _query(fields: Choices) -> QueryDict:
    return QueryDict(urlencode(fields, doseq=True), mutable=True)


@gm_view
@action
def roll(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    choices = valid(PanelForm(request.POST)).cleaned_data
    author, plan = author_of(request, campaign), plan_of(choices, Table(campaign))
    if not choices["request"]:
        _roll(author, plan, choices)
        return None
    said = valid(PanelReplyForm(request.POST)).cleaned_data
    with journal.locked(campaign):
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


@gm_view
@action
def pin(request: HttpRequest, campaign: Campaign, on: bool) -> None:
    for side in sides_of(valid(PanelForm(request.POST)).cleaned_data, Table(campaign))[:1]:
        repeats.pin(author_of(request, campaign), side, on=on)


@gm_view
@action
def keep_spell(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    author, choices = author_of(request, campaign), valid(PanelForm(request.POST)).cleaned_data
    try:
        for side in sides_of(choices, Table(campaign))[:1]:
            saved_spells.keep(author, side, choices["spell"], replacing=request.POST.get("replacing", ""))
    except saved_spells.NameInUse as refusal:
        life_cycle.refuse_repeat(author)
        context = {"message": explain(refusal), "key": refusal.key}
        return render(request, "panel/spell.html#replace", context, status=REFUSED)
    return None


@gm_view
@action
def backlash(request: HttpRequest, campaign: Campaign, key: str) -> None:
    acts.perform(author_of(request, campaign), Backlash(key), cup_of(request), shown=request.POST.get("shown", ""))


@gm_view
@action
def roll_again(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse | None:
    """It has no preview, so a roll that would do more than roll is first shown, to be confirmed."""
    table, author = table_of(request, campaign), author_of(request, campaign)
    life_cycle.refuse_repeat(author)
    preview = acts.preview(table, repeats.plan_to_repeat(table, key))
    if preview.has_consequences and request.POST.get("shown") != preview.fingerprint:
        return render(request, "screen/confirm.html", {"preview": preview}, status=REFUSED)
    acts.perform(author, preview.plan, cup_of(request), shown=preview.fingerprint if preview.has_consequences else "")
    return None
