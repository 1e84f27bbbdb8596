"""Beside its traits a sheet holds lines, under headings that the GM names."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models.campaigns import Campaign
from campaign.models.characters import Character
from campaign.models.declarations import Declaration, InAdmin, InFile, InSearch, in_tab
from campaign.models.journalled import Keyed
from campaign.models.named import Named
from campaign.models.validators import between


class Heading(Named):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="headings", verbose_name=_("campaign"))
    order = models.PositiveIntegerField(_("order"), default=0)
    players_count = models.BooleanField(_("players can change its numbers"), default=False)

    declared = Declaration(
        file=InFile("headings", most=limits.HEADINGS), admin=InAdmin(("name_en", "name_fr", "campaign", "retired"))
    )

    class Meta:
        verbose_name = _("list")
        verbose_name_plural = _("lists")
        ordering = ("order", "pk")
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="heading_key"),)


class Line(Keyed):
    """A line may be "Tradition" with the note "Verbena", "Allies" with the number 3, or "Gold" with 120."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="lines", verbose_name=_("character"))
    heading = models.ForeignKey(Heading, models.CASCADE, related_name="+", verbose_name=_("list"))
    name = models.CharField(_("name"), max_length=limits.NAME)
    number = models.PositiveIntegerField(_("number"), null=True, blank=True, validators=between(0, limits.LINE_NUMBER))
    note = models.TextField(_("note"), max_length=limits.NOTES, blank=True)
    gm_only = models.BooleanField(_("for the GM alone"), default=False)

    declared = Declaration(
        owner="character",
        # The limit holds once for the lines that a player sees, and once for the GM's own.
        file=InFile("lines", most=2 * limits.LINES),
        admin=InAdmin(("heading", "name", "number", "note", "gm_only"), inside="character"),
        search=InSearch(
            title="name",
            texts=("note",),
            listed=models.Q(character__copy_of=None),
            readable=lambda campaign, character: Line.objects.filter(
                character__campaign=campaign, character__key=character, gm_only=False, heading__retired=False
            ),
            at_seat=in_tab("sheet"),
            label=lambda line: line.heading,
        ),
    )

    class Meta:
        verbose_name = _("line of a list")
        verbose_name_plural = _("lines of lists")
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return self.character.get_absolute_url()
