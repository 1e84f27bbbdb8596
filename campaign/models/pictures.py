from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaign.models.campaigns import Campaign
from campaign.models.declarations import Declaration


class Picture(models.Model):
    """A picture never changes once it is made, so an undo only has to move a link."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures", verbose_name=_("campaign"))
    # It is a digest of the bytes, and so means the same picture in every campaign: an address needs nothing else.
    key = models.SlugField(max_length=60, editable=False)
    width = models.PositiveSmallIntegerField(_("width"))
    height = models.PositiveSmallIntegerField(_("height"))
    sent = models.DateTimeField(_("created"), default=timezone.now)

    # The campaign file and the admin site each have code of their own for pictures.
    declared = Declaration(file=None, admin=None)

    class Meta:
        verbose_name = _("picture")
        verbose_name_plural = _("pictures")
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="picture_key"),)

    def __str__(self) -> str:
        return f"{self.width} × {self.height} ({self.key[:4]})"

    @property
    def url(self) -> str:
        """The address is the same for every reader."""
        return reverse("picture", args=[self.key])


class PictureFile(models.Model):
    """The bytes are in the database, so a backup stays one file, and in a table apart, so no list loads them."""

    picture = models.OneToOneField(Picture, models.CASCADE, primary_key=True, related_name="+")
    content = models.BinaryField()

    declared = Declaration(owner="picture", file=None, admin=None)
