from typing import TYPE_CHECKING

from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.forms.widgets import LongText
from rolls.forms.fields import flag_field, key_field, typed_field
from rolls.play.requests.replies import Reply
from rolls.rules.attacks import Attack, WishToParry
from rolls.rules.checks import Roll
from rolls.rules.plans import Plan, Side
from rolls.rules.strikes import Strike
from rolls.rules.words import Words

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class LinesField(LongText):
    def __init__(self, label: "StrOrPromise") -> None:
        super().__init__(label=label, required=False, max_length=limits.NOTES, widget=forms.Textarea({"rows": 5}))


class AskForm(forms.Form):
    """Difficulty and bonuses are the GM's to set, so a player's form has none."""

    mode = forms.ChoiceField(choices=[(name, name) for name in ("action", "magic", "attack", "parry")], required=False)
    trait_0 = key_field()
    trait_1 = key_field()
    trait_2 = key_field()
    target = key_field()
    willpower = flag_field()
    reason = LinesField(_("What do you try?"))
    # The same field, as a page opened under the first release names it.
    intent = LinesField(_("What do you try?"))

    def plan(self, asker: str) -> Plan:
        asked = self.cleaned_data
        words = asked["reason"] or asked["intent"]
        if asked["mode"] == "attack":
            targets = (asked["target"],) if asked["target"] else ()
            return Attack((Strike(asker, targets, willpower=asked["willpower"]),), reason=words)
        if asked["mode"] == "parry":
            return WishToParry(asker, reason=words)
        magic = asked["mode"] == "magic"
        traits = () if magic else tuple(filter(None, (asked[f"trait_{slot}"] for slot in range(3))))
        if not (magic or traits):
            return Words(asker, asked["willpower"], reason=words)
        return Roll((Side(asker, traits, magic, willpower=asked["willpower"]),), reason=words)


class OwnDiceForm(forms.Form):
    part = forms.SlugField()
    typed = typed_field()


class AnswerForm(forms.Form):
    """What a request's card holds, whichever of its buttons is pressed."""

    granted = flag_field()
    shown = key_field()
    secret = flag_field()
    reason = LinesField(_("Reply"))
    private = flag_field()

    @property
    def reply(self) -> Reply:
        return Reply(self.cleaned_data["reason"], self.cleaned_data["private"])


class PanelReplyForm(forms.Form):
    """The reply typed on the card of the request that the roll panel is adjusting."""

    reply = LinesField(_("Reply"))
    private = flag_field()


class MessageForm(forms.Form):
    text = LinesField(_("Message"))
