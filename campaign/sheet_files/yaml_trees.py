"""YAML as a tree of texts. Only the parser's events are used: no tag builds an object, and `no` stays a word."""

import re
from dataclasses import dataclass, field

import yaml

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.decoding import require_values, storable
from campaign.sheet_files.drafts import TextLine
from campaign.sheet_files.trees import Node

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_COMMENT = re.compile(r"(?:^|\s)#+\s*(.*\w.*)")
# A copy from a web page brings no-break spaces where YAML needs plain ones.
_HARD_SPACES = re.compile(r"(?:^|(?<=[:-]))[ \xa0\u202f]++", re.MULTILINE)
_TOO_DEEP = gettext_noop("This YAML is nested more than %(limit)s levels deep.")
_TOO_LARGE = gettext_noop("With its aliases written out, this YAML would weigh more than %(limit)s MB.")
# What a node weighs beside its text, so that empty ones count too.
_NODE_WEIGHT = 8


class NotYaml(Exception):
    def __init__(self, line: int) -> None:
        self.where = TextLine(line + 1)


@dataclass
class _Group:
    where: TextLine
    is_mapping: bool = False
    anchor: str | None = None
    items: list[Node] = field(default_factory=list)
    weight: int = 0
    height: int = 0
    # How many values the file had when the group began.
    start: int = 0

    def node(self) -> Node:
        if not self.is_mapping:
            return Node("", self.where, children=tuple(self.items))
        pairs = list(zip(self.items[::2], self.items[1::2], strict=True))
        own = [value._replace(key=key.flat, where=key.where) for key, value in pairs if key.text != "<<"]
        merged = [part for key, value in pairs if key.text == "<<" for part in value.children]
        # A key of its own hides the one that `<<` brings, and an earlier source hides a later one.
        inherited = {
            part.key: part for source in merged[::-1] for part in ([source] if source.key else source.children)
        }
        keys = {part.key for part in own}
        return Node("", self.where, children=(*own, *(part for key, part in inherited.items() if key not in keys)))


class Parsed:
    def __init__(self, text: str) -> None:
        text = _HARD_SPACES.sub(lambda spaces: " " * len(spaces[0]), text)
        self._lines = text.split("\n")
        self._open = [_Group(TextLine(1))]
        self._anchors: dict[str | None, tuple[Node, int, int, int]] = {}
        self._weight = self._values = 0
        # For each line that holds a value, the column where the last one ends.
        self._ends: dict[int, int] = {}
        # YAML joins such lines into one, which is seldom what a post's indented lines mean.
        self.joins_lines = False
        try:
            for event in yaml.parse(text, _LOADER):
                self._follow(event)
        except yaml.MarkedYAMLError as error:
            raise NotYaml(error.problem_mark.line if error.problem_mark else 0) from None
        except yaml.YAMLError:
            raise NotYaml(0) from None
        self.documents = [node for node in self._open[0].items if node.text or node.children]

    def comments(self) -> list[tuple[TextLine, str]]:
        found = (_COMMENT.search(line[self._ends.get(index, 0) :][:500]) for index, line in enumerate(self._lines))
        return [(TextLine(number), comment[1]) for number, comment in enumerate(found, 1) if comment]

    def _follow(self, event: yaml.Event) -> None:
        assert event.start_mark
        assert event.end_mark
        first, last = event.start_mark.line, event.end_mark.line
        if isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            self._open.append(_Group(TextLine(first + 1), is_mapping, event.anchor, start=self._values))
            self._count(0, 0)
        elif isinstance(event, yaml.CollectionEndEvent):
            group = self._open.pop()
            self._add(
                group.node(), group.weight + _NODE_WEIGHT, group.height + 1, group.anchor, self._values - group.start
            )
        elif isinstance(event, yaml.ScalarEvent):
            self._ends |= {line: len(self._lines[line]) for line in range(first, last)} | {last: event.end_mark.column}
            self.joins_lines |= not event.style and last > first
            text = "" if not event.style and event.value in {"~", "null"} else storable(event.value)
            # To YAML, the first word of `!Kung shaman` is a tag. Its own tags, such as `!!str`, do not start so.
            if event.tag and event.tag.startswith("!"):
                text = f"{storable(event.tag)} {text}".strip()
            self._count(len(text), 0)
            self._add(Node("", TextLine(first + 1), text), len(text) + _NODE_WEIGHT, 0, event.anchor)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise NotYaml(first)
            node, weight, height, inside = self._anchors[event.anchor]
            self._count(weight, height)
            self._values += inside
            self._add(node, weight, height, None)

    def _count(self, weight: int, height: int) -> None:
        self._weight += weight + _NODE_WEIGHT
        if self._weight > limits.SHEET_FILE_MB * 2**20:
            raise Refusal(_TOO_LARGE, limit=limits.SHEET_FILE_MB)
        if len(self._open) - 1 + height > limits.SHEET_FILE_NESTING:
            raise Refusal(_TOO_DEEP, limit=limits.SHEET_FILE_NESTING)

    def _add(self, node: Node, weight: int, height: int, anchor: str | None, inside: int = 0) -> None:
        group = self._open[-1]
        group.items.append(node)
        is_key = group.is_mapping and len(group.items) % 2 == 1
        self._values += not is_key
        require_values(self._values)
        group.weight, group.height = group.weight + weight, max(group.height, height)
        if anchor:
            self._anchors[anchor] = node, weight, height, inside
