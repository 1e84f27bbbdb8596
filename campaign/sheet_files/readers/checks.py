"""The checks on what a file says of each character. An unclear value is left out, unless the GM corrects it."""

from dataclasses import replace
from typing import Any

from django.utils.translation import gettext

from campaign import limits
from campaign.explain import explain
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import boxes, words
from campaign.sheet_files.drafts import Doubt, Mark, Misfit, SheetDraft
from campaign.sheet_files.notation import release
from campaign.sheet_files.readers.amounts import amount_of, not_an_amount
from campaign.sheet_files.readers.findings import Findings, Gathered, Said, key_of
from campaign.sheet_files.readers.lexicon import without_side
from campaign.sheet_files.vocabulary import Vocabulary
from campaign.sheets.values import LONG_TEXTS, Hold

_TWICE = gettext_noop("%(where)s: %(label)s is “%(text)s” here but “%(other)s” earlier (%(earlier)s). Keep one.")
_OUTSIDE = gettext_noop("%(where)s: %(label)s goes from %(minimum)s to %(maximum)s, not %(number)s.")
_ABOVE = gettext_noop("%(where)s: %(label)s is %(number)s, above its maximum, %(maximum)s.")
_TOO_LONG = gettext_noop("%(where)s: %(label)s takes at most %(limit)s characters.")
_OTHER_SCALE = gettext_noop("%(where)s: %(label)s is rated out of %(maximum)s here, so “%(text)s” is unclear.")
_YES_OR_NO = gettext_noop("%(where)s: %(label)s needs yes or no, not “%(text)s”.")
_SOAKS = gettext_noop("%(where)s: %(label)s needs bashing, lethal or all, not “%(text)s”.")
_NO_NAME = gettext_noop("%(where)s: this sheet has no name. Add one, under the label “Name”.")
_NAME_TWICE = gettext_noop("%(where)s: “%(name)s” already has another sheet (%(earlier)s). Rename or remove one.")


