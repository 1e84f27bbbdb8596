"""Reading a file of sheets. Its content decides the format, which becomes one tree, and one reader walks that."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from pathlib import PurePath
from typing import Any

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import words
from campaign.sheet_files.decoding import OLD_OFFICE, ZIP, decode, require
from campaign.sheet_files.drafts import Briefing, Cell, FileReading, Place, TextLine
from campaign.sheet_files.notation import show_escapes
from campaign.sheet_files.readers import foundry, nested, phrases, posts, tables, workbook
from campaign.sheet_files.readers.bounds import Splitter, side_of
from campaign.sheet_files.readers.checks import Checker
from campaign.sheet_files.readers.findings import Findings
from campaign.sheet_files.readers.lexicon import Lexicon
from campaign.sheet_files.readers.outline import Outliner, without_secrets
from campaign.sheet_files.readers.reader import SheetReader
from campaign.sheet_files.readers.tree import STYLED, Form, Node
from campaign.sheet_files.vocabulary import Vocabulary

_JSON = re.compile(r'\s*(?:\{\s*(?:["}]|\Z)|\[\s*(?:[{\]"]|\[\s*[\[\]{"\d]))')
# What a chat or an editor puts around JSON: a code fence, or comment lines above it.
_WRAPPING = re.compile(r"\A(?:\s*+(?:```\w*+ *+|//.*+)\n)++|```\s*+\Z")
_CAMPAIGN_MARK = re.compile(rb'"paravent"\s*:\s*"campaign"')
_CAMPAIGN = gettext_noop("This file holds a whole campaign. Use “Import a campaign” on the home page.")
_OTHER_JSON = gettext_noop(
    "This JSON is not an actor from Foundry's World of Darkness 20th system, nor a plain sheet with a “name” and "
    "traits that this campaign knows."
)
_NO_SHEET = gettext_noop(
    "No sheet was found in “%(file)s”. A table needs a “Name” label and names of traits; a text needs a line such as "
    "“Name: Bob”."
)
_ALL_SECRET = gettext_noop(
    "%(where)s: a secret passage starts here, and no sheet stands outside it. Take off its mark or change its title."
)
_DAMAGED = gettext_noop("%(where)s: this YAML is damaged or cut short.")
# Rotes quote spheres, but a sheet gives these once.
_ONCE = ("attribute", "skill")
_START, _MANY = 20_000, 100
_FRONT_MATTER = re.compile(r"\s*+--- *+\n.*?\n(?:---|\.\.\.) *+(?=\n|\Z)", re.DOTALL)
# A post seldom has a marker, a key in lower case, a quoted or bracketed value, or a key under another.
_YAML_SIGN = re.compile(r"""(?m)^(?:---|%YAML|[- ]*+["']?[a-z]\w*+["']? ?:|\w++ ?: ++["'{|>]|[- ]++\w++ ?: )""")
_POST_SIGN = re.compile(r"\[/\w+\]|\*\*|~~|\n##|\A\s*# .*\n\s*[A-Z]|\n *\|? *:?--+:? *\|")
_NAME_KEY = re.compile(r"(?m)^[- ]*+(?:name|nom) ?:")
_NESTED_NAME = re.compile(r"(?m)^(?: ++|- )++name:")
_NAME_LINE = re.compile(r"(?im)^(?:\[b\]|\*\*)?(?:name|nom)(?:\[/b\]|\*\*)?[ \xa0]?:(?![ \"]*[;,\t|])")
_HEADINGS = re.compile(r"#{1,6} .*\n#{2,6} ", re.DOTALL)
_HEADING = re.compile(r"(?m)^(#{1,6}) (.+)")
_RATED = re.compile(r"\b([^\W\d]{3,20}+)\W{1,8}[\d●•]")
_TABLE_BODY = re.compile(r"-:? ?\|((?:\n\|.*+)++)")
_TABLE_RULE = re.compile(r"(?m)^(?=.*\|)(?=.*-)[ |:-]+$")


def read_sheets(data: bytes, filename: str, vocabulary: Vocabulary, briefing: Briefing | None = None) -> FileReading:
    """Raise a `Refusal` that names the place and the cause if the file holds no sheet, or is past a limit."""
    if _CAMPAIGN_MARK.search(data[:1000]):
        raise Refusal(_CAMPAIGN)
    require("SHEET_FILE_MB", len(data) / 2**20)
    lexicon, findings = Lexicon(vocabulary), Findings(briefing or Briefing())
    parsed = _Parsed(data, lexicon, findings)
    nodes = Outliner(lexicon).outline(Node(Form.TITLE, "", children=parsed.nodes))
    extents = Splitter(nodes, lexicon).extents()
    require("CHARACTERS", len(extents))
    if not extents:
        if secrets := [node for node in nodes if node.form is Form.SECRET and not parsed.is_json]:
            raise Refusal(_ALL_SECRET, where=str(max(secrets, key=lambda node: len(node.text)).where))
        raise Refusal(_OTHER_JSON) if parsed.is_json else Refusal(_NO_SHEET, file=filename)
    checker = Checker(vocabulary, findings)
    for extent in extents:
        checker.admit(SheetReader(extent, lexicon, findings).read(_name_of(filename) if len(extents) == 1 else ""))
    inside = {node for extent in extents for node in (extent.title, *extent.nodes)}
    for node in nodes:
        is_title = node.form in {Form.TITLE, Form.RECORD}
        if node not in inside and (not is_title or (node.rank and side_of(node) is None)):
            findings.note(node.where, node.label if is_title else node.flat)
    for node in nodes:
        node.parent = None  # The tree is then freed at once, and not by a long pause of the garbage collector.
    return FileReading(
        drafts=tuple(checker.drafts.values()),
        unknown=tuple(findings.unknown.values()),
        remarks=tuple(findings.remarks),
        doubts=tuple(checker.doubts),
        guesses=tuple(findings.guesses.values()),
        weapons=findings.weapons,
        extras=tuple(findings.extras.values()),
        set_aside=findings.set_aside(),
        titles=tuple(findings.titles),
        source=chain.from_iterable(parsed.sources),
        marks=tuple(findings.marks),
    )


def _most_peers(text: str) -> int:
    """Count the different headings of the highest rank that has many."""
    ranks = Counter(marks for marks, _ in set(_HEADING.findall(text)))
    return next((count for _, count in sorted(ranks.items()) if count > _MANY), 0)


def _name_of(filename: str) -> str:
    """A note that holds no name is often named after its character."""
    path = PurePath(filename)
    name = " ".join(re.split(r"[-_ ]+", path.stem)).strip()
    return name if path.suffix == ".md" and not words.PART.search(fold(name)) and len(name) <= limits.NAME else ""


class _Parsed:
    """This is a file's tree, and its rows as the preview shows them. Many a text could be of two formats."""

    def __init__(self, data: bytes, lexicon: Lexicon, findings: Findings) -> None:
        self.lexicon, self.findings, self.is_json = lexicon, findings, False
        self.sources: list[Iterable[list[tuple[str, Place]]]] = []
        if data.startswith(OLD_OFFICE):
            raise Refusal(workbook.NOT_XLSX)
        if data.startswith(ZIP):
            self.nodes = self._workbook(data)
            return
        text = decode(data, findings.briefing.code_page)
        # Lines keep their numbers, for the refusals.
        bare = _WRAPPING.sub(lambda wrapping: "\n" * wrapping[0].count("\n"), text)
        self.is_json = bool(_JSON.match(bare))
        self.nodes = self._json(bare) if self.is_json else self._text(bare if text.lstrip()[:3] == "```" else text)

    def _public(self, nodes: list[Node]) -> list[Node]:
        return [without_secrets(node, self.lexicon) for node in nodes]

    def _workbook(self, data: bytes) -> list[Node]:
        tabs, nodes = [tab for tab in workbook.tabs_of(data) if any(map(any, tab.rows))], []
        for title, visible, rows in tabs:
            if visible and tables.find_labels(rows, self.lexicon).known > (len(tabs) > 1):
                nodes.append(Node(Form.TITLE, title, title, children=self._table(rows, title * (len(tabs) > 1))))
            else:
                nodes.append(Node(Form.STRAY, title, text=" | ".join(filter(None, next(filter(any, rows)))) + " …"))
        return nodes

    def _table(self, rows: tables.Rows, tab: str = "", *, is_cut: bool = False) -> list[Node]:
        def locate(row: int, column: int) -> Cell:
            return Cell(row + 1, column + 1, tab)

        self.sources.append(
            [(text, locate(row, column)) for column, text in enumerate(cells)] for row, cells in enumerate(rows)
        )
        return self._public(tables.tree_of(rows, self.lexicon, locate, is_whole=True, is_cut=is_cut))

    def _json(self, text: str) -> list[Node]:
        document = nested.load_json(text)
        if isinstance(document, dict) and document.get("paravent") == "campaign":
            raise Refusal(_CAMPAIGN)
        listed: list[Any] = document if isinstance(document, list) else [document]
        if listed and all(map(foundry.is_actor, listed)):
            require("CHARACTERS", len(listed))
            actors = [foundry.FoundryActor(each, self.lexicon) for each in listed]
            self.findings.remarks |= {remark: None for actor in actors for remark in actor.remarks}
            tree = Node(Form.TITLE, "", children=[actor.tree for actor in actors])
        elif any(map(foundry.is_document, listed)):
            raise Refusal(_OTHER_JSON)
        else:
            self._require_few(text, sum(isinstance(each, dict) for each in listed) * (len(listed) > 1))
            tree = without_secrets(nested.from_json(document), self.lexicon)
        leaves = (node for node in tree.descendants() if node.text)
        self.sources.append([(str(node.where), ""), (node.text, node.where)] for node in leaves)
        return [tree]

    def _text(self, text: str) -> list[Node]:
        if (nodes := self._yaml(text)) is None and (delimiter := self._delimiter(text)):
            return self._table(tables.rows_of(text, delimiter), is_cut=True)
        self.sources.append([(line, TextLine(number))] for number, line in enumerate(text.split("\n"), 1))
        if nodes is not None:
            return nodes
        front = _FRONT_MATTER.match(text)
        nodes = front and self._yaml(front[0], is_front_matter=True)
        text = "\n" * front[0].count("\n") + text[front.end() :] if front and nodes else text
        self._require_few(text, len(_NAME_LINE.findall(text)) or _most_peers(text))
        require("CHARACTERS", max((rows.count("\n") for rows in _TABLE_BODY.findall(text)), default=0))
        require("SHEET_FILE_VALUES", text.count(",") + len(re.findall(r"\n(?=.)", text)))
        return [*(nodes or ()), *posts.tree_of(show_escapes(text), self.lexicon)]

    def _require_few(self, text: str, names: int) -> None:
        """Counting is quick, and reading is not. Without `names`, the commonest rating counts the sheets."""
        require("CHARACTERS", names)
        lexicon, rated = self.lexicon, Counter(() if names else _RATED.findall(text)).most_common(100)
        require("CHARACTERS", next((count for word, count in rated if lexicon.kind(lexicon.meaning(word)) in _ONCE), 0))

    def _yaml(self, text: str, *, is_front_matter: bool = False) -> list[Node] | None:
        start = text[:_START]
        front = None if is_front_matter else _FRONT_MATTER.match(text)
        is_lower_case = bool(_NAME_KEY.search(start))
        if not is_front_matter and (not _YAML_SIGN.search(start) or (not is_lower_case and _POST_SIGN.search(start))):
            return None
        self._require_few(
            text, (text.count("\n- name:") + 1) * start.startswith("- name:") or len(_NAME_LINE.findall(text))
        )
        try:
            parsed = nested.Yaml(nested.with_secrets_keyed(text))
        except nested.NotYaml as error:
            # Read as a post, each of those names would start a sheet.
            if _NESTED_NAME.search(start) and not front:
                raise Refusal(_DAMAGED, where=str(error.where)) from None
            return None
        documents, meaning = self._public(parsed.documents), self.lexicon.meaning
        names = [sum(meaning(part.label) == "name" for part in each.children) for each in documents]
        is_text = not all(each.children for each in documents) or (parsed.joins_lines and not is_lower_case)
        # Unless another document follows it, what stands between two rules is front matter.
        if not documents or max(names) > 1 or is_text or (front and not _NAME_KEY.search(text, front.end())):
            return None
        if not is_front_matter and (names != [1] or any(part.public for part in documents[0].children)):
            return [*documents, *parsed.comments()]
        # A flat document reads as lines of text do, and the text that follows front matter goes on with its sheet.
        for node in documents[0].children:
            if self.lexicon.key(node.label) in {"title", "titre"} and not any(names) and node.text:
                node.form, node.label, node.text, node.rank = Form.TITLE, node.text, "", STYLED
        return [*documents[0].children, *parsed.comments()]

    def _delimiter(self, text: str) -> str:
        """A Markdown table is read as Markdown, and a text that has ratings outside its table is no table."""
        start = text[:_START].strip()
        if _HEADINGS.match(start):
            return ""
        first = re.split("[;,]", start.partition("\n")[0])
        is_header = len(first) > 1 and self.lexicon.meaning(first[0]) == "name"
        if not is_header and (_NAME_LINE.search("\n".join(start.split("\n")[:5])) or _TABLE_RULE.search(start)):
            return ""
        delimiter = tables.delimiter_of(text, self.lexicon)
        outside = [posts.unmarked(line) for line in start.split("\n") if delimiter not in line and line.strip()]
        is_post = not is_header and any(phrases.ratings_in(line, self.lexicon) for line in outside)
        is_titled = delimiter in "|\t" and outside and not re.search(r"(?im)(?:^|[|\t])(?:name|nom)? *[|\t]", start)
        return "" if is_post or is_titled else delimiter
