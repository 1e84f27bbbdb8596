"""JSON and YAML as a tree. Only YAML's events are read: no tag builds an object, and `no` stays a word."""

import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import yaml

from campaign import limits
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.decoding import storable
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
_DEEP_JSON = gettext_noop("This JSON is nested more than %(limit)s levels deep.")
_DEEP_YAML = gettext_noop("This YAML is nested more than %(limit)s levels deep.")
_TOO_LARGE = gettext_noop("With its aliases written out, this YAML would weigh more than %(limit)s MB.")
# A node weighs this much beside its text, so that empty ones count too.
_NODE_WEIGHT = 8


def load_json(text: str) -> object:
    # A value follows a comma or an opening bracket.
    require("SHEET_FILE_VALUES", sum(map(_JSON_TEXT.sub("", text).count, ",[{")))
    try:
        document = json.loads(text, object_pairs_hook=_without_contradiction)
    except json.JSONDecodeError as error:
        message = gettext_noop("%(where)s: this JSON is damaged or cut short.")
        raise Refusal(message, where=str(TextLine(error.lineno))) from None
    except RecursionError:
        raise Refusal(_DEEP_JSON, limit=limits.SHEET_FILE_NESTING) from None
    except ValueError:
        raise Refusal(gettext_noop("This JSON holds a number that is too long.")) from None
    level = [document]
    for _ in range(limits.SHEET_FILE_NESTING + 1):
        groups = (node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list))
        level = [child for group in groups for child in group]
    if level:
        raise Refusal(_DEEP_JSON, limit=limits.SHEET_FILE_NESTING)
    return document


def _without_contradiction(pairs: list[tuple[str, object]]) -> dict[str, object]:
    found = dict(pairs)
    for key, value in pairs if len(found) < len(pairs) else ():
        if found[key] is not value and found[key] != value:
            raise Refusal(gettext_noop("This JSON gives two values for “%(key)s”."), key=ascii(key[:80])[1:-1])
    return found


def from_json(value: object, path: str = "") -> Node:
    if isinstance(value, dict):
        named = ((storable(name), item) for name, item in value.items())
        parts = [(name, from_json(item, f"{path}.{name}".lstrip(".")[-80:])) for name, item in named]
        return Node(Form.RECORD, path or "JSON", children=[_keyed(part, name, part.where) for name, part in parts])
    if isinstance(value, list):
        items = [from_json(item, f"{path}[{index}]"[-80:]) for index, item in enumerate(value)]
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


@dataclass
class _Collection:
    where: TextLine
    is_mapping: bool = False
    anchor: str | None = None
    items: list[Node] = field(default_factory=list)
    weight: int = 0
    height: int = 0
    # The file had this many values when the collection began.
    start: int = 0

    def node(self) -> Node:
        if not self.is_mapping:
            return Node(Form.TITLE, self.where, children=self.items)
        pairs = list(zip(self.items[::2], self.items[1::2], strict=True))
        own = [_keyed(value, key.flat, key.where) for key, value in pairs if key.text != "<<"]
        merged = [part for key, value in pairs if key.text == "<<" for part in value.children]
        # A key of its own hides the one that `<<` brings, and an earlier source hides a later one.
        inherited = {part.label: part for each in merged[::-1] for part in ([each] if each.label else each.children)}
        labels = {part.label for part in own}
        return Node(Form.RECORD, self.where, children=own + [inherited[key] for key in inherited if key not in labels])


class Yaml:
    def __init__(self, text: str) -> None:
        text = _HARD_SPACES.sub(lambda spaces: " " * len(spaces[0]), text)
        self._lines = text.split("\n")
        self._open = [_Collection(TextLine(1))]
        self._anchors: dict[str | None, tuple[Node, int, int, int]] = {}
        self._weight = self._values = 0
        # For each line that holds a value, this is the column where the last one ends.
        self._ends: dict[int, int] = {}
        # YAML joins such lines into one, which is seldom what a post's indented lines mean.
        self.joins_lines = False
        try:
            for event in yaml.parse(text, _LOADER):
                self._follow(event)
        except yaml.YAMLError as error:
            raise NotYaml(getattr(getattr(error, "problem_mark", None), "line", 0)) from None
        self.documents = [node for node in self._open[0].items if node.text or node.children]

    def comments(self) -> list[Node]:
        found = (_COMMENT.search(line[self._ends.get(index, 0) :][:500]) for index, line in enumerate(self._lines))
        return [Node(Form.STRAY, TextLine(number), text=each[1]) for number, each in enumerate(found, 1) if each]

    def _follow(self, event: yaml.Event) -> None:
        assert event.start_mark
        assert event.end_mark
        first, last = event.start_mark.line, event.end_mark.line
        if isinstance(event, yaml.CollectionStartEvent):
            is_mapping = isinstance(event, yaml.MappingStartEvent)
            self._open.append(_Collection(TextLine(first + 1), is_mapping, event.anchor, start=self._values))
            self._count(0, 0)
        elif isinstance(event, yaml.CollectionEndEvent):
            ended = self._open.pop()
            inside = self._values - ended.start
            self._add(ended.node(), ended.weight + _NODE_WEIGHT, ended.height + 1, ended.anchor, inside)
        elif isinstance(event, yaml.ScalarEvent):
            self._ends |= {line: len(self._lines[line]) for line in range(first, last)} | {last: event.end_mark.column}
            self.joins_lines |= not event.style and last > first
            text = "" if not event.style and event.value in {"~", "null"} else storable(event.value)
            # To YAML, the first word of `!Kung shaman` is a tag. Its own tags, such as `!!str`, do not start so.
            if event.tag and event.tag.startswith("!"):
                text = f"{storable(event.tag)} {text}".strip()
            self._count(len(text), 0)
            self._add(Node(Form.ITEM, TextLine(first + 1), text=text), len(text) + _NODE_WEIGHT, 0, event.anchor)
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
            raise Refusal(_DEEP_YAML, limit=limits.SHEET_FILE_NESTING)

    def _add(self, node: Node, weight: int, height: int, anchor: str | None, inside: int = 0) -> None:
        holder = self._open[-1]
        holder.items.append(node)
        self._values += not (holder.is_mapping and len(holder.items) % 2 == 1)
        require("SHEET_FILE_VALUES", self._values)
        holder.weight, holder.height = holder.weight + weight, max(holder.height, height)
        if anchor:
            self._anchors[anchor] = node, weight, height, inside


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
