"""These functions read links with patterns alone, so that a whole vault is indexed quickly."""

import re
from collections.abc import Container, Iterator, Mapping
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from campaign.names import fold

LONGEST_TARGET = 300
_PLAIN = r"[^\[\]|\n]"
# A heading may hold a pair of brackets, as in `[[City#Docks [ruined]]]`.
WIKILINK = re.compile(
    rf"(?P<embed>!?)\[\[(?P<target>{_PLAIN}(?:{_PLAIN}|\[{_PLAIN}{{1,40}}\]){{0,{LONGEST_TARGET - 1}}}?)"
    r"(?:(?P<bar>\\?\|)(?P<label>[^\[\]\n]{0,500}))?\]\]"
)
# Its first line spares most characters the trial of every branch.
_ANY_LINK = re.compile(
    r"(?:(?=[`\\!\[])|^)(?:"
    r"^[ >]{0,20}(?P<fence>`{3,}(?![^\n]*`)|~{3,})(?s:.*?)(?:^[ >]*(?P=fence)|\Z)|`[^`\n]{1,1000}`|\\[\[!`]"
    rf"|{WIKILINK.pattern}"
    r"|(?P<image>!?)\[(?P<words>[^\[\]\n]{0,500})\]"
    r"\((?:<(?P<bracketed>[^<>\n]{1,900})>|(?P<address>(?:[^\s()]|\([^\s()]{0,100}\)){1,900}))"
    r"(?: \"[^\"\n]{0,200}\")?\))",
    re.MULTILINE,
)
_WORD = re.compile(r"\w+")
_WORDS_IN_A_NAME = 7
_OUTSIDE = re.compile(r"[a-z][a-z0-9+.-]*:|/|#|www\.", re.IGNORECASE)
_NOT_IN_A_LINK = re.compile(r"[\[\]|]")
_NOTE = re.compile(r"\.md(?=#|$)", re.IGNORECASE)
_PICTURE = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|bmp|svg|tiff?|heic)$", re.IGNORECASE)


class LinkTarget(NamedTuple):
    """Each part of `People/Roche#Debts` is folded: all of it, then `people/roche`, `roche` and `debts`."""

    whole: str
    path: str
    stem: str
    anchor: str


class Mention(NamedTuple):
    target: str
    is_embedded: bool


def parts_of(target: str) -> LinkTarget:
    """A title is read in the same way, so that one with a slash or a hash in it can still be linked to."""
    whole = fold(_NOT_IN_A_LINK.sub(" ", _NOTE.sub("", target)))[:LONGEST_TARGET]
    path, _, anchor = whole.partition("#")
    path = "/".join(step for step in path.strip().split("/") if step not in (".", ".."))
    return LinkTarget(whole, path, path.rpartition("/")[2].strip(), anchor.rpartition("#")[2].strip())


def title_in(target: str) -> str:
    """Return the title of the page that a link to nothing asks for."""
    return _NOTE.sub("", target).partition("#")[0].rpartition("/")[2].strip()


def usual_label(target: str) -> str:
    """Return the words of a link that has none of its own: it reads as it was written, but for its heading's mark."""
    return re.sub(r"(?<=\S)#", " › ", _NOTE.sub("", target).partition("#^")[0]).lstrip("#").strip()


def names_a_picture(target: str) -> bool:
    return bool(_PICTURE.search(target))


def inner_target(address: str) -> str:
    """Return the target of an ordinary Markdown link, or nothing if it leads out of the campaign."""
    # A note or a picture may be named from the root of its vault.
    if names_a_picture(address) or _NOTE.search(address):
        address = address.removeprefix("/")
    return "" if _OUTSIDE.match(address) else unquote(address).replace("\0", "").strip()[:LONGEST_TARGET]


def link_to(title: str) -> str:
    return f"[[{_NOT_IN_A_LINK.sub(' ', title)}]]"


def mentions(text: str) -> Iterator[Mention]:
    """Yield every link outside code, in order. Secret passages are read like the rest."""
    for found in _ANY_LINK.finditer(text) if "[" in text else ():
        if target := _target(found):
            yield Mention(target, bool(found["embed"] or found["image"]))


def as_labels(text: str, *, with_targets: bool) -> str:
    """Leave of each link its words, and nothing of what is embedded. A target that has other words may follow them."""

    def label(found: re.Match[str]) -> str:
        target, words = _target(found), found["label"] or found["words"]
        if found["image"] or found["embed"]:
            return ""
        if not target:
            return words or found[0]
        return f"{words} ({usual_label(target)})" if words and with_targets else words or usual_label(target)

    return _ANY_LINK.sub(label, text) if "[" in text else text


