from django.db import models
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Campaign, Picture
from campaign.models.declarations import Declaration, InFile
from campaign.models.journalled import Journalled


class Showing(Journalled):
    """This is what the TV shows, until the GM dismisses it. A campaign has one at most."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False, verbose_name=_("campaign"))
    picture = models.ForeignKey(
        Picture, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("picture")
    )
    # It comes from the row with the key `subject`, of this kind among the TV's sources. A pasted picture has neither.
    kind = models.SlugField(blank=True, db_index=False)
    subject = models.SlugField(max_length=60, blank=True, db_index=False)
    # It is for the GM alone, since a picture may be shown before its name is known.
    title = models.CharField(_("title"), max_length=limits.NAME, blank=True)

    declared = Declaration(file=InFile("tv", most=1), admin=None)

    class Meta:
        constraints = (models.UniqueConstraint(fields=["campaign"], name="one_showing"),)

    def __str__(self) -> str:
        return self.title or str(_("Picture"))

    @property
    def ref(self) -> str:
        return "showing:tv"
