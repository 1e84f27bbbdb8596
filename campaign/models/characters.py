from dataclasses import dataclass
from typing import Any, Self

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.health import Track
from campaign.models.campaigns import Campaign
from campaign.models.declarations import (
    NO_SUCH_KEY,
    Declaration,
    Flaws,
    InAdmin,
    InFile,
    InSearch,
    declarations,
    declare,
    in_tab,
)
from campaign.models.gear import Gear
from campaign.models.journalled import Journalled, Keyed
from campaign.models.keys import new_key
from campaign.models.named import aliases_field
from campaign.models.pictures import Picture
from campaign.models.traits import Trait
from campaign.models.validators import between
from campaign.refusal import Refusal
from campaign.stored import Json, Who


@dataclass(frozen=True, kw_only=True)
class Detail:
    """It says what becomes of a character's field. Journals and files keep that field's name, so never rename it."""

    # A player's sheet editor neither shows it nor accepts it.
    secret: bool
    # It is in the sheet editor. The admin site has every field.
    edited: bool = True
    # A duplicate or a copy for a fight starts with the original's value, and otherwise with the default.
    copied: bool = True
    # Play changes it too, so a new value does not mean that someone else has edited the sheet.
    moves_in_play: bool = False


def _copies_of_copies(characters: list[Json]) -> Flaws:
    copies = {each["key"] for each in characters if each["copy_of"]}
    for place, character in enumerate(characters):
        if character["copy_of"] in copies:
            yield Refusal(NO_SUCH_KEY, key=character["copy_of"]), (place, "copy_of")


def _marks(label: Any) -> "models.PositiveSmallIntegerField[int, int]":
    field: models.PositiveSmallIntegerField[int, int] = models.PositiveSmallIntegerField(
        label, default=0, validators=between(0, limits.VITALITY)
    )
    return declare(field, Detail(secret=False, copied=False, moves_in_play=True))


class Character(Keyed):
    class Soaks(models.TextChoices):
        BASHING = "", _("bashing damage")
        LETHAL = "lethal", _("bashing and lethal damage")
        ALL = "all", _("all damage")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="characters", verbose_name=_("campaign"))
    name = declare(models.CharField(_("name"), max_length=limits.NAME), Detail(secret=False, copied=False))
    is_player = declare(models.BooleanField(_("player character"), default=True), Detail(secret=True))
    entelechie = declare(
        models.PositiveSmallIntegerField(_("Arete"), default=0, validators=between(0, limits.ENTELECHIE)),
        Detail(secret=False),
    )
    vitality = declare(
        models.PositiveSmallIntegerField(_("vitality"), validators=between(0, limits.VITALITY)),
        Detail(secret=False, copied=False, moves_in_play=True),
    )
    max_vitality = declare(
        models.PositiveSmallIntegerField(_("maximum vitality"), validators=between(1, limits.VITALITY)),
        Detail(secret=False),
    )
    # An invented NPC rolls this many dice, or has these chances, in every roll whose traits are all left unset.
    figure = declare(
        models.PositiveSmallIntegerField(
            _("one figure for all rolls"),
            null=True,
            blank=True,
            validators=between(1, limits.RATING),
            help_text=_("Dice or chances, for every roll whose traits are not set. Empty it to use only the traits."),
        ),
        Detail(secret=True),
    )
    # These four are for health levels, where the other boxes lost are lethal and 0 vitality is not yet death.
    bashing = _marks(_("bashing marks"))
    aggravated = _marks(_("aggravated marks"))
    killed = declare(
        models.BooleanField(_("dead, not just incapacitated"), default=False),
        Detail(secret=False, copied=False, moves_in_play=True),
    )
    soaks = declare(
        models.CharField(_("soaks with Stamina"), max_length=10, choices=Soaks, blank=True, default=""),
        Detail(secret=True),
    )
    description = declare(models.TextField(_("description"), max_length=limits.NOTES, blank=True), Detail(secret=False))
    # Imports have put all sorts of prose in an NPC's description, so no player reads it until this is set.
    shows_description = declare(
        models.BooleanField(_("players who meet this NPC read the description"), default=False),
        Detail(secret=True),
    )
    aliases = declare(aliases_field(), Detail(secret=True, copied=False))
    gm_notes = declare(models.TextField(_("GM's notes"), max_length=limits.NOTES, blank=True), Detail(secret=True))
    in_scene = declare(models.BooleanField(_("in scene"), default=True), Detail(secret=True, moves_in_play=True))
    hidden = declare(
        models.BooleanField(_("hidden from the players"), default=False), Detail(secret=True, moves_in_play=True)
    )
    shows_vitality = declare(
        models.BooleanField(_("players see the vitality as numbers"), default=False), Detail(secret=True)
    )
    open_to_player = declare(
        models.BooleanField(_("its player may edit the sheet"), default=False), Detail(secret=True, copied=False)
    )
    away = declare(
        models.BooleanField(_("its player is away, and is never waited on"), default=False),
        Detail(secret=True, edited=False, copied=False, moves_in_play=True),
    )
    companion = declare(
        models.BooleanField(_("travels with the party, and fights on its side"), default=False),
        Detail(secret=True, edited=False, copied=False, moves_in_play=True),
    )
    captive = declare(
        models.BooleanField(_("in the party's hands, and fights only if named"), default=False),
        Detail(secret=True, edited=False, copied=False, moves_in_play=True),
    )
    archived = declare(
        models.BooleanField(_("archived"), default=False), Detail(secret=True, edited=False, copied=False)
    )
    picture = declare(
        models.ForeignKey(
            Picture, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("portrait")
        ),
        Detail(secret=False, edited=False),
    )
    copy_of = models.ForeignKey("self", models.SET_NULL, null=True, editable=False, related_name="copies")
    # Players last saw this name, and read only that until they see the NPC again. `codex/index` sets it.
    known_as = models.CharField(max_length=limits.NAME, blank=True, default="", editable=False)
    # It is random, not counted: an undo puts the old one back, and a count would then be used twice.
    version = models.CharField(max_length=12, default=new_key, editable=False)

    declared = Declaration(
        file=InFile("characters", always=("is_player", "in_scene"), omit=("version",), flaws=_copies_of_copies),
        admin=InAdmin(
            ("name", "campaign", "is_player", "vitality", "max_vitality", "in_scene", "hidden", "archived"),
            sorted_by=("archived", "-is_player"),
            maximums={"vitality": "max_vitality"},
        ),
        search=InSearch(
            title="name",
            players_title="known_as",
            texts=("description",),
            gm_texts=("gm_notes", "aliases", "known_as"),
            withheld_if="known_as",
            shown_if=("is_player", "shows_description"),
            listed=models.Q(copy_of=None),
            readable=lambda campaign, character: campaign.characters.filter(key=character),
            at_seat=lambda row, seat: in_tab("sheet")(row, seat) if row.pk == seat.character_id else "",
        ),
    )

    class Meta:
        verbose_name = _("character")
        verbose_name_plural = _("characters")
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="character_key"),)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("character", args=[self.campaign.key, self.key])

    @property
    def told_title(self) -> str:
        return self.known_as or self.name

    @property
    def who(self) -> Who:
        return Who(key=self.key, name=self.name)

    @property
    def alive(self) -> bool:
        return self.vitality > 0

    @property
    def track(self) -> Track:
        return Track.of(self.vitality, self.max_vitality, self.bashing, self.aggravated)


