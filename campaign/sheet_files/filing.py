"""Where each part of one loose sheet goes: to a trait, a list, the description or the GM's notes."""

import math
import re
from collections.abc import Iterable

from django.utils.translation import gettext

from campaign import limits
from campaign.models import Trait
from campaign.names import fold
from campaign.sheet_files import post_lines, words
from campaign.sheet_files.collector import Collector
from campaign.sheet_files.drafts import Place, TextLine
from campaign.sheet_files.notation import SEPARATORS, escape, is_prose, release, shelter
from campaign.sheet_files.readers.amounts import amount_of, not_an_amount
from campaign.sheet_files.sections import Holds, Section, section_of, starter_list
from campaign.sheets.values import LONG_TEXTS
from campaign.text.secrets import is_secret_title

WORDED = frozenset({"name", "gear", *LONG_TEXTS, *words.ONE_WORD})
_LONGEST_TITLE = 40
_SPHERES_LABEL = re.compile(r"^sph[eè]res? ?: ", re.IGNORECASE)
_COUNTED = re.compile(r"(\d{1,6})(?: ?[x×])? ([^\W\d]{3}.*)")
_NEXT_LABEL = re.compile(r"[|\t;,] ?(?=[^|\t;,:]{1,40}:)")


class Filer:
    """Texts come with their escaped characters sheltered. Labels and values that were cut apart come released."""

    def __init__(self, collector: Collector, where: Place) -> None:
        self.collector, self.vocabulary = collector, collector.vocabulary
        self.sheet = collector.begin(where)
        self._texts: dict[str, list[tuple[str, Place]]] = {}
        self.headings: set[str] = set()
        self._rated: set[str] = set()
        self._doubted: set[str] = set()
        # Nothing shows where the words after a secret label stop, so untitled prose past this line is the GM's.
        self.doubts_prose_after: float = math.inf

    def name(self, name: str, where: Place) -> None:
        self.collector.take_as("name", self.sheet, str(words.FIELDS["name"]), name, where)

    def finish(self) -> None:
        for label, paragraphs in self._texts.items():
            text, where = "\n".join(text for text, _ in paragraphs), paragraphs[0][1]
            if label in LONG_TEXTS:
                self.collector.take_as(label, self.sheet, str(words.FIELDS[label]), text, where)
            else:
                identity = starter_list(words.IDENTITY, self.vocabulary)
                self.collector.keep(self.sheet, identity, label, None, text, where, gm_only=True)

    def is_rating(self, label: str) -> bool:
        return self.collector.meaning(label) not in {None, *WORDED}

    def is_news(self, label: str) -> bool:
        return self.is_rating(label) and self.collector.meaning(label) not in self._rated

    def is_sphere(self, label: str) -> bool:
        trait = self.vocabulary.traits.get((self.collector.meaning(label) or "").partition(".")[2])
        return trait is not None and trait.kind == Trait.Kind.SPHERE

    def judged(self, section: Section, labels: Iterable[str]) -> Section:
        """A title that says nothing heads a list, unless most of what is rated under it is a trait."""
        votes = [self.is_news(label) for label in labels]
        is_list = section.holds is Holds.UNKNOWN and votes and 2 * sum(votes) <= len(votes)
        return section._replace(holds=Holds.LINES) if is_list else section

    def text(self, section: Section, text: str, where: Place) -> None:
        """A line, or what follows a title on its line."""
        if section.holds in {Holds.STORY, Holds.SECRETS}:
            self.prose(section, release(text), where)
        elif section.holds is Holds.POWERS or self._is_secret_line(text):
            self.line(section, *post_lines.entry(text), where)
        elif titled := self.titled(text):
            self.under(section, *titled, where)
        else:
            self._pieces(section, text, where)

    def item(self, section: Section, text: str, where: Place) -> None:
        """A bullet: under a title that says nothing, it is a line of a list unless it rates something."""
        if section.holds is Holds.UNKNOWN and not self.labels(text):
            self.line(section, *post_lines.entry(text), where)
        else:
            self.text(section, text, where)

    def labelled(self, section: Section, label: str, value: str, where: Place) -> None:
        """A label and a value that the file itself keeps apart."""
        if section.holds in {Holds.STORY, Holds.SECRETS}:
            self.prose(section, f"{label}: {value}", where)
        elif amount_of(value):
            self.rating(section, label, value, where)
        elif self.collector.meaning(label) in words.ONE_WORD:
            self.collector.take(self.sheet, label, value, where)
        elif section.holds is Holds.GEAR and not value:
            self.text(section, label, where)
        elif section.is_list and self.collector.meaning(label) not in WORDED - {"name"}:
            self.line(section, label, None, value, where)
        elif (inner := section_of(label, self.vocabulary)).holds is not Holds.UNKNOWN:
            self.under(section, inner, value, where)
        else:
            self.text(section, f"{shelter(label)}: {value}" if value else label, where)

    def titled(self, text: str) -> tuple[Section, str] | None:
        """`Realms: Prop 2, Time 3` is a section on one line. `Allies: 2, Mentor: 1` is not."""
        title, _, rest = (part.strip() for part in text.partition(":"))
        if not rest or not 0 < len(title) <= _LONGEST_TITLE or post_lines.starts_with_value(rest):
            return None
        section = section_of(release(title), self.vocabulary)
        if section.holds is not Holds.UNKNOWN:
            return section, rest
        if self.is_rating(section.title) or self.labels(title) or ":" in rest.partition("\t")[2]:
            return None
        labels = self.labels(rest)
        return (self.judged(section, labels), rest) if len(labels) > 1 or any(map(self.is_rating, labels)) else None

    def labels(self, text: str) -> list[str]:
        return [label for _, pairs in self._cut(text) for label, _ in pairs]

    def rating(
        self, section: Section, label: str, value: str, where: Place, note: str = "", *, is_apart: bool = True
    ) -> None:
        if self.collector.meaning(label) in words.ONE_WORD:
            self.collector.take(self.sheet, label, value, where)
            return
        details = {"where": where, "label": label, "title": section.title}
        if self.is_rating(label) and self._is_quoted(section, label):
            self._say_quoted(section, label, where)
        elif self.is_rating(label):
            if section.is_list or (section.holds is Holds.UNKNOWN and self.is_sphere(label)):
                remark = gettext("%(where)s: “%(label)s” is read as a trait, though it stands under “%(title)s”.")
                self.collector.remark(remark % details)
            elif section.holds is Holds.UNKNOWN and section.title not in self._doubted:
                self._doubted.add(section.title)
                remark = gettext("%(where)s: the ratings under “%(title)s” are read as the character's own.")
                self.collector.remark(remark % details)
            self._rated.add(self.collector.meaning(label) or "")
            self._take(label, value, note, where)
            return
        elif section.holds is Holds.TRAITS and self.collector.meaning(label) is None:
            self._take(label, value, note, where)
            return
        number, said = post_lines.number_in(value)
        if section.holds is Holds.GEAR and value.isdecimal() and not label.endswith((" x", " ×")) and not is_apart:
            label, number = f"{label} {value}", None  # The number in `Glock 17` is part of the name.
        name = label.removesuffix(" x").removesuffix(" ×") if section.holds is Holds.GEAR else label
        self.line(section, name, number, "\n".join(filter(None, (said, note))), where)

    def line(self, section: Section, name: str, number: int | None, note: str, where: Place) -> None:
        if section.holds is Holds.GEAR and number is None and (counted := _COUNTED.fullmatch(name)):
            number, name = int(counted[1]), counted[2]
        if number is None and self.sheet.takes_side(name, note):
            return
        gm_only = post_lines.is_marked_secret(name, note)
        is_strange = section.is_strange or (section.holds is Holds.TRAITS and fold(name) not in words.IDENTITY_LABELS)
        if is_strange and not gm_only and is_prose(note or name):
            self.collector.confide(self.sheet, f"{name}: {note}" if note else name, where)
            if number is None:
                return
            note = ""
        gm_only |= section.is_strange and number is None
        heading = starter_list(words.IDENTITY, self.vocabulary) if section.holds is Holds.TRAITS else section.heading
        if fold(section.title) in words.FLAW.spellings:
            note = f"{words.FLAW}\n{note}".strip()
        if (
            section.holds is Holds.POWERS
            and not gm_only
            and len(name) <= limits.NAME
            and (spheres := self._spheres(note))
        ):
            # A rote that the GM skips, or moves to the notes, must not show as a spell.
            if name not in self.collector.briefing.moves:
                self.sheet.rotes.setdefault(name, spheres)
        elif section.holds is Holds.POWERS:
            for label in self._unrated_in(f"{name}\n{note}"):
                self._say_quoted(section, label, where)
        self.headings.add(heading)
        self.collector.keep(self.sheet, heading, name, number, note, where, gm_only)

    def prose(self, section: Section, text: str, where: Place) -> None:
        field = self.collector.meaning(section.title) or ""
        if field == "description":
            text = self.collector.public(self.sheet, text, where)
        if text and (field in LONG_TEXTS or section.holds is Holds.SECRETS):
            self._texts.setdefault(field if field in LONG_TEXTS else section.title, []).append((text, where))
        elif section.is_strange or (
            section.holds is Holds.TRAITS and isinstance(where, TextLine) and where.number > self.doubts_prose_after
        ):
            self.collector.confide(self.sheet, text, where)
        elif text:
            self.collector.describe(self.sheet, text, where)

    def secret(self, title: str, text: str, where: Place) -> None:
        if title:
            self.prose(Section(Holds.SECRETS, title), text, where)
        else:
            self.collector.confide(self.sheet, text, where)

    def is_gear(self, text: str) -> bool:
        name, _, state = release(text).removesuffix(")").rpartition("(")
        return bool(self.vocabulary.item(name if fold(state) in words.READIED else release(text)))

    def hold(self, text: str, where: Place, label: str = "") -> None:
        # The list is cut up later, so what was escaped must stay so.
        again = (letter if release(letter) == letter else escape(release(letter), SEPARATORS) for letter in text)
        self.collector.take_as("gear", self.sheet, label or str(words.FIELDS["gear"]), "".join(again), where)

    def under(self, outer: Section, section: Section, text: str, where: Place) -> None:
        if section.holds is Holds.STORY and self.collector.meaning(section.title) != "description":
            self.prose(section, f"{section.title}: {release(text)}", where)
        elif section.holds in {Holds.STORY, Holds.SECRETS}:
            self.prose(section, release(text), where)
        elif self.collector.meaning(section.title) == "gear" and ":" not in text:
            if amount_of(text):
                self.rating(section, section.title, text, where)
            else:
                self.hold(text, where, section.title)
        elif section.holds is Holds.GEAR and len(text) < 500 and len(parts := _NEXT_LABEL.split(text, maxsplit=1)) > 1:
            self.under(outer, section, parts[0], where)
            self.text(outer, parts[1], where)
        elif section.holds is Holds.TRAITS and not self.labels(text):
            self.line(outer, section.title, None, release(text), where)
        elif section.holds is Holds.POWERS and not all(pairs for _, pairs in self._cut(text)):
            for segment, _ in self._cut(text):
                self.line(section, *post_lines.entry(segment), where)
        else:
            self._pieces(section, text, where, listed=True)

    def _pieces(self, section: Section, text: str, where: Place, listed: bool = False) -> None:
        """Commas part ratings and the items of a list, but not a sentence or a note."""
        found = self._cut(text)
        is_one = ":" in found[0][0] and not found[0][1] if found else False
        is_one |= section.holds is Holds.TRAITS and post_lines.is_story(text)
        is_parted = any(pairs for _, pairs in found) or listed or section.holds is Holds.GEAR
        if not is_parted or (is_one and not any(map(self.is_rating, self.labels(text)))):
            # A slash may be part of a note, and a secret must stay whole.
            is_open = section.holds is Holds.TRAITS and not post_lines.is_marked_secret(text, text.replace(" / ", "\n"))
            parts = re.split(r"[|\t]| / " if is_open else r"[|\t]", text)
            found = [(part.strip(), []) for part in (parts if all(":" in part for part in parts) else [text])]
        for segment, pairs in found:
            if section.holds is Holds.GEAR and self.is_gear(segment):
                self.hold(segment, where, section.title)
            elif pairs:
                for label, value in pairs:
                    self.rating(section, label, value, where, is_apart=":" in segment)
            elif not post_lines.is_heading(segment):
                self._words(section, segment, where)

    def _words(self, section: Section, text: str, where: Place) -> None:
        label, colon, rest = (release(part.strip()) for part in text.partition(":"))
        meaning = self.collector.meaning(label)
        if meaning in {"gear", *words.ONE_WORD} and rest:
            self.collector.take(self.sheet, label, rest, where)
        elif section.is_list:
            self.line(section, *post_lines.entry(text), where)
        elif meaning == "value.appearance" and rest[:1].isalpha() and " " in rest:
            self.prose(section, release(text), where)
        elif self.is_rating(label) or self.is_rating(post_lines.before_figure(text)):
            # It is meant as a rating: the GM must see that it gave none.
            trait = label if self.is_rating(label) else post_lines.before_figure(text)
            if self.collector.briefing.lenient and self.is_news(trait):
                value = release(text).removeprefix(trait).strip(" :")
                self.collector.doubt(self.sheet, trait, value, where, not_an_amount(value, trait, where))
            else:
                self.collector.leave(where, release(text))
        elif colon and rest and 0 < len(label) <= _LONGEST_TITLE and not rest.startswith("//"):
            self.line(section, *post_lines.entry(text), where)
        else:
            self.prose(section, release(text), where)

    def _cut(self, text: str) -> list[tuple[str, list[tuple[str, str]]]]:
        return post_lines.cut(text, self.collector.meaning)

    def _is_secret_line(self, text: str) -> bool:
        """`Secret allies: Roche 2, Léa 1` must not be cut at its comma."""
        label, colon, _ = text.partition(":")
        return bool(colon) and "|" not in label and is_secret_title(label) and not self.collector.meaning(label)

    def _is_quoted(self, section: Section, label: str) -> bool:
        if section.holds is Holds.TRAITS:
            return False
        if words.NOT_OWN.search(fold(section.title)):
            return True
        return section.holds is Holds.POWERS or not self.is_news(label) or (section.is_list and self.is_sphere(label))

    def _spheres(self, note: str) -> dict[str, int]:
        """The levels in the first row of a rote's note that rates spheres and nothing else."""
        for row in note.split("\n")[:5]:
            pieces = self._cut(_SPHERES_LABEL.sub("", row).partition(". ")[0])
            pairs = [(label, amount_of(value)) for _, pairs in pieces for label, value in pairs]
            levels = {
                (self.collector.meaning(label) or "").partition(".")[2]: amount.number
                for label, amount in pairs
                if self.is_sphere(label) and amount and 0 < amount.number <= limits.RATING
            }
            if levels and len(levels) == len(pairs) and all(found for _, found in pieces):
                return levels
        return {}

    def _unrated_in(self, text: str) -> Iterable[str]:
        """The traits that a rote quotes, and that the sheet has not rated so far."""
        parts = (part for line in text.split("\n") for part in (line, line.partition(":")[2]))
        return filter(self.is_news, (label for part in parts for label in self.labels(part)))

    def _say_quoted(self, section: Section, label: str, where: Place) -> None:
        remark = gettext("%(where)s: “%(label)s” stands under “%(title)s”, so it is not read as a trait.")
        self.collector.remark(remark % {"where": where, "label": label, "title": section.title})

    def _take(self, label: str, value: str, note: str, where: Place) -> None:
        self.collector.take(self.sheet, label, value, where)
        if note:
            self.collector.describe(self.sheet, f"{label}: {note}", where)
