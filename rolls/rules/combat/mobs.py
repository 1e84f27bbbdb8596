"""The copies of one sheet in a fight are a mob. Each keeps its own vitality, conditions and action."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

from rolls.rules.health.vitality import Health
from rolls.rules.state import Actor, ConditionFigures, State

_NUMBERED = re.compile(r"(.+) (?:[0-9]+|[A-Z]{1,2})")
# These words take a plain "s" in French and in English alike. Any other name is left as it is, rather than misspelt.
_REGULAR = re.compile(r"[^\W\d]*(?:[bcdgkmpqrtvwé]|(?<!f)e|(?<!ma)n|(?<!a)(?<!ai)l)", re.IGNORECASE)
# What follows one of these words in a name stays as it is in the plural, as in "Hommes de main".
LINKS = ("of", "in", "with", "de", "du", "des", "à", "au", "aux", "en")
# A mob's key starts with this, which is never part of a character's key.
_MARK = "mob--"


def mob_name(name: str) -> str:
    """Return a copy's name without its number. A copy that the GM has renamed is in no mob, and gives nothing."""
    return numbered[1] if (numbered := _NUMBERED.fullmatch(name)) else ""


def plural(name: str) -> str:
    first, *rest = name.split(" ")
    is_head = not rest or rest[0] in LINKS or rest[0].startswith(("d'", "d’"))
    return " ".join([f"{first}s", *rest]) if is_head and _REGULAR.fullmatch(first) else name


@dataclass(frozen=True)
class Band:
    """A mob, or one character that is in none. The hidden members of a mob are a band apart."""

    state: State
    members: tuple[Actor, ...]

    @property
    def is_mob(self) -> bool:
        return len(self.members) > 1

    @property
    def key(self) -> str:
        """It stands wherever a character's key can: see `named_by`."""
        if not self.is_mob:
            return self.members[0].key
        # A hidden band's key must not be one that a player could work out.
        return _MARK + (self.members[0].key if self.hidden else self.lasting_key)

    @property
    def lasting_key(self) -> str:
        """It stays the same whoever hides or leaves, so that a request or an open page goes on meaning this mob."""
        fighter = self.state.fighter(self.members[0].key)
        return sha256(f"{self.members[0].mob} {fighter and fighter.side}".encode()).hexdigest()[:16]

    @property
    def name(self) -> str:
        if not self.is_mob:
            return self.members[0].name
        return self.members[0].mob if len(self.able) == 1 else plural(self.members[0].mob)

    @property
    def hidden(self) -> bool:
        return self.members[0].hidden

    @property
    def numbered(self) -> list[tuple[str, Actor]]:
        """Return its able members, each with the number that tells it from the others."""
        return [(one.name.rpartition(" ")[2], one) for one in self.able]

    @property
    def healths(self) -> list[tuple[Actor, Health]]:
        return [(one, self.state.health(one.key)) for one in self.members]

    @property
    def conditions(self) -> list[tuple[ConditionFigures, int]]:
        """Return each condition with how many able members bear it."""
        return list(Counter(each._replace(key="") for one in self.able for each in one.conditions).items())

    @property
    def able(self) -> list[Actor]:
        """Return the members who are still in the fighting."""
        return [one for one in self.members if self.state.health(one.key) not in ("dead", "down", "out")]

    @property
    def ready(self) -> list[Actor]:
        """Return those whose turn it is, else whoever has an action left, else all who can act."""
        able, acting = self.able, self.state.acting
        unspent = [one for one in able if self.state.stance(one.key) != "spent"]
        return [one for one in able if one.key in acting] or unspent or able

    @property
    def most_wounded(self) -> Actor:
        """An attack on the mob falls on this member. The dying are left for last: they are lost already."""
        return min(self.able or self.members, key=lambda one: (not one.alive, one.vitality.points))


def counted(names: Iterable[str]) -> list[tuple[str, int]]:
    """Numbered copies are named together, as in "Pirates ×7". Each name comes with how many it stands for."""
    grouped: dict[str, list[str]] = {}
    for name in names:
        grouped.setdefault(mob_name(name) or f" {name}", []).append(name)
    return [(f"{plural(mob)} ×{len(each)}" if each[1:] else each[0], len(each)) for mob, each in grouped.items()]


def bands(state: State, keys: Iterable[str]) -> list[Band]:
    """Group these characters into bands, in the order of their first members."""
    grouped: dict[object, list[Actor]] = {}
    for actor in (state.actors[key] for key in keys if key in state.actors):
        fighter = state.fighter(actor.key) if actor.mob else None
        grouped.setdefault((actor.mob, fighter.side, actor.hidden) if fighter else actor.key, []).append(actor)
    return [Band(state, tuple(members)) for members in grouped.values()]


def die_sharers(actor: Actor, side: int) -> object:
    """Return what is the same for those who share a die of initiative. A mob's hidden members share the others'."""
    return (actor.mob, side) if actor.mob else actor.key


def imagined_copy(original: Actor, number: int) -> Actor:
    """Copy a fighter in memory as `copy_character` would: unhurt, and nobody's hero."""
    unhurt = replace(original.vitality.healed(original.vitality.maximum), survives=False)
    mob = original.mob or original.name
    return replace(original, key=f"copy--{number}", vitality=unhurt, conditions=(), is_player=False, mob=mob)


def band_of(state: State, key: str) -> Band | None:
    """Return the band of a fighter, or the one that bears this key."""
    wanted = key.removeprefix(_MARK)
    fighters = bands(state, (fighter.key for fighter in state.order.present)) if state.order else []
    found = [band for band in fighters if wanted in (band.lasting_key, *(one.key for one in band.members))]
    return min(found, key=lambda band: band.hidden, default=None)


def is_mob_key(key: str) -> bool:
    return key.startswith(_MARK)


def named_by(state: State, keys: Iterable[str], *, to_act: bool = False) -> tuple[str, ...]:
    """Replace each mob's key by those of its able members."""
    found: list[str] = []
    for key in keys:
        band = band_of(state, key) if is_mob_key(key) else None
        found += [one.key for one in (band.ready if to_act else band.able) or band.members] if band else [key]
    return tuple(dict.fromkeys(found))


def aimed_at(state: State, key: str) -> str:
    band = band_of(state, key) if is_mob_key(key) else None
    return band.most_wounded.key if band else key


def evenly(attackers: int, targets: Sequence[str]) -> dict[str, int]:
    """Share the attackers among the targets: 8 on 3 targets is 3, 3 and 2."""
    return {key: len(range(place, attackers, len(targets))) for place, key in enumerate(targets)}


def deal(attackers: Sequence[str], counts: Mapping[str, int]) -> list[tuple[str, str]]:
    """Pair each attacker with a target. Like cards, they go to each target in turn, until it has its count."""
    turns = range(min(len(attackers), max(counts.values(), default=0)))
    return list(zip(attackers, (key for turn in turns for key, count in counts.items() if turn < count), strict=False))
