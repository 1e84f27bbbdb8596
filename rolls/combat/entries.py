"""The entry of an attack: the rolls, the damage and the next fighter's turn."""

from collections.abc import Iterator
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field

from campaign import limits
from campaign.models.facts import Group
from campaign.stored import Count, Flag, Json, Names, Who
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.rules.combat.attacks import Attack
from rolls.rules.combat.turns import EndBeat, TakeTurn
from rolls.rules.events import Blow, Struck

_OF_THE_STRIKE = ("weapon", "parry", "dodge", "knock_out", "throw", "blows")
_WORKED_OUT = ("outcome", "score", "parried")


class Toll(NamedTuple):
    """What all the strikes of an entry did to one target."""

    who: Who | None
    attacks: int
    hits: int
    blow: Blow | None


class AttackEntry(Played):
    KIND, GROUP, PLANS = "attack", Group.ATTACKS, (Attack,)
    FORMAT = 2

    strikes: Annotated[tuple[Struck, ...], Field(min_length=1, max_length=limits.PARTICIPANTS)]

    @classmethod
    def of(cls, plan: Attack, story: Story) -> Self:
        return cls(strikes=story.strikes, reason=plan.reason, **story.aftermath)

    @classmethod
    def upgrade(cls, stored: Json, older_format: int) -> Json:
        """Format 1 held one strike on one target, and a copy of the plan that nothing read."""
        rest = {name: value for name, value in stored.items() if name not in (*_WORKED_OUT, "plan")}
        strike = {name: rest.pop(name) for name in _OF_THE_STRIKE if name in rest}
        return {
            "strikes": [strike | {"attack": rest.pop("strike", None), "targets": [rest.pop("target", None)]}]
        } | rest

    @property
    def verdict(self) -> tuple[str, int | None] | None:
        return (self.strikes[0].outcome, self.strikes[0].attack.score) if len(self.strikes) == 1 else None

    @property
    def attackers(self) -> list[Who | None]:
        return [strike.attack.who for strike in self.strikes]

    @property
    def hits(self) -> int:
        return sum(strike.throw is not None for strike in self.strikes)

    @property
    def tolls(self) -> Iterator[Toll]:
        for who in dict.fromkeys(target for strike in self.strikes for target in strike.targets):
            strikes = [strike for strike in self.strikes if who in strike.targets]
            blows = [blow for strike in strikes for blow in strike.blows if blow.who == who]
            yield Toll(who, len(strikes), sum(strike.throw is not None for strike in strikes), _together(blows))


def _together(blows: list[Blow]) -> Blow | None:
    if not blows:
        return None
    damage = None if blows[0].damage is None else sum(blow.damage or 0 for blow in blows)
    kind = blows[0].kind if len({blow.kind for blow in blows}) == 1 else ""
    return blows[-1].model_copy(
        update={"before": blows[0].before, "damage": damage, "protection": 0, "soak": None, "kind": kind}
    )


class TurnEntry(Played):
    KIND, GROUP, PLANS = "turn", Group.FIGHTS, (TakeTurn,)

    did: Literal["pass", "brief", "draw", "wait"]
    who: Who | None = None
    # Those who did the same, such as the rest of a mob.
    others: tuple[Who, ...] = ()
    weapon: Names | None = None
    after: Who | None = None

    @classmethod
    def of(cls, plan: TakeTurn, story: Story) -> Self:
        people = story.people(plan.keys)
        return cls(
            did=plan.deed,
            who=next(iter(people), None),
            others=people[1:],
            weapon=story.after.actors[plan.keys[0]].weapon.names if plan.deed == "draw" else None,
            after=story.who(plan.awaited(story.before).key) if plan.deed == "wait" else None,
            reason=plan.reason,
            **story.aftermath,
        )

    @property
    def people(self) -> tuple[Who, ...]:
        return (self.who, *self.others) if self.who else ()


class NextEntry(Played):
    KIND, GROUP, PLANS = "turn", Group.FIGHTS, (EndBeat,)

    did: Literal["next", "died"]
    round: Count = 0
    fighters: tuple[Who, ...] = ()
    # The players saw the turn move, which they do not when the beat was a hidden foe's.
    seen: Flag = False

    @classmethod
    def of(cls, plan: EndBeat, story: Story) -> Self | None:
        if story.for_gm:
            number, up_next = story.after.running_order().round, story.people(story.after.acting)
            before, after = (each.without_hidden().running_order() for each in (story.before, story.after))
            seen = before.beat_name != after.beat_name
            return (
                cls(did="next", round=number, fighters=up_next, seen=seen, **story.aftermath)
                if story.after != story.before
                else None
            )
        # Players see the turn move by itself. An entry for each Next would count the hidden foes' beats.
        return cls(did="died", **story.aftermath) if story.aftermath["died"] or story.aftermath["downed"] else None
