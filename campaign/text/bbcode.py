"""What is pasted from a forum keeps its bold, italics, quotes and links. Its colours and sizes are dropped."""

import re

from markdown_it.rules_inline import StateInline

# Only a player's spoiler comes this far: the GM's is a secret passage.
_TAGS = {"b": "strong", "i": "em", "u": "u", "s": "s", "spoiler": "x-spoiler"}
_DEEPEST_QUOTE = 5
# No pattern looks past the next tag of its own kind, so a text full of unclosed ones costs no more than its length.
_STYLE = re.compile(r"\[([bius]|spoiler)\]((?:(?!\[\1\]).)*?)\[/\1\]", re.IGNORECASE | re.DOTALL)
_LOOKS = re.compile(
    r"\[(?:colou?r|size|font)=[^\[\]\n]{1,60}\]|\[/(?:colou?r|size|font)\]|\[/?(?:center|justify)\]", re.IGNORECASE
)
_URL = re.compile(r"\[(url|img)(?:=\"?(https?://[^\s\"\[\]<>]+)\"?)?\]([^\[\]\n]+)\[/\1\]", re.IGNORECASE)
_QUOTE = re.compile(r"\[quote([= ][^\[\]\n]{0,200})?\]((?:(?!\[quote[\]= ]).)*?)\[/quote\]", re.IGNORECASE | re.DOTALL)
# phpBB, XenForo and SMF each add the quoted post's number to its author's name, in their own way.
_AUTHOR = re.compile(r"(?:=| author=)\"?(.*?)(?:[\";]|,? \w+[=:]|$)")
_BETWEEN_BLOCKS = re.compile(r"(\n[ >]*\n[\s>]*)")


def with_blocks_as_markdown(text: str) -> str:
    """Rewrite all but the styles, which are only closed at the end of each paragraph and opened again in the next."""
    if "[/" not in text:
        return text
    text = _URL.sub(_link, _LOOKS.sub("", text))
    for _ in range(_DEEPEST_QUOTE):
        text = _QUOTE.sub(_quoted, text)
    return _STYLE.sub(_by_paragraph, text)


def style(state: StateInline, silent: bool) -> bool:
    """Markdown's own marks would not do: they fail between a comma and a letter, or beside a space."""
    if silent or not (found := _STYLE.match(state.src, state.pos, state.posMax)):
        return False
    return enclose(state, _TAGS[found[1].lower()], found)


def enclose(state: StateInline, tag: str, found: re.Match[str]) -> bool:
    """Put in this tag what the match's last group holds, which is read as Markdown too."""
    limit = state.posMax
    state.pos, state.posMax = found.span(found.re.groups)
    state.push(f"{tag}_open", tag, 1).attrs = {"tabindex": "0"} if tag == _TAGS["spoiler"] else {}
    state.md.inline.tokenize(state)
    state.push(f"{tag}_close", tag, -1)
    state.pos, state.posMax = found.end(), limit
    return True


def _link(found: re.Match[str]) -> str:
    address = found[2] or found[3]
    return f"[{found[3]}](<{address}>)" if address.startswith(("http://", "https://")) else found[3]


def _quoted(found: re.Match[str]) -> str:
    author = _AUTHOR.match(found[1] or "")
    lines = [f"[b]{author[1]}[/b]", ""] if author and author[1] else []
    return "\n\n" + "".join(f"> {line}\n" for line in lines + found[2].strip().split("\n")) + "\n"


def _by_paragraph(found: re.Match[str]) -> str:
    parts = _BETWEEN_BLOCKS.split(_STYLE.sub(_by_paragraph, found[2]))
    return "".join(
        part if place % 2 or not part else f"[{found[1]}]{part}[/{found[1]}]" for place, part in enumerate(parts)
    )
