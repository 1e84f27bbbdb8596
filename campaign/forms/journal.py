from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits

# Each value lists the kinds of entry that it stands for.
OPEN_KINDS = [
    ("", _("Every kind")),
    ("roll,dice", _("Rolls")),
    ("attack", _("Attacks")),
    ("fight,turn", _("Fights and turns")),
    ("vitality,condition,gauge", _("Wounds, conditions and gauges")),
    ("note", _("Notes")),
    ("answer", _("Answers to requests")),
    ("reveal", _("Revealed secrets")),
    ("sheet,scene,trait,gear,settings,admin", _("Sheets and settings")),
]
ALL_KINDS = [*OPEN_KINDS, ("undo", _("Undoings"))]
FORMATS = [("bbcode", "BBCode"), ("markdown", "Markdown"), ("text", _("Plain text"))]


class RevealForm(forms.Form):
    to = forms.SlugField()


class NoteForm(forms.Form):
    text = forms.CharField(label=_("Note"), required=False)
    secret = forms.BooleanField(required=False)


class ChapterForm(forms.Form):
    name = forms.CharField(label=_("Name"), required=False)


class BrowseForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=limits.NAME)
    kind = forms.ChoiceField(label=_("Kind"), required=False, choices=ALL_KINDS)
    character = forms.SlugField(label=_("Character"), required=False, max_length=limits.NAME)
    chapter = forms.SlugField(label=_("Chapter"), required=False)
    # Entries' keys: the one that the page starts at, and the newest one when the page was opened.
    at = forms.SlugField(required=False)
    since = forms.SlugField(required=False)


class CopyForm(forms.Form):
    """With neither an entry nor a chapter: everything since this GM last copied."""

    entry = forms.SlugField(required=False)
    chapter = forms.SlugField(required=False)
    after = forms.SlugField(required=False)
    format = forms.ChoiceField(label=_("Format"), required=False, choices=FORMATS)
    secrets = forms.BooleanField(required=False)


class CopiedForm(forms.Form):
    format = forms.ChoiceField(label=_("Format"), choices=FORMATS)
    through = forms.SlugField(required=False)
