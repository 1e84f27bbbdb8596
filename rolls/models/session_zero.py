"""The budget for new characters, the link through which newcomers make one, and what they have made so far."""

import re
from dataclasses import fields
from typing import Any, Self

from django.core.validators import RegexValidator
from django.db import models
from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Campaign, Character, Seat
from campaign.models.campaigns import founded
from campaign.models.declarations import Declaration, InAdmin, InFile
from campaign.models.journalled import Journalled
from campaign.models.keys import new_key
from campaign.models.seats import new_secret
from campaign.models.validators import between
from rolls.rules.dice.budget import Allowance
from rolls.systems import SYSTEMS

_FIGURES = RegexValidator(
    r"\A[0-9]{1,3}([ ,/]+[0-9]{1,3})*\Z", _("Write one number, or one for each group, such as 7 5 3.")
)


def _by_group(label: Any) -> "models.CharField[str, str]":
    return models.CharField(label, max_length=40, blank=True, validators=[_FIGURES])


def _figure(label: Any) -> "models.PositiveSmallIntegerField[int, int]":
    return models.PositiveSmallIntegerField(label, default=0, validators=between(0, limits.RATING))


def _optional(label: Any) -> "models.PositiveSmallIntegerField[int | None, int | None]":
    return models.PositiveSmallIntegerField(label, null=True, blank=True, validators=between(0, limits.RATING))


class Budget(Journalled):
    """Its fields are those of an `Allowance`, which explains them. A campaign has one budget at most."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+", verbose_name=_("campaign"))
    attribute = _by_group(_("dots of attributes"))
    skill = _by_group(_("dots of skills"))
    sphere = _optional(_("dots of spheres"))
    background = _optional(_("dots of backgrounds"))
    arete = _optional(_("starting Arete"))
    willpower = _optional(_("starting Willpower"))
    attribute_base = _figure(_("dots that each attribute starts with"))
    highest_skill = _optional(_("highest skill without freebies"))
    highest_arete = _optional(_("highest Arete"))
    arete_in_skills = _figure(_("dots of skills that a dot of Arete takes"))
    freebies = _figure(_("freebies"))
    price_attribute = _optional(_("a further dot of an attribute"))
    price_skill = _optional(_("a further dot of a skill"))
    price_sphere = _optional(_("a further dot of a sphere"))
    price_background = _optional(_("a further dot of a background"))
    price_arete = _optional(_("a further dot of Arete"))
    price_willpower = _optional(_("a further dot of Willpower"))

    declared = Declaration(file=InFile("budget", most=1), admin=InAdmin(("campaign", "attribute", "skill", "freebies")))

    class Meta:
        verbose_name = _("budget for characters")
        verbose_name_plural = _("budgets for characters")

    def __str__(self) -> str:
        return str(self.campaign)

    def get_absolute_url(self) -> str:
        return reverse("budget", args=[self.campaign.key])

    @property
    def ref(self) -> str:
        return "budget"

    @classmethod
    def of(cls, campaign: Campaign) -> Self | None:
        return cls.objects.filter(campaign=campaign).first()

    @classmethod
    def usual(cls, campaign: Campaign) -> Self:
        """Return the action system's own, unsaved."""
        usual = vars(SYSTEMS[campaign.system].budget)
        written = {name: " ".join(map(str, value)) for name, value in usual.items() if isinstance(value, tuple)}
        return cls(campaign=campaign, **usual | written)

    @property
    def allowance(self) -> Allowance:
        values = {field.name: getattr(self, field.name) for field in fields(Allowance)}
        for name in ("attribute", "skill"):
            values[name] = tuple(map(int, re.findall("[0-9]+", values[name])))
        return Allowance(**values)


@receiver(founded)
def _offer_budget(campaign: Campaign, with_budget: bool, **_signal: Any) -> None:
    if with_budget:
        Budget.usual(campaign).save()


class OpenLink(models.Model):
    """Whoever has it may start a character. Closing it deletes the row, so the next link is another."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+")
    secret = models.CharField(max_length=40, default=new_secret, unique=True, editable=False)

    declared = Declaration(file=None, admin=None)

    def get_absolute_url(self) -> str:
        return reverse("begin_character", args=[self.secret])


class NewcomerQuerySet(models.QuerySet["Newcomer"]):
    def unapproved(self) -> Self:
        made = Character.objects.filter(campaign=models.OuterRef("campaign"), key=models.OuterRef("character_key"))
        return self.filter(~models.Exists(made))


class Newcomer(models.Model):
    """It is a character in the making, which is no part of the campaign until the GM approves it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    link = models.ForeignKey(OpenLink, models.SET_NULL, null=True, related_name="+")
    # Its seat will have these two, so the browser that made the character already holds that seat.
    key = models.SlugField(default=new_key, unique=True, editable=False)
    secret = models.CharField(max_length=40, unique=True, editable=False)
    # The values bear the names of a sheet's. Each line is its list's key, its name, its number and its note.
    values = models.JSONField(default=dict)
    lines = models.JSONField(default=list)
    submitted = models.BooleanField(default=False)
    # The GM sent it back with this.
    word = models.TextField(_("a word for the player"), max_length=limits.NOTES, blank=True)
    # It is approved for as long as this character exists, which follows every undo and restore.
    character_key = models.SlugField(blank=True, db_index=False)

    objects = NewcomerQuerySet.as_manager()
    declared = Declaration(file=None, admin=None)

    def __str__(self) -> str:
        return str(self.values["name"])

    def get_absolute_url(self) -> str:
        return reverse("newcomer", args=[self.key])

    @property
    def is_approved(self) -> bool:
        return self.campaign.characters.filter(key=self.character_key).exists()

    def seat(self, character: Character | None = None) -> Seat:
        """Return the seat to come, unsaved. Its private notes begin with what the player confided to the GM."""
        notes = self.values.get("gm_notes", "")
        return Seat(campaign=self.campaign, character=character, key=self.key, secret=self.secret, notes=notes)
