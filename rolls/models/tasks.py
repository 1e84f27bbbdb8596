from operator import attrgetter

from django.db import models
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Campaign, Character, Trait
from campaign.models.declarations import UNKNOWN, Contents, Declaration, Flaws, InAdmin, InFile
from campaign.models.journalled import Keyed
from campaign.models.validators import between
from campaign.refusal import Refusal
from campaign.stored import Json
from rolls.rules.checks import Roll
from rolls.rules.state import TaskFigures

# Play cannot reach this: a roll adds 300 at most, and a task with no limit may take many that add nothing.
_PLENTY = 30_000


def _flaws(tasks: list[Json]) -> Flaws:
    """Whether a last roll can still be rolled is for the rules to say, when the GM continues the task."""
    for place, task in enumerate(tasks):
        for member in ("opens", "opposed", "targets"):
            if getattr(task["last_roll"], member, None):
                yield Refusal(UNKNOWN), (place, "last_roll", member)


class Task(Keyed):
    """Whether it is open, done or failed follows from its figures."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", verbose_name=_("campaign"))
    name = models.CharField(_("name"), max_length=limits.NAME)
    total = models.PositiveSmallIntegerField(_("total to reach"), validators=between(1, limits.TASK_TOTAL))
    most_rolls = models.PositiveSmallIntegerField(
        _("rolls allowed"), null=True, blank=True, validators=between(1, limits.TASK_ROLLS)
    )
    secret = models.BooleanField(_("secret"), default=False)
    progress = models.PositiveSmallIntegerField(_("progress"), default=0, validators=between(0, _PLENTY))
    rolls = models.PositiveSmallIntegerField(_("rolls made"), default=0, validators=between(0, _PLENTY))
    botched = models.BooleanField(_("ruined by a botch"), default=False)
    put_away = models.BooleanField(_("put away"), default=False)
    # "Continue" repeats this plan of the last roll into it.
    last_roll = models.JSONField(default=dict, blank=True)

    declared = Declaration(
        file=InFile(
            "tasks",
            holds={
                "last_roll": Contents(Roll, names={"sides.*.who": Character, "sides.*.traits.*": Trait}, own_key="task")
            },
            flaws=_flaws,
        ),
        admin=InAdmin(("name", "campaign", "progress", "total", "secret", "put_away"), sorted_by=("put_away",)),
    )

    class Meta:
        verbose_name = _("long task")
        verbose_name_plural = _("long tasks")
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="task_key"),)

    def __str__(self) -> str:
        return self.name

    @property
    def figures(self) -> TaskFigures:
        return TaskFigures(*attrgetter(*TaskFigures._fields)(self))
