"""Players roll their own dice. Faces are gathered on the request, and the roll is settled once they are all in."""

from dataclasses import dataclass, field
from typing import Any

from campaign import journal, limits
from campaign.dice import Faces, Notation
from campaign.refusal import Refusal, gettext_noop
from rolls.models import Request
from rolls.play import acts
from rolls.play.checks.attempts import Attempt
from rolls.play.combat.attacks import ReadyAttack, forget_wish_to_parry
from rolls.play.requests import asks
from rolls.play.table import Table
from rolls.rules.faces import DAMAGE, Cup, RandomCup
from rolls.rules.plans import Attack, Plan, as_json

Gathered = dict[str, dict[str, Any]]


class _AwaitingDamage(Exception):
    def __init__(self, roller: str) -> None:
        self.roller = roller


@dataclass
class _Keeping:
    """Draws from a source, and remembers what it drew."""

    source: Faces
    faces: list[int] = field(default_factory=list)

    def draw(self, sides: int) -> int:
        self.faces.append(self.source.draw(sides))
        return self.faces[-1]


class _GatheredCup(RandomCup):
    """Gives back the faces gathered so far, and rolls the rest. It keeps those too: nothing is ever rolled twice."""

    def __init__(self, gathered: Gathered, awaited: set[str]) -> None:
        self._gathered = gathered
        self._awaited = awaited
        self._faces: list[int] = []
        self._drawn = 0

    def begin(self, part: str, roller: str) -> bool:
        if part not in self._gathered and roller in self._awaited:
            raise _AwaitingDamage(roller)
        kept = self._gathered.setdefault(part, {"faces": [], "typed": False})
        self._faces, self._drawn = kept["faces"], 0
        return bool(kept["typed"])

    def draw(self, sides: int) -> int:
        # The sheet may have changed since, and ask for more dice or smaller ones.
        if self._drawn == len(self._faces) or self._faces[self._drawn] > sides:
            self._faces[self._drawn : self._drawn + 1] = [super().draw(sides)]
        self._drawn += 1
        return self._faces[self._drawn - 1]


def attempts_of(ready: acts.Ready) -> dict[str, Attempt]:
    """By the name of their part of the roll."""
    if isinstance(ready, ReadyAttack):
        return {"attack": ready.strike} | ({"parry": ready.parry} if ready.parry else {})
    return {f"side-{place}": each for place, each in enumerate(ready.attempts)}


def damage_of(ready: acts.Ready) -> Notation | None:
    return ready.notation if isinstance(ready, ReadyAttack) else ready.damage


def players_in(ready: acts.Ready) -> dict[str, str]:
    """The part that each player character rolls."""
    attempts = attempts_of(ready).items()
    return {each.sheet.key: part for part, each in attempts if each.sheet and each.sheet.character.is_player}


def hand_to_players(author: journal.Author, plan: Plan, replacing: str = "") -> None:
    """`replacing` is the key of the player's request that this answers."""
    with journal.locked(author.campaign):
        table = Table(author.campaign)
        asks.refuse_repeated_request(author)
        if replacing:
            asks.waiting(author, replacing).delete()
        awaited = players_in(acts.prepare(table, plan))
        if not (table.rules.players_roll and awaited):
            raise Refusal(gettext_noop("No player may roll this. See the house rules."))
        if plan.secret:
            raise Refusal(gettext_noop("A secret roll cannot be handed to a player."))
        if isinstance(plan, Attack) and plan.parry:
            forget_wish_to_parry(table.sheet(plan.target))
        character = table.sheet(next(iter(awaited))).character
        handed = Request.objects.filter(campaign=table.campaign, from_player=False)
        if handed.filter(character=character).count() >= limits.PENDING_REQUESTS:
            raise Refusal(
                gettext_noop("%(name)s already has %(limit)s rolls waiting."),
                name=character.name,
                limit=limits.PENDING_REQUESTS,
            )
        handed.create(
            campaign=table.campaign,
            character=character,
            from_player=False,
            plan=as_json(plan),
            awaited=awaited,
            token=author.token,
        )


def roll_own_part(author: journal.Author, key: str, roller: str, part: str, cup: Cup) -> None:
    with journal.locked(author.campaign):
        request, table = asks.waiting(author, key), Table(author.campaign)
        if request.awaited.get(roller) != part or not table.rules.players_roll:
            if part in request.gathered:
                raise journal.AlreadyDone
            raise Refusal(gettext_noop("This roll is no longer asked of you."))
        try:
            ready = acts.prepare(table, asks.plan_of(table, request))
        except Refusal:
            # The cause may name someone hidden.
            raise Refusal(gettext_noop("This roll is no longer asked of you.")) from None
        typed, keeping = cup.begin(part, roller), _Keeping(cup)
        if part == DAMAGE and (notation := damage_of(ready)):
            notation.roll(keeping)
        else:
            attempt = attempts_of(ready)[part]
            attempt.system.roll(attempt.check, keeping)
        cup.finish()
        request.gathered[part] = {"faces": keeping.faces, "typed": typed}
        del request.awaited[roller]
        if not request.awaited:
            try:
                acts.settle(author, ready.plan, _GatheredCup(request.gathered, set(players_in(ready))))
            except _AwaitingDamage as awaiting:
                request.awaited = {awaiting.roller: DAMAGE}
            else:
                request.delete()
                return
        request.save()


def roll_the_rest(author: journal.Author, key: str) -> None:
    """The GM rolls what a player asked for, or whatever slow players have left to roll."""
    with journal.locked(author.campaign):
        request = asks.waiting(author, key)
        plan = asks.plan_of(Table(author.campaign), request)
        request.delete()
        acts.settle(author, plan, _GatheredCup(request.gathered, set()))


def hand_back(author: journal.Author, key: str) -> None:
    """A player's request goes back to them as it is, to roll."""
    with journal.locked(author.campaign):
        plan = asks.plan_of(Table(author.campaign), asks.waiting(author, key))
        hand_to_players(author, plan, replacing=key)
