"""A line cut into tokens, whatever keyboard it was typed on."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import NamedTuple

from campaign import limits
from campaign.dice import MINUS_SIGNS
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop

_QUOTES = str.maketrans(dict.fromkeys("“”„«»", '"') | dict.fromkeys("‘’", "'"))
_TOKEN = re.compile(
    r"""\s*(?:
        "(?P<quoted>[^"]*)"?
      | '(?P<single>.*?)'(?!\w)
      | (?P<dice>[0-9]*[dD][0-9]+)(?!\w)
      | (?P<number>[0-9]+)(?!\w)
      | (?P<sign>[-+,>@*=\#])
      | (?P<word>[^-+,>@*=\#"\s]+(?:-(?![0-9]|[dD][0-9])[^-+,>@*=\#"\s]+)*)
    )""",
    re.VERBOSE,
)


class Token(NamedTuple):
    kind: str
    text: str
    start: int


END = Token("end", "", 0)


@dataclass
class Line:
    """Read from left to right. Whoever looks for a name leaves what would complete it in `completions`."""

    text: str
    tokens: list[Token]
    secret: bool = False
    typed: str = ""
    reason: str = ""
    place: int = 0
    completions: dict[str, str] = field(default_factory=dict)

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.place + ahead] if self.place + ahead < len(self.tokens) else END

    def take(self) -> Token:
        token = self.peek()
        self.place += 1
        return token

    @property
    def finished(self) -> bool:
        return self.peek() is END

    def at(self, *words: str, ahead: int = 0) -> bool:
        """A keyword counts only whole and unquoted, so that quotes can always reach a name."""
        token = self.peek(ahead)
        return token.kind in ("word", "sign") and fold(token.text) in words

    def skip(self, *words: str) -> bool:
        found = self.at(*words)
        self.place += found
        return found

    def at_signed_number(self) -> bool:
        return self.at("+", "-") and self.peek(1).kind == "number"

    def number(self) -> int:
        sign = -1 if self.at("-") else 1
        self.skip("+", "-")
        if self.peek().kind != "number":
            raise self.unexpected(gettext_noop("A number is missing at the end of the line."))
        return sign * int(self.take().text)

    def notation(self) -> str:
        """As many terms of dice notation as stand here."""
        if self.peek().kind not in ("dice", "number"):
            raise self.unexpected(gettext_noop("Points or dice are missing at the end of the line."))
        text = self.take().text
        while self.at("+", "-") and self.peek(1).kind in ("dice", "number"):
            text += self.take().text + self.take().text
        return text

    def rest(self) -> str:
        """All that follows the word just read, as it was typed."""
        word = self.tokens[self.place - 1]
        self.place, self.typed, self.reason = len(self.tokens), "", ""
        return self.text[word.start + len(word.text) :].strip()

    def offer(self, names: list[str]) -> None:
        """For the name being typed at the very end of the line, or the one that should come next."""
        typing = self.place == len(self.tokens) - 1 and not self.text.endswith(" ")
        if (typing or self.finished) and not (self.typed or self.reason):
            before = self.text[: self.peek().start] if typing else self.text
            gap = " " if before[-1:].isalnum() or before.endswith('"') else ""
            for name in names:
                self.completions[name] = before + gap + (name if name.isalpha() else f'"{name}"')

    def unexpected(self, if_finished: str = "") -> Refusal:
        if self.finished:
            return Refusal(if_finished)
        return Refusal(gettext_noop("“%(word)s” makes no sense here. Type ? for the syntax."), word=self.peek().text)


def cut(raw: str) -> Line:
    if len(raw) > limits.COMMAND:
        raise Refusal(gettext_noop("A command takes at most %(limit)s characters."), limit=limits.COMMAND)
    visible = "".join(letter for letter in raw if letter.isspace() or unicodedata.category(letter) not in ("Cc", "Cs"))
    text = re.sub(r"[\s\u200b\ufeff]+", " ", unicodedata.normalize("NFC", visible)).lstrip()
    line = Line(text, [], secret=text.startswith("!"))
    # One letter for one, so that places in it are places in the text.
    plain = text.translate(MINUS_SIGNS).translate(_QUOTES)
    position = int(line.secret)
    while match := _TOKEN.match(plain, position):
        kind, position = str(match.lastgroup), match.end()
        if kind == "sign" and match[kind] in "=#":
            typed, _, reason = text[match.start(kind) :].partition("#")
            line.typed, line.reason = typed.removeprefix("=").strip() or typed.strip(), reason.strip()
            break
        if kind in ("quoted", "single"):
            line.tokens.append(
                Token("quoted", text[match.start(kind) : match.end(kind)].strip(), match.start(kind) - 1)
            )
        else:
            line.tokens.append(Token(kind, match[kind], match.start(kind)))
    return line
