"""What the labels of a file mean in one campaign. It needs no database."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Self

from campaign.models import Gear, Heading, Trait
from campaign.names import fold
from campaign.sheet_files import words

SKIPPED = ""
_PUNCTUATION = re.compile(r"[-_.:*()\[\]]")
_WRITTEN = {fold(name): field for field, word in words.FIELDS.items() for name in (word.fr, word.en)} | {
    fold(f"{name} {words.MAXIMUM.en}"): "max_vitality" for name in words.FIELDS["vitality"][:2]
}


def label_of(trait: Trait) -> str:
    """The label that is read back as this trait."""
    return f"{trait.name} ({words.TRAIT})" if fold(trait.name) in _WRITTEN else trait.name


def label_key(label: str) -> str:
    """`PV_max`, `pv (max)` and `PV max. :` are one label."""
    return " ".join(_PUNCTUATION.sub(" ", fold(label)).split())


@dataclass(frozen=True)
class Vocabulary:
    traits: Mapping[str, Trait]
    gear: Mapping[str, Gear]
    default_vitality: int
    _by_name: Mapping[str, str]
    _by_key: Mapping[str, str]
    _gear_by_name: Mapping[str, Gear]
    headings: Mapping[str, Heading]
    _heading_by_name: Mapping[str, str]
    _abbreviations: Mapping[str, Trait]
    has_levels: bool

    @classmethod
    def of(
        cls,
        traits: Iterable[Trait],
        gear: Iterable[Gear],
        default_vitality: int,
        aliases: Mapping[str, str] = MappingProxyType({}),
        headings: Iterable[Heading] = (),
        *,
        has_levels: bool = False,
    ) -> Self:
        """Any row may be unsaved. `aliases` maps a label to a trait's key, or to "" to skip it."""
        in_use = {trait.key: trait for trait in traits if not trait.retired}
        items = {item.key: item for item in gear}
        names = [(name, trait) for trait in in_use.values() for name in trait.names.values()]
        names += [(label, in_use[key]) for label, key in aliases.items() if key in in_use]
        # Later entries win: a trait's own name over a derived label, and a field's written name over both.
        meanings = {spelling: field for field, word in words.FIELDS.items() for spelling in word.spellings}
        for spelling in words.FIELDS["vitality"].spellings:
            meanings |= _qualified(spelling, words.MAXIMUM, "max_vitality")
            meanings |= _qualified(spelling, words.CURRENT, "current_vitality")
        for name, trait in names:
            meanings |= _derived(fold(name), trait)
        meanings |= {fold(label): SKIPPED for label, key in aliases.items() if not key}
        meanings |= {fold(name): f"value.{trait.key}" for name, trait in names}
        meanings |= _WRITTEN
        by_key = {key: meaning for label, meaning in meanings.items() if (key := label_key(label))}
        retired_first = sorted(items.values(), key=lambda item: not item.retired)
        gear_by_name = {fold(name): item for item in retired_first for name in item.names.values()}
        short = {
            label: in_use[key]
            for key, labels in words.ABBREVIATIONS.items()
            for label in labels.split()
            if key in in_use and label not in by_key
        }
        short = {start: trait for start, trait in _clear_starts(in_use.values()).items() if start not in by_key} | short
        by_key |= {label: f"value.{trait.key}" for label, trait in short.items()}
        lists = {heading.key: heading for heading in headings if not heading.retired}
        titles = {fold(name): key for key, heading in lists.items() for name in heading.names.values()}
        return cls(in_use, items, default_vitality, meanings, by_key, gear_by_name, lists, titles, short, has_levels)

    def meaning(self, label: str) -> str | None:
        """A name of `words.FIELDS`, `max_vitality`, `current_vitality`, SKIPPED, None if unknown, or, for a trait,
        `value.KEY`, `maximum.KEY`, `current.KEY` or `speciality.KEY`."""
        if len(label) > 200:
            return None
        exact = self._by_name.get(fold(label))
        return self._by_key.get(label_key(label)) if exact is None else exact

    def abbreviated(self, label: str) -> Trait | None:
        """The trait that `meaning` guesses a label to be short for."""
        return self._abbreviations.get(label_key(label))

    def heading(self, title: str) -> str | None:
        """The key of the campaign's list of that name."""
        return self._heading_by_name.get(fold(title))

    def item(self, name: str) -> Gear | None:
        return self._gear_by_name.get(fold(name))

    def held(self, text: str) -> tuple[Gear | None, bool]:
        """Return the item in `Sword (in hand)`, and whether it is in hand or worn."""
        name, _, state = text.removesuffix(")").rpartition("(")
        return (self.item(name), True) if fold(state) in words.READIED else (self.item(text), False)


def _clear_starts(traits: Iterable[Trait]) -> dict[str, Trait]:
    """`PUI` stands for Puissance if it starts no other attribute. A skill's start is too often a word of its own."""
    meant: dict[str, dict[str, Trait]] = {}
    for trait in (each for each in traits if each.kind == Trait.Kind.ATTRIBUTE):
        for name in map(label_key, trait.names.values()):
            for start in (name[:3], name[:4]):
                meant.setdefault(start, {})[trait.key] = trait
    return {start: trait for start, found in meant.items() for trait in found.values() if len(found) == 1}


def _derived(name: str, trait: Trait) -> dict[str, str]:
    labels: dict[str, str] = {}
    for label in (f"{name} ({words.TRAIT})", name):
        labels[label] = f"value.{trait.key}"
        if trait.is_gauge:
            labels |= _qualified(label, words.MAXIMUM, f"maximum.{trait.key}")
            labels |= _qualified(label, words.CURRENT, f"current.{trait.key}")
        elif trait.kind == Trait.Kind.SKILL:
            labels |= _qualified(label, words.SPECIALITY, f"speciality.{trait.key}")
    return labels


def _qualified(name: str, qualifier: words.Word, meaning: str) -> dict[str, str]:
    return {label: meaning for word in qualifier.spellings for label in (f"{name} {word}", f"{word} {name}")}
