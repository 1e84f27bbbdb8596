from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.dice import parse
from campaign.health import DamagePool
from campaign.models.campaigns import Campaign
from campaign.models.declarations import Declaration, InAdmin, InFile
from campaign.models.named import Named
from campaign.models.traits import Trait
from campaign.models.validators import between, validate_notation

BARE_HANDS = "bare-hands"
# The starter weapons with these keys do bashing damage.
_BLUNT = (BARE_HANDS, "club")
POOL_FIELDS = ("pool", "adds_strength", "damage_kind")


class Damage(models.TextChoices):
    BASHING = "bashing", _("bashing")
    LETHAL = "lethal", _("lethal")
    AGGRAVATED = "aggravated", _("aggravated")


class Gear(Named):
    class Kind(models.TextChoices):
        WEAPON = "weapon", _("Weapon")
        ARMOUR = "armour", _("Armour")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="gear", verbose_name=_("campaign"))
    kind = models.CharField(_("kind"), max_length=10, choices=Kind)
    dice = models.CharField(_("damage dice"), max_length=80, blank=True, validators=[validate_notation])
    skill = models.ForeignKey(Trait, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("skill"))
    unparriable = models.BooleanField(_("cannot be parried"), default=False)
    protection = models.PositiveSmallIntegerField(_("protection"), default=0, validators=between(0, limits.RATING))
    # These three are for health levels. While the pool is empty, the weapon has what its dice suggest.
    pool = models.PositiveSmallIntegerField(_("damage pool"), null=True, blank=True, validators=between(0, limits.DICE))
    adds_strength = models.BooleanField(_("Strength adds to the pool"), default=False)
    damage_kind = models.CharField(_("kind of damage"), max_length=10, choices=Damage, default=Damage.LETHAL.value)

    declared = Declaration(
        file=InFile("gear", most=limits.GEAR),
        admin=InAdmin(
            ("name_en", "name_fr", "campaign", "kind", "dice", "protection", "retired"),
            sorted_by=("-kind",),
            offers={"skill": models.Q(kind=Trait.Kind.SKILL)},
        ),
    )

    class Meta:
        verbose_name = _("weapon or armour")
        verbose_name_plural = _("weapons and armour")
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="gear_key"),)

    def get_absolute_url(self) -> str:
        return reverse("edit_gear", args=[self.campaign.key, self.key])

    @property
    def is_weapon(self) -> bool:
        return self.kind == self.Kind.WEAPON

    @property
    def damage_pool(self) -> DamagePool:
        if self.pool is None:
            return DamagePool.proposed(
                parse(self.dice or "1D10"), is_shot=self.unparriable, is_blunt=self.key in _BLUNT
            )
        return DamagePool._make(getattr(self, name) for name in POOL_FIELDS)
