"""Sheets in other tools' JSON or YAML: names and values, nested in any way."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from campaign.sheet_files import post_lines, sides, words
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.decoding import storable
from campaign.sheet_files.drafts import Place
from campaign.sheet_files.filing import WORDED, Filer
from campaign.sheet_files.readers.amounts import amount_of
from campaign.sheet_files.sections import TOP, Holds, Section, section_of, starter_list
from campaign.sheet_files.vocabulary import label_key
from campaign.text.secrets import is_secret_mark, is_secret_title

_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z])(?=[A-Z][a-z])")
_TITLES = frozenset({"title", "titre", "name", "nom", "label", "heading", "type", "visibility", "audience"})
_FIGURES = words.RATING.spellings | words.MAXIMUM.spellings | words.CURRENT.spellings


class Node(NamedTuple):
    """A text, or a group of nodes. The items of a list have no key."""

    key: str
    where: Place
    text: str = ""
    children: tuple["Node", ...] = ()

    @property
    def label(self) -> str:
        spaced = _BETWEEN_WORDS.sub(" ", self.key).strip()
        return spaced.capitalize() if self.key[:1].islower() else spaced

    @property
    def flat(self) -> str:
        inside = ", ".join(filter(None, (child.flat for child in self.children))) or self.text
        return f"{self.label}: {inside}" if self.key and inside else inside


def from_json(value: object, key: str = "", path: str = "") -> Node:
    if isinstance(value, dict):
        named = ((storable(name), item) for name, item in value.items())
        children = (from_json(item, name, f"{path}.{name}".lstrip(".")[-80:]) for name, item in named)
    elif isinstance(value, list):
        children = (from_json(item, "", f"{path}[{index}]"[-80:]) for index, item in enumerate(value))
    else:
        return Node(
            key, path, "" if value is None else str(value).lower() if isinstance(value, bool) else storable(str(value))
        )
    return Node(key, path or "JSON", children=tuple(children))


def _flag(node: Node) -> bool | None:
    """What `secret: true` or `gm_only: no` says of the group that holds it."""
    answer = label_key(node.text[:10]) if is_secret_title(node.key) else ""
    return True if answer in words.YES.spellings else False if answer in words.NO.spellings else None


class TreeReader:
    def __init__(self, collector: Collector) -> None:
        self.collector = collector
        # Each level asks about all those below it. Keeping the node keeps its id from being used again.
        self._rated: dict[int, tuple[Node, bool]] = {}

    def is_sheet(self, node: Node) -> bool:
        return self.has_rating(node) and bool(self.name_in(node))

    def holds_sheets(self, node: Node) -> bool:
        return self.has_rating(node) and (self.is_sheet(node) or any(map(self.holds_sheets, node.children)))

    def read_document(self, node: Node) -> None:
        """Without a name it is still a sheet, so that the GM is asked for one."""
        if self.holds_sheets(node):
            self._read(node)
        else:
            self.begin(node).finish()

    def _read(self, node: Node, is_player: bool | None = None) -> None:
        """One sheet, or several at any depth, as in `{"characters": […]}`."""
        marked = False if is_secret_title(node.key) else sides.is_player_in(node.label)
        is_player = is_player if marked is None else marked
        rest = node._replace(children=tuple(child for child in node.children if not self._is_cast(child)))
        if node.children and self.name_in(node) and (len(rest.children) == len(node.children) or self.has_rating(rest)):
            self.begin(node, is_player).finish()
        elif self.holds_sheets(node):
            for child in node.children:
                self._read(child, is_player)
        elif node.flat:
            self.collector.leave(node.where, node.flat)

    def begin(self, node: Node, is_player: bool | None = None) -> Filer:
        self.filer = Filer(self.collector, node.where)
        self.filer.sheet.is_player = is_player
        node = self._public(node)
        self.name = self.name_in(node)
        self._group(node, TOP)
        return self.filer

    def _public(self, node: Node) -> Node:
        """Without what is secret, at any depth. An entry that has a name keeps its flag, and makes a GM's line."""
        kept, children = [], node.children
        is_list = section_of(node.label, self.collector.vocabulary).is_list
        if children and not any(child.key or child.children for child in children):
            # A secret passage may run over several texts of an array.
            joined = "\n".join(child.text for child in children)
            if (public := self.collector.public(self.filer.sheet, joined, node.where)) != joined.strip():
                children = tuple(Node("", node.where, text) for text in public.split("\n"))
        for child in children:
            is_flagged = any(_flag(part) for part in child.children) and not (is_list and self._own_name(child))
            is_flagged |= any(
                part.key and is_secret_mark(part.text[:80]) and label_key(part.key) in _TITLES
                for part in child.children
            )
            is_titled = is_secret_title(child.key) and not self.filer.is_rating(self._label(child))
            if is_flagged or (is_titled and _flag(child) is None):
                words_inside = "\n".join(part.flat for part in child.children) or child.text
                self.filer.secret(child.label, words_inside, child.where)
            elif not self.filer.sheet.takes_side(child.key, child.flat if child.key == "tags" else child.text):
                text = self.collector.public(
                    self.filer.sheet, child.text, child.where, titled=self._meaning(child) != "name"
                )
                if text or not child.text:
                    kept.append(self._public(child._replace(text=text)))
        return node._replace(children=tuple(kept))

    def name_in(self, node: Node) -> Node | None:
        """At the top, or in a group such as `identity`: never in a list, whose items have names of their own."""
        identity = starter_list(words.IDENTITY, self.collector.vocabulary)
        groups = (
            (section_of(child.label, self.collector.vocabulary), child)
            for child in node.children
            if child.key and child.children
        )
        inner = [
            child
            for section, child in groups
            if section.heading == identity or label_key(child.label) in words.HEADERS.spellings
        ]
        return next(filter(None, map(self._own_name, (node, *inner))), None)

    def _own_name(self, node: Node) -> Node | None:
        named = (part for part in node.children if part.text and not part.text.isdecimal())
        return next((part for part in named if self._meaning(part) == "name"), None)

    def _meaning(self, node: Node) -> str | None:
        return self.collector.meaning(self._label(node)) if node.key else None

    def _label(self, node: Node) -> str:
        return node.key if node.key.lower() != node.label.lower() and self.collector.meaning(node.key) else node.label

    def _is_cast(self, node: Node) -> bool:
        has_sheets = any(not item.key and self.is_sheet(item) for item in node.children)
        return has_sheets and section_of(node.label, self.collector.vocabulary).holds is Holds.UNKNOWN

    def has_rating(self, node: Node) -> bool:
        if node.children and id(node) not in self._rated:
            here = any(self.collector.meaning(label) not in {None, *WORDED} for label in self._labels(node))
            self._rated[id(node)] = node, here or any(map(self.has_rating, node.children))
        return bool(node.children) and self._rated[id(node)][1]

    def _labels(self, node: Node) -> Iterator[str]:
        """Those that have a number."""
        for child in node.children:
            if any(label_key(part.label) in _FIGURES for part in child.children):
                yield name.text if (name := self._own_name(child)) else self._label(child)
            elif child.key and amount_of(child.text):
                yield self._label(child)
            elif child.text:
                yield from (
                    label for _, pairs in post_lines.cut(child.text, self.collector.meaning) for label, _ in pairs
                )

    def _group(self, node: Node, section: Section) -> None:
        for child in node.children:
            if child is self.name:
                self.filer.name(child.text, child.where)
            elif section.holds in {Holds.STORY, Holds.SECRETS}:
                self.filer.prose(section, child.flat, child.where)
            elif child.children:
                self._nested(child, section)
            elif child.text and not child.key:
                self.filer.item(section, child.text, child.where)
            elif child.text:
                self.filer.labelled(section, self._label(child), child.text, child.where)
            elif child.key and not self._meaning(child):
                self.collector.leave(child.where, child.key)

    def _nested(self, node: Node, section: Section) -> None:
        inner = section_of(node.label, self.collector.vocabulary) if node.key else section
        name = self._own_name(node)
        is_open = not node.key or inner.holds is Holds.UNKNOWN
        if name is not None and name is self.name:
            self._group(node, TOP)
        elif is_open and name and node.key and section is TOP and not self._meaning(node):
            # A familiar or a mentor: its ratings are not the character's.
            self._entry(node, name, inner)
        elif is_open and (name or (node.key and self._is_entry(node, section))):
            self._entry(node, name, section)
        else:
            self._group(node, self.filer.judged(inner, self._labels(node)) if node.key else section)

    def _is_entry(self, node: Node, section: Section) -> bool:
        has_figure = any(part.text and label_key(part.label) in _FIGURES for part in node.children)
        return section.holds is Holds.POWERS or has_figure

    def _entry(self, node: Node, name: Node | None, section: Section) -> None:
        """Such as `{name: Law, rating: 2, speciality: leases}`, or `willpower: {current: 4, max: 6}`."""
        label = name.text if name and not self.filer.is_rating(self._label(node)) else self._label(node)
        rest = [part for part in node.children if part is not name and part.flat]

        def taken(word: words.Word) -> str:
            part = next((part for part in rest if part.text and label_key(part.label) in word.spellings), None)
            return rest.pop(rest.index(part)).text if part else ""

        value, current = taken(words.RATING), taken(words.CURRENT)
        if self.filer.is_rating(label) or not value:
            figures = [figure for figure in (current, value) if figure]
            value = "/".join([*figures, top] if len(figures) < 2 and (top := taken(words.MAXIMUM)) else figures)
        elif current:
            value = f"{current}/{value}"
        if value and (speciality := taken(words.SPECIALITY)):
            value += f" ({speciality})"
        note = "\n".join(filter(None, (taken(words.NOTE), *(part.flat for part in rest))))
        if value:
            self.filer.rating(section, label, value, node.where, note)
        else:
            self.filer.line(section, label, None, note, node.where)
