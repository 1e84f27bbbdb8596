from collections.abc import Iterable, Mapping
from typing import Annotated

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from pydantic import Field, StrictInt

from campaign import limits
from campaign.models.characters import Character, Condition
from campaign.models.declarations import Contents, Declaration, InAdmin, InFile, InSearch, in_tab
from campaign.models.gear import Damage
from campaign.models.journalled import Keyed, Values
from campaign.models.traits import Trait
from campaign.models.validators import between, validate_notation
from campaign.stored import Key

_LEVELS = Annotated[dict[Key, Annotated[StrictInt, Field(ge=1, le=limits.RATING)]], Field(max_length=limits.TRAITS)]


def spheres_in_words(levels: Mapping[str, int], traits: Iterable[Trait]) -> str:
    return ", ".join(f"{trait.name} {levels[trait.key]}" for trait in traits if trait.key in levels) or "—"


class SavedSpell(Keyed):
    """From `name` to `until`, but for the note, its fields bear the names of the rules' `Spell`."""

    class Manner(models.TextChoices):
        COINCIDENTAL = "coincidental", _("Coincidental")
        VULGAR = "vulgar", _("Vulgar")
        WITNESSED = "witnessed", _("Witnessed")

    class Effect(models.TextChoices):
        WOUND = "wound", pgettext_lazy("verb", "Wounds")
        HEAL = "heal", _("Heals")
        CONDITION = "condition", _("Gives a condition")

    character = models.ForeignKey(Character, models.CASCADE, related_name="spells", verbose_name=_("character"))
    name = models.CharField(_("name"), max_length=limits.NAME)
    note = models.TextField(_("note"), max_length=limits.NOTES, blank=True)
    # It holds the level used, by the sphere's key.
    spheres = models.JSONField(_("spheres"), default=dict, blank=True)
    manner = models.CharField(_("the effect is"), max_length=12, choices=Manner, default=Manner.COINCIDENTAL.value)
    quintessence = models.PositiveSmallIntegerField(
        _("Quintessence"), default=0, validators=between(0, limits.QUINTESSENCE)
    )
    effect = models.CharField(_("what it does"), max_length=10, choices=Effect, blank=True)
    dice = models.CharField(_("dice"), max_length=limits.NAME, blank=True, validators=[validate_notation])
    per_success = models.BooleanField(_("per success"), default=False)
    damage_kind = models.CharField(_("kind of damage"), max_length=10, choices=Damage, blank=True)
    condition = models.CharField(_("condition"), max_length=limits.NAME, blank=True)
    modifier = models.SmallIntegerField(_("modifier"), default=0, validators=between(-limits.MODIFIER, limits.MODIFIER))
    rounds = models.PositiveSmallIntegerField(
        _("rounds"), null=True, blank=True, validators=between(1, limits.CONDITION_ROUNDS)
    )
    against = models.BooleanField(_("modifies attacks against its bearer"), default=False)
    until = models.CharField(_("lasts until"), max_length=10, choices=Condition.Until, blank=True)
    # If it is empty, its spheres propose the difficulty.
    difficulty = models.PositiveSmallIntegerField(_("difficulty"), null=True, blank=True, validators=between(2, 10))
    needed = models.PositiveSmallIntegerField(
        _("successes needed"), default=1, validators=between(1, limits.SUCCESSES_NEEDED)
    )

    declared = Declaration(
        owner="character",
        file=InFile("spells", most=limits.SPELLS, holds={"spheres": Contents(_LEVELS)}),
        admin=InAdmin(("name", "character", "character__campaign", "effect"), sorted_by=("character", "name")),
        search=InSearch(
            title="name",
            texts=("note",),
            listed=models.Q(character__copy_of=None),
            readable=lambda campaign, character: SavedSpell.objects.filter(
                character__campaign=campaign, character__key=character
            ),
            at_seat=in_tab("sheet"),
        ),
    )

    class Meta:
        verbose_name = _("saved spell")
        verbose_name_plural = _("saved spells")
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return self.character.get_absolute_url()

    def refs_in(self, values: Values) -> list[str]:
        return [Trait(key=key).ref for key in values.get("spheres", ())]
