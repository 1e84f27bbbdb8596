"""Markdown, BBCode or plain text as a tree. markdown-it finds the headings and tables, and reads the markup."""

import re
from collections import deque
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext
from markdown_it import MarkdownIt

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import words
from campaign.sheet_files.drafts import TextLine
from campaign.sheet_files.notation import is_prose, release, shelter_escaped
from campaign.sheet_files.readers import phrases, tables
from campaign.sheet_files.readers.amounts import amount_of
from campaign.sheet_files.readers.lexicon import WORDED, Lexicon, is_player_in
from campaign.sheet_files.readers.outline import without_secrets
from campaign.sheet_files.readers.tree import BARE, HEADING, STYLED, TOP, WITH_COLON, Form, Holds, Node, Topic
from campaign.sheets.values import LONG_TEXTS
from campaign.text.secrets import is_secret_title, spans

_INLINE = MarkdownIt("zero").enable(["emphasis", "strikethrough", "backticks", "link", "image", "entity"])
# Sheets are indented and fenced to line them up, so nothing in them is code.
_BLOCKS = MarkdownIt("zero").enable(["heading", "lheading", "table", "list", "blockquote", "hr"]).disable("inline")
_TAG = re.compile(
    r"[\[<]/?(?:[biup]|em|strong|colou?r|size|font|cent(?:er|re)|left|right|justify|align|quote|code|list|[uo]l|li|url"
    r"|img|table|t[rdh]|tbody|thead|h[1-6r]|indent|div|span|br|details|summary|\*)"
    r"(?:[= ][^\[\]<>]{0,200})?/?[\]>](?!\()"
    r"|\[\[(?:[^\[\]|]{0,200}\|)?|\]\]|\[![\w-]{1,30}\][+-]?|\ufe0f|^\s*```\w*|\*\*(?=\w)|(?<=[\w:)])\*\*(?!\*)",
    re.IGNORECASE,
)
_CELL_END = re.compile(r"[\[<]/t[dh][\]>]", re.IGNORECASE)
_STRIKE = re.compile(r"[\[<](/?)(?:s|del|strike)[\]>]", re.IGNORECASE)
_QUOTED = re.compile(r"\[quote\](.*?)(\[/quote\]|\Z)", re.IGNORECASE | re.DOTALL)
_BULLET = re.compile(r"[\s>]*+(?:(?:\[list\])?\[\*\]|\[li\]|<li>|[-–—+*•·▸►] (?![•*] )|\d{1,2}[.)] )", re.IGNORECASE)
_STYLE = re.compile(r"[\s>]*+(?:(#{1,6})(?!#)|[\[<]h([1-6])|(?:\[|<\w|\*\*|__).*[\]>*_:]\s*\Z|[-=~─━═]{2})")
# To markdown-it, a header and a rule with different numbers of cells make no table.
_RULE = re.compile(r"\|(?: ?:?-++:? ?\|)++ *")
_DECORATION = " \t#=-~_*<>|─━═│║╔╗╚╝"
# A forum writes this around a post. It is matched against folded text.
_FORUM = re.compile(
    r"(?:re|sujet|topic|author|auteur|username|pseudo|posts|messages?|joined|inscription|inscrit le|"
    r"date d'inscription|registered|posted|poste le) ?:|(?:originally )?posted (?:by|on|at) |poste (?:par|le) |"
    r"(?:post |message )?(?:by|par) .{1,60}(?:»|\d:\d\d)|last edited|derniere (?:edition|modification)|"
    r".{1,60} (?:wrote|a ecrit) ?:$|.{0,40}\d{4}.{0,6}\d:\d\d.{0,12}$"
)
# A page that is copied whole starts with its menu, or with a trail such as `Home > Characters`.
_MENU = re.compile(
    r"(?:home|accueil|menu|navigation|skip to.*|aller au contenu|wiki|forums?|blog|about|a propos|search|rechercher?|"
    r"contact|log ?in|sign in|connexion|characters|personnages)(?:\Z| ?[>»›|/\t])"
)
# Without one of these, `GM: Léa` only says who runs the game, and `# Le Conteur` may be a name.
_CONFIDING = re.compile(r"secret|note|only|eyes|info|reserve|seulement|uniquement")
_LONGEST_MARKED_UP = 2000
_LINE_RANK = 10


class _Row(NamedTuple):
    node: Node
    indent: int = 0
    after_gap: bool = False
    # The labels of the traits that it rates.
    ratings: tuple[str, ...] = ()


