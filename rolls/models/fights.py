from typing import Annotated

from django.db import models
from django.utils.translation import gettext_lazy as _
from pydantic import Field
from typing_extensions import TypedDict

from campaign import limits
from campaign.models import Campaign, Character, Entry, Scene
from campaign.models.declarations import KEY_IN_USE, TOO_MANY, Contents, Declaration, Flaws, InAdmin, InFile
from campaign.models.journalled import Keyed
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Json, Key, from_json, to_json
from rolls.rules.initiative import Order
from rolls.rules.plans import Recruit

# Format 1 reads as it is: it spells out the defaults, and has no `Fighter.counted`.
STATE_FORMAT = 2


class _GivenFighter(TypedDict):
    side: object


class _GivenOrder(TypedDict):
    round: object
    fighters: Annotated[list[_GivenFighter], Field(fail_fast=True)]


def _flaws(fights: list[Json]) -> Flaws:
    for place in [place for place, fight in enumerate(fights) if fight["status"] == Fight.Status.RUNNING][1:]:
        yield Refusal(gettext_noop("Only one fight can be running.")), (place, "status")
    for place, fight in enumerate(fights):
        order, path, seen = fight["order"] or Order(), (place, "order", "fighters"), set()
        for rank, fighter in enumerate(order.fighters):
            if fighter.key in seen:
                yield Refusal(KEY_IN_USE, key=fighter.key), (*path, rank, "key")
            seen.add(fighter.key)
            if fighter.stood and not fighter.present:
                yield Refusal(gettext_noop("A fighter who has left cannot hold the turn.")), (*path, rank, "stood")
        if len(order.present) > limits.FIGHTERS:
            yield Refusal(TOO_MANY, limit=limits.FIGHTERS), path


class Fight(Keyed):
    """The whole order is one value, so a fight is undone newest first and its turn never breaks."""

    class Status(models.TextChoices):
        PREPARED = "prepared", _("Prepared")
        RUNNING = "running", _("Running")
        ENDED = "ended", _("Ended")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", verbose_name=_("campaign"))
    name = models.CharField(_("name"), max_length=limits.NAME, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PREPARED.value)
    # A prepared fight is offered in this scene.
    scene = models.ForeignKey(Scene, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("scene"))
    # A prepared fight that has been started is kept, but is no longer offered.
    fought = models.BooleanField(_("already fought"), default=False)
    roster = models.JSONField(default=list, blank=True)
    state = models.JSONField(default=dict, blank=True)
    # The entry with this key started it, and the summary adds up the blows since.
    started_by = models.SlugField(blank=True, db_index=False)

    declared = Declaration(
        file=InFile(
            "fights",
            always=("status",),
            holds={
                "roster": Contents(
                    Annotated[list[Recruit], Field(max_length=limits.FIGHTERS, fail_fast=True)],
                    names={"*.key": Character},
                ),
                "state": Contents(
                    Order,
                    names={"fighters.*.key": Character},
                    member="order",
                    constants={"format": STATE_FORMAT},
                    given=_GivenOrder,
                ),
                "started_by": Contents(Key, names={"": Entry}),
            },
            flaws=_flaws,
        ),
        admin=InAdmin(("title", "campaign", "scene", "status", "round_number")),
    )

    class Meta:
        verbose_name = _("fight")
        verbose_name_plural = _("fights")
        constraints = (
            models.UniqueConstraint(fields=["campaign", "key"], name="fight_key"),
            models.UniqueConstraint(
                fields=["campaign"], condition=models.Q(status="running"), name="one_running_fight"
            ),
        )

    def __str__(self) -> str:
        return self.name or str(_("Fight"))

    @property
    def order(self) -> Order:
        order: Order = from_json(Order, {name: value for name, value in self.state.items() if name != "format"})
        return order

    @order.setter
    def order(self, order: Order) -> None:
        self.state = {"format": STATE_FORMAT, **to_json(Order, order)}

    @property
    def recruits(self) -> list[Recruit]:
        """A prepared fight starts with these."""
        return list(from_json(list[Recruit], self.roster))
