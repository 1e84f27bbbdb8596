from django.db import models

from campaign.models import Campaign, Character
from campaign.models.keys import new_key


class Request(models.Model):
    """A roll that is waiting: a player's, for the GM's word, or the GM's, for a player's dice."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    key = models.SlugField(default=new_key, unique=True)
    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    from_player = models.BooleanField()
    plan = models.JSONField()
    # The faces gathered so far, by part of the roll: {"part": {"faces": [...], "typed": bool}}.
    gathered = models.JSONField(default=dict)
    # Whose dice are still to come: {a character's key: part}.
    awaited = models.JSONField(default=dict)
    token = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.key


class Pin(models.Model):
    """A roll that the GM keeps at hand for one character."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="+")
    side = models.JSONField()

    class Meta:
        ordering = ("pk",)

    def __str__(self) -> str:
        return f"{self.character} {self.side}"
