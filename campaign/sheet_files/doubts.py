"""Closing the sheets of a file: unclear values are taken out, and the GM's corrections are read in their place."""

from collections.abc import Callable
from dataclasses import replace
from hashlib import sha256

from django.utils.translation import gettext

from campaign.explain import explain
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import words
from campaign.sheet_files.drafts import Briefing, Doubt, Misfit, SheetDraft
from campaign.sheet_files.statements import Said, Statements

_NO_NAME = gettext_noop("%(where)s: this sheet has no name. Add one, under the label “Name”.")
_NAME_TWICE = gettext_noop("%(where)s: “%(name)s” already has another sheet (%(earlier)s). Rename or remove one.")


class Closer:
    def __init__(self, briefing: Briefing, read: Callable[[Statements, Said], None]) -> None:
        self.briefing, self.read = briefing, read
        self.drafts: dict[str, SheetDraft] = {}
        self.doubts: dict[str, Doubt] = {}
        self.remarks: list[str] = []
        self.skipped: list[Said] = []

    def close(self, sheet: Statements) -> None:
        # By doubt: what the file said, why it is unclear, and whether a correction stands in for it.
        self._met: dict[str, tuple[Said, Refusal, bool]] = {}
        for said, why in sheet.unclear:
            sheet.withdraw(said)
            if isinstance(why, Misfit):
                sheet.withdraw(sheet.said(why.field))
        for said, why in sheet.unclear:
            self._correct(sheet, said, why)
        name = self._settle(sheet)
        for key, (said, why, settled) in self._met.items():
            correction = self.briefing.corrections.get(key, "")
            self.doubts[key] = Doubt(key, name, said.label, said.text, explain(why), correction, settled)
            if not settled:
                self.skipped.append(said)

    def _settle(self, sheet: Statements) -> str:
        """Each turn takes a value out, or uses up a correction."""
        while True:
            try:
                return self._admit(sheet)
            except Misfit as misfit:
                if not self.briefing.lenient or misfit.field not in {*sheet.values, "name"}:
                    raise
                unnamed = Said("name", str(words.FIELDS["name"]), "", sheet.where)
                said = sheet.said(misfit.field) if misfit.field in sheet.values else unnamed
                sheet.withdraw(said)
                sheet.values.pop(misfit.field, None)
                self._reopen(sheet, said, misfit)
                if misfit.field == "name" and "name" not in sheet.values:
                    return ""

    def _reopen(self, sheet: Statements, said: Said, why: Refusal) -> None:
        for key, (first, _, settled) in self._met.items():
            if settled and first._replace(text="", meaning="") == said._replace(text="", meaning=""):
                self._met[key] = first, why, False
                return
        if said.text or not any(first.meaning == "name" for first, *_ in self._met.values()):
            self._correct(sheet, said, why)

    def _correct(self, sheet: Statements, said: Said, why: Refusal) -> None:
        key = sha256(ascii((sheet.where, said)).encode()).hexdigest()[:16]
        if key in self._met:
            return
        correction = self.briefing.corrections.get(key, "")
        self._met[key] = said, why, bool(correction)
        if correction:
            try:
                self.read(sheet, said._replace(text=correction))
            except Refusal as refusal:
                sheet.withdraw(said)
                self._met[key] = said, refusal, False

    def _admit(self, sheet: Statements) -> str:
        if sheet.has_lone_vitality:
            self.remarks.append(gettext("Vitality given as one number is read as both current and maximum."))
        draft = sheet.draft()
        name, where = draft.name, draft.where
        if not fold(name):
            raise Misfit("name", _NO_NAME, where=where)
        if first := self.drafts.get(fold(name)):
            if replace(first, name=name, where=where, values=first.values | {"name": name}) != draft:
                raise Misfit("name", _NAME_TWICE, where=where, name=name, earlier=first.where)
            twice = gettext("The same sheet for “%(name)s” is there twice. It is read once.")
            self.remarks.append(twice % {"name": name})
            return name
        if self.briefing.check:
            self.briefing.check(draft)
        self.drafts[fold(name)] = draft
        return name
