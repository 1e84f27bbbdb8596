"""One note of a vault, read and written: its title, its properties, its callouts and its headings."""

import json
import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import blake2s
from typing import NamedTuple

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.decoding import plain
from campaign.sheet_files.readers.nested import NotYaml, Yaml
from campaign.sheet_files.readers.tree import Node
from campaign.text.encodings import encoding_of
from campaign.text.links import WIKILINK
from campaign.text.secrets import spans
from rolls.vault.files import without_ending

# An export signs each note under this property, with a digest of the note, one of its row, and that row's key.
SIGNATURE = "paravent"
# These only tell Obsidian how to show a note.
_FOR_OBSIDIAN = {"obsidianuimode", "obsidianeditingmode", "cssclass", "cssclasses"}
_SPELLINGS = {"alias": "aliases", "image": "picture", "pnj": "npcs", "ordre": "order", "titre-joueurs": "players-title"}
_FRONT_MATTER = re.compile(r"\s*+--- *+\n((?:.*+\n)*?)(?:---|\.\.\.) *+(?:\n|\Z)")
_NEXT_PROPERTY = re.compile(r"\n(?=[^\s-])")
_SIGNED = re.compile(rf"^{SIGNATURE}:.*\n", re.MULTILINE)
_FENCED = r"^ {0,3}(?P<fence>`{3,}(?![^\n]*`)|~{3,})(?s:.*?)(?:^ {0,3}(?P=fence)|\Z)"
_CALLOUT = re.compile(
    _FENCED + r"|^ {0,3}> *+\[!(?P<sort>[^\]\n]{1,40})\][+-]?(?P<title>.*)(?P<text>(?:\n {0,3}>(?! ?\[!).*)*+)\n*",
    re.MULTILINE,
)
_QUOTING = re.compile(r"^ *> ?(?: (?=\[!))?", re.MULTILINE)
_HEADING = re.compile(_FENCED + r"|^(?P<level>#{1,6}) +(?P<title>.*\S)", re.MULTILINE)
# A file's name cannot hold these signs, so it has their wide forms, which links match all the same.
_SIGNS, _WIDE_SIGNS = ':?*"<>/\\|', "：？＊＂＜＞／＼｜"
_WIDENED, _NARROWED = str.maketrans(_SIGNS, _WIDE_SIGNS), str.maketrans(_WIDE_SIGNS, _SIGNS)
_WIDENED_IN_LINKS, _NARROWED_IN_LINKS = (dict(list(table.items())[:6]) for table in (_WIDENED, _NARROWED))
# Such a name would be a hidden file, or a device on Windows. An unseen mark before it makes it an ordinary one.
_SPECIAL_NAME = re.compile(r"^(?=\.|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)|$)", re.IGNORECASE)


class Callout(NamedTuple):
    sort: str
    title: str
    text: str


@dataclass(frozen=True)
class VaultNote:
    path: str
    body: str
    # Each property is kept as it was written, so that one that is no valid YAML costs no other.
    properties: Mapping[str, str] = field(default_factory=dict)
    # It is of the whole file, but for its signature. A part that was split from a file has none.
    digest: str = ""

    @property
    def name(self) -> str:
        return " ".join(plain(without_ending(self.path).rpartition("/")[2]).translate(_NARROWED).split())

    def values(self, name: str) -> list[str]:
        """Return a property as a list of texts, in which `"[[Roche|him]]"` is `Roche`."""
        if name in self.properties:
            with suppress(NotYaml):
                leaves = (leaf for node in Yaml(self.properties[name]).documents for leaf in _leaves(node))
                return [link["target"].strip() if (link := WIKILINK.fullmatch(leaf)) else leaf for leaf in leaves]
        return []

    def value(self, name: str) -> str:
        return next(iter(self.values(name)), "")

    def other_properties(self, read: Container[str]) -> str:
        """Return, as they were written, those that say something and were not read."""
        return "\n".join(
            written
            for name, written in self.properties.items()
            if name not in _FOR_OBSIDIAN and not written.endswith(":") and not (name in read and self.values(name))
        )


def digest_of(value: object) -> str:
    return blake2s(ascii(value).encode(), digest_size=5).hexdigest()


def read_note(path: str, data: bytes) -> VaultNote:
    try:
        text = data.decode(encoding_of(data)).rstrip("\0\x1a")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise Refusal(gettext_noop("This file is damaged, or is not text."))
    text = plain(text)
    digest = digest_of(_SIGNED.sub("", text, count=1))
    if re.search(f"[{_WIDE_SIGNS}]", text):
        text = _with_links_translated(text, _NARROWED_IN_LINKS)
    front, properties = _FRONT_MATTER.match(text), dict[str, str]()
    for written in _NEXT_PROPERTY.split(front[1].replace("\xa0", " ").strip()) if front else ():
        name = fold(written.partition(":")[0]).strip("\"'")
        name = _SPELLINGS.get(name, name)
        properties[written if name in properties else name] = written.strip()
    return VaultNote(path, trimmed(text[front.end() :] if front else text), properties, digest)


