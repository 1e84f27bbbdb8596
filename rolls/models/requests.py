from functools import cached_property
from typing import Any

from django.db import models

from campaign.models import Campaign, Character
from campaign.models.keys import new_key
from campaign.stored import from_json
from rolls.rules.checks import Roll, Words
from rolls.rules.combat.attacks import Attack, WishToParry
from rolls.rules.growth import BuyDot
from rolls.rules.plans import Plan

_PLANS: dict[str, Any] = {plan.kind: plan for plan in (Roll, Attack, WishToParry, Words, BuyDot)}


class Request(models.Model):
    """What waits for the GM's answer or for players' dice. `play/requests/life_cycle` moves it along."""

    class Status(models.TextChoices):
        ASKED = "asked"
        HANDED = "handed"
        # The ends. The row stays for a while, to tell its players and to recognise a late resend.
        SETTLED = "settled"
        # By an open roll that does not quote the player's words, which stay on the card.
        ROLLED = "rolled"
        WITHDRAWN = "withdrawn"
        CALLED_OFF = "called-off"
        LAPSED = "lapsed"

    OPEN = (Status.ASKED.value, Status.HANDED.value)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    key = models.SlugField(default=new_key, unique=True)
    # Who asks, or the first of those who are to roll.
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    status = models.CharField(max_length=10, choices=Status, default=Status.ASKED.value)
    # The keys of the characters whose players see its card, with spaces between them.
    players = models.TextField(blank=True)
    kind = models.CharField(max_length=20)
    plan = models.JSONField()
    # The rolls made so far, by the name of their part.
    gathered = models.JSONField(default=dict)
    token = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.key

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
    def is_open(self) -> bool:
        return self.status in self.OPEN


class Pin(models.Model):
    """A roll that the GM keeps at hand for one character."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    side = models.JSONField()

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"{self.character} {self.side}"