def possible_names(text: str) -> Iterator[tuple[int, int]]:
    """Yield where a name could start and end, outside links and code: in order, and the longest first.

    A word alone must have a capital, or every `inn` would be the Inn.
    """
    masked = _ANY_LINK.sub(lambda found: "\n" * len(found[0]), text)
    for run in re.finditer(r"[^\n/#|*_\[\]]+", masked):
        words = list(_WORD.finditer(masked, *run.span()))
        for place, first in enumerate(words):
            for last in reversed(words[place : place + _WORDS_IN_A_NAME]):
                if last is not first or first[0][0].isupper():
                    yield first.start(), last.end()


def retargeted(text: str, moves: Mapping[str, str]) -> str:
    """Point these targets to others. Each link keeps its words: a new name may be one that players must not read."""

    def rewrite(found: re.Match[str]) -> str:
        if (target := _target(found)) not in moves:
            return found[0]
        bar = _bar(text, found)
        label = found["label"] or found["words"] or usual_label(target)
        new = _NOT_IN_A_LINK.sub(" ", moves[target])
        return f"{found['embed'] or found['image'] or ''}[[{new}{bar + label if label != new else ''}]]"

    return _ANY_LINK.sub(rewrite, text)


def unlinked(text: str) -> str:
    """Leave of each link into the campaign only its words."""

    def words(found: re.Match[str]) -> str:
        if not (target := _target(found)):
            return found[0]
        is_file = found["embed"] or found["image"] or names_a_picture(target)
        return "" if is_file else found["label"] or found["words"] or usual_label(target)

    return _ANY_LINK.sub(words, text)


def written_links(text: str) -> list[str]:
    return [found[0] for found in _ANY_LINK.finditer(text) if _target(found)]


def relinked(edited: str, text: str) -> str:
    """`edited` was made from `unlinked(text)`. Put back each link whose words still stand there."""
    old, new = (re.findall(r"\w+|\W", each) for each in (unlinked(text), edited))
    was, now = ([0, *accumulate(map(len, words))] for words in (old, new))
    kept = [(was[a], was[a + size], now[b]) for a, b, size in SequenceMatcher(None, old, new).get_matching_blocks()]
    linked, reached, markup = "", 0, 0
    for found in _ANY_LINK.finditer(text):
        start, length = found.start() - markup, len(unlinked(found[0]))
        markup += len(found[0]) - length
        places = (at + start - first for first, last, at in kept if first <= start < start + length <= last)
        if (place := next(places, None)) is not None:
            linked, reached = linked + edited[reached:place] + found[0], place + length
    return linked + edited[reached:]


def without_titles(text: str, stems: Container[str]) -> str:
    """Take out each link to a row of these names, unless it has words of its own."""

    def kept(found: re.Match[str]) -> str:
        is_bare = not (found["label"] or found["words"]) and parts_of(_target(found)).stem in stems
        return "" if is_bare else found[0]

    return _ANY_LINK.sub(kept, text) if stems else text


def retitled(text: str, titles: Mapping[str, str]) -> str:
    """Give these words to each link to one of these folded names, unless it has words other than that name."""

    def rewrite(found: re.Match[str]) -> str:
        parts, words = parts_of(target := _target(found)), parts_of(found["label"] or found["words"] or "")
        name = next(filter(titles.__contains__, parts[:3]), "")
        if not name or (words.whole and name not in words[:3]) or (found["embed"] and not words.whole):
            return found[0]
        heading = "" if name == parts.whole else "".join(target.partition("#")[1:])
        label = _NOT_IN_A_LINK.sub(" ", titles[name] + usual_label(f"_{heading}")[1:])
        return f"{found['embed'] or ''}[[{_NOT_IN_A_LINK.sub(' ', target)}{_bar(text, found)}{label}]]"

    return _ANY_LINK.sub(rewrite, text) if titles else text


def without_links_to(text: str, targets: Container[str]) -> str:
    """Leave of each link to these targets its words, and nothing of a line that holds only the link."""
    for found in reversed([each for each in _ANY_LINK.finditer(text) if _target(each) in targets]):
        before, after = text[: found.start()], text[found.end() :]
        above, newline, line = before.rpartition("\n")
        rest, _, below = after.partition("\n")
        if line.strip() in ("", "-", "*", "+") and not rest.strip():
            text = above + newline + below
        else:
            text = before + (found["label"] or found["words"] or usual_label(_target(found))) + after
    return text.rstrip()


def _bar(text: str, found: re.Match[str]) -> str:
    """In a table, a plain bar would end the cell."""
    line = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
    return found["bar"] or ("\\|" if line.lstrip(" >").startswith("|") else "|")


def _target(found: re.Match[str]) -> str:
    return found["target"].strip() if found["target"] else inner_target(found["bracketed"] or found["address"] or "")
