"""Telling YAML, a table and a post apart. Many a text could be two of them."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import pairwise

from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import delimited, post_lines, table, words
from campaign.sheet_files.collector import Collector, require_sheets
from campaign.sheet_files.decoding import require_values
from campaign.sheet_files.drafts import TextLine
from campaign.sheet_files.filing import WORDED
from campaign.sheet_files.notation import show_escapes
from campaign.sheet_files.post import read_post
from campaign.sheet_files.trees import TreeReader
from campaign.sheet_files.yaml_trees import NotYaml, Parsed
from campaign.text.secrets import is_secret_mark, spans

_START = 20_000
_FRONT_MATTER = re.compile(r"\s*+--- *+\n.*?\n(?:---|\.\.\.) *+(?=\n|\Z)", re.DOTALL)
# What a post seldom has: a marker, a key in lower case, a quoted or bracketed value, a key under another.
_YAML_SIGN = re.compile(
    r"""^(?:---|%YAML|[- ]*+["']?[a-z]\w*+["']? ?:|\w++ ?: ++["'{|>]|[- ]++\w++ ?: )""", re.MULTILINE
)
_POST_SIGN = re.compile(r"\[/\w+\]|\*\*|~~")
_NESTED_NAME = re.compile(r"^(?: ++|- )++name:", re.MULTILINE)
_NAME_KEY = re.compile(r"[- ]*+(?:name|nom) ?:", re.IGNORECASE)
_NAME_LINE = re.compile(r"^(?:\[b\]|\*\*)?(?:name|nom)(?:\[/b\]|\*\*)?[ \xa0]?:", re.IGNORECASE | re.MULTILINE)
_FILLED_LINE = re.compile(r"\n(?=.)")
_DAMAGED = gettext_noop("%(where)s: this YAML is damaged or cut short.")


def read_text(text: str, collector: Collector) -> None:
    if _read_yaml(text, collector) or _read_front_matter(text, collector):
        _show(text, collector)
        return
    delimiter = None if _opens_with_name(text, collector) else delimited.delimiter_of(text, collector)
    if delimiter and not (delimiter in "|\t" and _is_one_sheet(text[:_START], delimiter, collector)):
        text = _without_secret_rows(text, collector) if delimiter == "|" else text
        table.read_table(delimited.rows_of(text, delimiter), collector, delimited=True)
    else:
        # Counting is quick, and reading is not: a post that is past a limit is refused before it is read.
        require_sheets(len(_NAME_LINE.findall(text)) or _most_rated(text, collector))
        require_values(text.count(",") + len(_FILLED_LINE.findall(text)))
        read_post(show_escapes(text), collector)
        _show(text, collector)


def _most_rated(text: str, collector: Collector) -> int:
    """A sheet rates an attribute once, so the commonest one counts the sheets that have no `Name` line."""
    traits, lower = collector.vocabulary.traits.values(), text.lower()
    names = {name.lower() for trait in traits if trait.kind == trait.Kind.ATTRIBUTE for name in trait.names.values()}
    return max((len(re.findall(rf"{re.escape(name)}\W{{1,8}}[\d●•]", lower)) for name in names), default=0)


def _show(text: str, collector: Collector) -> None:
    collector.sources.append([(line, TextLine(number))] for number, line in enumerate(text.split("\n"), 1))


def _without_secret_rows(text: str, collector: Collector) -> str:
    """A passage that starts its line belongs to no cell, and so to no sheet."""
    public = []
    for span in spans(text):
        written = text[span.start : span.end]
        if span.is_secret and text[span.start - 1 : span.start] in {"", "\n"}:
            collector.leave(TextLine(span.line), span.words)
            written = "\n" * written.count("\n")
        public.append(written)
    return "".join(public)


def _read_yaml(text: str, collector: Collector) -> bool:
    start = text[:_START]
    is_lower_case = bool(re.search(r"^[- ]*+name ?:", start, re.MULTILINE))
    if not _YAML_SIGN.search(start) or (not is_lower_case and (_POST_SIGN.search(start) or "\n##" in start)):
        return False
    lines = text.split("\n")
    passages = list(_take_commented_secrets(lines))
    try:
        parsed = Parsed("\n".join(lines))
    except NotYaml as error:
        # Read as a post, each of those names would start a sheet.
        if _NESTED_NAME.search(start) and not _FRONT_MATTER.match(text):
            raise Refusal(_DAMAGED, where=str(error.where)) from None
        return False
    reader = TreeReader(collector)
    names = (sum(collector.meaning(part.key) == "name" for part in node.children) for node in parsed.documents)
    has_names_inside = len(parsed.documents) == 1 and _NESTED_NAME.search(start)
    fits = reader.has_rating if has_names_inside else reader.holds_sheets
    if not parsed.documents or max(names) > 1 or not all(map(fits, parsed.documents)):
        return False
    if parsed.joins_lines and not is_lower_case:
        return False
    for comment in parsed.comments():
        collector.leave(*comment)
    for document in parsed.documents:
        reader.read_document(document)
    for line, secret in passages:
        if secret:
            collector.confide(collector.sheet_at(line), secret, TextLine(line))
        else:
            collector.sheet_at(line).is_player = False
    return True


def _take_commented_secrets(lines: list[str]) -> Iterator[tuple[int, str]]:
    """To YAML, `# GM only` is a mere comment. This blanks what stands under one, and gives it with its first line.

    Above a whole sheet, the comment marks an NPC: nothing is blanked, and the text that is given is empty.
    """
    sheet_start = next((found[0] for line in lines if (found := _NAME_KEY.match(line))), None)
    filled = deque(index for index, line in enumerate(lines) if line.strip())
    while filled:
        comment = lines[filled.popleft()].strip()
        if not (filled and comment.startswith("#") and is_secret_mark(comment[:100])):
            continue
        first, taken = filled[0], list[str]()
        if sheet_start and lines[first].startswith(sheet_start):
            yield first + 1, ""
            continue
        depth = _indent(lines[first])
        while (
            filled and _indent(line := lines[filled[0]]) >= depth and not line.startswith(("---", sheet_start or "---"))
        ):
            if taken and line.lstrip().startswith("#") and _indent(line) == depth:
                break
            taken.append(line.strip())
            lines[filled.popleft()] = ""
        if taken:
            yield first + 1, "\n".join(taken)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _read_front_matter(text: str, collector: Collector) -> bool:
    if not (front := _FRONT_MATTER.match(text)):
        return False
    try:
        parsed = Parsed(front[0])
    except NotYaml as error:
        if _NESTED_NAME.search(front[0]):
            raise Refusal(_DAMAGED, where=str(error.where)) from None
        return False
    if len(parsed.documents) != 1 or not any(part.key for part in parsed.documents[0].children):
        return False
    for comment in parsed.comments():
        collector.leave(*comment)
    begun = TreeReader(collector).begin(parsed.documents[0])
    # Lines keep their numbers.
    read_post("\n" * front[0].count("\n") + text[front.end() :], collector, begun)
    return True


def _opens_with_name(text: str, collector: Collector) -> bool:
    """Whether one of the first lines is `Name: Bob`, which no table holds."""
    for line in text[:2000].strip().split("\n")[:5]:
        label, _, name = post_lines.bare(line).partition(":")
        first, *others = re.split("[;,]", label)
        if others and collector.meaning(first) == "name":
            # A table's header: what follows may be a cell of several lines.
            return False
        is_cell = name.lstrip(' "')[:1] in {"", ";", ",", "\t", "|"} and "[/" not in line
        if collector.meaning(label) == "name" and not is_cell:
            return True
    return False


def _is_one_sheet(text: str, delimiter: str, collector: Collector) -> bool:
    """Whether its tables are parts of a sheet: there are ratings outside them, or they have no place for a name."""
    lines = [line for line in text.split("\n") if line.strip()]
    outside = [post_lines.bare(line) for line in lines if delimiter not in line]
    labels = (label for line in outside for _, pairs in post_lines.cut(line, collector.meaning) for label, _ in pairs)
    if any(collector.meaning(label) not in {None, *WORDED} for label in labels):
        return True
    rows = [
        [post_lines.unmarked(cell) for cell in line.strip(" |").split(delimiter)] for line in lines if delimiter in line
    ]
    # Under a header such as `Skill | Dots`, a column holds ratings, and is no character.
    for above, row in pairwise(row for row in rows if row[0].strip(":-")):
        if any(fold(cell) in words.RATING.spellings for cell in above[1:2]) and "value." in (
            collector.meaning(row[0]) or ""
        ):
            return True
    if not outside or not rows:
        return False
    if any(fold(cell) in words.RATING.spellings for cell in rows[0][1:2]):
        return True
    has_names = any(collector.meaning(cell) == "name" for row in rows for cell in row)
    return not has_names and bool(collector.meaning(rows[0][0]))
