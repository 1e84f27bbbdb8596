from django.db import models

from campaign.models import Campaign
from campaign.models.declarations import Declaration


class DiceCount(models.Model):
    """This is how far the statistics have read the journal, so that a restart does not read it all again."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    is_gm = models.BooleanField()
    counted = models.JSONField(default=dict)

    declared = Declaration(file=None, admin=None)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["campaign", "is_gm"], name="one_dice_count"),)
