"""An actor from Foundry VTT's World of Darkness 20th system as a tree. Its traits go by key, never by label."""

import html
import re
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext

from campaign import limits
from campaign.health import SIGNS, Track
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import boxes, words
from campaign.sheet_files.decoding import storable
from campaign.sheet_files.notation import shelter
from campaign.sheet_files.readers.amounts import amount_of, not_an_amount
from campaign.sheet_files.readers.lexicon import WORDED, Lexicon
from campaign.sheet_files.readers.tree import Form, Node
from campaign.sheet_files.words import OTHER, Word
from campaign.text.secrets import spans

_OUR_KEYS = {"craft": "crafts", "martialarts": "martial-arts", "computers": "computer"}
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


def is_actor(actor: object) -> bool:
    system = _system(actor)
    return {"strength", "dexterity", "stamina"} <= _part(system, "attributes").keys() and "soak" in system


def is_document(document: object) -> bool:
    """Whether it comes from Foundry at all. Another system's numbers do not mean what ours do."""
    return bool(_part(document, "system") or _part(document, "prototypeToken") or _part(document, "token"))


class FoundryActor:
    def __init__(self, actor: dict[str, Any], lexicon: Lexicon) -> None:
        self.lexicon, self.traits, self.name = lexicon, lexicon.vocabulary.traits, _text(actor.get("name"))
        self.nodes = [Node(Form.VALUE, "name", "name", self.name)]
        self.remarks: list[str] = []
        self._ratings: dict[str, Node] = {}
        system, items = _system(actor), actor.get("items")
        # An older mage's own pools stand apart. It also has every mortal's Quintessence, which its sheet never shows.
        pools = {key: entry for key in ("quintessence", "paradox") if (entry := _part(system, key))}
        for group in ("attributes", "abilities", "spheres", "advantages", "renown"):
            for key, entry in _entries(_part(system, group)):
                if key not in pools:
                    self._rating(_text(key), entry, self._place(f"system.{group}.{key}"))
        for key, entry in pools.items():
            self._rating(key, entry, self._place(f"system.{key}"))
        for index, item in enumerate(items if isinstance(items, list) else []):
            self._item(item if isinstance(item, dict) else {}, self._place(f"items[{index}]"))
        for path in (("system",), ("system", "bio"), ("system", "focus")):
            self._texts(_part(system, *path[1:]), self._place(".".join(path)))
        self._health(system, self._place("system.health"))
        self.tree = Node(Form.SHEET, self.name[:80] or "name", children=self.nodes)

    def _place(self, path: str) -> str:
        return f"{self.name[:80]}, {storable(path)[:80]}"

    def _add(self, meaning: str | None, label: str, text: str, where: str, fault: Refusal | None = None) -> None:
        """The older layout lists some skills in two groups, and leaves one of them at 0."""
        earlier = self._ratings.get(meaning or label)
        if earlier and earlier.text == "0":
            earlier.text, earlier.where = text, where
        elif not (earlier and text == "0"):
            self._ratings[meaning or label] = Node(Form.VALUE, where, label, text, meaning=meaning, fault=fault)
            self.nodes.append(self._ratings[meaning or label])

    def _rating(self, key: str, entry: dict[str, Any], where: str, *, by_name: bool = False) -> None:
        """An ability that a user added has no key, so it goes `by_name`."""
        text, left = _text(entry.get("permanent", entry.get("value"))), _text(entry.get("temporary"))
        trait = self.traits.get(_OUR_KEYS.get(key, key))
        meaning = f"value.{trait.key}" if trait else "entelechie" if key == "arete" else None
        meaning = self.lexicon.meaning(key) if by_name else meaning
        if False in (entry.get("isvisible"), _part(entry, "settings").get("isvisible")) or meaning in WORDED:
            if text not in {"", "0"} and "system.attributes" not in where:
                self.nodes.append(Node(Form.STRAY, where, text=f"{key} {text}"))
        elif key in {"quintessence", "paradox"}:
            # A pool at 0 was emptied, and must not keep what the character held before.
            if trait and left:
                self._add(f"current.{key}", key, left, where)
            for field in ("permanent", "carried") if trait else ("temporary", "permanent", "carried"):
                if _text(entry.get(field)) not in {"", "0"}:
                    self._add(None, f"{key} {field} (Foundry)", _text(entry[field]), where)
        elif text and (text != "0" or (meaning and not by_name)):
            # Foundry's `intuition` is another skill than Awareness, whose French name that is.
            clashes = not meaning and self.lexicon.meaning(key) in {"value.awareness", *WORDED}
            text = f"{left}/{text}" if trait and trait.is_gauge and left else text
            speciality = f" ({shelter(said)})" if (said := _text(entry.get("speciality"))) else ""
            self._add(meaning, key + shelter(" (Foundry)") * clashes, text + speciality, where)

    def _item(self, item: dict[str, Any], where: str) -> None:
        kind, name, entry = _text(item.get("type")), _text(item.get("name")), _system(item)
        title = _TITLES.get(str(entry.get("type"))) or _TITLES.get(kind)
        if kind in {"Ability", "Sphere", "Advantage"}:
            self._rating(_text(entry.get("id")) or name, entry, where)
        elif kind == "Trait" and _text(entry.get("type")).endswith("secondability"):
            self._rating(name, entry, where, by_name=True)
        elif not (title and (name := self._prose(name, where))):
            self.nodes.append(Node(Form.STRAY, where, text=f"{name} ({kind})"))
        else:
            entry = _part(entry, "spheres") | entry
            levels = ((trait, _level(entry, key)) for key, trait in self.traits.items() if trait.kind == "sphere")
            used = ", ".join(f"{trait.name} {level}" for trait, level in levels if level)
            notes = [used, *(self._prose(entry.get(key), where) for key in ("description", "details"))]
            parts = [Node(Form.ITEM, where, text=each) for each in (_level(entry, "level", "value"), *notes) if each]
            is_held = entry.get("isequipped") is True and self.lexicon.vocabulary.item(name)
            line = Node(Form.ENTRY, where, shelter(name) + f" ({words.IN_HAND})" * bool(is_held), children=parts)
            self.nodes.append(Node(Form.TITLE, where, str(title), children=[line]))

    def _texts(self, fields: dict[str, Any], place: str) -> None:
        extra = _part(fields, "splatfields")
        fields = fields | {key: part.get("value") if isinstance(part, dict) else part for key, part in extra.items()}
        for key, value in fields.items():
            where, typed = (
                f"{place}.{storable(key)[:80]}",
                _part(fields, "custom").get(key) if value == "custom" else value,
            )
            is_read = key in {*_IDENTITY, *extra, *_GM_TEXTS, "appearance", "background", "gear"}
            if not (text := self._prose(typed, where) if is_read else ""):
                continue
            if chosen := _KEY.fullmatch(text[:200]):
                trait = self.traits.get(chosen[1])
                text = trait.name if trait else str(_CHOICES.get(chosen[1]) or chosen[1].capitalize())
            if key in _IDENTITY or key in extra:
                line = Node(Form.ENTRY, where, str(_IDENTITY.get(key) or storable(key).capitalize()), shelter(text))
                self.nodes.append(Node(Form.TITLE, where, str(words.LISTS[words.IDENTITY]), children=[line]))
            elif key == "gear":
                self.nodes.append(Node(Form.VALUE, where, key, text))
            else:
                form = Form.SECRET if key in _GM_TEXTS else Form.PROSE
                self.nodes.append(Node(form, where, str(_GM_TEXTS.get(key, "")), text))

    def _prose(self, value: object, where: str) -> str:
        """Foundry stores long texts as HTML. Its secrets are marked by tags, so they are cut before the tags go."""
        value = value.get("notes") if isinstance(value, dict) else value
        text = _BREAK.sub("\n", _LINK.sub(r"\1", storable(value))) if isinstance(value, str) else ""
        # A mark that was typed in the editor, such as `<!--`, only shows once its entities are read.
        for clean in (lambda marked_up: html.unescape(_TAG.sub("", marked_up)), str):
            found = [span._replace(words=clean(span.words)) for span in spans(text)]
            self.nodes += [Node(Form.SECRET, where, each.title, _tidy(each.words)) for each in found if each.is_secret]
            text = _tidy("".join(span.words for span in found if not span.is_secret))
        return text

    def _health(self, system: dict[str, Any], where: str) -> None:
        levels = _count(_part(system, "traits", "health", "totalhealthlevels"), "max", where)
        marks = [_count(_part(system, "health", "damage"), kind, where) for kind in SIGNS]
        left, full = levels - sum(marks), self.lexicon.vocabulary.default_vitality
        if left < 0:
            message = gettext_noop("%(where)s: %(wounds)s wounds are more than the %(levels)s health levels.")
            why = Refusal(message, where=where, wounds=sum(marks), levels=levels)
            self._add("vitality", str(words.FIELDS["vitality"]), f"{left}/{levels}", where, why)
        elif self.lexicon.vocabulary.has_levels and 0 < levels <= limits.VITALITY:
            self._add("boxes", "health", boxes.drawn(Track._make([*marks, left])), where)
        elif levels:
            # It is rounded up, so that whoever has a level left is alive.
            self._add("vitality", "health", vitality := f"{-(-full * left // levels)}/{full}", where)
            said = gettext("%(name)s has %(left)s of %(levels)s health levels: that share gives vitality %(vitality)s.")
            self.remarks.append(said % {"name": self.name, "left": left, "levels": levels, "vitality": vitality})


def _level(entry: dict[str, Any], *keys: str) -> str:
    return next((text for key in keys if re.fullmatch(r"[1-9]\d{0,5}", text := _text(entry.get(key)))), "")


def _tidy(text: str) -> str:
    return "\n".join(filter(None, map(str.strip, storable(text).split("\n"))))


def _entries(group: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for key, entry in group.items():
        if isinstance(entry, dict) and entry.keys() & {"value", "permanent", "temporary"}:
            yield key, entry
        elif isinstance(entry, dict):
            yield from _entries(entry)


def _system(document: object) -> dict[str, Any]:
    """Before version 10, Foundry called it `data`."""
    return _part(document, "system") or _part(document, "data")


def _part(document: object, *path: str) -> dict[str, Any]:
    for key in path:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}


def _text(value: object) -> str:
    return "" if value is None or isinstance(value, dict) else storable(str(value))


def _count(entry: dict[str, Any], key: str, where: str) -> int:
    text = _text(entry.get(key)) or "0"
    amount = amount_of(text)
    if amount is None or amount.number < 0:
        raise not_an_amount(text, key, where)
    return amount.number
