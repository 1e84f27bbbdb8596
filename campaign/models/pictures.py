from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from campaign.models.campaigns import Campaign


class Picture(models.Model):
    """Never changed once made, so an undo only has to move a link."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pictures", verbose_name=_("campaign"))
    # A digest of the bytes: a key means the same picture in every campaign, so an address needs nothing else.
    key = models.SlugField(max_length=60, editable=False)
    width = models.PositiveSmallIntegerField(_("width"))
    height = models.PositiveSmallIntegerField(_("height"))
    sent = models.DateTimeField(_("created"), default=timezone.now)

    class Meta:
        verbose_name = _("picture")
        verbose_name_plural = _("pictures")
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="picture_key"),)

    def __str__(self) -> str:
        return f"{self.width} × {self.height} ({self.key[:4]})"

    @property
    def url(self) -> str:
        """The same for every reader."""
        return reverse("picture", args=[self.key])


class PictureFile(models.Model):
    """In the database, so a backup stays one file. In a table apart, so that listing pictures never loads them."""

    picture = models.OneToOneField(Picture, models.CASCADE, primary_key=True, related_name="+")
    content = models.BinaryField()

    def __str__(self) -> str:
        return str(self.picture)
