"""JSON and YAML as a tree. Only YAML's events are read: no tag builds an object, and `no` stays a word."""

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from typing import Any

import yaml

from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.decoding import past, require, storable
from campaign.sheet_files.drafts import Place, TextLine
from campaign.sheet_files.readers.tree import Form, Node
from campaign.text.secrets import is_secret_mark

_LOADER = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
_COMMENT = re.compile(r"(?:^|\s)#+\s*(.*\w.*)")
# A copy from a web page brings no-break spaces where YAML needs plain ones.
_HARD_SPACES = re.compile(r"(?:^|(?<=[:-]))[ \xa0\u202f]++", re.MULTILINE)
_NAME_KEY = re.compile(r"[- ]*+(?:name|nom) ?:", re.IGNORECASE)
_BETWEEN_WORDS = re.compile(r"_|(?<=[a-z])(?=[A-Z][a-z])")
_JSON_TEXT = re.compile(r'"(?:[^"\\]++|\\.)*+"?')


def load_json(text: str) -> object:
    # A value follows a comma or an opening bracket.
    require("SHEET_FILE_VALUES", sum(map(_JSON_TEXT.sub("", text).count, ",[{")))
    try:
        return json.loads(text, object_pairs_hook=_without_contradiction)
    except json.JSONDecodeError as error:
        message = gettext_noop("%(where)s: this JSON is damaged or cut short.")
        raise Refusal(message, where=str(TextLine(error.lineno))) from None
    except RecursionError:
        raise past("SHEET_FILE_NESTING") from None
    except ValueError:
        raise Refusal(gettext_noop("This JSON holds a number that is too long.")) from None


