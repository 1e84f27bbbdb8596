"""A request is asked by a player or handed out by the GM, and then it ends, once.

Its players learn of every end: from the journal where it has an entry for them, and otherwise from the request's own
card, which stays on their page until they put it away. Everything here runs under the campaign's lock.
"""

from collections.abc import Iterable
from dataclasses import replace

from campaign import journal, limits
from campaign.journal import recorder
from campaign.models import Character
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import to_json
from rolls.models import Request
from rolls.play.table import Table
from rolls.rules import combat
from rolls.rules.plans import Plan
from rolls.rules.state import State

Status = Request.Status
# How many ended requests are remembered for each character.
_REMEMBERED = 20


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


def open_request(table: Table, author: journal.Author, plan: Plan, players: list[Character], status: str) -> None:
    first = players[0]
    if (
        sum(each.status == status and each.character == first for each in table.open_requests)
        >= limits.PENDING_REQUESTS
    ):
        message = gettext_noop("%(name)s already has %(limit)s rolls waiting.")
        if status == Status.ASKED:
            message = gettext_noop("You already have %(limit)s requests waiting. Withdraw one, or wait for the GM.")
        raise Refusal(message, name=first.name, limit=limits.PENDING_REQUESTS)
    for request in table.requests:
        if not request.is_open:
            put_away(request, {player.key for player in players})
    ended = Request.objects.filter(character=first, players="").order_by("-pk").values_list("pk", flat=True)
    Request.objects.filter(pk__in=list(ended[_REMEMBERED:])).delete()
    Request.objects.create(
        campaign=table.campaign,
        character=first,
        status=status,
        players=" ".join(player.key for player in players),
        kind=plan.kind,
        plan=to_json(type(plan), plan),
        token=author.token,
    )


def close(table: Table, requests: list[Request], status: str, *, leave_card: bool = True) -> None:
    for request in requests:
        with journal.locked(table.campaign):
            request.status, request.players = status, request.players if leave_card else ""
            request.save(update_fields=["status", "players"])


def put_away(request: Request, players: set[str]) -> None:
    """Takes the card of an ended request off these players' pages."""
    request.players = " ".join(key for key in request.players.split() if key not in players)
    request.save(update_fields=["players"])


def answered_by(table: Table, plan: Plan, answering: str, *, secret: bool) -> list[Request]:
    """The request that is named, and any for the very thing that is rolled, however the GM came to roll it.

    A secret roll answers only the one that is named, or it would show.
    """
    intents, found = set(plan.intents), []
    for request in sorted(table.open_requests if intents else (), key=lambda request: request.key != answering):
        wanted = set(request.planned.intents)
        if request.key == answering:
            matches = request.character.key in {intent.who for intent in intents}
        elif matches := not secret and wanted <= intents:
            _refuse_to_waste_dice([request])
        if matches:
            found.append(request)
            intents -= wanted
    return found


def lapsing(table: Table, after: State, answered: list[Request]) -> list[Request]:
    """The handed-out rolls that an act leaves impossible.

    If a die of one has fallen the act is refused, unless it settles a request itself: two players who have both hit
    the same foe must not each wait for the other.
    """
    handed = [request for request in table.open_requests if request.is_handed and request not in answered]
    impossible = [request for request in handed if not _is_possible(table, request, after)]
    if not any(request.is_handed for request in answered):
        _refuse_to_waste_dice(request for request in impossible if _is_possible(table, request, table.now))
    return impossible


def lapsing_with_the_fight(table: Table) -> list[Request]:
    return [each for each in table.open_requests if each.planned.intents[0].what in ("attack", "parry")]


def _refuse_to_waste_dice(requests: Iterable[Request]) -> None:
    for request in requests:
        if request.gathered:
            message = gettext_noop("The dice of %(name)s are on the table. First let that roll finish, or call it off.")
            raise Refusal(message, name=request.character.name)


def _is_possible(table: Table, request: Request, state: State) -> bool:
    actors = {**table.state(request.planned.characters).actors, **state.actors}
    try:
        combat.foresee(replace(state, actors=actors), request.planned)
    except Refusal:
        return False
    return True
