from django import forms
from django.utils.translation import gettext_lazy as _

from rolls.play.forms import flag_field, key_field
from rolls.requests.forms import LinesField


class PostForm(forms.Form):
    """By post, the player's box has these besides the fields of a request."""

    out_of_character = flag_field()
    private = flag_field()
    orders = flag_field()


class NarrationForm(forms.Form):
    text = LinesField(_("Text"))
    voice = key_field()
    out_of_character = flag_field()
