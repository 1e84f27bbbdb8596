"""Besides clues and pages, the players' notebooks hold people met, private words, and the party's page."""

import datetime

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models.campaigns import Campaign
from campaign.models.characters import Character
from campaign.models.declarations import Declaration, InAdmin, InFile, InSearch, in_tab
from campaign.models.journalled import Journalled, Keyed
from campaign.models.seats import Seat
from campaign.models.validators import between


class Meeting(Journalled):
    """A player's character first saw this NPC there and then. From then on the player reads its name and portrait."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", verbose_name=_("campaign"))
    character = models.ForeignKey(Character, models.CASCADE, related_name="meetings")
    knower = models.ForeignKey(Character, models.CASCADE, related_name="+", verbose_name=_("known to"))
    # These are the playing scene's title and the date in the game as they were then.
    place = models.CharField(_("scene"), max_length=limits.NAME, blank=True)
    date = models.CharField(_("date in the game"), max_length=limits.NAME, blank=True)
    # The real day is an ordinal, since the journal keeps values as JSON.
    day = models.PositiveIntegerField(editable=False, validators=between(1, datetime.date.max.toordinal()))

    declared = Declaration(file=InFile("meetings", most=10_000_000), admin=None)

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=["knower", "character"], name="met_once"),)

    def __str__(self) -> str:
        return str(self.knower)

    @property
    def ref(self) -> str:
        return f"meeting:{self.character_id}.{self.knower_id}"

    @property
    def real_day(self) -> datetime.date:
        return datetime.date.fromordinal(self.day)

    @classmethod
    def of(cls, campaign: Campaign, character: str) -> models.QuerySet["Meeting"]:
        return cls.objects.filter(campaign=campaign, knower__key=character)


class Jotting(models.Model):
    """These are a player's private words on a page, a person, a scene or a clue. No journal or file has them."""

    seat = models.ForeignKey(Seat, models.CASCADE, related_name="jottings", db_index=False)
    # These two name the row that they are about: its model's name, and its key.
    sort = models.CharField(max_length=12)
    key = models.CharField(max_length=60)
    text = models.TextField(_("private notes"), max_length=limits.NOTES)

    declared = Declaration(
        owner="seat",
        file=None,
        admin=None,
        search=InSearch(
            texts=("text",),
            readable=lambda campaign, character: Jotting.objects.filter(
                seat__campaign=campaign, seat__character__key=character
            ),
            private=True,
            at_seat=lambda row, seat: reverse("seat_look_up", args=[seat.key, f"{row.sort}-{row.key}"]),
            label=lambda _row: _("private notes"),
        ),
    )

    class Meta:
        constraints = (models.UniqueConstraint(fields=["seat", "sort", "key"], name="jotting_once"),)


class PartyPage(Keyed):
    """Every player reads all of it and writes in it, and so does the GM."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="party_pages", verbose_name=_("campaign"))
    text = models.TextField(_("text"), max_length=limits.PARTY_PAGE, blank=True)

    declared = Declaration(
        file=InFile("party_page", most=1),
        admin=InAdmin(("campaign",)),
        search=InSearch(
            texts=("text",),
            shared=True,
            readable=lambda campaign, _character: campaign.party_pages.all(),
            at_seat=in_tab("clues"),
        ),
    )

    class Meta:
        verbose_name = _("party page")
        verbose_name_plural = _("party pages")
        constraints = (
            models.UniqueConstraint(fields=["campaign"], name="one_party_page"),
            models.UniqueConstraint(fields=["campaign", "key"], name="party_page_key"),
        )

    def __str__(self) -> str:
        return str(_("Party page"))

    def get_absolute_url(self) -> str:
        return reverse("overview", args=[self.campaign.key])
