"""A request is asked by a player or handed out by the GM, and then it ends, until that end is undone.

Its players learn of every end: from the journal where it has an entry for them, and otherwise from the request's own
card, which stays on their page until they put it away. Everything here runs under the campaign's lock.
"""

from collections.abc import Container, Iterable
from dataclasses import replace

from django.dispatch import receiver

from campaign import journal
from campaign.journal import recorder
from campaign.journal.undo import standing_changed
from campaign.models import Campaign, Entry
from campaign.refusal import Refusal, gettext_noop
from rolls.models import Request
from rolls.play.table import Table
from rolls.rules import engine
from rolls.rules.checks import Roll
from rolls.rules.plans import Intent, Plan
from rolls.rules.state import State

Status = Request.Status


def refuse_repeat(author: journal.Author) -> None:
    """Opening a request writes no entry, so the request keeps the token."""
    recorder.refuse_repeat(author)
    if author.token and Request.objects.filter(campaign=author.campaign, token=author.token).exists():
        raise journal.AlreadyDone


def find_open(table: Table, author: journal.Author, key: str) -> Request:
    for request in table.open_requests:
        if request.key == key:
            return request
    refuse_repeat(author)
    raise Refusal(gettext_noop("That request has already been answered or withdrawn."))


def close(table: Table, requests: list[Request], status: str, *, leave_card: bool = True, by: str = "") -> None:
    """`by` is the key of the entry that ends them. Undoing it opens them again, with their dice still to roll."""
    for request in requests:
        with journal.locked(table.campaign):  # Its cards change, even if the entry changes nothing.
            request.ended_by = by
            request.otherwise = {"status": request.status, "players": request.players, "gathered": {}}
            request.status, request.players = status, request.players if leave_card else ""
            request.save(update_fields=["status", "players", "ended_by", "otherwise"])


def credit_end(request: Request, entry: Entry) -> None:
    """Say which entry ended a request that had to be closed before that entry was written."""
    request.ended_by = entry.key
    request.save(update_fields=["ended_by"])


@receiver(standing_changed)
def _follow_their_entries(campaign: Campaign, entries: list[Entry], stand: bool, **_: object) -> None:
    """An undo brings back the requests that its entries had ended, and a redo ends them again."""
    requests = Request.objects.filter(campaign=campaign)
    for request in requests.filter(ended_by__in=[entry.key for entry in entries]):
        if request.is_open != stand:
            continue
        if stand:
            refuse_to_waste_dice([request])
        elif any(
            each.planned == request.planned
            for each in requests.filter(status=request.otherwise["status"], post=request.post)
        ):
            continue  # It has been asked for again meanwhile.
        present = {name: getattr(request, name) for name in Request.SWAPPED}
        requests.filter(pk=request.pk).update(**request.otherwise, otherwise=present)


def answered_by(table: Table, plan: Plan, answering: str, *, secret: bool) -> list[Request]:
    """Return the request that is named, and those for the very thing that is rolled, however the GM came to roll it.

    A secret roll answers only the one that is named, or it would show. Words are answered only when they are named.
    A whisper is answered alone and, unless it is named, only by a roll in which no other player takes part.
    """
    if not plan.intents:
        return []
    found = [request for request in table.open_requests if request.key == answering and _takes_part(request, plan)]
    players = {one.key for one in table.players} & {intent.who for intent in plan.intents}
    for request in table.open_requests if not secret else ():
        if any(each.is_whispered for each in found) or (request.is_whispered and (found or len(players) > 1)):
            continue
        wanted, rolled = _as_seen(table, request.planned.aimed(table.now)), _as_seen(table, plan)
        # The same roll may be asked or handed out twice, to settle two things: one throw answers one of them.
        alike = (_as_seen(table, each.planned) for each in found if each.status == request.status)
        taken = any(one in intents for intents in alike for one in wanted)
        fulfilled = all(any(intent.fulfils(one) for intent in rolled) for one in wanted)
        adjusted = request.is_asked and any(
            each.key == answering and each.character == request.character for each in found
        )
        if fulfilled and not (request in found or request.is_words or taken or adjusted):
            refuse_to_waste_dice([request])
            found.append(request)
    return found


def unquoted(answered: Iterable[Request], plan: Plan, answering: str) -> list[Request]:
    """Return the requests whose words would be lost.

    The GM did not name them, so nobody has chosen to share those words.
    """
    unnamed = (request for request in answered if request.is_asked and request.key != answering)
    return [request for request in unnamed if request.planned.reason not in plan.reason]


def ignored_parries(table: Table, plan: Plan) -> list[Request]:
    targets = {key for intent in plan.intents if intent.what == "attack" for key in intent.subject}
    targets -= {intent.who for intent in plan.intents if intent.what == "parry"}
    return [each for each in table.open_requests if each.kind == "parry" and each.character.key in targets]


def lapsing(table: Table, after: State, answered: Container[Request] = ()) -> list[Request]:
    """Return the handed-out rolls that are possible now, and would no longer be."""
    handed = (request for request in table.open_requests if request.is_handed and request not in answered)
    return [each for each in handed if _is_possible(table, each, table.now) and not _is_possible(table, each, after)]


def lapsing_with_the_fight(table: Table) -> list[Request]:
    """Return the requests for attacks, parries, orders, fighters' spells, and whatever needs a copy: those go."""
    copies = {one.key for one in table.at_hand if one.copy_of}
    return [
        request
        for request in table.open_requests
        if request.is_orders
        or request.planned.intents[0].what in ("attack", "parry")
        or copies.intersection(request.planned.characters)
        or _asks_to_cast_in_the_fight(table, request)
    ]


def _asks_to_cast_in_the_fight(table: Table, request: Request) -> bool:
    """A cure, or a roll into a task, is still wanted afterwards."""
    plan = request.planned
    is_spell = isinstance(plan, Roll) and plan.sides[0].magic and not plan.task and plan.spell.effect != "heal"
    return is_spell and request.is_asked and request.character.key in table.fighter_keys


def refuse_to_waste_dice(requests: Iterable[Request]) -> None:
    for request in requests:
        if request.gathered:
            message = gettext_noop("The dice of %(name)s are on the table. First let that roll finish, or call it off.")
            raise Refusal(message, name=request.character.name)


def _as_seen(table: Table, plan: Plan) -> tuple[Intent, ...]:
    """A roll into a secret task answers what the bare roll would, or a request left waiting would give it away."""
    if isinstance(plan, Roll) and plan.task in table.tasks and table.tasks[plan.task].secret:
        plan = replace(plan, task="")
    return plan.intents


def _takes_part(request: Request, plan: Plan) -> bool:
    """Tell whether the request's character takes part in the plan, however the GM has adjusted it.

    A parry answers only a wish to parry, and a purchase only its own dot.
    """
    own = next(one for one in request.planned.intents if one.who == request.character.key)
    if "dot" in (own.what, plan.intents[0].what):
        return own in plan.intents
    return any(one.who == own.who and (one.what == "parry") == (own.what == "parry") for one in plan.intents)


def _is_possible(table: Table, request: Request, state: State) -> bool:
    actors = {**table.state(request.planned.characters).actors, **state.actors}
    try:
        engine.foresee(replace(state, actors=actors), request.planned)
    except Refusal:
        return False
    return True
