"""The cards of requests, on top of the GM's journal and on their players' pages."""

from contextlib import suppress
from typing import Any

from campaign.access.seats import Visit
from campaign.explain import explain
from campaign.live.regions import Part, Regions
from campaign.models import Campaign
from campaign.models.pages import unspoilt
from campaign.refusal import Refusal
from campaign.sheets.sheet import Sheet
from campaign.text.markdown import as_said
from rolls.models import Request
from rolls.play.drawing import draw, register
from rolls.play.table import Table
from rolls.requests import asks, player_dice
from rolls.requests.stakes import foreseen, stakes_of
from rolls.rules.checks import Roll
from rolls.rules.magic.casting import PLAIN
from rolls.rules.plans import Intent, Plan, rolled
from rolls.tasks.services import own_roll


def for_gm(table: Table) -> Regions:
    table.found(key for request in table.open_requests for key in request.planned.characters)
    cards = sorted((_card(table, each) for each in table.open_requests), key=lambda card: not card["is_due"])
    return {"requests": [draw(card["asked"].key, "requests/request.html", card) for card in cards]}


def for_player(table: Table, visit: Visit, sheet: Sheet) -> Regions:
    context = {"seat": visit.seat, "read_only": visit.preview, "rules": table.rules}
    # A call for dice goes first, or its button could be out of sight below the requests that wait.
    own = sorted((one for one in table.requests if sheet.key in one.players.split()), key=lambda one: not one.is_handed)
    cards = [draw(one.key, "requests/for_player.html", context | _own_card(table, one, sheet.key)) for one in own]
    return {"requests": cards, "own_rolls": _own_rolls(table, visit, sheet)}


def _own_rolls(table: Table, visit: Visit, sheet: Sheet) -> list[Part]:
    buttons = []
    for key, task in table.tasks.items():
        if task.secret or task.figures.state != "open":
            continue
        with suppress(Refusal):  # The player has no roll in it, or can no longer make that roll.
            plan = own_roll(task, sheet.key, in_the_open=True)
            context = {"seat": visit.seat, "read_only": visit.preview, "key": key, "task": task, "plan": plan}
            context["by_post"] = table.rules.by_post
            context["stakes"] = foreseen(table.state(plan.characters).without_hidden(sheet.key), plan)
            buttons.append(draw(key, "tasks/task.html#own-roll", context | {"see_odds": table.rules.players_see_odds}))
    return buttons


@register.filter
def with_waiting(campaigns: list[Campaign]) -> list[tuple[Campaign, int]]:
    waiting = asks.waiting_in(campaigns)
    return [(campaign, waiting[campaign.pk]) for campaign in campaigns]


def _subject(table: Table, request: Request, intent: Intent) -> dict[str, Any]:
    spell_name = asks.spell_name(request.planned, intent.who)
    return {"asked": request, "traits": asks.trait_names(table, intent), "spell_name": spell_name}


def _card(table: Table, request: Request) -> dict[str, Any]:
    intent = request.planned.intents[0]
    context = _subject(table, request, intent) | {"campaign": table.campaign, "what": intent.what}
    if request.post:
        context["post"] = table.campaign.entries.get(key=request.post).for_gm.words
    context["is_due"] = not request.is_orders or request.character.key in table.now.acting
    if request.is_words or request.is_dot:
        return context | {"table": table}
    try:
        waiting = player_dice.HandedRoll(table, request)
    except Refusal as refusal:
        return context | {"problem": explain(refusal)}
    return context | {
        "preview": waiting.preview,
        "made": [roll for part in waiting.made if (roll := rolled(waiting.made, part))],
        "awaited": table.found(waiting.awaited) if request.is_handed else [],
        "may_hand_over": request.is_asked and not player_dice.obstacle_to_handing(table, waiting.preview),
    }


def _own_card(table: Table, request: Request, player: str) -> dict[str, Any]:
    """Describe the player's own request, their part of a roll that the GM has handed out, or how either ended."""
    plan = request.planned
    intent = next(each for each in plan.intents if each.who == player)
    card = _subject(table, request, intent) | {
        "subject": intent.what,
        "targets": asks.targets_in_view(table, plan, intent),
    }
    # The reason of a roll that was handed out is the GM's.
    is_own = Request.Status.ASKED in (request.status, request.otherwise.get("status"))
    card["reason"] = plan.reason if is_own else as_said(unspoilt(plan.reason, table.campaign.pk))
    try:
        handed = player_dice.HandedRoll(table, request) if request.is_handed and table.rules.players_roll else None
    except Refusal:
        handed = None
    if handed is None:
        return card | {"willpower": intent.willpower} | (_asked_with(table, plan) if request.is_asked else {})
    own = next(need for need in handed.preview.ready.needs({}) if need.roller == player)
    seen = table.state(request.planned.characters).without_hidden().actors
    attackers = [each.who for each in request.planned.intents if each.what == "attack" and player in each.subject]
    is_opposed = isinstance(plan, Roll) and plan.opposed
    rivals = [each.who for each in plan.intents if is_opposed and each.who != player]
    opponents = {"attack": sorted(intent.subject), "parry": attackers[:1]}.get(intent.what, rivals)
    is_parried = any(each.what == "parry" and each.who in (player, *opponents) for each in plan.intents)
    return card | {
        "need": handed.awaited.get(player),
        "attempt": own.attempt,
        "stakes": own.attempt and stakes_of(handed.preview.ready, handed.preview.events, own.attempt),
        "made": rolled(handed.made, own.part),
        "is_opposed": is_opposed,
        # The chance to succeed is not the chance to win, and that one would give the opponent's traits away.
        "shows_chance": table.rules.players_see_odds and not (is_opposed or is_parried),
        "against": [seen[key] for key in opponents if key in seen],
    }


def _asked_with(table: Table, plan: Plan) -> dict[str, Any]:
    """Return what a player's own request would cost now, or why it can no longer be rolled."""
    if not (isinstance(plan, Roll) and (plan.spell != PLAIN or plan.task)):
        return {}
    try:
        return {"stakes": foreseen(table.state(plan.characters).without_hidden(plan.intents[0].who), plan)}
    except Refusal as refusal:
        return {"problem": explain(refusal)}
