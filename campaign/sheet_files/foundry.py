"""Actors exported from Foundry VTT's World of Darkness 20th system, in its `PC` layout and in the older ones."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext

from campaign import limits
from campaign.health import SIGNS, Track
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import boxes, words
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.decoding import storable
from campaign.sheet_files.filing import WORDED, Filer
from campaign.sheet_files.foundry_lists import keep_item, keep_texts
from campaign.sheet_files.readers.amounts import amount_of, not_an_amount
from campaign.sheet_files.sections import TOP

_OUR_KEYS = {"craft": "crafts", "martialarts": "martial-arts", "computers": "computer"}
_RATED_ITEMS = ("Ability", "Sphere", "Advantage")


def is_actor(actor: object) -> bool:
    system = _system(actor)
    return {"strength", "dexterity", "stamina"} <= _part(system, "attributes").keys() and "soak" in system


def is_document(document: object) -> bool:
    """Whether it comes from Foundry at all. Another system's numbers do not mean what ours do."""
    return bool(_part(document, "system") or _part(document, "prototypeToken") or _part(document, "token"))


class ActorReader:
    def __init__(self, actor: dict[str, Any], collector: Collector) -> None:
        self.actor, self.system, self.collector = actor, _system(actor), collector
        self.name = _text(actor.get("name"))
        self.filer = Filer(collector, self.name[:80] or "name")
        self.sheet = self.filer.sheet

    def read(self) -> None:
        self.collector.take_as("name", self.sheet, "name", self.name, "name")
        # An older mage's own pools stand apart. It also has every mortal's Quintessence, which its sheet never shows.
        pools = {key: entry for key in ("quintessence", "paradox") if (entry := _part(self.system, key))}
        for group in ("attributes", "abilities", "spheres", "advantages", "renown"):
            for key, entry in _entries(_part(self.system, group)):
                if key not in pools:
                    self._rating(key, entry, f"system.{group}.{key}")
        for key, entry in pools.items():
            self._pool(key, entry, f"system.{key}")
        items = self.actor.get("items")
        for index, item in enumerate(items if isinstance(items, list) else []):
            self._item(item if isinstance(item, dict) else {}, f"items[{index}]")
        keep_texts(self.filer, self.system, self._place("system"))
        for group in ("bio", "focus"):
            keep_texts(self.filer, _part(self.system, group), self._place(f"system.{group}"))
        self.filer.finish()
        self._health()

    def _place(self, path: str) -> str:
        return f"{self.name[:80]}, {path[:80]}"

    def _item(self, item: dict[str, Any], path: str) -> None:
        kind, name, entry = _text(item.get("type")), _text(item.get("name")), _system(item)
        if kind in _RATED_ITEMS:
            self._rating(_text(entry.get("id")) or name, entry, path)
        elif kind == "Trait" and _text(entry.get("type")).endswith("secondability"):
            self._secondary(name, entry, self._place(path))
        else:
            keep_item(self.filer, kind, name, _part(entry, "spheres") | entry, self._place(path))

    def _secondary(self, name: str, entry: dict[str, Any], where: str) -> None:
        """An ability that a user added has no key, so its name is read as any label is."""
        text, speciality = _text(entry.get("value")), _text(entry.get("speciality"))
        if text in {"", "0"}:
            return
        meaning = self.collector.meaning(name)
        if entry.get("isvisible") is False or meaning in WORDED:
            self.collector.leave(where, f"{name} {text}")
            return
        if self.sheet.values.get(meaning or "") == 0:
            del self.sheet.values[meaning or ""]
        self.collector.take(self.sheet, name, f"{text} ({speciality})" if speciality else text, where)

    def _rating(self, key: str, entry: dict[str, Any], path: str) -> None:
        where, text = self._place(path), _text(entry.get("permanent", entry.get("value")))
        key = _text(key)
        if False in (entry.get("isvisible"), _part(entry, "settings").get("isvisible")):
            if text not in {"", "0"} and not path.startswith("system.attributes"):
                self.collector.leave(where, f"{key} {text}")
            return
        if key in {"quintessence", "paradox"}:
            self._pool(key, entry, path)
            return
        ours = _OUR_KEYS.get(key, key)
        trait = self.collector.vocabulary.traits.get(ours)
        meaning = f"value.{ours}" if trait else "entelechie" if key == "arete" else None
        if meaning is None:
            if text not in {"", "0"}:
                # Foundry's `intuition` is another skill than Awareness, whose French name that is.
                clashes = (self.collector.meaning(key) or "").partition(".")[2] == "awareness" or key == "name"
                self.collector.take(self.sheet, f"{key} (Foundry)" if clashes else key, text, where)
            return
        # The older layout lists some skills in two groups, and leaves one of them at 0.
        if not text or (text == "0" and meaning in self.sheet.values):
            return
        if self.sheet.values.get(meaning) == 0:
            del self.sheet.values[meaning]
        if trait and trait.is_gauge and (left := _text(entry.get("temporary"))):
            text = f"{left}/{text}"
        self.collector.take_as(meaning, self.sheet, key, text, where)
        if speciality := _text(entry.get("speciality")):
            if trait and trait.kind == trait.Kind.SKILL:
                self.collector.take_as(f"speciality.{ours}", self.sheet, key, speciality, where)
            else:
                self.filer.line(TOP, trait.name if trait else key, None, speciality, where)

    def _pool(self, key: str, entry: dict[str, Any], path: str) -> None:
        for field in ("temporary", "permanent", "carried"):
            text = _text(entry.get(field))
            # A pool at 0 was emptied, and must not keep what the character held before.
            if text and field == "temporary" and key in self.collector.vocabulary.traits:
                self.collector.take_as(f"current.{key}", self.sheet, key, text, self._place(path))
            elif text not in {"", "0"}:
                self.filer.rating(TOP, f"{key} {field} (Foundry)", text, self._place(path))

    def _health(self) -> None:
        where = self._place("system.health")
        levels = _count(_part(self.system, "traits", "health", "totalhealthlevels"), "max", where)
        damage = _part(self.system, "health", "damage")
        marks = [_count(damage, kind, where) for kind in SIGNS]
        wounds = sum(marks)
        if wounds > levels:
            message = gettext_noop("%(where)s: %(wounds)s wounds are more than the %(levels)s health levels.")
            why = Refusal(message, where=where, wounds=wounds, levels=levels)
            self.collector.doubt(self.sheet, str(words.FIELDS["vitality"]), f"{levels - wounds}/{levels}", where, why)
            return
        if not levels:
            return
        if self.collector.vocabulary.has_levels and levels <= limits.VITALITY:
            self.collector.take_as(
                "boxes", self.sheet, "health", boxes.drawn(Track._make([*marks, levels - wounds])), where
            )
            return
        full = self.collector.vocabulary.default_vitality
        # Rounded up, so that whoever has a level left is alive.
        left = -(-full * (levels - wounds) // levels)
        self.collector.take_as("vitality", self.sheet, "health", f"{left}/{full}", where)
        remark = gettext("%(name)s has %(left)s of %(levels)s health levels: that share gives vitality %(vitality)s.")
        details = {"name": self.name, "left": levels - wounds, "levels": levels, "vitality": f"{left}/{full}"}
        self.collector.remark(remark % details)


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
    if value is None or isinstance(value, dict):
        return ""
    return storable(str(value))


def _count(entry: dict[str, Any], key: str, where: str) -> int:
    text = _text(entry.get(key)) or "0"
    amount = amount_of(text)
    if amount is None or amount.number < 0:
        raise not_an_amount(text, key, where)
    return amount.number