class Checker:
    """A gauge, or vitality, that is given as one number is kept as `bare.KEY` until the rest of the sheet is known."""

    def __init__(self, vocabulary: Vocabulary, findings: Findings) -> None:
        self.vocabulary, self.findings, self.briefing = vocabulary, findings, findings.briefing
        self.drafts: dict[str, SheetDraft] = {}
        self.doubts: list[Doubt] = []
        self._gauges = [("", "vitality", "max_vitality", False)] + [
            (key, f"current.{key}", f"value.{key}", trait.starts_full)
            for key, trait in vocabulary.traits.items()
            if trait.is_gauge
        ]

    def admit(self, sheet: Gathered) -> None:
        self._stated: dict[str, tuple[Any, Said]] = {}
        # By the key of its box, this gives what the file said, why it is unclear, and whether a correction settles it.
        self._unclear: dict[str, tuple[Said, Refusal, bool]] = {}
        failed = [(said, why) for said in sheet.said if (why := self._hear(said))]
        for _, why in failed:
            if isinstance(why, Misfit) and why.field in self._stated:
                self._withdraw(self._stated[why.field][1])
        for said, why in failed:
            self._doubt(said, why)
        name = self._settle(sheet)
        for key, (said, why, settled) in self._unclear.items():
            label, text, correction = release(said.label), release(said.text), self.briefing.corrections.get(key, "")
            self.doubts.append(Doubt(key, name, label, text, explain(why), correction, settled))
            if not settled:
                self.findings.note(said.where, f"{label} {text}".strip(), lost=False)
                self.findings.marks.append(Mark(said.where, "missed", (label, text)))

    def _hear(self, said: Said) -> Refusal | None:
        label, text = release(said.label), release(said.text)
        try:
            values = self._values(said.meaning, label, text, said)
            for field, value in values.items():
                other, first = self._stated.get(field, (value, said))
                # An item may be in the list of gear, and be named again as the weapon.
                if other != value and not field.startswith("gear."):
                    details = {"label": label, "text": str(value)[:80], "other": str(other)[:80]}
                    raise Misfit(field, _TWICE, where=str(said.where), earlier=str(first.where), **details)
        except Refusal as refusal:
            if not self.briefing.lenient:
                raise
            return refusal.with_traceback(None)
        for field, value in values.items():
            if field not in self._stated or value == Hold.READIED:
                self._stated[field] = value, said
        self.findings.marks.append(Mark(said.where, "read", (label, text)))
        return None

    def _withdraw(self, said: Said) -> None:
        """Take out all that came of it, such as both halves of `9/12`."""
        self._stated = {field: each for field, each in self._stated.items() if each[1] is not said}

    def _doubt(self, said: Said, why: Refusal) -> None:
        key = said.key or key_of(said[:4])
        first, is_new = self._unclear.get(key, (said,))[0], key not in self._unclear
        correction = self.briefing.corrections.get(key, "") if is_new else ""
        again = self._hear(said._replace(text=correction, fault=None, key=key)) if correction else why
        self._unclear[key] = first, again or why, not again

    def _settle(self, sheet: Gathered) -> str:
        """Each turn takes a value out, or uses up a correction. Return the character's name."""
        while True:
            try:
                return self._draft(sheet)
            except Misfit as misfit:
                if not self.briefing.lenient or misfit.field not in {*self._stated, "name"}:
                    raise
                unnamed = Said("name", str(words.FIELDS["name"]), "", sheet.where)
                said = self._stated.get(misfit.field, ("", unnamed))[1]
                self._withdraw(said)
                if said is not unnamed or not any(each.meaning == "name" for each, *_ in self._unclear.values()):
                    self._doubt(said, misfit)
                if misfit.field == "name" and "name" not in self._stated:
                    return ""

    def _draft(self, sheet: Gathered) -> str:
        values, where, inherits = self._settled(), str(sheet.where), False
        if "is_player" not in values and "name" in values:
            values["name"], marked = without_side(values["name"])
            if (is_player := sheet.is_player if marked is None else marked) is not None:
                values["is_player"], inherits = is_player, marked is None and sheet.inherits_side
        unlabelled = {field: prose for field, prose in sheet.prose.items() if field not in values}
        for field, prose in sheet.prose.items():
            values[field] = "\n".join(filter(None, (values.get(field), *prose)))[: limits.NOTES]
        if not fold(name := str(values.get("name", ""))):
            raise Misfit("name", _NO_NAME, where=where)
        draft = SheetDraft(name, where, values, tuple(sheet.lines), unlabelled, inherits, sheet.rotes)
        if first := self.drafts.get(fold(name)):
            if replace(first, name=name, where=where, values=first.values | {"name": name}) != draft:
                raise Misfit("name", _NAME_TWICE, where=where, name=name, earlier=first.where)
            twice = gettext("The same sheet for “%(name)s” is there twice. It is read once.")
            self.findings.remarks[twice % {"name": name}] = None
            return name
        if self.briefing.check:
            self.briefing.check(draft)
        self.drafts[fold(name)] = draft
        return name

    def _settled(self) -> dict[str, Any]:
        stated = self._stated
        for key, current, maximum, starts_full in self._gauges:
            if bare := stated.pop(f"bare.{key}", None):
                is_alone = current not in stated and maximum not in stated
                field = maximum if (starts_full if is_alone else maximum not in stated) else current
                if stated.setdefault(field, bare)[0] != bare[0]:
                    details = {"label": bare[1].label, "text": bare[0], "other": stated[field][0]}
                    raise Misfit(
                        field, _TWICE, where=str(bare[1].where), earlier=str(stated[field][1].where), **details
                    )
                if is_alone and not key and bare[0]:
                    self.findings.remarks[
                        gettext("Vitality given as one number is read as both current and maximum.")
                    ] = None
                    stated[maximum] = bare
            if current in stated and maximum in stated and stated[current][0] > stated[maximum][0]:
                (number, said), top = stated[current], stated[maximum][0]
                raise Misfit(current, _ABOVE, where=str(said.where), label=said.label, number=number, maximum=top)
        return {field: value for field, (value, _) in stated.items()}

    def _values(self, meaning: str, label: str, text: str, said: Said) -> dict[str, Any]:
        place = {"where": said.where, "label": label}
        if said.fault:
            raise said.fault
        if meaning == "name" or meaning in LONG_TEXTS or meaning.startswith("speciality."):
            limit = limits.NOTES if meaning in LONG_TEXTS else limits.NAME
            if len(text := text if meaning in LONG_TEXTS else " ".join(text.split())) > limit:
                raise Refusal(_TOO_LONG, limit=limit, **place)
            return {meaning: text}
        if meaning == "boxes":
            return boxes.read(text, label, said.where, self.vocabulary)
        if meaning == "soaks":
            if not (kinds := [kind for kind, word in words.SOAKS.items() if fold(text) in word.spellings]):
                raise Refusal(_SOAKS, text=text[:80], **place)
            return {meaning: kinds[0]} if self.vocabulary.has_levels else {}
        if meaning == "gear":
            item, is_readied = self.vocabulary.held(text)
            return {f"gear.{item.key}": Hold.READIED if is_readied else Hold.CARRIED} if item else {}
        if meaning in words.SWITCHES:
            if (answer := words.ANSWERS.get(fold(text))) is None:
                raise Refusal(_YES_OR_NO, text=text[:80], **place)
            return {"is_player": not answer} if meaning == "is_npc" else {meaning: answer}
        if not (amount := amount_of(said.text)):
            raise not_an_amount(text, label, said.where)
        kind, _, key = meaning.partition(".")
        trait, numbers = self.vocabulary.traits.get(key), {meaning: amount.number}
        lowest, highest = (trait.minimum, trait.maximum) if trait else (0, limits.ENTELECHIE)
        if trait.is_gauge if trait else meaning != "entelechie":
            current, maximum = (f"current.{key}", f"value.{key}") if key else ("vitality", "max_vitality")
            field = {"value": f"bare.{key}", "vitality": "bare.", "maximum": maximum, "max_vitality": maximum}.get(
                kind, current
            )
            numbers = (
                {field: amount.number} if amount.out_of is None else {maximum: amount.out_of, current: amount.number}
            )
            lowest, highest = (lowest, highest) if trait else (1, limits.VITALITY)
        elif amount.out_of not in {None, highest}:
            raise Refusal(_OTHER_SCALE, maximum=highest, text=f"{amount.number}/{amount.out_of}", **place)
        for field, number in numbers.items():
            minimum = lowest if field.startswith(("value.", "max_")) else 0
            if not minimum <= number <= highest:
                raise Refusal(_OUTSIDE, minimum=minimum, maximum=highest, number=number, **place)
        if amount.note and trait and trait.kind == trait.Kind.SKILL:
            return numbers | self._values(f"speciality.{key}", label, release(amount.note), said)
        return numbers