def tree_of(text: str, lexicon: Lexicon) -> list[Node]:
    public, secrets = _Secrets(text, lexicon).taken_out()
    rows = _rows(public, lexicon)
    return _Nester(lexicon).nested(sorted([*rows, *map(_Row, secrets)], key=lambda row: row.node.where))


def unmarked(line: str, struck: list[str] | None = None) -> str:
    """Take off the markup, and what is struck through. Spaces that line up columns become a tab."""
    line = _TAG.sub("", _CELL_END.sub("|", shelter_escaped(line)))
    if len(line) < _LONGEST_MARKED_UP and re.search(r"[*_~`\[&]", line):
        parts = [""]
        for token in _INLINE.parseInline(line)[0].children or ():
            parts += [""] if token.tag == "s" else []
            parts[-1] += "" if token.type == "image" else token.content
        line = " ".join(parts[::2])
        (struck if struck is not None else []).extend(parts[1::2])
    return re.sub(r"[^\S\t]+", " ", re.sub(r"(?<=[^\s:.,]) {3,}+(?=\S)|(?<=\w)  (?=\w+ ?:)", "\t", line)).strip()


def _bare(line: str) -> str:
    bullet = _BULLET.match(line)
    return unmarked(line[bullet.end() if bullet else 0 :][:500]).strip(_DECORATION)


