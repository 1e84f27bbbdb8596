"""Where each sheet of an outline starts and ends, and which title may name it.

A sheet starts at its name. It ends where its traits start again, or at a heading that is the peer of its name.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from campaign import limits
from campaign.names import fold
from campaign.sheet_files import words
from campaign.sheet_files.drafts import Cell
from campaign.sheet_files.readers.lexicon import Lexicon, is_player_in, is_rated, without_side
from campaign.sheet_files.readers.phrases import is_figured
from campaign.sheet_files.readers.tree import HEADING, WITH_COLON, Form, Holds, Node

_NO_NAME = re.compile(r"mage\W+(?:the |l')ascension.*|m20|(?:hello|hi|bonjour|salut)\b.*|.*[!?]|\W*\d+\W*")


@dataclass(eq=False)
class Extent:
    """These are the nodes of one sheet. `title` stands above them, and may be its name."""

    nodes: list[Node]
    title: Node | None = None
    # A title above the sheet says so.
    is_player: bool | None = None


@dataclass(eq=False)
class _Run:
    """This is a name, or ratings of which none comes twice. `head` is the title nearest above the first of them."""

    first: Node
    last: Node
    head: Node | None
    name: Node | None = None
    rated: dict[str, str] = field(default_factory=dict)


class Splitter:
    def __init__(self, nodes: list[Node], lexicon: Lexicon) -> None:
        self.nodes, self.lexicon = nodes, lexicon
        self.under: defaultdict[Node | None, list[Node]] = defaultdict(list)
        for node in nodes:
            self.under[node.parent].append(node)

    def extents(self) -> list[Extent]:
        records = list(self._records())
        found = [Extent(self.nodes[each.start + 1 : each.end], each, self._side(each)) for each in records]
        inside = {place for each in records for place in range(each.start, each.end)}
        self.rest = [node for node in self.nodes if node.start not in inside]
        uses = Counter(node.label for node in self.rest if node.form is Form.TITLE)
        self.heads = {node for node in self.rest if uses[node.label] == 1 and self._may_name(node)}
        runs = self._runs()
        if records and not any(run.name or run.rated for run in runs):
            return found
        return sorted([*found, *self._sliced(runs)], key=lambda each: (each.title or each.nodes[0]).start)

    def _rates(self, node: Node) -> bool:
        if node.form is not Form.VALUE or not is_rated(node.meaning) or not node.parent:
            return False
        is_own = node.parent.topic.holds in {Holds.TRAITS, Holds.UNKNOWN}
        return is_own and (is_figured(node.text) or isinstance(node.where, Cell))

    def _tells(self, node: Node) -> bool:
        return self._rates(node) and self.lexicon.kind(node.meaning) != "sphere"

    def _describes(self, node: Node) -> bool:
        """Say whether it shows that the title above it is somebody's, as `Nature: Sage` does."""
        return node.form is Form.VALUE and bool(node.text) and self.lexicon.key(node.label) in words.IDENTITY_LABELS

    def _records(self) -> Iterator[Node]:
        """A record with a name is a sheet if it has ratings of its own, or if one beside it has."""
        own: defaultdict[Node | None, list[Node]] = defaultdict(list)
        owners: dict[Node | None, Node | None] = {}
        for node in self.nodes:
            owner = owners.get(node.parent)
            owners[node] = node if node.form in {Form.RECORD, Form.SHEET} else owner
            if self._rates(node) or self._describes(node) or (not owner and node.meaning == "name" and node.text):
                own[owner].append(node)
        is_alone = not any(node.meaning for node in own.pop(None, ()))
        families = {
            record.parent
            for record, said in own.items()
            if record and (is_alone or (any(map(self._tells, said)) and not record.label))
        }
        holders = {above for record in own if record for above in record.ancestors()}
        end = 0
        for node in self.nodes:
            is_peer = node.form is Form.RECORD and (node.parent in families or self._side(node) is not None)
            is_wrapper = node in holders and not any(map(self._rates, own.get(node, ())))
            if node.start >= end and (node.form is Form.SHEET or (is_peer and not is_wrapper)):
                end = node.end
                yield node

    def _side(self, node: Node) -> bool | None:
        marks = (side_of(above) for above in node.ancestors() if above.form is Form.TITLE)
        return next((mark for mark in marks if mark is not None), None)

    def _may_name(self, node: Node) -> bool:
        title, key = node.label, self.lexicon.key(node.label)
        if node.form is not Form.TITLE or node.text or node.rank == WITH_COLON or not 0 < len(title) <= 2 * limits.NAME:
            return False
        if words.SHEET_OF.fullmatch(title):
            return True
        is_free = node.topic.holds is Holds.UNKNOWN and node.topic.is_strange and node.meaning is None
        is_group = side_of(node) is not None and not self.lexicon.is_secret(title)
        is_part = words.PART.search(words.EPITHET.split(fold(title))[0].partition("(")[0])
        return is_free and not (is_group or is_part or _NO_NAME.fullmatch(key) or _NO_NAME.fullmatch(fold(title)))

    def _runs(self) -> list[_Run]:
        runs: list[_Run] = []
        head = None
        for place, node in enumerate(self.rest):
            head = node if node in self.heads else head
            is_name = node.form is Form.VALUE and node.meaning == "name"
            if not (is_name or self._rates(node)) or any(map(_is_aside, node.ancestors())):
                continue
            run = runs[-1] if runs else None
            if not run or self._starts_again(run, place, head if head and head.start > run.last.start else None):
                runs.append(run := _Run(node, node, head))
            run.last, run.name = node, run.name or (node if is_name else None)
            if self._tells(node):
                run.rated.setdefault(node.meaning or "", node.text)
        return runs

    def _starts_again(self, run: _Run, place: int, head: Node | None) -> bool:
        node = self.rest[place]
        if node.meaning == "name" and run.name:
            is_same = node.label == run.name.label and fold(node.text) != fold(run.name.text)
            if is_same or (head and fold(node.text) != fold(run.name.text)):
                return True
        if not head and node.meaning not in {"name", next(iter(run.rated), "")}:
            return False
        block = self._block(place)
        again = block.keys() & run.rated.keys()
        if not head and node.meaning != "name":
            # A sheet may sum up its ratings, and one that comes twice is more likely a slip.
            return len(again) > 1 and any(block[each] != run.rated[each] for each in again)
        if again and 2 * len(again) >= len(block):
            return True
        if not (head and run.head and block and self._are_peers(head, run.head)) or run.name:
            return False
        # The parts of one sheet sort its traits by kind, and the members of a cast do not.
        kinds = set(map(self.lexicon.kind, self._block(place, head.end))), set(map(self.lexicon.kind, run.rated))
        is_mixed = bool(kinds[0] & kinds[1]) and (kinds[0] | kinds[1]) != {"attribute"}
        return is_mixed or (head.parent is not None and head.rank > head.parent.rank + 1 > 1)

    def _block(self, place: int, end: int | None = None) -> dict[str, str]:
        """Return the ratings from here to the next name or title that may be one."""
        block: dict[str, str] = {}
        for offset, node in enumerate(self.rest[place : place + 100]):
            if offset and (node in self.heads or node.meaning == "name" or node.start == end):
                break
            if self._tells(node):
                block.setdefault(node.meaning or "", node.text)
        return block

    def _are_peers(self, one: Node, other: Node) -> bool:
        return one.parent is other.parent and one.rank == other.rank <= HEADING and not self._is_flat(one)

    def _is_flat(self, title: Node) -> bool:
        """Where `Attributes` is a peer of the name, an unknown heading is more often a section than somebody."""
        peers = (each for each in self.under[title.parent][:200] if each.form is Form.TITLE and each.rank == title.rank)
        return any(each.topic.holds is Holds.TRAITS and each.label for each in peers)

    def _title(self, run: _Run, after: int, before: int, *, is_alone: bool) -> Node | None:
        """Choose among the titles that stand between the ratings of the last sheet and those of this one."""
        heads = [
            node for node in self.nodes[after : run.first.start] if node in self.heads and (node.rank or not is_alone)
        ]
        above = [node for node in heads if run.first.start < node.end <= before and node.rank <= HEADING]
        if owned := [node for node in heads if words.SHEET_OF.fullmatch(node.label)]:
            return owned[-1]
        for node in above:
            parts = self.under[node]
            if any(self._describes(each) or (each.form is Form.TITLE and not each.topic.is_strange) for each in parts):
                return node
        if above or run.name:
            return next(iter(above), None)
        heads = [node for node in heads if node.end <= before] or heads
        return min(reversed(heads) if after else heads, key=lambda node: node.rank, default=None)

    def _sliced(self, runs: list[_Run]) -> Iterator[Extent]:
        starts: dict[Node, Node | None] = {}
        places = {node: place for place, node in enumerate(self.rest)}
        for index, run in enumerate(runs):
            after = runs[index - 1].last.start + 1 if index else 0
            before = runs[index + 1].first.start if index + 1 < len(runs) else len(self.nodes)
            title = self._title(run, after, before, is_alone=len(runs) == 1)
            # With neither a name nor a title, a sheet opens as the first one does.
            opening = (each for each in self.nodes[after : run.first.start] if each.label == self.rest[0].label)
            first = None if run.name else next((each for each in opening if each in places), None)
            starts[title or first or run.first] = title
        unrated = (node for node in self.heads if not runs and node.rank <= HEADING and self._is_somebody(node))
        named = {(each.parent, each.rank): each for each in (*filter(None, starts.values()), *unrated)}
        families = {family for family, each in named.items() if self._has_peers(each, len(runs))}
        starts |= {node: node for node in self.heads if (node.parent, node.rank) in families and node.children}
        ordered, side, end = sorted(places[node] for node in starts), None, 0
        for start, stop in pairwise([*ordered, len(self.rest)]):
            first = self.rest[start]
            # A title such as `NPCs` gives its side to the next sheets only if it stands between sheets.
            for node in self.rest[min(end, max(start - 1, 0)) : start]:
                is_over = node.end > first.start or node.end == node.start + 1 or node.rank > HEADING
                mark = side_of(node) if node.form is Form.TITLE else None
                is_higher = node.form is Form.TITLE and 0 < node.rank < first.rank
                side = mark if is_higher or (is_over and mark is not None) else side
            end = stop if len(ordered) == 1 else self._end(start, stop, starts[first])
            early = self._early(start) if len(ordered) == 1 else []
            marked = self._side(first) if starts[first] else None
            yield Extent(
                early + self.rest[start + bool(starts[first]) : end], starts[first], side if marked is None else marked
            )

    def _is_somebody(self, title: Node) -> bool:
        is_listed = title.parent is not None and side_of(title.parent) is not None and title.rank > 0
        return is_listed or any(map(self._describes, self.under[title]))

    def _has_peers(self, title: Node, sheets: int) -> bool:
        peers = [each for each in self.under[title.parent] if each.form is Form.TITLE and each.rank == title.rank]
        has_parts = sheets < 2 and any(not each.topic.is_strange for each in peers)
        return title.rank <= HEADING and not has_parts and not self._is_flat(title)

    def _end(self, start: int, stop: int, title: Node | None) -> int:
        """What follows a sheet of a cast, under a title that is no part of a sheet, is nobody's."""
        end = stop
        for place in range(stop - 1, start, -1) if title and title.rank <= HEADING and not self._is_flat(title) else ():
            node = self.rest[place]
            if self._rates(node):
                break
            if title and node.form is Form.TITLE and node.start >= title.end and node.rank <= title.rank:
                end = place if node.topic.is_strange or node.rank < title.rank else end
        return end

    def _early(self, start: int) -> list[Node]:
        """Above the name of a lone sheet, values and secrets are its own, and greetings are not."""
        return [
            node
            for node in self.rest[:start]
            if node.form is not Form.PROSE or (node.parent and node.parent.topic.holds is Holds.STORY)
        ]


def side_of(title: Node) -> bool | None:
    is_label = fold(title.label) in words.IDENTITY_LABELS or without_side(title.label)[1] is not None
    return None if is_label or words.SHEET_OF.fullmatch(title.label[:200]) else is_player_in(title.label)


def _is_aside(title: Node) -> bool:
    """The ratings of a familiar or of another form start no sheet, and nor do those of a record that is none."""
    return title.form is Form.RECORD or bool(words.OTHER_BODY.search(fold(title.label[: limits.NAME])))
