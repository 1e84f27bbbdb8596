from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.lists.views import CountForm
from rolls.belongings import services
from rolls.play.calls import Call, gm_action, seat_action
from rolls.play.forms import key_field


@gm_action
def move(call: Call, key: str) -> None:
    """The character gains it or, with a receiver, gives it."""
    asked = call.read(
        thing=forms.CharField(label=_("Name"), max_length=limits.NAME),
        number=forms.IntegerField(label=_("Number"), required=False),
        receiver=key_field(),
    )
    givers, receivers = ([key], [asked["receiver"]]) if asked["receiver"] else ([], [key])
    services.perform(call.author, services.Move(asked["thing"], asked["number"], givers, receivers))


@seat_action
def give(call: Call, line: str) -> None:
    giver, asked = call.player.key, call.read(CountForm, receiver=key_field())
    services.hand_over(call.author, giver, line, asked["amount"], asked["receiver"])
