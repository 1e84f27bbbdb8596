from dataclasses import replace
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.sheets.sheet import Sheet
from campaign.web.fields import LongText
from campaign.web.responses import first_error
from rolls.magic.forms import SpellForm
from rolls.magic.services import casting_of
from rolls.play.forms import flag_field, key_field, traits_of
from rolls.requests.replies import Reply
from rolls.rules.checks import Roll, Words
from rolls.rules.combat.attacks import Attack, WishToParry
from rolls.rules.combat.strikes import Strike
from rolls.rules.magic.casting import PLAIN
from rolls.rules.plans import Plan, Side


class LinesField(LongText):
    def __init__(self, label: Any) -> None:
        super().__init__(label=label, required=False, max_length=limits.NOTES, widget=forms.Textarea({"rows": 5}))


class AskForm(forms.Form):
    """Difficulty and bonuses are the GM's to set, so a player's form has none."""

    mode = forms.ChoiceField(choices=[(name, name) for name in ("action", "magic", "attack", "parry")], required=False)
    trait_0 = key_field()
    trait_1 = key_field()
    trait_2 = key_field()
    target = key_field()
    weapon = key_field()
    willpower = flag_field()
    speciality = flag_field()
    # The task that it adds to.
    into = key_field()
    # The button of a saved spell, and the target of any that has an effect. An improvised spell is a `SpellForm`.
    saved = key_field()
    aim = key_field()
    # The task in which the player asks for their usual roll.
    usual = key_field()
    reason = LinesField(_("What do you try?"))

    def clean(self) -> dict[str, Any]:
        asked = self.cleaned_data | {"spell": PLAIN}
        if asked.get("mode") == "magic" and not asked.get("saved"):
            form = SpellForm(self.data)
            if not form.is_valid():
                raise forms.ValidationError(first_error(form))
            asked["spell"] = replace(form.spell.without_effect, name="")
            # Dice alone do not say that it wounds: they stay in the form when its target changes.
            if form.cleaned_data["effect"] in ("wound", "heal"):
                asked["aimed"] = replace(asked["spell"], effect=form.spell.effect, dice=form.spell.dice)
        return asked


def asked_plan(asked: dict[str, Any], sheet: Sheet) -> Plan:
    """`asked` is an `AskForm`'s cleaned data."""
    asker, words, willpower = sheet.key, asked["reason"], asked["willpower"]
    if asked["saved"]:
        plan = casting_of(sheet, asked["saved"], willpower=willpower)
        targets = (asked["aim"],) if asked["aim"] and plan.spell.effect else ()
        plan = replace(plan, targets=targets, reason=words)
        return plan.into(asked["into"]) if asked["into"] else plan
    if asked["mode"] == "attack":
        targets = (asked["target"],) if asked["target"] else ()
        strike = Strike(asker, targets, asked["weapon"], willpower=willpower, speciality=asked["speciality"])
        return Attack((strike,), reason=words)
    if asked["mode"] == "parry":
        return WishToParry(asker, reason=words)
    if asked["mode"] == "magic":
        side = Side(asker, magic=True, willpower=willpower)
        if asked["aim"] and (aimed := asked.get("aimed")):
            return Roll((side,), spell=aimed, targets=(asked["aim"],), task=asked["into"], reason=words)
    elif traits := traits_of(asked):
        side = Side(asker, traits, willpower=willpower, speciality=asked["speciality"])
    else:
        return Words(asker, willpower, reason=words)
    return Roll((side,), spell=asked["spell"], task=asked["into"], reason=words)


class AnswerForm(forms.Form):
    """What a request's card holds, whichever of its buttons is pressed."""

    granted = flag_field()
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
