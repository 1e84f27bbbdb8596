"""A line cut into tokens, whatever keyboard it was typed on."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from campaign import limits
from campaign.dice import MINUS_SIGNS
from campaign.health import DamageKind
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.commands.keywords import in_readers_language

_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’", "'"))
# A slash is the key that leads to the box, and the way that dice bots start a line.
_LEAD = re.compile(r"(?:/ ?)?(?P<secret>!?)/?")
_MULTIPLIER = re.compile(r"[x×][0-9]+")
_AMOUNT = re.compile(r"[0-9]*d(?:[0-9]+|%)|[0-9]+(?:x[0-9]+)?", re.IGNORECASE)
_ROUNDS = re.compile(r"[0-9]+r")
DAMAGE_KINDS: dict[DamageKind, tuple[str, ...]] = {
    "bashing": ("contondant", "contondants"),
    "lethal": ("letal", "letaux"),
    "aggravated": ("aggrave", "aggraves"),
}
NUMBERED = re.compile(r"(.*[^0-9])([0-9]+)")
NEW = ("new", "nouveau", "nouvelle")
# Each word of a line is tried against a hundred keywords.
_keyword = lru_cache(64)(fold)
_QUOTED = re.compile(r'["“«]\s*(.*?)\s*["”»]')
_TOKEN = re.compile(
    r"""\s*(?:
        "(?P<quoted>[^"]*)"?
      | '(?P<single>.*?)'(?!\w)
      | (?P<dice>[0-9]*[dD](?:[0-9]+|%))(?=[xXtT][0-9]+\b|(?!\w))
      | (?P<number>[0-9]+)(?!\w)
      | (?P<sign>>=|[-+,>≥@*=\#])
      | (?P<word>[^-+,>@*=\#"\s]+(?:-(?![0-9]|[dD][0-9%])[^-+,>@*=\#"\s]+)*)
    )""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


END = Token("end", "", 0, 0)


class UnknownWord(Refusal):
    """A refusal that points at a word, so that the one that was meant can be suggested."""

    def __init__(self, message: str, token: Token) -> None:
        super().__init__(message, name=token.text)
        self.token = token


@dataclass
class TypedLine:
    """A line is read from left to right. Whoever looks for a name leaves what would complete it in `completions`."""

    text: str
    tokens: list[Token]
    secret: bool = False
    typed: str = ""
    reason: str = ""
    # `undo` takes back the newest entry of the GM who has this name.
    gm: str = ""
    place: int = 0
    completions: dict[str, str] = field(default_factory=dict)
    # The line was refused for this name of a "character", a "scene" or a "weapon", which the GM may want to invent.
    unknown: tuple[str, Token] | None = None
    # The preview shows these sentences, where the line could be taken another way.
    remarks: list[str] = field(default_factory=list)
    # These characters were named only by their mob's plural, and some lines leave part of a mob out.
    by_plural: set[str] = field(default_factory=set)
    # Suggestions are drawn from the keywords and names that were looked for at each place in the text.
    expected: defaultdict[int, list[Iterable[str]]] = field(default_factory=lambda: defaultdict(list))

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.place + ahead] if self.place + ahead < len(self.tokens) else END

    def take(self) -> Token:
        token = self.peek()
        self.place += 1
        return token

    @property
    def keyword(self) -> str:
        """Return the word that has just been read, without accents or capitals."""
        return fold(self.peek(-1).text)

    @property
    def finished(self) -> bool:
        return self.peek() is END

    def at(self, *words: str, ahead: int = 0) -> bool:
        """A keyword counts only whole and unquoted, so that quotes can always reach a name."""
        token = self.peek(ahead)
        if token is END or not words:
            return False
        self.expected[token.start].append(in_readers_language(words))
        return token.kind in ("word", "sign") and _keyword(token.text) in words

    def skip(self, *words: str) -> bool:
        found = self.at(*words)
        self.place += found
        return found

    def glued(self, ahead: int) -> bool:
        """Return whether that token follows the one before it with no space."""
        return self.peek(ahead) is not END and self.peek(ahead - 1).end == self.peek(ahead).start

    def at_hyphen(self, ahead: int) -> bool:
        """Return whether that token is a - with no space on either side: a minus sign, or part of a name."""
        return self.at("-", ahead=ahead) and self.glued(ahead) and self.glued(ahead + 1)

    def span(self, count: int) -> Token:
        """Return the next `count` tokens as one name."""
        start, end = self.peek().start, self.peek(count - 1).end
        return self.peek() if count == 1 else Token("quoted", self.text[start:end], start, end)

    def merge(self, count: int) -> None:
        self.tokens[self.place : self.place + count] = [self.span(count)]

    def split_number(self) -> None:
        """Read `forces2` as `forces 2`."""
        word = self.peek()
        if word.kind == "word" and (parts := NUMBERED.fullmatch(word.text)):
            middle = word.start + parts.end(1)
            both = [Token("word", parts[1], word.start, middle), Token("number", parts[2], middle, word.end)]
            self.tokens[self.place : self.place + 1] = both

    def keep_whole(self, names: Iterable[str]) -> bool:
        """If one of `names` that has a hyphen is written here, such as Drone-9, make one token of it."""
        left = len(self.tokens) - self.place
        hyphen = next((ahead for ahead in range(1, left) if self.at_hyphen(ahead)), None)
        if hyphen is None:
            return False
        known = [name + " " for name in map(_plain, names) if "-" in name]
        for count in range(min(left, limits.NAME) if known else 0, hyphen + 1, -1):
            written = _plain(self.span(count).text)
            if any(name.startswith((written + " ", written + "-")) for name in known):
                self.merge(count)
                return True
        return False

    def at_signed_number(self) -> bool:
        return self.at("+", "-") and self.peek(1).kind == "number"

    def number(self) -> int:
        sign = -1 if self.at("-") else 1
        self.skip("+", "-")
        if self.peek().kind != "number":
            raise self.unexpected(gettext_noop("A number is missing at the end of the line."))
        return sign * int(self.take().text)

    def at_rounds(self, ahead: int = 0) -> bool:
        return bool(_ROUNDS.fullmatch(fold(self.peek(ahead).text)))

    def rounds(self) -> int | None:
        """Read a condition's rounds or a task's rolls, written as in `5r`, if they stand here."""
        return int(fold(self.take().text)[:-1]) if self.at_rounds() else None

    def at_multiplier(self, ahead: int = 0) -> bool:
        return self.peek(ahead).kind == "word" and bool(_MULTIPLIER.fullmatch(fold(self.peek(ahead).text)))

    def notation(self, *, counts_successes: bool = False) -> str:
        """Read as many terms of dice notation as stand here. Where successes could be counted, a * is unclear."""
        if self.peek().kind not in ("dice", "number"):
            raise self.unexpected(gettext_noop("Points or dice are missing at the end of the line."))
        text = self.take().text
        while True:
            if counts_successes and self.at("*"):
                raise Refusal(
                    gettext_noop("A * is unclear here. Multiply as in 2d10x3, or ask for successes as in 5d *3.")
                )
            if self.at_multiplier():
                text += self.take().text
            elif self.at("+", "-", "x", "×", "*") and _AMOUNT.fullmatch(self.peek(1).text):
                text += self.take().text + self.take().text
            elif self.at("+", "-") and self.at("+", "-", ahead=1) and _AMOUNT.fullmatch(self.peek(2).text):
                text += self.take().text
            else:
                return text

    def damage_kind(self) -> DamageKind:
        """Read a kind of damage, if one stands here."""
        return next((kind for kind, words in DAMAGE_KINDS.items() if self.skip(kind, *words)), "")

    def rest(self) -> str:
        """Read all that follows the last word, exactly as it was typed."""
        word = self.tokens[self.place - 1]
        self.place, self.typed, self.reason = len(self.tokens), "", ""
        return self.text[word.end :].strip()

    def offer(self, names: Iterable[str]) -> None:
        """Offer these completions of the name that is being typed at the end of the line, or should come next."""
        typing = self.place == len(self.tokens) - 1 and not self.text.endswith(" ")
        if (typing or self.finished) and not (self.typed or self.reason):
            before = self.text[: self.peek().start] if typing else self.text
            gap = " " if before[-1:].isalnum() or before.endswith('"') else ""
            for name in names:
                self.completions[name] = before + gap + quoted(name)

    @contextmanager
    def naming(self, what: str) -> Iterator[None]:
        """Note a name that is looked up here and found to be unknown."""
        try:
            yield
        except UnknownWord as refusal:
            self.unknown = what, refusal.token
            raise

    def unexpected(self, if_finished: str = "") -> Refusal:
        if self.finished:
            return Refusal(if_finished)
        return UnknownWord(gettext_noop("“%(name)s” makes no sense here. Type ? for the syntax."), self.peek())


def quoted(name: str) -> str:
    return name if name.isalpha() else f'"{name}"'


def unquoted(text: str) -> str:
    return found[1] if (found := _QUOTED.fullmatch(text)) else text


def _plain(name: str) -> str:
    return fold(name.translate(MINUS_SIGNS))


def cut(raw: str) -> TypedLine:
    if len(raw) > limits.COMMAND:
        raise Refusal(gettext_noop("A command takes at most %(limit)s characters."), limit=limits.COMMAND)
    visible = "".join(letter for letter in raw if letter.isspace() or unicodedata.category(letter) not in ("Cc", "Cs"))
    text = re.sub(r"[\s\u200b\ufeff]+", " ", unicodedata.normalize("NFC", visible)).lstrip()
    lead = _LEAD.match(text)
    assert lead, "Every part of the pattern is optional."
    line = TypedLine(text, [], secret=bool(lead["secret"]))
    # Each letter is replaced by one letter, so that places in `plain` are places in the text.
    plain = text.translate(MINUS_SIGNS).translate(_QUOTES)
    position = lead.end()
    while match := _TOKEN.match(plain, position):
        kind, position = str(match.lastgroup), match.end()
        if kind == "sign" and match[kind] in ("=", "#"):
            typed, _, reason = text[match.start(kind) :].partition("#")
            line.typed, line.reason = typed.removeprefix("=").strip() or typed.strip(), reason.strip()
            break
        if kind in ("quoted", "single"):
            name = text[match.start(kind) : match.end(kind)].strip()
            line.tokens.append(Token("quoted", name, match.start(kind) - 1, position))
        else:
            line.tokens.append(Token(kind, match[kind], match.start(kind), position))
    return line
