from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.web.widgets import LongText


class NotesForm(forms.Form):
    notes = LongText(label=_("Private notes"), required=False, strip=False, max_length=limits.NOTES)
    seen = forms.CharField(required=False)
