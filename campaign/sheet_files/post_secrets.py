"""A post's secret passages are taken out before anything else reads it."""

import re
from collections import deque
from functools import cached_property

from campaign.names import fold
from campaign.sheet_files import post_lines, words
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.filing import WORDED
from campaign.sheet_files.sections import Holds, section_of
from campaign.text.secrets import Span, is_secret_title, spans

# One line of a list, such as `- Dark Secret 1: a murder`. It keeps its list and its number, and is filed there.
_LISTED = re.compile(r"- (?:[^\n\\]|\\.)*+", re.DOTALL)
# Without one of these, `GM: Léa` only says who runs the game, and `# Le Conteur` may be a name.
_CONFIDING = re.compile(r"secret|note|only|eyes|info|reserve|seulement|uniquement")
_HEADING = re.compile(r"^#{1,6}(?= )", re.MULTILINE)
_QUOTE = re.compile(r"\[/?quote\]", re.IGNORECASE)


def without_secrets(text: str, collector: Collector) -> tuple[str, deque[Span]]:
    """Lines keep their numbers."""
    public, passages = [], deque[Span]()
    for span in spans(text, _Parts(text, collector).begins):
        written = text[span.start : span.end]
        if not span.is_secret or (
            span.title and _LISTED.fullmatch(written) and len(spans(written, lambda *_: True)) == 1
        ):
            public.append(written)
        else:
            # The passage may end a quoted description, whose closing tag must stay.
            closing = "[/quote]" * (written.lower().count("[/quote]") > written.lower().count("[quote"))
            public.append("\n" * written.count("\n") + closing)
            passages.append(span._replace(words=_QUOTE.sub("", span.words).strip()))
    return "".join(public), passages


class _Parts:
    def __init__(self, text: str, collector: Collector) -> None:
        self.text, self.meaning, self.vocabulary = text, collector.meaning, collector.vocabulary
        self._is_byline = False

    def begins(self, line: str, under_heading: bool) -> bool:
        """Another sheet, or else, under a mere label, a part of this one: its ratings, or a title that is known."""
        label, rest = _halves(line)
        meaning = self.meaning(label)
        if is_secret_title(label):
            self._is_byline = not _CONFIDING.search(fold(label))
            if not meaning:
                return self._is_byline and line.startswith("#") and line in self._names
        if line[:1].isspace() or line.startswith(("- ", "* ", ">")):
            return False
        if meaning == "name" or under_heading:
            return meaning == "name" and line in self._names
        if meaning in {"description", *words.ONE_WORD} or (self._is_byline and fold(label) in words.IDENTITY_LABELS):
            return True
        holds = section_of(label.strip(" =-~"), self.vocabulary).holds
        # `Background: …` may well be a part of the secret.
        is_title = holds not in {Holds.UNKNOWN, Holds.SECRETS} and not (rest and holds is Holds.STORY)
        return is_title or self._rates(label, rest)

    @cached_property
    def _names(self) -> set[str]:
        """The lines that name a sheet. With no rating after it, a name may be the secret itself."""
        found, pending = set(), ""
        top = f"{first[0]} " if (first := _HEADING.search(self.text)) else "# "
        for line in self.text.split("\n"):
            label, rest = _halves(line)
            pending = line if self.meaning(label) == "name" or (line.startswith(top) and " " in label) else pending
            if pending and self._rates(label, rest):
                found.add(pending)
                pending = ""
        return found

    def _rates(self, label: str, rest: str) -> bool:
        pieces = (
            piece
            for text in (f"{label}: {rest}" if rest else label, rest)
            for piece in post_lines.cut(text, self.meaning)
        )
        return any(self.meaning(rated) not in {None, *WORDED} for _, pairs in pieces for rated, _ in pairs)


def _halves(line: str) -> tuple[str, str]:
    public = "".join(span.words for span in spans(line[:500], lambda *_: True) if not span.is_secret)
    label, _, rest = post_lines.bare(public).partition(":")
    return label.strip(), rest.strip()
