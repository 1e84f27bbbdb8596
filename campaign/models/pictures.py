from django.db import models
from django.utils.translation import gettext_lazy as _

from campaign.models.campaigns import Campaign
from campaign.models.keys import new_key


class Picture(models.Model):
    """Never changed once made, so an undo only has to move a link. In the database, so a backup stays one file."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures", verbose_name=_("campaign"))
    key = models.SlugField(max_length=60, default=new_key, editable=False)
    width = models.PositiveSmallIntegerField(_("width"))
    height = models.PositiveSmallIntegerField(_("height"))
    content = models.BinaryField()

    class Meta:
        verbose_name = _("picture")
        verbose_name_plural = _("pictures")
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="picture_key"),)

    def __str__(self) -> str:
        return self.key