def write_note(properties: Mapping[str, object], body: str, source_digest: str = "") -> bytes:
    """JSON is valid YAML, so a value needs no other quoting. Empty properties are left out."""
    lines = "".join(f"{name}: {_as_yaml(value)}\n" for name, value in properties.items() if value)
    start, rest = (_with_links_translated(part, _WIDENED_IN_LINKS) for part in (f"---\n{lines}", f"---\n{body}\n"))
    signature = f"{SIGNATURE}: {digest_of(plain(start + rest))}-{source_digest}\n" if source_digest else ""
    return (start + signature + rest).encode()


def _as_yaml(value: object) -> str:
    return value if isinstance(value, str) and re.fullmatch("[a-z-]+", value) else json.dumps(value, ensure_ascii=False)


def file_name(title: str) -> str:
    return _SPECIAL_NAME.sub("\u2060", " ".join(re.sub(r"[\0-\x1f]", " ", title).split()).translate(_WIDENED))


def trimmed(text: str) -> str:
    """Take off the blank lines around a text, but not the indentation of its first line."""
    return re.sub(r"\A\s*\n", "", text.rstrip())


def paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, map(trimmed, texts)))


def callout(sort: str, text: str, title: str = "") -> str:
    # A line that starts as a callout does is indented, or it would be read as the next one.
    lines = [f"[!{sort}] {title}".rstrip(), *re.sub(r"(?m)^\[!", " [!", text).splitlines()]
    return "\n".join(f"> {line}" if line else ">" for line in lines) if text or title else ""


def take_callouts(text: str, sorts: Container[str], *, even_under_titles: bool = True) -> tuple[list[Callout], str]:
    """Return the callouts of these sorts, and the rest of the text. Those in code or commented out stay in it."""
    taken: list[Callout] = []
    secrets = [span for span in spans(text, lambda *_: even_under_titles) if span.is_secret] if "[!" in text else []

    def take(found: re.Match[str]) -> str:
        sort = fold(found["sort"] or "")
        if sort not in sorts or any(each.start <= found.start() < each.end for each in secrets):
            return found[0]
        taken.append(Callout(sort, found["title"].strip(), trimmed(_QUOTING.sub("", found["text"]))))
        return ""

    return taken, trimmed(_CALLOUT.sub(take, text))


def title_and_aside(written: str) -> tuple[str, str]:
    """A title is shown whole, so what is commented out in it must go to the start of its text."""
    parts: tuple[list[str], list[str]] = [], []
    for span in spans(written):
        parts[span.is_secret and not span.title].append(written[span.start : span.end])
    return "".join(parts[0]).strip(), "".join(parts[1])


def split(note: VaultNote) -> list[VaultNote]:
    """Cut a note at its highest headings. Its parts stand in a folder of its name, and what precedes them stays."""
    headings = [found for found in _HEADING.finditer(note.body) if found["level"]]
    # A secret heading stays with what it is about: as a note's title, it would no longer hide anything.
    secrets = [span for span in spans(note.body) if span.is_secret] if len(headings) > 1 else []
    headings = [found for found in headings if not any(each.start <= found.start() < each.end for each in secrets)]
    counts = Counter(found["level"] for found in headings)
    if not (level := min((level for level, count in counts.items() if count > 1), default="")):
        return []
    cuts = [found for found in headings if found["level"] <= level and found is not headings[0]]
    cuts = [headings[0], *cuts] if headings[0]["level"] == level else cuts
    parts, seen = [replace(note, body=trimmed(note.body[: cuts[0].start()]))], Counter[str]()
    for cut, end in zip(cuts, [*(each.start() for each in cuts[1:]), None], strict=True):
        title, aside = title_and_aside(cut["title"])
        name = file_name(re.sub(r"[*_`\[\]#]", "", title)[: limits.NAME])
        seen[name] += 1
        path = f"{without_ending(note.path)}/{name}{f' {seen[name]}' * (seen[name] > 1)}.md"
        parts.append(VaultNote(path, trimmed(aside + note.body[cut.end() : end])))
    return parts


def _leaves(node: Node) -> Iterator[str]:
    if node.text:
        yield node.text
    for child in node.children:
        yield from _leaves(child)


def _with_links_translated(text: str, table: Mapping[int, int]) -> str:
    return WIKILINK.sub(lambda link: link[0].replace(link["target"], link["target"].translate(table), 1), text)
