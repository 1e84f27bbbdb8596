"""In the one Markdown, raw HTML stays text, and no outside picture is ever fetched.

It knows no campaign: a text comes out as HTML with its links left open, and `codex/drawing` fills them for a reader.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from html import escape, unescape
from textwrap import dedent
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from campaign.text import bbcode
from campaign.text.links import WIKILINK, inner_target, names_a_picture, unlinked, usual_label
from campaign.text.secrets import FOOTNOTE_MARK, Span, spans, without_marked

# Secret passages are cut for a player, marked for the GM, and left as typed in a player's own words.
Secrets = Literal["cut", "marked", "ignored"]

# Under the page's own headings.
_TOP_HEADING = 3
# These are noncharacters, which Unicode keeps for a program's own use. They are taken out of every text first.
_SLOT, _SECRET_OPENS, _SECRET_CLOSES = "\ufdd0", "\ufdd1", "\ufdd2"
_OWN_MARKS = re.compile("[\ufdd0-\ufdd2]")
_CALLOUT = re.compile(r"\[!([^\]\n]{1,40})\][+-]?[ \t]*")
_BOX = re.compile(r"\[([ xX])\] ")
_BLOCK_ID = re.compile(r"(?:^| )\^[A-Za-z][\w-]{0,60}$|(?:^| )\^(?=\d*[a-z])[a-z\d]{6}$", re.MULTILINE)
_HIGHLIGHT = re.compile(r"==(?=[^\s=])([^\n]{1,2000}?)(?<=[^\s=])==")
_FOOTNOTE_START = re.compile(rf"^{FOOTNOTE_MARK.pattern}:", re.MULTILINE)
_SIZE = re.compile(r"(?:^|\|)(\d{1,4})(?:x\d{1,4})?$")
_MARGIN = re.compile(r"[ \t>]*(?:(?:[-+*]|\d{1,3}[.)])[ \t]*)?")


class Placeholder(NamedTuple):
    """It stands for a link to something of the campaign, or for one of its pictures."""

    target: str
    label: str
    is_picture: bool = False
    width: str = ""
    is_embedded_note: bool = False


Piece = str | Placeholder


# The index of links and that of words ask in turn for the same few texts.
@lru_cache(maxsize=32)
def public(text: str) -> str:
    """Return the text without its secret passages, and with no gap to show where they stood."""
    kept, after_a_cut = "", False
    for span in spans(_tidy(text)):
        if span.is_secret:
            after_a_cut = True
            continue
        kept = _joined(kept, span.words) if after_a_cut else span.words
        after_a_cut = False
    return (_joined(kept, "") if after_a_cut else kept).strip("\n")


def as_told(text: str) -> str:
    """Return what an entry may keep of the text for the players: no secret passage, and no link's target."""
    return unlinked(public(text))


def as_said(text: str) -> str:
    """Do the same for words that are meant for their reader, in which only what is marked is a secret."""
    return unlinked(without_marked(text))


def secret_passages(text: str) -> list[str]:
    """Return them as they are written, with their marks."""
    tidied = _tidy(text)
    return [tidied[span.start : span.end] for span in spans(tidied) if span.is_secret]


def plain(text: str, secrets: Secrets = "cut") -> str:
    """Return the words that a reader sees, with no markup. A link leaves its label, and never its target."""
    drawn = (
        piece if isinstance(piece, str) else "" if piece.is_picture else escape(piece.label)
        for piece in pieces(text, secrets)
    )
    return unescape(re.sub(r"<[^>]*>", "", "".join(drawn))).strip()


# A scene is drawn at each change of the table, and a page of 200,000 characters takes 0.3 s to parse.
@lru_cache(maxsize=256)
def pieces(text: str, secrets: Secrets) -> tuple[Piece, ...]:
    """Return the text as HTML, in which each link is a slot to fill."""
    slots: list[Placeholder] = []
    if secrets == "marked":
        html = "".join(
            f'<div class="secret-passage">{_html(block, slots)}</div>' if is_secret else _html(block, slots)
            for block, is_secret in _blocks(_tidy(text))
        )
        html = html.replace(_SECRET_OPENS, "<span class=secret-passage>").replace(_SECRET_CLOSES, "</span>")
    else:
        html = _html(public(text) if secrets == "cut" else _tidy(text), slots)
    return tuple(slots[int(part)] if place % 2 else part for place, part in enumerate(html.split(_SLOT)))


def _tidy(text: str) -> str:
    return _OWN_MARKS.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def _joined(before: str, after: str) -> str:
    """Close the gap that a secret passage leaves. A line that held nothing else goes with it."""
    line_start = before.rfind("\n") + 1
    rest, _, below = after.partition("\n")
    if not rest.strip() and _MARGIN.fullmatch(before, line_start):
        return before[:line_start] + below
    if not rest.strip():
        return before.rstrip(" ") + after.lstrip(" ")
    return before + (after.lstrip(" ") if before[-1:] in ("", " ", "\n") else after)


def _blocks(text: str) -> Iterator[tuple[str, bool]]:
    """Split the text around the secret passages that are blocks. The others stay in their line, between two marks."""
    open_text = ""
    for span in spans(text):
        if not span.is_secret:
            open_text += span.words
            continue
        shown = _shown_of(text, span)
        is_alone = text[span.start - 1 : span.start] in ("", "\n") and text[span.end : span.end + 1] in ("", "\n")
        if is_alone or "\n" in shown:
            yield from ((open_text, False), (dedent(shown), True))
            open_text = ""
        else:
            open_text += f"{_SECRET_OPENS}{shown}{_SECRET_CLOSES}"
    yield open_text, False


