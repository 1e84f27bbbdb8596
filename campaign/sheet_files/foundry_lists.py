"""What a Foundry actor holds beside its ratings: who it is, its story, its backgrounds, merits, rotes and gear."""

import html
import re
from typing import Any

from campaign.models import Trait
from campaign.sheet_files import words
from campaign.sheet_files.charsets import storable
from campaign.sheet_files.filing import Filer
from campaign.sheet_files.post_lines import number_in
from campaign.sheet_files.sections import TOP, Holds, Section, section_of
from campaign.sheet_files.words import Word

_IDENTITY = {
    "concept": Word("Concept", "Concept"),
    "nature": Word("Nature", "Nature"),
    "demeanor": Word("Attitude", "Demeanor"),
    "affiliation": Word("Affiliation", "Affiliation"),
    "sect": Word("Secte", "Sect"),
    "essence": Word("Essence", "Essence"),
    "affinity": Word("Affinité", "Affinity"),
    "paradigm": Word("Paradigme", "Paradigm"),
    "practice": Word("Pratique", "Practice"),
    "instruments": Word("Instruments", "Instruments"),
    "derangement": Word("Dérangement", "Derangement"),
    "clan": Word("Clan", "Clan"),
    "breed": Word("Race", "Breed"),
    "auspice": Word("Auspice", "Auspice"),
    "tribe": Word("Tribu", "Tribe"),
}
_GM_TEXTS = {"notes": Word("Notes", "Notes"), "roleplaytip": Word("Interprétation", "Roleplaying tips")}
# By an item's subtype or type, the title that a sheet would put above it.
_TITLES = {
    "wod.types.background": words.LISTS[words.BACKGROUNDS],
    "wod.types.merit": words.LISTS[words.MERITS],
    "wod.types.flaw": words.FLAW,
    "Rote": words.ROTES,
    "Power": words.POWER,
} | dict.fromkeys(("Melee Weapon", "Ranged Weapon", "Armor", "Fetish", "Item"), words.LISTS[words.BELONGINGS])
_BREAK = re.compile(r"</(?:p|div|li|h\d)>|<br ?/?>")
_TAG = re.compile(r"</?[a-z][^<>]{0,2000}>")


def keep_texts(filer: Filer, fields: dict[str, Any], place: str) -> None:
    extra = fields.get("splatfields")
    extra = extra if isinstance(extra, dict) else {}
    fields = fields | {key: part.get("value") if isinstance(part, dict) else part for key, part in extra.items()}
    for key, value in fields.items():
        text, where = _prose(value), f"{place}.{storable(key)[:80]}"
        if not text:
            continue
        if key in _IDENTITY or key in extra:
            filer.line(TOP, str(_IDENTITY.get(key) or storable(key).capitalize()), None, text, where)
        elif key in {"appearance", "background"}:
            filer.prose(TOP, text, where)
        elif key in _GM_TEXTS:
            filer.prose(Section(Holds.SECRETS, str(_GM_TEXTS[key])), text, where)
        elif key == "gear":
            for line in text.split("\n"):
                filer.text(section_of(str(words.FIELDS["gear"]), filer.vocabulary), line, where)


def keep_item(filer: Filer, kind: str, name: str, entry: dict[str, Any], where: str) -> None:
    title = _TITLES.get(str(entry.get("type"))) or _TITLES.get(kind)
    if title is None or not name:
        filer.collector.leave(where, f"{name} ({kind})")
        return
    section = section_of(str(title), filer.vocabulary)
    number = next(filter(None, (number_in(str(entry.get(key))[:20])[0] for key in ("level", "value"))), None)
    spheres = [trait for trait in filer.vocabulary.traits.values() if trait.kind == Trait.Kind.SPHERE]
    levels = ((trait, number_in(str(entry.get(trait.key))[:20])[0]) for trait in spheres)
    used = ", ".join(f"{trait.name} {level}" for trait, level in levels if level)
    note = "\n".join(filter(None, (used, _prose(entry.get("description")), _prose(entry.get("details")))))
    if section.holds is Holds.GEAR and filer.is_gear(name):
        filer.hold(f"{name} ({words.IN_HAND})" if entry.get("isequipped") is True else name, where)
        if not note:
            return
    filer.line(section, name, number, note, where)


def _prose(value: object) -> str:
    """Foundry stores long texts as HTML."""
    if isinstance(value, dict):
        value = value.get("notes")
    text = html.unescape(_TAG.sub("", _BREAK.sub("\n", value))) if isinstance(value, str) else ""
    return "\n".join(filter(None, map(str.strip, storable(text).split("\n"))))
