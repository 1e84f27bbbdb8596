"""Every reader hands its labels and values to a collector, so that all formats mean the same by them."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from itertools import chain

from django.utils.translation import gettext

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import boxes, post_lines, words
from campaign.sheet_files.doubts import Closer
from campaign.sheet_files.drafts import Briefing, Doubt, FileReading, Kept, Mark, Place, TextLine
from campaign.sheet_files.leftovers import Leftovers
from campaign.sheet_files.notation import read_list_line, release, shelter_escaped
from campaign.sheet_files.readers.amounts import MEASURE, Amount, amount_of, not_an_amount
from campaign.sheet_files.statements import Said, Statements
from campaign.sheet_files.vocabulary import SKIPPED, Vocabulary, label_key
from campaign.sheet_files.words import OTHER
from campaign.sheets.values import LONG_TEXTS, Hold
from campaign.text import secrets

_NOTHING = frozenset({"-", "–", "—", "n/a", "N/A", "NA"})
_ANSWERS = dict.fromkeys(words.YES.spellings, True) | dict.fromkeys(words.NO.spellings, False)
_READIED = words.IN_HAND.spellings | words.WORN.spellings
_IN_USE = words.READIED_GEAR.spellings
_DICE = re.compile(r"(?:^|[(] ?)\d{1,2}[dD]\d")
_BETWEEN_ITEMS = re.compile(rf"[;|\n]|,(?![^()]{{0,200}}\)|{MEASURE})")
_OTHER_SCALE = gettext_noop("%(where)s: %(label)s is rated out of %(maximum)s here, so “%(text)s” is unclear.")


def require_sheets(count: int) -> None:
    if count > limits.CHARACTERS:
        raise Refusal(gettext_noop("A file holds at most %(limit)s sheets."), limit=limits.CHARACTERS)


class Collector:
    def __init__(self, vocabulary: Vocabulary, briefing: Briefing | None = None) -> None:
        self.vocabulary = vocabulary
        self.briefing = briefing or Briefing()
        self.meaning = cache(vocabulary.meaning)
        self._abbreviated = cache(vocabulary.abbreviated)
        self._leftovers = Leftovers(vocabulary, self.briefing)
        # The list that a title names, if it is the campaign's or says "(list)".
        self.list_named = self._leftovers.title
        self._sheets: list[Statements] = []
        self._guesses: list[Doubt] = []
        self.sources: list[Iterable[list[tuple[str, Place]]]] = []
        self._marks: list[Mark] = []
        self._unknown: dict[str, str] = {}
        self._remarks: dict[str, None] = {}

    def begin(self, where: Place) -> Statements:
        require_sheets(len(self._sheets) + 1)
        self._sheets.append(Statements(where, self.vocabulary))
        return self._sheets[-1]

    def sheet_at(self, line: int) -> Statements:
        """The last sheet that starts on this line or above it, or else the first."""
        above = bisect_right(
            self._sheets, line, key=lambda each: each.where.number if isinstance(each.where, TextLine) else 0
        )
        return self._sheets[max(above - 1, 0)]

    def leave(self, where: Place, text: str) -> None:
        self._leftovers.note(where, text, lost=True)

    def remark(self, text: str) -> None:
        self._remarks[text] = None

    def keep(
        self,
        sheet: Statements,
        heading: str,
        name: str,
        number: int | None,
        note: str,
        where: Place,
        gm_only: bool = False,
    ) -> None:
        """`heading` is a list's key, or a title, which names a list in either language or else a new one."""
        if heading == words.BELONGINGS and (_DICE.search(name) or _DICE.search(note) or fold(name) in _IN_USE):
            remark = gettext(
                "%(where)s: “%(name)s” is only a belonging. To fight with it, add it under Weapons and armour in the "
                "settings, then give it in the sheet's editor."
            )
            self.remark(remark % {"where": where, "name": name[: limits.NAME]})
        self._leftovers.keep(sheet, Kept(heading, name, number, note, gm_only), where)

    def describe(self, sheet: Statements, text: str, where: Place) -> None:
        self._leftovers.describe(sheet, self.public(sheet, text, where), where)

    def confide(self, sheet: Statements, text: str, where: Place) -> None:
        self._leftovers.describe(sheet, text, where, "gm_notes")

    def public(self, sheet: Statements, text: str, where: Place, *, titled: bool = True) -> str:
        """Its secret passages go to the GM's notes. Without `titled`, only those between marks do."""
        found = secrets.spans(text, lambda _line, _under_heading: not titled)
        for span in (span for span in found if span.is_secret):
            self.confide(sheet, f"{span.title}: {span.words}" if span.title else span.words, where)
        return "".join(span.words for span in found if not span.is_secret).strip()

    def take_cell(self, sheet: Statements, label: str, text: str, where: Place) -> None:
        meaning, title = self.meaning(label), self.list_named(label)
        if meaning != "gm_notes" and (meaning or not secrets.is_secret_title(label)):
            # An export has a column of its own for the GM's lines, so its `Dark Secret: …` is the player's.
            text = self.public(sheet, text, where, titled=not (title and title.is_marked))
        if ratings := self._ratings_in(label, text):
            for trait, value in ratings:
                self.take(sheet, trait, value, where)
        elif text and (meaning or not sheet.takes_side(label, text)):
            self.take(sheet, label, text, where)

    def _ratings_in(self, label: str, text: str) -> list[tuple[str, str]]:
        """A cell under `Main spheres` or `Skills` may hold several, as `Prime 3, Life 1`."""
        if self.meaning(label) or self.list_named(label) or words.HEADINGS.isdisjoint(label_key(label).split()[-1:]):
            return []
        found = [pairs for _, pairs in post_lines.cut(text, self.meaning)]
        is_own = all(found) and not (secrets.is_secret_title(label) or words.NOT_OWN.search(fold(label)))
        return [pair for pairs in found for pair in pairs] if is_own else []

    def guess_name(self, name: str, where: Place) -> str:
        """The name that a title gives is a guess, which the GM may change in the preview."""
        key = sha256(ascii((where, name)).encode()).hexdigest()[:16]
        chosen = self.briefing.corrections.get(key) or name
        why = gettext("The title “%(name)s” is read as a character's name.") % {"name": name}
        self._guesses.append(Doubt(key, "", str(words.FIELDS["name"]), name, why, chosen, settled=True))
        return chosen

    def doubt(self, sheet: Statements, label: str, text: str, where: Place, why: Refusal | str) -> None:
        """`why` is a refusal that names the place, or the cause alone in the reader's language."""
        if isinstance(why, str):
            why = Refusal(gettext_noop("%(where)s: %(problem)s"), where=str(where), problem=why)
        self._doubt(sheet, Said(self.meaning(label) or "", label, text, where), why)

    def take(self, sheet: Statements, label: str, text: str, where: Place) -> None:
        meaning = self.meaning(label)
        if (trait := self._abbreviated(label)) and text[:1].isalpha() and not amount_of(text):
            meaning = None  # Only a guess, and words rate nothing.
        elif trait:
            self.remark(gettext("“%(label)s” is read as %(trait)s.") % {"label": label, "trait": trait.name})
        if meaning != SKIPPED:
            self.take_as(meaning or "", sheet, label, text, where)

    def take_as(self, meaning: str, sheet: Statements, label: str, text: str, where: Place) -> None:
        said = Said(meaning, label, text, where)
        try:
            self._read(sheet, said)
        except Refusal as refusal:
            self._doubt(sheet, said, refusal)

    def _doubt(self, sheet: Statements, said: Said, why: Refusal) -> None:
        if not self.briefing.lenient:
            raise why
        sheet.unclear.append((said, why.with_traceback(None)))

    def _read(self, sheet: Statements, said: Said) -> None:
        meaning, label, text, where = said
        sheet.hear(said)
        if meaning:
            self._marks.append(Mark(where, "read", (label, text)))
        if meaning == "name" or meaning.startswith("speciality."):
            sheet.text(meaning, " ".join(text.split()), label, where, limits.NAME)
        elif meaning in LONG_TEXTS:
            sheet.text(meaning, text, label, where, limits.NOTES)
        elif text in _NOTHING or not (text or meaning):
            self.leave(where, f"{label} {text}".strip())
        elif not meaning:
            if self._leftovers.sort(sheet, label, text, where):
                self._unknown.setdefault(label_key(label), label)
        elif meaning == "gear":
            self._gear(sheet, label, text, where)
        elif meaning == "boxes":
            for field, value in boxes.read(text, label, where, self.vocabulary).items():
                sheet.state(field, value, label, where)
        elif meaning in words.SWITCHES:
            if (answer := _ANSWERS.get(fold(text))) is None:
                message = gettext_noop("%(where)s: %(label)s needs yes or no, not “%(text)s”.")
                raise Refusal(message, where=str(where), label=label, text=text[:80])
            field, answer = ("is_player", not answer) if meaning == "is_npc" else (meaning, answer)
            sheet.state(field, answer, label, where)
        elif amount := amount_of(text):
            self._amount(meaning, sheet, label, amount, where)
        else:
            raise not_an_amount(text, label, where)

    def reading(self) -> FileReading:
        closer = Closer(self.briefing, self._read)
        for sheet in self._sheets:
            closer.close(sheet)
        for said in closer.skipped:
            self._leftovers.note(said.where, f"{said.label} {said.text}".strip(), lost=False)
        missed = (Mark(said.where, "missed", (said.label, said.text)) for said in closer.skipped)
        return FileReading(
            drafts=tuple(closer.drafts.values()),
            unknown=tuple(self._unknown.values()),
            remarks=tuple(self._remarks | dict.fromkeys(closer.remarks)),
            doubts=tuple(closer.doubts.values()),
            guesses=tuple(self._guesses),
            extras=tuple(self._leftovers.extras.values()),
            set_aside=self._leftovers.listed(),
            source=chain.from_iterable(self.sources),
            marks=(*self._marks, *self._leftovers.marks(), *missed),
            titles=tuple(self._leftovers.titles),
        )

    def _amount(self, meaning: str, sheet: Statements, label: str, amount: Amount, where: Place) -> None:
        kind, _, key = meaning.partition(".")
        trait = self.vocabulary.traits.get(key)
        if trait.is_gauge if trait else meaning != "entelechie":
            current, maximum = (f"current.{key}", f"value.{key}") if key else ("vitality", "max_vitality")
            if amount.out_of is not None:
                sheet.number(maximum, amount.out_of, label, where)
                field = current
            elif kind in {"value", "vitality"}:
                field = f"bare.{key}" if key else "bare"
            else:
                field = maximum if kind in {"maximum", "max_vitality"} else current
            sheet.number(field, amount.number, label, where)
        else:
            if amount.out_of not in (None, top := sheet.bounds(meaning)[1]):
                text = f"{amount.number}/{amount.out_of}"
                raise Refusal(_OTHER_SCALE, where=str(where), label=label, maximum=top, text=text)
            sheet.number(meaning, amount.number, label, where)
        if amount.note and trait and trait.kind == trait.Kind.SKILL:
            sheet.text(f"speciality.{key}", " ".join(amount.note.split()), label, where, limits.NAME)
        elif amount.note:
            line = Kept(str(OTHER), label, None, amount.note)
            self._leftovers.keep(sheet, line, where, f"{label} ({amount.note})")

    def _gear(self, sheet: Statements, label: str, text: str, where: Place) -> None:
        entries = list(filter(None, map(str.strip, _BETWEEN_ITEMS.split(shelter_escaped(text)))))
        in_use = label_key(label) in _IN_USE
        for index, entry in enumerate(entries):
            name, _, state = entry.removesuffix(")").rpartition("(")
            readied = fold(state) in _READIED
            item = self.vocabulary.item(release(name if readied else entry))
            if item is None:
                name, number, note = read_list_line(entry)
                # The number in `Glock 17` is part of the name.
                name, number = (
                    (name, number) if number is None or name.endswith((" x", " ×")) else (f"{name} {number}", None)
                )
                self.keep(sheet, words.BELONGINGS, name.removesuffix(" x").removesuffix(" ×"), number, note, where)
            elif item.retired:
                self.leave(where, release(entry))
            elif sheet.values.get(field := f"gear.{item.key}") != Hold.READIED:
                # An item may be in the list of gear, and named again as the weapon.
                sheet.values.pop(field, None)
                sheet.hear(Said("gear", item.name, release(entry), where))
                sheet.state(
                    field, Hold.READIED if readied or (in_use and not index) else Hold.CARRIED, item.name, where
                )