def _shown_of(text: str, span: Span) -> str:
    """A passage keeps its heading or its callout, but not the marks that enclose it."""
    written = text[span.start : span.end]
    return written if span.title or not written.startswith(("%%", "<", "[")) else span.words


def _html(text: str, slots: list[Placeholder]) -> str:
    tokens = _parser.parse(bbcode.with_blocks_as_markdown(text))
    for place, token in enumerate(tokens):
        token.attrs.pop("style", None)  # A table's alignment, which the content security policy would refuse.
        if token.type.startswith("heading_"):
            token.tag = f"h{min(6, max(_TOP_HEADING, int(token.tag[1]) + 1))}"
        elif token.children:
            _mark_start(token.children, tokens[max(place - 2, 0)], tokens[place - 1])
            token.children = list(_with_slots(token.children, slots))
    return str(_parser.renderer.render(tokens, _parser.options, {})).replace("'", "&#x27;")


def _raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)


def _mark_start(line: list[Token], container: Token, paragraph: Token) -> None:
    """Draw a callout's title, or a box to tick, where a quotation or an item of a list starts with one."""
    first = line[0]
    if first.type != "text" or paragraph.type != "paragraph_open":
        return
    if container.type == "list_item_open" and (box := _BOX.match(first.content)):
        first.content = f"{'☐' if box[1] == ' ' else '☑'} {first.content[box.end() :]}"
        container.attrs["class"] = "box"
    elif container.type == "blockquote_open" and (callout := _CALLOUT.match(first.content)):
        container.attrs["class"] = "callout read-aloud" if callout[1].lower() == "read-aloud" else "callout"
        first.content = first.content[callout.end() :]
        end = next((place for place, each in enumerate(line) if each.type.endswith("break")), len(line))
        has_title = bool(first.content or end > 1)
        line[: end + 1] = [_raw('<b class="callout-title">'), *line[:end], _raw("</b>\n")] if has_title else []


def _with_slots(line: Sequence[Token], slots: list[Placeholder]) -> Iterator[Token]:
    rest = iter(line)
    for token in rest:
        address = str(token.attrs.get("href") or token.attrs.get("src") or "")
        if token.type == "slot":
            slots.append(token.meta["slot"])
        elif token.type == "image" and inner_target(address):
            slots.append(_slot(inner_target(address), token.content, is_embedded=True))
        elif token.type == "link_open" and inner_target(address):
            slots.append(_slot(inner_target(address), _words_until_close(rest), is_embedded=False))
        else:
            yield from _outside(token, address)
            continue
        yield _raw(f"{_SLOT}{len(slots) - 1}{_SLOT}")


def _words_until_close(rest: Iterator[Token]) -> str:
    words = ""
    for token in rest:
        if token.type == "link_close":
            break
        words += token.content if token.type in ("text", "code_inline", "image") else ""
    return words


def _outside(token: Token, address: str) -> Iterator[Token]:
    """A picture from elsewhere stays a link, since fetching it would tell its host who is reading."""
    opening = Token("link_open", "a", 1, attrs={"href": address, "target": "_blank", "rel": "noreferrer"})
    if token.type == "image":
        yield from (opening, Token("text", "", 0, content=token.content or address), Token("link_close", "a", -1))
        return
    if token.type == "text" and "^" in token.content:
        token.content = _BLOCK_ID.sub("", token.content)
    yield opening if token.type == "link_open" else token


def _slot(target: str, label: str, *, is_embedded: bool) -> Placeholder:
    if is_embedded and names_a_picture(target):
        size = _SIZE.search(label)
        return Placeholder(
            target, label[: size.start()] if size else label, is_picture=True, width=size[1] if size else ""
        )
    # An embedded note is named by its file, which is no part of a sentence and may give a secret away.
    return Placeholder(target, label if label or is_embedded else usual_label(target), is_embedded_note=is_embedded)


def _wikilink(state: StateInline, silent: bool) -> bool:
    if not (found := WIKILINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        slot = _slot(found["target"].strip(), (found["label"] or "").strip(), is_embedded=bool(found["embed"]))
        state.push("slot", "", 0).meta["slot"] = slot
    state.pos = found.end()
    return True


def _enclosing(pattern: re.Pattern[str], tag: str, state: StateInline, silent: bool) -> bool:
    if silent or not (found := pattern.match(state.src, state.pos, state.posMax)):
        return False
    return bbcode.enclose(state, tag, found)


# As a link's definition `[Secret]: Nephandus` would vanish, and as code an indented line of plain text would change.
# An entity is HTML, which stays text.
_parser = MarkdownIt("commonmark", {"html": False, "breaks": True})
_parser.enable(["table", "strikethrough"]).disable(["reference", "code", "entity"])
_parser.inline.ruler.before("link", "wikilink", _wikilink)
_parser.inline.ruler.before("link", "bbcode", bbcode.style)
_parser.inline.ruler.before("emphasis", "highlight", partial(_enclosing, _HIGHLIGHT, "mark"))
_parser.inline.ruler.before("emphasis", "footnote_start", partial(_enclosing, _FOOTNOTE_START, "sup"))
_parser.inline.ruler.before("emphasis", "footnote", partial(_enclosing, FOOTNOTE_MARK, "sup"))
