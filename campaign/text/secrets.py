"""Secret passages are defined only here. Where a text could be read two ways, the secret is the longer reading."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from campaign.names import fold

_WORD = re.compile(r"secrets?|secretes?|(?:gm|dm|st|mj|md|storyteller|conteur|conteuse)s?")
_SPELLED_OUT = re.compile(r"\b(?:(?:game|dungeon) ?masters?|(?:maitre|maitresse|meneur|meneuse) d[eu] jeu)\b")
# With a secret word, these make a title of a line that has no markup: `Notes du Conteur`, but not `Dark Secret`.
_FILLER = re.compile(r"notes?|only|eyes|infos?|for|the|s|du|des?|au|le|la|pour|reserve|seulement|uniquement")
# A secret title has one of these. Most paragraphs have neither, and need not be read closely.
_IN_FOLDED = re.compile(rf"[^a-z](?:{_WORD.pattern}|(?:game|dungeon)?masters?|jeu)(?![a-z])")
_GLUED_CAPITAL = re.compile(r"[A-Z](?<=[A-Za-z].)")
_SAINT = re.compile(r"\bSt(?:\.|-| (?=[A-ZÀ-Ý])(?!Notes?\b|Only\b))")
_BETWEEN_WORDS = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")

_OPENING = re.compile(
    r"(?<!\\)(?:%%|<!--|(?<!\|)\|\|(?!\|)|\[(?P<bbcode>spoiler|hide)(?:[= ][^\]\n]{0,200})?\]"
    r"|<(?P<html>section)\b(?=[^<>]{0,500}\bclass\s*=[^<>=]{0,200}\bsecret\b)[^<>]{0,1000}>)",
    re.IGNORECASE,
)
_LINE = re.compile(r"^.*$", re.MULTILINE)
_FENCE = re.compile(r" {0,3}(`{3,}(?!.*`)|~{3,}(?!.*~))")
_CALLOUT = re.compile(r"\[!([^\]]{1,40})\][+-]?")
_BULLET = re.compile(r"(?:[-–—+*•·]|\d{1,3}[.)]) +|(?:\[list\])?\[\*\] *")
_HEADING = re.compile(r"(?:(#{1,6})(?!#)(?: |(?=[A-Z]))|[\[<]h([1-6])\b)")
_UNDERLINE = re.compile(r" {0,3}(?:(=+)|-{2,}) *")
_MARKUP = re.compile(
    r"[\[<]/?(?:[bius]|em|strong|colou?r|size|font|cent(?:er|re)|h[1-6]|p|span|div)"
    r"(?:[= ][^\[\]<>]{0,200})?[\]>]|[*_`]",
    re.IGNORECASE,
)
_STYLE = re.compile(r"(\[\w+|<\w+|[*_]{1,2}).*[\]>*_] ?:?|([-=~]{2}).*")
_DECORATION = " \t#=-~:[]─━═"
_LABEL = re.compile(r"(?:^|(?<=[.!?] ))(?P<title>[^:.!?|]{1,150}):(?!//)(?:\*\*|__|\[/\w+\]|</\w+>)*")
_LOOSE_LABEL = re.compile(r"(?P<title>[^=\t]{1,60}?)(?:[=\t]| [-–—] )")
FOOTNOTE_MARK = re.compile(r"\[\^([^\]\s]{1,60})\]")
_FOOTNOTE = re.compile(
    rf"^ {{0,3}}({FOOTNOTE_MARK.pattern}):.*(?:\n(?! {{0,3}}\[\^|#)[ \t]*\S.*|\n+(?:  |\t).*)*", re.MULTILINE
)
_LONGEST_LABEL = 60
# A line's start says what it is, and patterns must not crawl over the rest of a huge one.
_LOOKED_AT = 2000
_BELOW_HEADINGS = 7


class Span(NamedTuple):
    """It is `text[start:end]`, which begins on `line`, counted from 1."""

    start: int
    end: int
    line: int
    is_secret: bool
    # For a secret passage, without its marks and its title.
    words: str
    title: str = ""


class _Passage(NamedTuple):
    start: int
    end: int
    words: str
    title: str = ""


class _Line(NamedTuple):
    start: int
    end: int
    # Without its indentation, its quotation marks and its bullet.
    text: str
    depth: int
    indent: int
    is_bullet: bool
    # From 1 to 6 for a heading, else _BELOW_HEADINGS.
    level: int
    is_code: bool

    @property
    def title(self) -> str:
        return _bare(self.text)

    @property
    def style(self) -> str:
        """Return how a title that is no heading is marked: in bold, by a tag, or by a colon after it."""
        if self.is_bullet or not 0 < len(self.title) <= _LONGEST_LABEL or ":" in self.title:
            return ""
        marked = _STYLE.fullmatch(self.text)
        return (marked[1] or marked[2]).lower() if marked else ":" if self.text.endswith(":") else ""


# It is given a line, and whether that stands under a heading or a title that is alone on its line.
Boundary = Callable[[str, bool], bool]


def is_secret_title(title: str) -> bool:
    """Judge a heading, a label, a column or a key: `ST only`, `Notes du Conteur`, `secrets_mj`, `gmNotes`."""
    return _may_have_title(title[:_LOOKED_AT]) and any(map(_WORD.fullmatch, _words(title)))


def is_secret_mark(text: str) -> bool:
    """Say whether it says that and nothing else, as `GM only` does and `a secret society` does not."""
    return is_secret_title(text) and all(_WORD.fullmatch(word) or _FILLER.fullmatch(word) for word in _words(text))


def spans(text: str, is_boundary: Boundary = lambda _line, _under_heading: False) -> list[Span]:
    """Return the whole text, in order. Lines end with a line feed.

    Plain text does not show where the lines under a title stop. A caller that can tell a line to begin something else
    says so with `is_boundary`: that line ends a titled passage, and starts none.
    """
    marked = list(_marked(text))
    # What a marked passage holds can neither start nor end a titled one.
    rest = _blanked(text, marked)
    passages = sorted([*marked, *_titled(text, _lines(rest, _first_suspect(rest)), is_boundary)])
    found: list[Span] = []

    def add(end: int, secret: _Passage | None = None) -> None:
        start, line = (found[-1].end, found[-1].line) if found else (0, 1)
        line += text.count("\n", found[-1].start, start) if found else 0
        if secret and end > start:
            found.append(Span(start, end, line, True, secret.words.strip(), secret.title))
        elif end > start:
            found.append(Span(start, end, line, False, text[start:end]))

    for passage in sorted([*passages, *_footnotes(text, passages)]):
        add(passage.start)
        add(passage.end, passage)
    add(len(text))
    return found


def without_marked(text: str) -> str:
    """Cut only what stands between marks. In words written to the players, `Your secret: …` is meant for them."""
    for passage in reversed(list(_marked(text))):
        before, after = text[: passage.start], text[passage.end :]
        text = (before + (after.lstrip(" ") if before.endswith(" ") else after)).strip()
    return text


def _blanked(text: str, passages: list[_Passage]) -> str:
    """Return the text with spaces in the place of these passages, which come in order."""
    parts, place = [], 0
    for passage in passages:
        start, end = max(place, passage.start), max(place, passage.end)
        parts += [text[place:start], re.sub(r"[^\n]", " ", text[start:end])]
        place = end
    return "".join(parts) + text[place:]


def _footnotes(text: str, passages: list[_Passage]) -> Iterator[_Passage]:
    """A footnote stands far from what cites it, and is secret unless the open text does."""
    rest = _blanked(text, passages) if "[^" in text else ""
    cited = set(FOOTNOTE_MARK.findall(_FOOTNOTE.sub("", rest).lower()))
    for note in _FOOTNOTE.finditer(rest):
        if note[2].lower() not in cited:
            yield _Passage(note.start(1), end := note.start() + len(note[0].rstrip()), text[note.start(1) : end])


def _may_have_title(text: str) -> bool:
    return bool(_GLUED_CAPITAL.search(text) or _IN_FOLDED.search(f" {fold(text)}"))


def _first_suspect(text: str) -> int:
    """Return where the first paragraph that may hold a secret title starts. A fence bears on all that follows it."""
    start = 0
    for paragraph in text.split("\n\n"):
        if "```" in paragraph or "~~~" in paragraph or _may_have_title(paragraph):
            break
        start += len(paragraph) + 2
    return start


def _words(title: str) -> list[str]:
    spaced = fold(_BETWEEN_WORDS.sub(" ", _SAINT.sub("Saint ", title[:_LOOKED_AT])))
    return _SPELLED_OUT.sub("gm", spaced).split()


def _bare(text: str) -> str:
    return _MARKUP.sub(lambda mark: " " if mark[0] == "_" else "", text).strip(_DECORATION + "\xa0\u202f")


def _marked(text: str) -> Iterator[_Passage]:
    """Yield the passages between two marks. One that is never closed runs to the end."""
    place = 0
    while opening := _OPENING.search(text, place):
        if opening[0] == "||":
            spoiler = _spoiler(text, opening.start())
            yield from [spoiler] if spoiler else ()
            place = spoiler.end if spoiler else opening.end()
            continue
        if tag := opening["bbcode"]:
            marks = rf"\[{tag}(?:[= ][^\]\n]{{0,200}})?\]|(\[/{tag}\])"
        else:
            marks = r"<section\b|(</section\s*>)" if opening["html"] else "(%%)" if opening[0] == "%%" else "(-->)"
        depth, inner_end, place = 1, len(text), len(text)
        for mark in re.compile(marks, re.IGNORECASE).finditer(text, opening.end()):
            depth += -1 if mark[1] else 1
            if not depth:
                inner_end, place = mark.span()
                break
        yield _Passage(opening.start(), place, text[opening.end() : inner_end])


def _spoiler(text: str, start: int) -> _Passage | None:
    """Discord's `||spoiler||` must be closed, since two bars are also a table's empty cell."""
    if (close := text.find("||", start + 2)) < 0:
        return None
    words = text[start + 2 : close]
    before = text[max(start - _LOOKED_AT, 0) : start].rpartition("\n")[2]
    after = text[close + 2 : close + _LOOKED_AT].partition("\n")[0]
    is_in_table = "|" in f"{before} {after}".replace("||", "") or "|\n" in words
    is_tight = not before[-1:].strip() and words == words.strip() and "|" not in words
    return _Passage(start, close + 2, words) if is_tight or not is_in_table else None


def _lines(text: str, start: int) -> list[_Line]:
    lines: list[_Line] = []
    fence = ""
    for found in _LINE.finditer(text, start):
        whole = found[0][:_LOOKED_AT].rstrip()
        rest = whole.lstrip(" \t>")
        margin, level = whole[: len(whole) - len(rest)], _BELOW_HEADINGS
        if (edge := _FENCE.match(whole)) and edge[1].startswith(fence):
            fence = "" if fence else edge[1]
        if heading := _HEADING.match(rest):
            level = len(heading[1]) if heading[1] else int(heading[2])
        above = lines[-1] if lines and (len(lines) == 1 or not lines[-2].text) else None
        underline = _UNDERLINE.fullmatch(whole)
        if underline and above and above.level == _BELOW_HEADINGS and above.title and ":" not in above.title:
            lines[-1] = above._replace(level=1 if underline[1] else 2)
        bullet = _BULLET.match(rest)
        rest = rest[bullet.end() :] if bullet else rest
        lines.append(_Line(*found.span(), rest, margin.count(">"), len(margin), bool(bullet), level, bool(fence)))
    return lines


def _titled(text: str, lines: list[_Line], is_boundary: Boundary) -> Iterator[_Passage]:
    index = 0
    while index < len(lines):
        first = lines[index]
        index += 1
        if not is_secret_title(first.text) or not (opened := _opened(first)):
            continue
        title, before, after = opened
        if not before and is_boundary(text[first.start : first.end], False):
            continue
        last = first
        while index < len(lines) and not _closes(first, lines[index], lines[index - 1], has_words=bool(after)):
            line = lines[index]
            if line.text and is_boundary(text[line.start : line.end], first.level < _BELOW_HEADINGS or not after):
                break
            last, index = line if line.text else last, index + 1
        body = first.end if not after else text.find(after, first.start, first.end)
        start = text.find(before, first.start, first.end) + len(before) if before else first.start
        if body < 0 or start < first.start + len(before):  # A marked passage stands inside the line.
            body = start = first.start
        words = text[body : last.end]
        yield _Passage(start, last.end, re.sub(r"(?m)^ *>[> ]*", "", words) if first.depth else words, title)


def _opened(line: _Line) -> tuple[str, str, str] | None:
    """Return the title of the passage that starts on this line, and what the line holds before and after it."""
    if line.depth and (callout := _CALLOUT.match(line.text)):
        rest = line.text[callout.end() :].strip()
        return "", "", rest
    if (line.level < _BELOW_HEADINGS and ":" not in line.title) or line.style or is_secret_mark(line.title):
        return line.title, "", ""
    for label in _LABEL.finditer(line.text):
        if len(title := _bare(label["title"])) <= _LONGEST_LABEL and is_secret_title(title):
            return title, line.text[: label.start()], line.text[label.end() :].strip()
    if line.level < _BELOW_HEADINGS:
        return line.title, "", ""
    loose = _LOOSE_LABEL.match(line.text)
    if loose and is_secret_mark(title := _bare(loose["title"])):
        return title, "", line.text[loose.end() :].strip()
    return None


def _closes(first: _Line, line: _Line, above: _Line, *, has_words: bool) -> bool:
    """Say whether `line` no longer stands under `first`."""
    is_heading = line.level < _BELOW_HEADINGS and (first.is_code or not line.is_code)
    if first.depth:
        # As in Markdown, a line that follows a quotation without a gap is part of it.
        return line.depth < first.depth and (not line.text or is_heading)
    if not line.text or line.depth:
        return False
    if first.level < _BELOW_HEADINGS or is_heading:
        return is_heading and line.level <= first.level
    if line.indent > first.indent:
        return False
    if first.is_bullet:
        return line.is_bullet or not above.text
    if has_words:
        return not above.text and not line.is_bullet and bool(line.style or _LABEL.match(line.text))
    return not above.text and bool(first.style) and line.style == first.style
