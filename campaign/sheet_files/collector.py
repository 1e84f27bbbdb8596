"""Every reader hands its labels and values to a collector, so that all formats mean the same by them."""

import re
from functools import cache

from django.utils.translation import gettext

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import words
from campaign.sheet_files.amounts import Amount, amount_of, not_an_amount
from campaign.sheet_files.drafts import Draft, Reading, Unread
from campaign.sheet_files.escapes import release, shelter_escaped
from campaign.sheet_files.places import Place
from campaign.sheet_files.statements import Statements
from campaign.sheet_files.vocabulary import SKIPPED, Vocabulary, label_key
from campaign.sheets.values import LONG_TEXTS, Hold

_NOTHING = frozenset({"-", "–", "—", "n/a", "N/A", "NA"})
_ANSWERS = dict.fromkeys(words.YES.spellings, True) | dict.fromkeys(words.NO.spellings, False)
_READIED = words.IN_HAND.spellings | words.WORN.spellings
_NO_NAME = gettext_noop("%(where)s: this sheet has no name. Add one, under the label “Name”.")
_NAME_TWICE = gettext_noop("%(where)s: “%(name)s” already has another sheet (%(earlier)s). Rename or remove one.")
_OTHER_SCALE = gettext_noop("%(where)s: %(label)s is rated out of %(maximum)s here, so “%(text)s” is unclear.")


class Collector:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.meaning = cache(vocabulary.meaning)
        self._sheets: list[Statements] = []
        self._unknown: dict[str, str] = {}
        self._unread: list[tuple[Place, str]] = []
        self._remarks: dict[str, None] = {}

    def begin(self, where: Place) -> Statements:
        if len(self._sheets) >= limits.CHARACTERS:
            raise Refusal(gettext_noop("A file holds at most %(limit)s sheets."), limit=limits.CHARACTERS)
        self._sheets.append(Statements(where, self.vocabulary))
        return self._sheets[-1]

    def leave(self, where: Place, text: str) -> None:
        self._unread.append((where, text if len(text) <= 200 else f"{text[:200]}…"))

    def remark(self, text: str) -> None:
        self._remarks[text] = None

    def take(self, sheet: Statements, label: str, text: str, where: Place) -> None:
        meaning = self.meaning(label)
        if meaning is None:
            if 0 < len(label) <= limits.NAME and amount_of(text):
                self._unknown.setdefault(label_key(label), label)
            self.leave(where, f"{label} {text}".strip())
        elif meaning != SKIPPED:
            self.take_as(meaning, sheet, label, text, where)

    def take_as(self, meaning: str, sheet: Statements, label: str, text: str, where: Place) -> None:
        if meaning == "name" or meaning.startswith("speciality."):
            sheet.text(meaning, " ".join(text.split()), label, where, limits.NAME)
        elif meaning in LONG_TEXTS:
            sheet.text(meaning, text, label, where, limits.NOTES)
        elif text in _NOTHING:
            self.leave(where, f"{label} {text}")
        elif meaning == "gear":
            self._gear(sheet, text, where)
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

    def reading(self) -> Reading:
        drafts: dict[str, Draft] = {}
        for sheet in self._sheets:
            if sheet.has_lone_vitality:
                self.remark(gettext("Vitality given as one number is read as both current and maximum."))
            values, where = sheet.settled(), str(sheet.where)
            if not fold(name := values.get("name", "")):
                raise Refusal(_NO_NAME, where=where)
            draft = Draft(name, where, values)
            first = drafts.setdefault(fold(name), draft)
            if first.values | {"name": name} != values:
                raise Refusal(_NAME_TWICE, where=where, name=name, earlier=first.where)
            if first is not draft:
                self.remark(gettext("The same sheet for “%(name)s” is there twice. It is read once.") % {"name": name})
        worded = cache(str)
        unread = tuple(Unread(worded(where), text) for where, text in self._unread)
        return Reading(tuple(drafts.values()), tuple(self._unknown.values()), unread, tuple(self._remarks))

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
            self.take_as(f"speciality.{key}", sheet, label, amount.note, where)
        elif amount.note:
            self.leave(where, f"{label} ({amount.note})")

    def _gear(self, sheet: Statements, text: str, where: Place) -> None:
        for entry in filter(None, map(str.strip, re.split("[,;|\n]", shelter_escaped(text)))):
            name, _, state = entry.removesuffix(")").rpartition("(")
            readied = fold(state) in _READIED
            item = self.vocabulary.item(release(name if readied else entry))
            if item and not item.retired:
                sheet.state(f"gear.{item.key}", Hold.READIED if readied else Hold.CARRIED, item.name, where)
            else:
                self.leave(where, release(entry))
