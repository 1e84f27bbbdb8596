"""A map is a page whose picture is cut into rooms. Players see only the rooms that were revealed to them."""

from math import prod

from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models.campaigns import Campaign
from campaign.models.characters import Known
from campaign.models.declarations import Declaration, InFile
from campaign.models.journalled import Keyed
from campaign.models.pages import Page
from campaign.models.scenes import Scene

_PERCENT = r"(?:100|[0-9]{1,2}(?:\.[0-9]{1,3})?)"
_CORNER = f"{_PERCENT},{_PERCENT}"
_OUTLINE = RegexValidator(
    rf"\A{_CORNER}(?: {_CORNER}){{2,}}\Z",
    _("An outline has three corners or more, in percent of the picture, such as 10,10 40,10 40,32.5"),
)


class Room(Keyed):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="rooms", verbose_name=_("campaign"))
    page = models.ForeignKey(Page, models.CASCADE, related_name="rooms")
    name = models.CharField(_("name"), max_length=limits.NAME)
    # It is in percent, so it still fits when the picture is replaced by a larger one.
    outline = models.CharField(_("outline"), max_length=limits.OUTLINE, validators=[_OUTLINE])
    # Playing this scene reveals the room, and marks it as where the party is.
    scene = models.ForeignKey(Scene, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("scene"))
    about = models.ForeignKey(Page, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("page"))

    declared = Declaration(file=InFile("rooms", most=limits.PAGES * limits.ROOMS), admin=None)

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="room_key"),)

    def __str__(self) -> str:
        return self.name

    @property
    def corners(self) -> tuple[tuple[float, float], ...]:
        return tuple((float(x), float(y)) for x, y in (corner.split(",") for corner in self.outline.split()))

    @property
    def extent(self) -> float:
        """Return the area of the rectangle around it."""
        return float(prod(max(axis) - min(axis) for axis in zip(*self.corners, strict=True)))

    @property
    def is_public(self) -> bool:
        return any(row.knower_id is None for row in self.knowledge.all())

    @property
    def holds_the_party(self) -> bool:
        return bool(self.scene and self.scene.status == Scene.Status.PLAYING)


class RoomKnowledge(Known):
    room = models.ForeignKey(Room, models.CASCADE, related_name="knowledge")

    declared = Declaration(file=InFile("room_knowledge", most=10_000_000), admin=None)

    class Meta:
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(fields=["room", "knower"], name="room_known_once"),
            models.UniqueConstraint(fields=["room"], condition=models.Q(knower=None), name="room_known_to_all_once"),
        )

    @property
    def ref(self) -> str:
        return f"room-knowledge:{self.room_id}.{self.knower_id or 'all'}"