class _Secrets:
    """Secret passages are taken out before anything reads the text, and lines keep their numbers."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text, self.lexicon, self._is_byline = text, lexicon, False

    def taken_out(self) -> tuple[str, list[Node]]:
        public, secrets = [], []
        for span in spans(self.text, self._begins):
            written = self.text[span.start : span.end]
            # `- Dark Secret 1: a murder` keeps its list and its number, and is for the GM alone there.
            is_listed = span.title and re.fullmatch(r"- (?:[^\n\\]|\\.)*+", written, re.DOTALL)
            if span.is_secret and not (is_listed and len(spans(written, lambda *_: True)) == 1):
                said = re.sub(r"(?i)\[/?quote\]", "", span.words).strip()
                secrets.append(Node(Form.SECRET, TextLine(span.line), span.title, said))
                closes_quote = written.lower().count("[/quote]") > written.lower().count("[quote")
                written = "\n" * written.count("\n") + "[/quote]" * closes_quote
            public.append(written)
        return "".join(public), secrets

    def _begins(self, line: str, under_title: bool) -> bool:
        """Say whether it begins another sheet or, after a mere label, a part of this one."""
        label, rest = _halves(line)
        meaning, topic = self.lexicon.meaning(label), self.lexicon.topic(label)
        if is_secret_title(label):
            self._is_byline = not _CONFIDING.search(fold(label))
            return not meaning and self._is_byline and line.startswith("#") and line in self._names
        if line[:1].isspace() or line.startswith(("- ", "* ", ">")):
            return False
        if meaning == "name" or under_title:
            return meaning == "name" and line in self._names
        # `Background: …` may well be a part of the secret.
        is_title = not topic.is_strange and (topic.holds is not Holds.UNKNOWN or self._is_byline)
        is_title &= not (rest and topic.holds is Holds.STORY and not meaning)
        return is_title or meaning in words.ONE_WORD or bool(phrases.ratings_in(_bare(line), self.lexicon))

    @cached_property
    def _names(self) -> set[str]:
        """Return the lines that name a sheet. With no rating after it, a name may be the secret itself."""
        found, pending = set(), ""
        top = first[0] if (first := re.search(r"(?m)^#{1,6} ", self.text)) else "# "
        for line in self.text.split("\n"):
            label, rest = _halves(line)
            if self.lexicon.meaning(label) == "name" or (line.startswith(top) and " " in label):
                pending = line
            if pending and phrases.ratings_in(f"{label}: {rest}".strip(": "), self.lexicon):
                found.add(pending)
                pending = ""
        return found


def _halves(line: str) -> tuple[str, str]:
    public = "".join(span.words for span in spans(line[:500], lambda *_: True) if not span.is_secret)
    label, _, rest = _bare(public).partition(":")
    return label.strip(), rest.strip()


def _rows(text: str, lexicon: Lexicon) -> list[_Row]:
    blocks = {each.map[0] + 1: each for each in reversed(_BLOCKS.parse(text)) if each.map and each.nesting}
    lines, rows = deque(enumerate(text.split("\n"), 1)), list[_Row]()
    after_gap, is_struck, is_export = True, False, False
    while lines:
        number, raw = lines.popleft()
        where, block, following = TextLine(number), blocks.get(number), lines[0][1] if lines else ""
        kept, struck = "", re.findall("(?:.\u0336)+", raw) if "\u0336" in raw else []
        for index, part in enumerate(_STRIKE.split(re.sub("(?:.\u0336)+", " ", raw) if struck else raw)):
            is_struck = not part if index % 2 else is_struck
            struck += [unmarked(part.replace("~~", ""))] if is_struck and not index % 2 else []
            kept += "" if is_struck or index % 2 else part
        bullet = _BULLET.match(kept)
        line = unmarked(kept[bullet.end() if bullet else 0 :], struck)
        # What ends a value is its own, unless the line is framed.
        line = line if line[:1].isalpha() and ":" in line else line.strip(_DECORATION.replace("*", ""))
        for each in filter(None, struck):
            said = gettext("%(text)s (struck through)") % {"text": each.replace("\u0336", "")}
            rows.append(_Row(Node(Form.STRAY, where, text=said)))
        label = line.partition(":")[0].strip()
        meaning = lexicon.meaning(label)
        is_export |= meaning == "is_player" and raw.startswith("[b]") and following.startswith("[b]")
        if meaning in LONG_TEXTS and "[quote]" in (raw if line.removeprefix(label).strip(" :") else raw + following):
            nodes = [Node(Form.VALUE, where, label, _quoted(number, raw, lines))]
        elif raw.startswith("[u]") and following.startswith("- ") and (is_export or lexicon.marked_list(line)):
            nodes = [Node(Form.EXACT, where, line, _exported(lines))]
        elif (
            (block and block.tag == "table")
            or ("|" in raw and _RULE.fullmatch(following))
            or tables.is_header(_cells(raw) if "\t" in line else [], lexicon)
        ):
            nodes = _table(number, raw, lines, lexicon)
        elif all(each.node.form is Form.STRAY for each in rows[-30:]) and raw[:1] != "#" and _MENU.match(fold(line)):
            rows.append(_Row(Node(Form.STRAY, where, text=line)))
            continue
        elif not bullet and len(line) < 200 and _FORUM.match(fold(line)):
            # The poster's name stands above the count of posts.
            for above in (each.node for each in rows[-1:] if re.fullmatch(r"\w+", each.node.text) and not after_gap):
                above.form = Form.STRAY
            rows.append(_Row(Node(Form.STRAY, where, text=line)))
            after_gap = True
            continue
        elif any(map(str.isalnum, release(line))) or amount_of(line):
            style = None if bullet else _STYLE.match(kept[:400])
            rank = (len(style[1] or "") or int(style[2] or STYLED)) if style else 0
            if block and block.markup in {"=", "-"} and block.map == [number - 1, number + 1] and block.tag[0] == "h":
                rank = rank or (0 if ":" in line else int(block.tag[1]))
            nodes = [Node(Form.ITEM if bullet else Form.LINE, where, text=line, rank=rank)]
        else:
            after_gap = after_gap or not raw.strip("-= ") or not following
            continue
        indent = len(raw) - len(raw.lstrip())
        rows += [_Row(each, indent, after_gap, _ratings(each, lexicon)) for each in nodes]
        after_gap = False
    return rows


def _ratings(node: Node, lexicon: Lexicon) -> tuple[str, ...]:
    return tuple(phrases.ratings_in(node.text, lexicon)) if node.form in {Form.LINE, Form.ITEM} else ()


def _quoted(number: int, raw: str, lines: deque[tuple[int, str]]) -> str:
    taken = [shelter_escaped(raw)]
    while lines and "[/quote]" not in taken[-1].lower():
        taken.append(shelter_escaped(lines.popleft()[1]))
    before, inside, closing, after = _QUOTED.split("\n".join(taken), maxsplit=1)[:4]
    if not closing:
        raise Refusal(gettext_noop("%(where)s: this [quote] has no [/quote]."), where=str(TextLine(number)))
    lines.appendleft((number + len(taken) - 1, after))
    return f"{unmarked(before).partition(':')[2]} {inside}".strip()


def _exported(lines: deque[tuple[int, str]]) -> str:
    """As in Markdown, a backslash at the end of a bullet carries it on to the next line."""
    taken = [""]
    while lines and ((goes_on := taken[-1].endswith("\\")) or lines[0][1].startswith("- ")):
        taken.append(shelter_escaped(lines.popleft()[1][0 if goes_on else 2 :]))
    return "\n".join(taken[1:])


def _cells(raw: str) -> list[str]:
    row = shelter_escaped(raw).strip(" >")
    cells = re.split(r"\|(?![^\[\]]{0,200}\]\])", row.removeprefix("|").removesuffix("|")) if "|" in row else []
    return [unmarked(cell).replace("\t", " ") for cell in cells or re.split(r"\t| {3,}", row)]


def _table(number: int, raw: str, lines: deque[tuple[int, str]], lexicon: Lexicon) -> list[Node]:
    taken = [(number, raw)]
    while lines and re.search(r"\|" if "|" in raw else r"\S(?:\t| {3})", lines[0][1]):
        taken.append(lines.popleft())
    taken = [(place, row) for place, row in taken if row.strip(" \t|:->")]
    rows = [_cells(row) for _, row in taken]
    nodes = tables.tree_of(rows, lexicon, lambda row, _column: TextLine(taken[max(row, 0)][0])) if rows else []
    return [without_secrets(node, lexicon) for node in nodes]


def _is_narrow(rank: int, topic: Topic) -> bool:
    """Say whether a line of the sheet's main part ends it, as it ends a list, a story or a mere line."""
    return rank > STYLED or topic.is_list or topic.holds is Holds.STORY or (rank == STYLED and not topic.is_strange)