DETAILS = declarations(Character, Detail)


class Known(Journalled):
    """A character knows of a row. With no character the whole table does, the shared screen and later arrivals too."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", verbose_name=_("campaign"))
    knower = models.ForeignKey(
        Character, models.CASCADE, null=True, blank=True, related_name="+", verbose_name=_("known to")
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.knower or _("Everyone"))

    @classmethod
    def open_to(cls, campaign: Campaign | int, character: str) -> models.QuerySet[Self]:
        """With no character's key, return what the whole table knows."""
        return cls.objects.filter(models.Q(knower=None) | models.Q(knower__key=character), campaign=campaign)


class Rating(Journalled):
    """A character with no rating in a trait has the trait's default. A gauge's value is its maximum."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="ratings", db_index=False)
    trait = models.ForeignKey(Trait, models.CASCADE, related_name="+", verbose_name=_("trait"))
    value = models.PositiveSmallIntegerField(_("value"), validators=between(0, limits.RATING))
    current = models.PositiveSmallIntegerField(_("points left"), default=0, validators=between(0, limits.RATING))
    speciality = models.CharField(_("speciality"), max_length=limits.NAME, blank=True)

    declared = Declaration(
        owner="character",
        file=InFile("ratings", most=limits.TRAITS),
        admin=InAdmin(
            ("trait", "value", "current", "speciality"),
            inside="character",
            sorted_by=("trait__order",),
            maximums={"current": "value"},
        ),
    )

    class Meta:
        verbose_name = _("rating")
        verbose_name_plural = _("ratings")
        constraints = (models.UniqueConstraint(fields=["character", "trait"], name="rating_once"),)

    def __str__(self) -> str:
        return f"{self.trait} {self.value}"

    @property
    def ref(self) -> str:
        return f"rating:{self.character_id}.{self.trait_id}"


class Carried(Journalled):
    """Readied means in hand for a weapon, worn for armour."""

    character = models.ForeignKey(Character, models.CASCADE, related_name="carried", db_index=False)
    gear = models.ForeignKey(Gear, models.CASCADE, related_name="+", verbose_name=_("weapon or armour"))
    readied = models.BooleanField(_("in hand or worn"), default=False)

    declared = Declaration(
        owner="character",
        file=InFile("carried", most=limits.GEAR),
        admin=InAdmin(("gear", "readied"), inside="character"),
    )

    class Meta:
        verbose_name = _("carried item")
        verbose_name_plural = _("carried items")
        constraints = (models.UniqueConstraint(fields=["character", "gear"], name="carried_once"),)

    def __str__(self) -> str:
        return str(self.gear)

    @property
    def ref(self) -> str:
        return f"carried:{self.character_id}.{self.gear_id}"


class Condition(Keyed):
    class Until(models.TextChoices):
        FIGHT = "fight", _("the fight ends")
        REST = "rest", _("the next rest")

    character = models.ForeignKey(Character, models.CASCADE, related_name="conditions")
    name = models.CharField(_("name"), max_length=limits.NAME)
    modifier = models.SmallIntegerField(_("modifier"), default=0, validators=between(-limits.MODIFIER, limits.MODIFIER))
    rounds = models.PositiveSmallIntegerField(
        _("rounds"), null=True, blank=True, validators=between(1, limits.CONDITION_ROUNDS)
    )
    # Rests count these down.
    days = models.PositiveSmallIntegerField(_("days"), null=True, blank=True, validators=between(1, limits.REST_DAYS))
    against = models.BooleanField(_("modifies attacks against its bearer"), default=False)
    until = models.CharField(_("lasts until"), max_length=10, choices=Until, blank=True, default="")
    secret = models.BooleanField(_("secret"), default=False)

    declared = Declaration(
        owner="character",
        file=InFile("conditions"),
        admin=InAdmin(("name", "modifier", "against", "rounds", "days", "until", "secret"), inside="character"),
    )

    class Meta:
        verbose_name = _("condition")
        verbose_name_plural = _("conditions")
        ordering = ("pk",)

    def __str__(self) -> str:
        return self.name
