"""A new campaign begins with a starter set. Names are written "French/English", or once if the two are the same."""

from collections.abc import Mapping
from dataclasses import dataclass

# This is the key of the gauge that buys dots. It has no maximum but its trait's, and NPCs do without it.
EXPERIENCE = "experience"
# This is the key of the list in which players count their own gold and arrows.
BELONGINGS = "belongings"
# A budget for characters counts the numbers of the list with this key.
BACKGROUNDS = "backgrounds"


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
    # The title names the action system and the pitch describes it, in English. They are translated when shown.
    title: str
    pitch: str
    traits: tuple[Traits, ...]
    weapons: tuple[Weapon, ...]
    armour: dict[str, int]
    vitality: int
    # These are the headings of a sheet's lists.
    headings: tuple[str, ...]
    # The rest are keys of traits.
    initiative: tuple[str, str]
    attack: tuple[str, ...]
    dodge: tuple[str, ...]
    search: tuple[str, ...]
    # An action takes one attribute from each of these groups; "" stands for all of them.
    action: tuple[str, ...]


@dataclass(frozen=True)
class Preset:
    """This is a choice of New campaign: an action system, with some of its house rules already set."""

    title: str
    pitch: str
    system: str
    house_rules: Mapping[str, object]


# The rolls app, which defines the action systems, adds the starter set of each, and the presets.
STARTERS: dict[str, Starter] = {}
PRESETS: dict[str, Preset] = {}