class _Nester:
    """It puts each row under the title or the line that it belongs to. Plain text only hints at where a title stops."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.root = Node(Form.TITLE, TextLine(1))
        # These are the nodes that the next row may go under, each with its rank and the topic inside it.
        self.open: list[tuple[Node, int, Topic]] = [(self.root, 0, TOP)]

    def nested(self, rows: list[_Row]) -> list[Node]:
        filled = [row for row in rows if row.node.form not in {Form.SECRET, Form.STRAY}]
        place = 0
        for row in rows:
            if row.node.form in {Form.SECRET, Form.STRAY}:
                self.open[-1][0].children.append(row.node)
            else:
                place += 1
                self._add(row, filled[place : place + 12])
        return self.root.children

    def _add(self, row: _Row, following: list[_Row]) -> None:
        node, rank = row.node, _LINE_RANK + row.indent
        above, above_rank, topic = self.open[-1]
        if self.lexicon.meaning(above.label) == "name" and not (above.text or above.children) and not node.rank:
            above.form, above.text, above.rank = Form.VALUE, node.text, 0
            self.open.pop()
            return
        if topic.is_list and _LINE_RANK <= above_rank < rank and not 0 < node.rank <= HEADING:
            pass
        elif title_rank := self._title_rank(row, following):
            rank = self._entitle(node, title_rank)
        elif self._starts_afresh(row, following):
            while _is_narrow(*self.open[-1][1:]):
                self.open.pop()
        elif topic.is_list and above_rank >= _LINE_RANK and self._goes_on(above, row, topic):
            above.children.append(node)
            return
        elif topic.is_list and above.form is Form.ITEM and node.form is Form.LINE and row.after_gap:
            node.form = Form.PROSE if len(node.text) > limits.NAME and ":" not in node.text else Form.LINE
        while self.open[-1][1] >= rank:
            self.open.pop()
        parent, _, topic = self.open[-1]
        parent.children.append(node)
        if node.form is Form.TITLE and not (topic.is_list and rank == STYLED + 1):
            own = self.lexicon.topic(node.label)
            topic = topic if topic.is_list and own.holds is Holds.UNKNOWN else own
        if node.form in {Form.TITLE, Form.LINE, Form.ITEM} and not node.children and len(self.open) < 40:
            self.open.append((node, rank, topic))

    def _title_rank(self, row: _Row, following: list[_Row]) -> int:
        node, (above, _, topic) = row.node, self.open[-1]
        title = node.text.strip(" :[]*")
        if node.form is not Form.LINE or 0 < node.rank <= HEADING:
            return node.rank if node.form is Form.LINE else 0
        is_owned = bool(words.SHEET_OF.fullmatch(title[:200]))
        # A figure may end a name, as in `Thug 2`, but dots always rate something.
        if len(title) > limits.NAME or any(
            self.lexicon.is_rating(label) or (label and amount_of(text) and not text[:1].isalnum())
            for label, text, _ in phrases.cut(title, self.lexicon)
        ):
            return 0
        if row.ratings or (re.search(r"[:\t|]", title) and not is_owned):
            return 0
        if node.rank or is_owned or node.text.endswith(":"):
            return STYLED if node.rank or is_owned else WITH_COLON
        own = self.lexicon.topic(title)
        if not own.is_strange or self.lexicon.meaning(title) or is_player_in(title) is not None:
            is_entry = topic.is_list and own.holds is Holds.UNKNOWN and not row.after_gap
            return 0 if is_entry or title.endswith(".") else BARE
        if title.count(" ") > 5 or (not title[-1:].isalpha() and not title.endswith((")", '"', "”"))) or not following:
            return 0
        below = following[0]
        leads = self._leads(below) or self.lexicon.topic(below.node.text).holds is Holds.TRAITS
        if topic.is_list or topic.holds is Holds.STORY:
            return BARE if row.after_gap and (leads or title.isupper() or below.node.form is Form.ITEM) else 0
        is_over_prose = is_prose(below.node.text) and title.count(" ") < 3
        is_subtitle = above.form is Form.TITLE and above.rank and not above.children and topic.holds is Holds.UNKNOWN
        return BARE if not is_subtitle and (row.after_gap or title.isupper() or is_over_prose) else 0

    def _entitle(self, node: Node, rank: int) -> int:
        """Make a title of the line, and return how deep it stands. In a list, an unknown title names an entry."""
        node.form, node.label, node.text, node.rank = Form.TITLE, node.text.strip(" :[]*"), "", rank
        title, title_rank, topic = next(each for each in reversed(self.open) if each[1] <= STYLED)
        is_entry = topic.is_list and self.lexicon.topic(node.label).is_strange and rank not in {title.rank, BARE}
        return rank if rank <= HEADING else STYLED + 1 if is_entry and title_rank else STYLED

    def _leads(self, row: _Row) -> bool:
        """Say whether it is of the main part of a sheet, and could not be a line of a list."""
        label, colon, _ = row.node.text.partition(":")
        is_identity = colon and self.lexicon.key(label) in words.IDENTITY_LABELS - {"avatar"}
        return bool(is_identity) or any(map(self.lexicon.is_telling, row.ratings))

    def _starts_afresh(self, row: _Row, following: list[_Row]) -> bool:
        node, (_, _, topic) = row.node, self.open[-1]
        label = node.label or (node.text.partition(":")[0] if ":" in node.text else "")
        meaning, is_in_entry = self.lexicon.meaning(label), topic.is_list and not row.after_gap
        if node.form not in {Form.LINE, Form.VALUE, Form.EXACT} or (topic.is_list and node.form is Form.VALUE):
            return node.form is Form.VALUE and "\n" in node.text
        if meaning == "name":
            later = (each for each in following if not each.node.text.startswith(f"{label}:"))
            return not topic.is_list or any(map(self._leads, later))
        if topic.holds is Holds.POWERS and self.lexicon.key(label) in words.PARTS_OF_A_ROTE and is_in_entry:
            return False
        if topic.holds is Holds.STORY:
            return meaning in WORDED or (bool(row.ratings) and not is_prose(node.text))
        own = self.lexicon.topic(label)
        is_known = not own.is_strange and own.holds is not Holds.UNKNOWN and topic.holds is not Holds.UNKNOWN
        is_known &= not (topic.holds is Holds.POWERS and own.holds is Holds.TRAITS)
        is_telling = topic.is_list and self._leads(row) and (topic.holds is not Holds.POWERS or not is_in_entry)
        return node.form is Form.EXACT or meaning in WORDED or is_known or is_telling

    def _goes_on(self, above: Node, row: _Row, topic: Topic) -> bool:
        """Say whether this line is a note of the entry above it."""
        label, colon, _ = row.node.text.partition(":")
        if row.node.form is not Form.LINE or row.after_gap or self.lexicon.meaning(label) == "name":
            return False
        is_quoting = bool(row.ratings) and label.startswith(row.ratings[0])
        is_part = is_quoting or self.lexicon.key(label) in words.PARTS_OF_A_ROTE
        is_sentence = row.node.text.endswith(".") and not colon and not re.search(r"\d\.$", row.node.text)
        is_named = self.lexicon.meaning(above.text.partition(":")[0]) == "name"
        return is_named or is_sentence or (topic.holds is Holds.POWERS and is_part)
