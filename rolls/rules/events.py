"""What can happen when a plan is played. Entries store these, so their members and defaults are part of a format."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator
from pydantic_core import PydanticKnownError

from campaign import limits
from campaign.dice import ThrownDie
from campaign.health import DamageKind
from campaign.stored import Count, Figure, Flag, Key, KeyOrBlank, Name, Names, Phrase, Stored, Who
from rolls.rules.dice.system import Die, Outcome, System
from rolls.rules.health.vitality import Health
from rolls.rules.state import TaskState

Rule = Literal["no-fight", "out-of-turn", "second-action", "weapon", "parry"]
Manner = Literal["coincidental", "vulgar", "witnessed"]
Until = Literal["", "fight", "rest"]


class Addend(Stored):
    # An improvised NPC's bare dice have no name.
    name: Names | Literal[""]
    value: Figure


class Modifier(Stored):
    name: Name
    value: Figure
    # The true name of a secret condition is in no fingerprint and no entry, until the GM's story makes it the `name`.
    secret_name: str = Field(default="", exclude=True, repr=False)

    def told(self, *, for_gm: bool) -> "Modifier":
        return Modifier(name=(for_gm and self.secret_name) or self.name, value=self.value)


class Sum(Stored):
    """One side of a roll, before the dice fall. The players' version of an NPC's has no terms."""

    who: Who | None = None
    system: str
    magic: Flag = False
    terms: tuple[Addend, ...] = ()
    conditions: tuple[Modifier, ...] = ()
    wounds: Figure = 0
    bonus: Figure = 0
    size: Figure = 0
    difficulty: Figure = 0
    needed: Figure = 1
    bought: Figure = 0
    speciality: Name = ""

    @property
    def rules(self) -> type[System]:
        return System.named[self.system]

    @property
    def sides(self) -> int:
        return self.rules.sides


class Rolled(Sum):
    dice: Annotated[tuple[Die, ...], Field(max_length=limits.DICE + limits.ADDED_DICE)] = ()
    outcome: Outcome
    score: Figure | None = None
    degree: str = ""
    hits: Figure = 0
    cancelled: Figure = 0
    typed: Flag = False
    leads: Flag = False

    @model_validator(mode="after")
    def _fits_its_system(self) -> Self:
        if self.system not in System.named:
            raise PydanticKnownError("literal_error", {"expected": ", ".join(map(repr, System.named))})
        if self.degree and self.degree not in self.rules.degrees:
            raise PydanticKnownError("literal_error", {"expected": ", ".join(map(repr, self.rules.degrees))})
        if self.dice and max([die.face for die in self.dice]) > self.sides:
            raise PydanticKnownError("less_than_equal", {"le": self.sides})
        return self

    def labels(self) -> tuple[str, ...]:
        return (self.outcome, "Magic") if self.magic else (self.outcome,)

    @property
    def standing(self) -> int | None:
        return self.score if self.outcome == "success" else None

    @property
    def is_natural(self) -> bool:
        """Return whether the face of a single die overruled the arithmetic."""
        return any(self.size - die.face != self.score for die in self.dice)


class Thrown(Stored):
    notation: Phrase
    dice: Annotated[tuple[ThrownDie, ...], Field(max_length=limits.DICE)] = ()
    times: Figure = 1
    constant: Figure = 0
    total: Figure
    typed: Flag = False
    # In a pool of damage or soak, the total is the number of dice that reach this face.
    counts_from: Count = 0

    @model_validator(mode="after")
    def _faces_are_on_the_dice(self) -> Self:
        for die in self.dice:
            if die.face > die.sides:
                raise PydanticKnownError("less_than_equal", {"le": die.sides})
        return self


class Blow(Stored):
    """A wound, which has `damage`, or a cure. Players who may not know the figures get only `health`."""

    who: Who | None = None
    health: Health
    before: Count | None = None
    after: Count | None = None
    damage: Count | None = None
    healed: Count | None = None
    protection: Figure = 0
    by: KeyOrBlank = ""
    # The rest is for health levels. The marks are those left after it: bashing, lethal, aggravated.
    kind: DamageKind = ""
    soak: Thrown | None = None
    marks: tuple[Count, Count, Count] | None = None

    @property
    def lost(self) -> int:
        return max(0, (self.before or 0) - (self.after or 0))


class Struck(Stored):
    """One attack roll, and what came of it."""

    weapon: Names
    targets: tuple[Who | None, ...]
    attack: Rolled
    parry: Rolled | None = None
    dodge: Flag = False
    knock_out: Flag = False
    # The damage is thrown only if the attack hit.
    throw: Thrown | None = None
    # A good hit adds this to the damage, or so many dice to its pool.
    extra: Count = 0
    blows: tuple[Blow, ...] = ()

    def labels(self) -> tuple[str, ...]:
        return ("Attacks",)

    @property
    def outcome(self) -> Outcome:
        return "success" if self.throw else "botch" if self.attack.outcome == "botch" else "failure"

    @property
    def rolled(self) -> int:
        return self.throw.total + (0 if self.throw.counts_from else self.extra) if self.throw else 0

    @property
    def weapon_dice(self) -> int:
        return len(self.throw.dice) - self.extra if self.throw else 0

    @property
    def parried(self) -> bool:
        return self.attack.outcome == "success" and not self.throw


class Initiative(Stored):
    """The die that a fighter, or a mob, adds to its score."""

    fighters: tuple[Who, ...]
    throw: Thrown


class Moved(Stored):
    """A character's points in a gauge went from `before` to `after`."""

    who: Who
    before: Count
    after: Count

    @property
    def points(self) -> int:
        return self.after - self.before


class GaugeMoved(Stored):
    gauge: Names
    move: Moved


class Cast(Stored):
    """What a spell is, beside its dice. The players are told none of an NPC's."""

    by: Key
    name: Name = ""
    spheres: tuple[Addend, ...] = ()
    manner: Manner = "coincidental"


class Conferred(Stored):
    """The condition that a spell gave."""

    name: Name
    bearers: tuple[Who, ...]
    modifier: Figure = 0
    rounds: Count | None = None
    against: Flag = False
    until: Until = ""
    days: Count | None = None


class Lifted(Stored):
    """A condition that a rest ended."""

    who: Who
    name: Name


class Advanced(Stored):
    """What a roll did to a long task."""

    name: Name
    before: Count
    after: Count
    total: Count
    rolls: Count
    most_rolls: Count | None = None
    state: TaskState = "open"
    secret: Flag = False


class ClueFound(Stored):
    """A clue that a search brought to one character."""

    who: Who
    clue: Key
    title: Name


class Overruled(Stored):
    """A hidden foe may hold the turn, so the GM and the players can see different rules broken."""

    for_gm: Rule | None
    for_players: Rule | None


class Notice(Stored):
    """A cost or a consequence for one character. templates/components/notices.html words each."""

    what: Literal["acts", "appears", "dead", "down", "drops", "falls", "revives", "secret", "unmoved", "untargeted"]
    who: Who


Event = (
    Rolled
    | Thrown
    | Blow
    | Struck
    | Initiative
    | GaugeMoved
    | Cast
    | Conferred
    | Lifted
    | Advanced
    | ClueFound
    | Overruled
    | Notice
)


def is_kept_secret(events: Iterable[Event]) -> bool:
    return any(isinstance(event, Notice) and event.what == "secret" for event in events)