def _without_contradiction(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    for key, value in pairs if len(found) < len(pairs) else ():
        if found[key] is not value and found[key] != value:
            raise Refusal(gettext_noop("This JSON gives two values for “%(key)s”."), key=ascii(key[:80])[1:-1])
    return found


def from_json(value: object, path: str = "", depth: int = 0) -> Node:
    require("SHEET_FILE_NESTING", depth)
    if isinstance(value, dict):
        named = ((storable(name), item) for name, item in value.items())
        parts = [(name, from_json(item, f"{path}.{name}".lstrip(".")[-80:], depth + 1)) for name, item in named]
        return Node(Form.RECORD, path or "JSON", children=[_keyed(part, name, part.where) for name, part in parts])
    if isinstance(value, list):
        items = [from_json(item, f"{path}[{index}]"[-80:], depth + 1) for index, item in enumerate(value)]
        return Node(Form.TITLE, path or "JSON", children=items)
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else storable(str(value))
    return Node(Form.ITEM, path, text=text)


def _keyed(node: Node, key: str, where: Place) -> Node:
    """A key that starts with a capital may be somebody's name, as a heading may."""
    spaced = _BETWEEN_WORDS.sub(" ", key).strip()
    label, rank = (spaced.capitalize(), 0) if key[:1].islower() else (spaced, int(node.form is Form.RECORD))
    return replace(node, form=Form.VALUE if node.form is Form.ITEM else node.form, where=where, label=label, rank=rank)


class NotYaml(Exception):
    def __init__(self, line: int) -> None:
        self.where = TextLine(line + 1)


def _mapping(where: Place, items: list[Node]) -> Node:
    pairs = list(zip(items[::2], items[1::2], strict=True))
    own = [_keyed(value, key.flat, key.where) for key, value in pairs if key.text != "<<"]
    merged = [part for key, value in pairs if key.text == "<<" for part in value.children]
    # A key of its own hides the one that `<<` brings, and an earlier source hides a later one.
    inherited = {part.label: part for each in merged[::-1] for part in ([each] if each.label else each.children)}
    labels = {part.label for part in own}
    return Node(Form.RECORD, where, children=own + [inherited[key] for key in inherited if key not in labels])


class Yaml:
    def __init__(self, text: str) -> None:
        text = _HARD_SPACES.sub(lambda spaces: " " * len(spaces[0]), text)
        self._lines, self._events = text.split("\n"), yaml.parse(text, _LOADER)
        self._anchors: dict[str | None, Node] = {}
        self._letters = self._values = 0.0
        # For each line that holds a value, this is the column where the last one ends.
        self._ends: dict[int, int] = {}
        # YAML joins such lines into one, which is seldom what a post's indented lines mean.
        self.joins_lines = False
        try:
            documents = [self._node(event, 0, 1) for event in self._events if isinstance(event, yaml.NodeEvent)]
        except yaml.YAMLError as error:
            raise NotYaml(getattr(getattr(error, "problem_mark", None), "line", 0)) from None
        self.documents = [node for node in documents if node.text or node.children]

    def comments(self) -> list[Node]:
        found = (_COMMENT.search(line[self._ends.get(index, 0) :][:500]) for index, line in enumerate(self._lines))
        return [Node(Form.STRAY, TextLine(number), text=each[1]) for number, each in enumerate(found, 1) if each]

    def _node(self, event: Any, depth: int, share: float) -> Node:
        """A key and its value count as one value, so each has a `share` of a half."""
        first, last, where = event.start_mark.line, event.end_mark.line, TextLine(event.start_mark.line + 1)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise NotYaml(first)
            return self._counted(self._anchors[event.anchor], depth, share)
        if isinstance(event, yaml.ScalarEvent):
            self._ends |= {line: len(self._lines[line]) for line in range(first, last)}
            self._ends[last] = getattr(event.end_mark, "column", 0)
            self.joins_lines |= not event.style and last > first
            text = "" if not event.style and event.value in {"~", "null"} else storable(event.value)
            # To YAML, the first word of `!Kung shaman` is a tag. Its own tags, such as `!!str`, do not start so.
            tag = storable(event.tag) if event.tag and event.tag.startswith("!") else ""
            node = self._counted(Node(Form.ITEM, where, text=f"{tag} {text}".strip()), depth, share)
        else:
            node = self._counted(Node(Form.TITLE, where), depth, share)
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            inside = takewhile(lambda each: isinstance(each, yaml.NodeEvent), self._events)
            node.children = [self._node(each, depth + 1, 0.5 if is_mapping else 1) for each in inside]
            node = _mapping(where, node.children) if is_mapping else node
        self._anchors[event.anchor] = node
        return node

    def _counted(self, node: Node, depth: int, share: float = 1) -> Node:
        """What an alias stands for counts each time."""
        self._values, self._letters = self._values + share, self._letters + len(node.label) + len(node.text)
        require("SHEET_FILE_NESTING", depth)
        require("SHEET_FILE_VALUES", self._values)
        require("SHEET_FILE_MB", self._letters / 2**20)
        for child in node.children:
            self._counted(child, depth + 1)
        return node


def with_secrets_keyed(text: str) -> str:
    """To YAML, `# GM only` is a mere comment. Rewrite what stands under one as the text of a secret key.

    Above a whole sheet, the comment marks an NPC instead. Lines keep their numbers.
    """
    lines = text.split("\n")
    sheet_start = next((found[0] for line in lines if (found := _NAME_KEY.match(line))), "---")
    filled = deque(index for index, line in enumerate(lines) if line.strip())
    while filled:
        comment = lines[place := filled.popleft()].strip()
        if not (filled and comment.startswith("#") and is_secret_mark(comment[:100])):
            continue
        first = lines[filled[0]]
        margin = first[: len(first) - len(first.lstrip())]
        if key := first.startswith(sheet_start) and re.match(r"[- ]*", first):
            lines[place], lines[filled[0]] = f"{key[0]}type: NPC", " " * key.end() + first[key.end() :]
        elif taken := "\n".join(_taken(lines, filled, margin, sheet_start)):
            lines[place] = (
                f"{margin}{'- ' * first.lstrip().startswith('- ')}GM notes: {json.dumps(taken, ensure_ascii=False)}"
            )
    return "\n".join(lines)


def _taken(lines: list[str], filled: deque[int], margin: str, sheet_start: str) -> Iterator[str]:
    while filled and (line := lines[filled[0]]).startswith(margin):
        if line.startswith(("---", sheet_start, f"{margin}#")):
            break
        yield line.strip()
        lines[filled.popleft()] = ""
