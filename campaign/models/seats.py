import secrets

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models.campaigns import Campaign
from campaign.models.characters import Character
from campaign.models.declarations import Declaration, InSearch, in_tab
from campaign.models.keys import new_key

PREVIEW_PREFIX = "preview-"


def new_secret() -> str:
    return secrets.token_urlsafe(18)


class Seat(models.Model):
    """It is a player's place at the table or, with no character, the shared TV's."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="seats")
    character = models.OneToOneField(Character, models.CASCADE, null=True, related_name="seat")
    key = models.SlugField(default=new_key, unique=True, editable=False)
    secret = models.CharField(max_length=40, default=new_secret, unique=True, editable=False)
    notes = models.TextField(_("private notes"), max_length=limits.NOTES, blank=True)
    # Its player has read the thread up to the entry with this primary key.
    read_through = models.PositiveBigIntegerField(default=0, editable=False)

    declared = Declaration(
        file=None,
        admin=None,
        search=InSearch(
            texts=("notes",),
            readable=lambda campaign, character: campaign.seats.filter(character__key=character),
            private=True,
            at_seat=in_tab("sheet"),
            label=lambda _seat: _("private notes"),
        ),
    )

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=["campaign"], condition=models.Q(character=None), name="one_tv_seat"),
        )

    def __str__(self) -> str:
        return str(self.character or _("Shared screen"))

    def get_absolute_url(self) -> str:
        return reverse("seat", args=[self.key])

    @property
    def preview_key(self) -> str:
        """Used for `key` in any of the seat's addresses, it only looks on, even in a browser that holds the seat."""
        return PREVIEW_PREFIX + self.key

    @property
    def is_preview(self) -> bool:
        return self.key.startswith(PREVIEW_PREFIX)

    @property
    def invite_path(self) -> str:
        return reverse("join", args=[self.secret])


class OpenStream(models.Model):
    """A seat has this page open. It is in the database, so that every server process knows who is connected."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="streams")
    page = models.CharField(max_length=64, blank=True)
    expires = models.DateTimeField()

    declared = Declaration(owner="seat", file=None, admin=None)


class Invitation(models.Model):
    """This one-use link makes a co-GM or, with no campaign, just an account."""

    issuer = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    campaign = models.ForeignKey(Campaign, models.CASCADE, null=True, related_name="+")
    key = models.SlugField(default=new_key, unique=True, editable=False)
    secret = models.CharField(max_length=40, default=new_secret, unique=True, editable=False)
    expires = models.DateTimeField()

    declared = Declaration(file=None, admin=None)

    class Meta:
        default_permissions = ()
        permissions = (("bring_newcomers", "Can invite co-GMs who have no account"),)

    def get_absolute_url(self) -> str:
        return reverse("invitation", args=[self.secret])

    @property
    def opens_account(self) -> bool:
        """It is asked when the link is used, so taking the permission back also covers the links already sent."""
        return self.issuer.has_perm("campaign.bring_newcomers")
