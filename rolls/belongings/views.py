from django import forms
from django.utils.translation import gettext_lazy as _

from campaign import limits
from rolls.belongings import services
from rolls.play.calls import Call, gm_action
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
