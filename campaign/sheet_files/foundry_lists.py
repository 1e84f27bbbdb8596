"""What a Foundry actor holds beside its ratings: who it is, its story, its backgrounds, merits, rotes and gear."""

import html
import re
from typing import Any

from campaign.models import Trait
from campaign.sheet_files import words
from campaign.sheet_files.decoding import storable
from campaign.sheet_files.filing import Filer
from campaign.sheet_files.post_lines import number_in
from campaign.sheet_files.sections import TOP, Holds, Section, section_of
from campaign.sheet_files.words import OTHER, Word
from campaign.text.secrets import spans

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
    "wod.types.resonance": Word("Résonance", "Resonance"),
    "Trait": OTHER,
    "Rote": words.ROTES,
    "Power": words.POWER,
} | dict.fromkeys(("Melee Weapon", "Ranged Weapon", "Armor", "Fetish", "Item"), words.LISTS[words.BELONGINGS])
# A drop-down stores the key of a translation. These are the mages' keys whose last word is not their name.
_CHOICES = {
    "tradition": Word("Traditions", "Traditions"),
    "technocracy": Word("Technocratie", "Technocracy"),
    "disparate": Word("Disparates", "Disparates"),
    "fallen": Word("Déchus", "Fallen"),
    "mad": Word("Fous", "Mad"),
    "akashic": Word("Fraternité akashite", "Akashic Brotherhood"),
    "chorus": Word("Chœur céleste", "Celestial Chorus"),
    "ecstasy": Word("Culte de l’Extase", "Cult of Ecstasy"),
    "speakers": Word("Parlesonges", "Dreamspeakers"),
    "hermes": Word("Ordre d’Hermès", "Order of Hermes"),
    "ether": Word("Fils de l’Éther", "Society of Ether"),
    "adepts": Word("Adeptes du Virtuel", "Virtual Adepts"),
    "iterationx": Word("Itération X", "Iteration X"),
    "nwo": Word("Nouvel Ordre mondial", "New World Order"),
    "progenitors": Word("Progéniteurs", "Progenitors"),
    "syndicate": Word("Syndicat", "Syndicate"),
    "engineers": Word("Ingénieurs du Vide", "Void Engineers"),
    "batin": Word("Ahl-i-Batin", "Ahl-i-Batin"),
    "bataa": Word("Bata’a", "Bata’a"),
    "children": Word("Enfants du Savoir", "Children of Knowledge"),
    "hollow": Word("Excavés", "Hollow Ones"),
    "kopa": Word("Kopa Loei", "Kopa Loei"),
    "orphans": Word("Orphelins", "Orphans"),
    "hippolyta": Word("Sœurs d’Hippolyte", "Sisters of Hippolyta"),
    "templar": Word("Templiers", "Templar Knights"),
    "wulung": Word("Wu Lung", "Wu Lung"),
}
_KEY = re.compile(r"wod(?:\.\w+)*\.(\w+)")
_LINK = re.compile(r"@\w{1,20}\[[^\[\]]{0,300}\](?:\{([^{}]{0,300})\})?")
_BREAK = re.compile(r"</(?:p|div|li|h\d)>|<br ?/?>")
_TAG = re.compile(r"</?[a-z][^<>]{0,2000}>")


def keep_texts(filer: Filer, fields: dict[str, Any], place: str) -> None:
    extra = fields.get("splatfields")
    extra = extra if isinstance(extra, dict) else {}
    fields = fields | {key: part.get("value") if isinstance(part, dict) else part for key, part in extra.items()}
    custom = fields.get("custom")
    for key, value in fields.items():
        if key not in {*_IDENTITY, *extra, *_GM_TEXTS, "appearance", "background", "gear"}:
            continue
        where = f"{place}.{storable(key)[:80]}"
        typed = custom.get(key) if value == "custom" and isinstance(custom, dict) else value
        if not (text := _chosen(_prose(filer, typed, where), filer)):
            continue
        if key in _IDENTITY or key in extra:
            label = str(_IDENTITY.get(key) or storable(key).capitalize())
            filer.line(section_of(str(words.LISTS[words.IDENTITY]), filer.vocabulary), label, None, text, where)
        elif key in {"appearance", "background"}:
            filer.prose(TOP, text, where)
        elif key in _GM_TEXTS:
            filer.prose(Section(Holds.SECRETS, str(_GM_TEXTS[key])), text, where)
        elif key == "gear":
            for line in text.split("\n"):
                filer.text(section_of(str(words.FIELDS["gear"]), filer.vocabulary), line, where)


def keep_item(filer: Filer, kind: str, name: str, entry: dict[str, Any], where: str) -> None:
    name = filer.collector.public(filer.sheet, name, where, titled=False)
    title = _TITLES.get(str(entry.get("type"))) or _TITLES.get(kind)
    if title is None or not name:
        filer.collector.leave(where, f"{name} ({kind})")
        return
    section = section_of(str(title), filer.vocabulary)._replace(is_strange=False)
    number = next(filter(None, (number_in(str(entry.get(key))[:20])[0] for key in ("level", "value"))), None)
    spheres = [trait for trait in filer.vocabulary.traits.values() if trait.kind == Trait.Kind.SPHERE]
    levels = ((trait, number_in(str(entry.get(trait.key))[:20])[0]) for trait in spheres)
    used = ", ".join(f"{trait.name} {level}" for trait, level in levels if level)
    note = "\n".join(
        filter(None, (used, *(_prose(filer, entry.get(key), where) for key in ("description", "details"))))
    )
    if section.holds is Holds.GEAR and filer.is_gear(name):
        filer.hold(f"{name} ({words.IN_HAND})" if entry.get("isequipped") is True else name, where)
        if not note:
            return
    filer.line(section, name, number, note, where)


def _chosen(text: str, filer: Filer) -> str:
    if not (key := _KEY.fullmatch(text[:200])):
        return text
    trait = filer.vocabulary.traits.get(key[1])
    return trait.name if trait else str(_CHOICES.get(key[1]) or key[1].capitalize())


def _prose(filer: Filer, value: object, where: str) -> str:
    """Foundry stores long texts as HTML. Its secrets are marked by tags, so they are cut before the tags go."""
    if isinstance(value, dict):
        value = value.get("notes")
    marked_up = _BREAK.sub("\n", _LINK.sub(r"\1", storable(value))) if isinstance(value, str) else ""
    public = ""
    for span in spans(marked_up):
        text = html.unescape(_TAG.sub("", span.words))
        if span.is_secret:
            filer.secret(span.title, _tidy(text), where)
        else:
            public += text
    # A mark that was typed in the editor, such as `<!--`, only shows once its entities are read.
    return _tidy(filer.collector.public(filer.sheet, storable(public), where))


def _tidy(text: str) -> str:
    return "\n".join(filter(None, map(str.strip, storable(text).split("\n"))))
