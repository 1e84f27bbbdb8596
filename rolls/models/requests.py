from functools import cached_property
from typing import Any

from django.db import models
from django.utils import timezone

from campaign import limits
from campaign.models import Campaign, Character
from campaign.models.declarations import Contents, Declaration, InFile
from campaign.models.journal import EVERYONE
from campaign.models.keys import new_key
from campaign.stored import from_json
from rolls.rules.checks import Roll, Words
from rolls.rules.combat.attacks import Attack, WishToParry
from rolls.rules.growth import BuyDot
from rolls.rules.plans import Plan, Side

_PLANS: dict[str, Any] = {plan.kind: plan for plan in (Roll, Attack, WishToParry, Words, BuyDot)}


class Request(models.Model):
    """A request waits for the GM's answer or for players' dice."""

    class Status(models.TextChoices):
        ASKED = "asked"
        HANDED = "handed"
        # The rest are ends. The row stays for a while, to tell its players and to recognise a late resend.
        SETTLED = "settled"
        # An open roll answered it without quoting the player's words, which stay on the card.
        ROLLED = "rolled"
        WITHDRAWN = "withdrawn"
        CALLED_OFF = "called-off"
        LAPSED = "lapsed"

    OPEN = (Status.ASKED.value, Status.HANDED.value)
    SWAPPED = ("status", "players", "gathered")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    key = models.SlugField(default=new_key, unique=True)
    # This character asks, or is the first of those who are to roll.
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.ASKED.value)
    # The players of these characters see its card. Their keys have spaces between them.
    players = models.TextField(blank=True)
    kind = models.CharField(max_length=20)
    plan = models.JSONField()
    # It holds the rolls made so far, by the name of their part.
    gathered = models.JSONField(default=dict)
    token = models.CharField(max_length=64, blank=True)
    # The entry with this key ended it. Undoing or restoring that entry swaps the fields of SWAPPED with `otherwise`.
    ended_by = models.SlugField(blank=True, default="")
    otherwise = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)
    # The post with this key asks for it, and the thread shows its outcome there.
    post = models.SlugField(blank=True, default="", db_index=False)
    # Its words and its dice are for the GM alone. Unless it is orders, the table does not know that it waits.
    private = models.BooleanField(default=False)
    # It is what its character does when their turn next comes.
    is_orders = models.BooleanField(default=False)

    declared = Declaration(file=None, admin=None)

    class Meta:
        ordering = ("pk",)

    @cached_property
    def planned(self) -> Plan:
        plan: Plan = from_json(_PLANS[self.kind], self.plan)
        return plan

    @property
    def is_words(self) -> bool:
        return self.kind == Words.kind

    @property
    def is_dot(self) -> bool:
        return self.kind == BuyDot.kind

    @property
    def is_asked(self) -> bool:
        return self.status == self.Status.ASKED

    @property
    def is_handed(self) -> bool:
        return self.status == self.Status.HANDED

    @property
    def is_posted(self) -> bool:
        """The whole table has read that it waits for the GM. A wish to parry waits only for a blow."""
        return bool(self.post) and not self.private and self.kind != WishToParry.kind

    @property
    def is_whispered(self) -> bool:
        """A parry is rolled within someone else's attack, which a whisper cannot hide."""
        return self.private and self.kind != WishToParry.kind

    @property
    def audience(self) -> str:
        """Return who reads the roll that answers it."""
        return self.character.key if self.is_whispered else EVERYONE

    @property
    def is_open(self) -> bool:
        return self.status in self.OPEN


class Pin(models.Model):
    """The GM keeps this roll at hand for one character."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    side = models.JSONField()

    declared = Declaration(
        owner="character",
        file=InFile("pins", most=limits.PINS, bare="side", holds={"side": Contents(Side, own_key="who")}),
        admin=None,
    )

    class Meta:
        ordering = ("pk",)
