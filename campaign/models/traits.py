from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from campaign import limits
from campaign.models.campaigns import Campaign
from campaign.models.declarations import Declaration, InAdmin, InFile
from campaign.models.named import Named
from campaign.models.validators import between

_RANGE = between(0, limits.RATING)
# Only attributes and skills are added up in a roll.
ROLLED = models.Q(kind__in=("attribute", "skill"))


class Trait(Named):
    class Kind(models.TextChoices):
        ATTRIBUTE = "attribute", _("Attribute")
        SKILL = "skill", _("Skill")
        SPHERE = "sphere", _("Sphere")
        GAUGE = "gauge", _("Gauge")

    class Group(models.TextChoices):
        PHYSICAL = "physical", _("Physical")
        SOCIAL = "social", _("Social")
        MENTAL = "mental", _("Mental")
        TALENTS = "talents", _("Talents")
        SKILLS = "skills", pgettext_lazy("group of skills", "Skills")
        KNOWLEDGES = "knowledges", _("Knowledges")
        WAY = "way", _("Way")
        FIELD = "field", _("Field")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="traits", verbose_name=_("campaign"))
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    group = models.CharField(_("group"), max_length=12, choices=Group, blank=True)
    minimum = models.PositiveSmallIntegerField(_("minimum"), default=0, validators=_RANGE)
    maximum = models.PositiveSmallIntegerField(_("maximum"), default=5, validators=_RANGE)
    start = models.PositiveSmallIntegerField(_("value on a new sheet"), default=0, validators=_RANGE)
    starts_full = models.BooleanField(_("the gauge starts full"), default=False)
    # These three are for gauges.
    players_spend = models.BooleanField(_("players may lower it"), default=True)
    players_raise = models.BooleanField(_("players may raise it"), default=True)
    refills = models.BooleanField(_("a rest refills it"), default=False)
    order = models.PositiveIntegerField(_("order"), default=0)

    declared = Declaration(
        file=InFile("traits", most=limits.TRAITS, always=("minimum", "maximum")),
        admin=InAdmin(("name_en", "name_fr", "campaign", "kind", "group", "minimum", "maximum", "retired")),
    )

    class Meta:
        verbose_name = _("trait")
        verbose_name_plural = _("traits")
        ordering = ("order", "pk")
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="trait_key"),)

    def get_absolute_url(self) -> str:
        return reverse("edit_trait", args=[self.campaign.key, self.key])

    @property
    def default(self) -> int:
        """A character that has no rating in this trait has this value."""
        return max(self.minimum, self.start)

    @property
    def is_gauge(self) -> bool:
        return self.kind == self.Kind.GAUGE
