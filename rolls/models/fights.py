from django.db import models
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Campaign, Scene
from campaign.models.journalled import Keyed
from campaign.stored import from_json, to_json
from rolls.rules.initiative import Order
from rolls.rules.plans import Recruit

# Format 1 reads as it is: it spells out the defaults, and has no `Fighter.counted`.
STATE_FORMAT = 2


class Fight(Keyed):
    """The whole order is one value, so a fight is undone newest first and its turn never breaks."""

    class Status(models.TextChoices):
        PREPARED = "prepared", _("Prepared")
        RUNNING = "running", _("Running")
        ENDED = "ended", _("Ended")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", verbose_name=_("campaign"))
    name = models.CharField(_("name"), max_length=limits.NAME, blank=True)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PREPARED.value)
    # Where a prepared fight is offered.
    scene = models.ForeignKey(Scene, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("scene"))
    roster = models.JSONField(default=list, blank=True)
    state = models.JSONField(default=dict, blank=True)
    # The key of the entry that started it: the summary adds up the blows since.
    started_by = models.SlugField(blank=True, db_index=False)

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
        """What a prepared fight starts with."""
        return list(from_json(list[Recruit], self.roster))
