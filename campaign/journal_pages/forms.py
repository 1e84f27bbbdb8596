from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models.facts import Group, kinds, kinds_in

FORMATS = [("bbcode", "BBCode"), ("markdown", "Markdown"), ("discord", "Discord"), ("text", _("Plain text"))]


def kind_choices(*, is_gm: bool) -> list[tuple[str, str]]:
    """Each value lists the kinds of entry in one group. Players are offered the groups that they can be told of."""
    groups = [group for group in Group if any(is_gm or kinds()[name].TOLD for name in kinds_in(group))]
    return [("", gettext("Every kind")), *((",".join(kinds_in(group)), str(group.label)) for group in groups)]


class RevealForm(forms.Form):
    to = forms.SlugField()


class NoteForm(forms.Form):
    text = forms.CharField(label=_("Note"), required=False, widget=forms.Textarea({"rows": 7}))


class CorrectionForm(forms.Form):
    text = forms.CharField(label=_("Text"), required=False, widget=forms.Textarea({"rows": 5}))
    # This is the fingerprint of the words that the GM started from.
    seen = forms.SlugField()


class ChapterForm(forms.Form):
    name = forms.CharField(label=_("Name"), required=False)


class BrowseForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=limits.NAME)
    kind = forms.CharField(label=_("Kind"), required=False)
    character = forms.SlugField(label=_("Character"), required=False, max_length=limits.NAME)
    chapter = forms.SlugField(label=_("Chapter"), required=False)
    # These are the keys of the entry that the page starts at, and of the newest one when the page was opened.
    at = forms.SlugField(required=False)
    since = forms.SlugField(required=False)

    def clean_kind(self) -> str:
        chosen = str(self.cleaned_data["kind"])
        forms.MultipleChoiceField(choices=[(kind, kind) for kind in ("", *kinds())]).clean(chosen.split(","))
        return chosen


class CopyForm(forms.Form):
    """Without an entry, a chapter or `whole`, it asks for everything since this GM last copied."""

    entry = forms.SlugField(required=False)
    chapter = forms.SlugField(required=False)
    whole = forms.BooleanField(required=False)
    after = forms.SlugField(required=False)
    piece = forms.IntegerField(min_value=1, required=False)
    format = forms.ChoiceField(label=_("Format"), required=False, choices=FORMATS)
    secrets = forms.BooleanField(required=False)


class CopiedForm(forms.Form):
    format = forms.ChoiceField(label=_("Format"), choices=FORMATS)
    through = forms.SlugField(required=False)
