"""What a new campaign starts with. Names are written "French/English", or once where the two are the same."""

from dataclasses import dataclass

# The key of the gauge that buys dots. It has no maximum but its trait's, and NPCs do without it.
EXPERIENCE = "experience"
# The key of the list in which players count their own gold and arrows.
BELONGINGS = "belongings"


@dataclass(frozen=True)
class Traits:
    kind: str
    group: str
    names: str
    minimum: int = 0
    maximum: int = 5
    start: int = 0
    starts_full: bool = False
    players_spend: bool = True
    players_raise: bool = True
    refills: bool = False


@dataclass(frozen=True)
class Weapon:
    name: str
    dice: str
    skill: str
    unparriable: bool = False


@dataclass(frozen=True)
class Starter:
    # The name of its action system and a sentence about it, in English. They are translated when shown.
    title: str
    pitch: str
    traits: tuple[Traits, ...]
    weapons: tuple[Weapon, ...]
    armour: dict[str, int]
    vitality: int
    # The headings of a sheet's lists.
    headings: tuple[str, ...]
    # The rest are keys of traits.
    initiative: tuple[str, str]
    attack: tuple[str, ...]
    dodge: tuple[str, ...]
    search: tuple[str, ...]
    # The groups of attributes from each of which an action takes one; "" stands for all of them.
    action: tuple[str, ...]


# By action system. The rolls app, which defines the systems, fills it in.
STARTERS: dict[str, Starter] = {}
