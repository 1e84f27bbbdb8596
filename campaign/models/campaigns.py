from collections.abc import Callable
from typing import Any, ClassVar

from django.conf import settings
from django.db import models
from django.dispatch import Signal
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models.declarations import Declaration, InAdmin, InFile
from campaign.models.journalled import JournalledManager, JournalledQuerySet, Keyed
from campaign.models.keys import new_key
from campaign.starters import STARTERS

# The key of a campaign that is half imported or half erased begins with this. No address can hold it.
OFFSTAGE = "~"
# The rolls app keeps the house rules. It adds here its way to tell whether a campaign counts wounds in health levels,
# and it hears this signal, which is sent with a new `campaign`, its preset's `house_rules`, and `with_budget`.
LEVELS_IN_FORCE: list[Callable[["Campaign"], bool]] = []
founded = Signal()


def system_choices() -> list[tuple[str, str]]:
    return [(key, gettext(starter.title)) for key, starter in STARTERS.items()]


class WholeCampaigns(JournalledManager["Campaign"]):
    def get_queryset(self) -> JournalledQuerySet["Campaign"]:
        return super().get_queryset().exclude(key__startswith=OFFSTAGE)


class Campaign(Keyed):
    name = models.CharField(_("name"), max_length=limits.NAME)
    system = models.CharField(_("action system"), max_length=10, choices=system_choices)
    # The date in the game is free words, which everyone reads.
    date = models.CharField(_("date in the game"), max_length=limits.NAME, blank=True)
    revision = models.PositiveBigIntegerField(default=0, editable=False)
    # Something other than the journal last changed at this revision. Most rolls leave it alone.
    table_revision = models.PositiveBigIntegerField(default=0, editable=False)
    # What the players' notebooks show last changed at this revision. No wound or turn moves it.
    story_revision = models.PositiveBigIntegerField(default=0, editable=False)
    # Traits, gear and house rules are cached under it. It is random, so that a rollback never lets one be used twice.
    stamp = models.CharField(max_length=12, default=new_key, editable=False)
    created = models.DateTimeField(_("created"), auto_now_add=True)

    objects: ClassVar[WholeCampaigns] = WholeCampaigns()

    unjournalled_fields = ("revision", "table_revision", "story_revision", "stamp", "created")

    declared = Declaration(
        owner="",
        file=InFile(
            "", always=("house_rules", "traits", "gear", "characters", "fights"), omit=("key", *unjournalled_fields)
        ),
        admin=InAdmin(("name", "system", "created"), sorted_by=("-pk",)),
    )

    class Meta:
        verbose_name = _("campaign")
        verbose_name_plural = _("campaigns")
        constraints = (models.UniqueConstraint(fields=["key"], name="campaign_key"),)

    def __str__(self) -> str:
        return self.name

    @property
    def casters(self) -> "models.QuerySet[Any]":
        return self.characters.filter(entelechie__gt=0, archived=False)

    def get_absolute_url(self) -> str:
        return reverse("screen", args=[self.key])

    def has_levels(self) -> bool:
        return bool(self.pk) and any(in_force(self) for in_force in LEVELS_IN_FORCE)


class Member(models.Model):
    """It makes an account a GM of a campaign."""

    class Role(models.TextChoices):
        OWNER = "owner", _("Owner")
        CO_GM = "co-gm", _("Co-GM")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="members", verbose_name=_("campaign"))
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("user"))
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.OWNER)
    # "Everything since I last copied" starts after the entry with this primary key, in the format last copied.
    copied_through = models.PositiveBigIntegerField(default=0, editable=False)
    copied_as = models.CharField(max_length=10, default="bbcode", editable=False)
    # This GM has read the thread up to the entry with this primary key.
    read_through = models.PositiveBigIntegerField(default=0, editable=False)

    declared = Declaration(file=None, admin=None)

    class Meta:
        verbose_name = _("GM")
        verbose_name_plural = _("GMs")
        constraints = (models.UniqueConstraint(fields=["campaign", "user"], name="member_once"),)

    def __str__(self) -> str:
        return str(self.user)
