"""The import page's form. It carries the whole file from the preview to the confirmation, so the server keeps none."""

from base64 import b64decode, b64encode
from typing import Any
from zlib import crc32

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext, gettext_noop
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Trait
from campaign.sheet_files.decoding import code_page_of, plain
from campaign.sheet_files.drafts import Briefing
from campaign.sheet_files.importing.plans import SheetFile
from campaign.text.encodings import CODE_PAGES

MOST_BYTES = limits.SHEET_FILE_MB * 1024 * 1024
TOO_LARGE = gettext_noop("A file or a pasted text can be %(limit)s MB at most.")
QUESTIONS = 500
DOUBTS = 500
# Answers about what is no trait. `MOVING` comes before a destination.
AS_FILED, MOVING = "=", ">"
ADDING = {
    f"+{Trait.Kind.SKILL}": _("Add as a skill"),
    f"+{Trait.Kind.ATTRIBUTE}": _("Add as an attribute"),
    f"+{Trait.Kind.SPHERE}": _("Add as a sphere"),
    f"+{Trait.Kind.GAUGE}": _("Add as a gauge"),
}


def too_large() -> str:
    return gettext(TOO_LARGE) % {"limit": limits.SHEET_FILE_MB}


class ImportForm(forms.Form):
    file = forms.FileField(label=_("Choose a file"), required=False, allow_empty_file=True)
    text = forms.CharField(
        label=_("Or paste a sheet or a table"), required=False, strip=False, widget=forms.Textarea({"rows": 8})
    )
    side = forms.ChoiceField(choices=[("party", _("Party")), ("npcs", _("NPCs"))], initial="party", required=False)
    npcs_in_scene = forms.BooleanField(label=_("Put the new NPCs in the scene, where players see them"), required=False)
    kept = forms.CharField(required=False)
    kept_name = forms.CharField(required=False, max_length=255)
    use_kept = forms.BooleanField(required=False)

    source: SheetFile | None = None
    # The file's name and its bytes in Base64, for the next page to send back.
    carried: tuple[str, str] | None = None
    # For a file that is not in UTF, how it is read. The field is named after the file, so no other inherits the choice.
    code_page = code_page_field = ""

    @property
    def sides(self) -> dict[str, bool]:
        chosen = {name: self.data[name] for name in self.data if name.startswith("side-")}
        return {
            name.removeprefix("side-"): side == "party" for name, side in chosen.items() if side in {"party", "npcs"}
        }

    @property
    def answers(self) -> dict[str, str]:
        """By label: AS_FILED, a move, a trait's key, a key of ADDING, or nothing to drop it."""
        if not isinstance(self.data, QueryDict):
            return {}
        pairs = list(zip(self.data.getlist("label"), self.data.getlist("meaning"), strict=False))
        return {label: answer for label, answer in pairs[:QUESTIONS] if "\0" not in label + answer}

    @property
    def _corrections(self) -> dict[str, str]:
        typed = {name: str(self.data[name]) for name in self.data if name.startswith("fix-")}
        return {name.removeprefix("fix-"): plain(text.replace("\0", "")).strip() for name, text in typed.items()}

    def clean(self) -> dict[str, Any]:
        # A browser sends each line break of a text as two characters.
        text = self.cleaned_data.get("text", "").replace("\r\n", "\n")
        upload = self._upload()
        if upload:
            self.carried = upload[0], b64encode(upload[1]).decode()
        if upload and text.strip():
            raise forms.ValidationError(gettext("Give a file or a pasted text, not both."))
        if not upload and not text.strip() and not self.errors:
            raise forms.ValidationError(gettext("Choose a file, or paste some text."))
        filename, data = upload or ("", text.encode())
        if len(data) > MOST_BYTES:
            raise forms.ValidationError(too_large())
        if guess := code_page_of(data):
            self.code_page_field = f"code-page-{crc32(data)}"
            chosen = str(self.data.get(self.code_page_field))
            self.code_page = chosen if chosen in CODE_PAGES else guess
        answers = {label: answer for label, answer in self.answers.items() if answer != AS_FILED}
        moves = {label: answer[1:] for label, answer in answers.items() if answer[:1] in {"", MOVING}}
        self.source = SheetFile(
            data,
            filename or gettext("the pasted text"),
            as_players=self.cleaned_data.get("side") != "npcs",
            npcs_in_scene=self.cleaned_data.get("npcs_in_scene", False),
            sides=self.sides,
            mapped={label: answer for label, answer in answers.items() if label not in moves and answer not in ADDING},
            added={label: answer.removeprefix("+") for label, answer in answers.items() if answer in ADDING},
            briefing=Briefing(lenient=True, corrections=self._corrections, moves=moves, code_page=self.code_page),
        )
        return self.cleaned_data

    def _upload(self) -> tuple[str, bytes] | None:
        if file := self.cleaned_data.get("file"):
            if file.size > MOST_BYTES:
                raise forms.ValidationError(too_large())
            return file.name[-255:], file.read()
        if not self.cleaned_data.get("use_kept"):
            return None
        try:
            return self.cleaned_data.get("kept_name", ""), b64decode(self.cleaned_data.get("kept", ""), validate=True)
        except ValueError:
            raise forms.ValidationError(gettext("The file did not come back whole. Choose it again.")) from None
