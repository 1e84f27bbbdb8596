"""What is pasted from a forum keeps its styles, links and blocks. Its colours, sizes and alignment are dropped."""

import re

from markdown_it.rules_inline import StateInline

# Only a player's spoiler comes this far: the GM's is a secret passage.
_TAGS = {"b": "strong", "i": "em", "u": "u", "s": "s", "spoiler": "x-spoiler"}
_DEEPEST_QUOTE = 5
# No pattern looks past the next tag of its own kind, so a text full of unclosed ones costs no more than its length.
_STYLE = re.compile(r"\[([bius]|spoiler)\]((?:(?!\[\1\]).)*?)\[/\1\]", re.IGNORECASE | re.DOTALL)
_LOOKS = re.compile(
    r"\[(?:colou?r|size|font|align|indent)=[^\[\]\n]{1,60}\]|\[/(?:colou?r|size|font|align|\*|li|hr)\]"
    r"|(?<!\[)\[/?(?:center|justify|left|right|indent)\](?!\()",
    re.IGNORECASE,
)
_URL = re.compile(r"\[(url|img)(?:=\"?(https?://[^\s\"\[\]<>]+)\"?)?\]([^\[\]\n]+)\[/\1\]", re.IGNORECASE)
_QUOTE = re.compile(r"\[quote([= ][^\[\]\n]{0,200})?\]((?:(?!\[quote[\]= ]).)*?)\[/quote\]", re.IGNORECASE | re.DOTALL)
# phpBB, XenForo and SMF each add the quoted post's number to its author's name, in their own way.
_AUTHOR = re.compile(r"(?:=| author=)\"?(.*?)(?:[\";]|,? \w+[=:]|$)")
_BETWEEN_BLOCKS = re.compile(r"(\n[\s>]*(?:-|1\.) |\n[ >]*\n[\s>]*)")
_CODE = re.compile(r"\[code(?:=\w{1,20})?\]((?:(?!\[code[\]=]).)*?)\[/code\]", re.IGNORECASE | re.DOTALL)
_TABLE = re.compile(r"\[table\]((?:(?!\[table\]).)*?)\[/table\]", re.IGNORECASE | re.DOTALL)
_LIST = re.compile(r"\[(/?(?:list|[uo]l)|list=\w{1,12}|\*|li)\]", re.IGNORECASE)
_RULE = re.compile(r"(?<!\[)\[hr\](?!\()", re.IGNORECASE)
_TITLED_SPOILER = re.compile(r'\[spoiler="?([^\[\]\n"]{0,60})"?\]', re.IGNORECASE)
_DEEPEST_LIST = 5


def with_blocks_as_markdown(text: str) -> str:
    """Rewrite all but the styles, which are only closed at the end of each paragraph and opened again in the next."""
    if "[/" not in text and "[*]" not in text:
        return _RULE.sub("\n\n***\n\n", text)
    parts = _CODE.split(text)
    return "".join(_fenced(part) if place % 2 else _rewritten(part) for place, part in enumerate(parts))


def _fenced(code: str) -> str:
    fence = "```" + max(re.findall("`*", code), key=len)
    return "\n".join(("\n", fence, code.strip("\n"), fence, ""))


def _rewritten(text: str) -> str:
    text = _TITLED_SPOILER.sub(r"\1 [spoiler]", _URL.sub(_link, _LOOKS.sub("", text)))
    text = _listed(_TABLE.sub(_tabled, _RULE.sub("\n\n***\n\n", text)))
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


def _tabled(found: re.Match[str]) -> str:
    rows = [
        re.split(r"(?i)\[t[dh]\]", row) for row in re.split(r"(?i)\[tr\]", re.sub(r"(?i)\[/t[rdh]\]", "", found[1]))
    ]
    cells = [[" ".join(cell.split()).replace("|", "\\|") for cell in row[0 if row[0].strip() else 1 :]] for row in rows]
    head, *body = [row for row in cells if row] or [[""]]
    width = max(map(len, (head, *body)))
    lines = (head + [""] * (width - len(head)), ["-"] * width, *body)
    return "\n\n" + "".join(f"|{'|'.join(line)}|\n" for line in lines) + "\n"


def _listed(text: str) -> str:
    """The tags are not paired, since a secret passage may stand between the two ends of a list."""
    if not re.search(r"(?i)\[/(?:list|[uo]l)\]|\[list[\]=]", text):
        return text
    first, *rest = _LIST.split(text)
    written, signs = [first], list[str]()
    for tag, words in zip(map(str.lower, rest[::2]), rest[1::2], strict=True):
        written[-1] = written[-1].rstrip(" \n")
        if tag in ("*", "li"):
            written.append(f"\n{'   ' * len(signs[1:_DEEPEST_LIST])}{signs[-1] if signs else '-'} {words.lstrip()}")
        else:
            gap = "\n" if len(signs) > (tag[0] == "/") else "\n\n"
            signs = signs[:-1] if tag[0] == "/" else [*signs, "1." if tag in ("ol", "list=1", "list=a") else "-"]
            written.append(gap + words.lstrip())
    return "".join(written)


def _quoted(found: re.Match[str]) -> str:
    author = _AUTHOR.match(found[1] or "")
    lines = [f"[b]{author[1]}[/b]", ""] if author and author[1] else []
    return "\n\n" + "".join(f"> {line}\n" for line in lines + found[2].strip().split("\n")) + "\n"


def _by_paragraph(found: re.Match[str]) -> str:
    parts = _BETWEEN_BLOCKS.split(_STYLE.sub(_by_paragraph, found[2]))
    return "".join(
        part if place % 2 or not part else f"[{found[1]}]{part}[/{found[1]}]" for place, part in enumerate(parts)
    )
