from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models.campaigns import Campaign
from campaign.models.characters import Character, Known
from campaign.models.declarations import Declaration, InAdmin, InFile, InSearch
from campaign.models.journalled import Journalled, Keyed
from campaign.models.named import aliases_field
from campaign.models.pictures import Picture
from campaign.models.traits import ROLLED, Trait
from campaign.models.validators import between

# A clue's roll adds these up, in the order of the roll panel.
CLUE_TRAITS = ("first_trait", "second_trait", "third_trait")


def _optional(model: type[models.Model], label: Any) -> Any:
    return models.ForeignKey(model, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=label)


class Scene(Keyed):
    """Once it is playing, the players may know its `told_title`, their text and its picture, and nothing else of it."""

    class Status(models.TextChoices):
        PREPARED = "prepared", _("Prepared")
        PLAYING = "playing", _("Playing")
        PLAYED = "played", _("Played")

    SHOWN = (Status.PLAYING.value, Status.PLAYED.value)

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="scenes", verbose_name=_("campaign"))
    title = models.CharField(_("title"), max_length=limits.NAME)
    players_title = models.CharField(_("players' title"), max_length=limits.NAME, blank=True)
    aliases = aliases_field()
    gm_text = models.TextField(_("GM's text"), max_length=limits.PAGE_TEXT, blank=True)
    players_text = models.TextField(_("players' text"), max_length=limits.NOTES, blank=True)
    picture = _optional(Picture, _("picture"))
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.PREPARED.value)
    order = models.PositiveIntegerField(_("order"), default=0)
    improvised = models.BooleanField(_("made up during play"), default=False)

    declared = Declaration(
        file=InFile("scenes", most=limits.SCENES),
        admin=InAdmin(("title", "campaign", "status", "order")),
        search=InSearch(
            title="title",
            players_title="players_title",
            texts=("players_text",),
            gm_texts=("gm_text", "aliases", "players_title"),
            readable=lambda campaign, _character: Scene.shown_in(campaign),
        ),
    )

    class Meta:
        verbose_name = _("scene")
        verbose_name_plural = _("scenes")
        ordering = ("order", "pk")
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="scene_key"),)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("edit_scene", args=[self.campaign.key, self.key])

    @property
    def told_title(self) -> str:
        return self.players_title or self.title

    @classmethod
    def shown_in(cls, campaign: Campaign) -> models.QuerySet["Scene"]:
        return campaign.scenes.filter(status__in=cls.SHOWN)


class Role(Journalled):
    """This NPC comes on when the scene is played."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="roles", db_index=False)
    character = models.ForeignKey(Character, models.CASCADE, related_name="+", verbose_name=_("character"))

    declared = Declaration(
        owner="scene",
        file=InFile("cast", bare="character"),
        admin=InAdmin(("character",), inside="scene", offers={"character": models.Q(is_player=False, archived=False)}),
    )

    class Meta:
        verbose_name = _("NPC in a scene")
        verbose_name_plural = _("NPCs in a scene")
        constraints = (models.UniqueConstraint(fields=["scene", "character"], name="role_once"),)

    def __str__(self) -> str:
        return str(self.character)

    @property
    def ref(self) -> str:
        return f"role:{self.scene_id}.{self.character_id}"


class PastSearch(Keyed):
    """The party has searched the scene with this roll, so the clues that it missed no longer count on being found."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="searches", db_index=False)
    # It holds the keys of the traits and the difficulty, such as "investigation+perception@7".
    roll = models.CharField(max_length=200)

    declared = Declaration(owner="scene", file=InFile("searches"), admin=None)

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=["scene", "key"], name="past_search_key"),)


class Clue(Keyed):
    """With no trait a search cannot find it: the GM hands it out. With no scene it is a loose handout."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="clues", verbose_name=_("campaign"))
    scene = models.ForeignKey(
        Scene, models.SET_NULL, null=True, blank=True, related_name="clues", verbose_name=_("scene")
    )
    title = models.CharField(_("title"), max_length=limits.NAME)
    text = models.TextField(_("text"), max_length=limits.NOTES, blank=True)
    gm_note = models.TextField(_("note for the GM"), max_length=limits.NOTES, blank=True)
    picture = _optional(Picture, _("picture"))
    first_trait = _optional(Trait, _("first trait"))
    second_trait = _optional(Trait, _("second trait"))
    third_trait = _optional(Trait, _("third trait"))
    # If it is empty, the system's usual difficulty holds.
    difficulty = models.SmallIntegerField(
        _("difficulty"), null=True, blank=True, validators=between(-limits.MODIFIER, limits.MODIFIER)
    )
    # Any success reaches 0.
    needed = models.PositiveSmallIntegerField(
        _("successes or margin needed"), default=0, validators=between(0, limits.SUCCESSES_NEEDED)
    )

    declared = Declaration(
        file=InFile("clues"),
        admin=InAdmin(("title", "scene", "campaign"), sorted_by=("scene",), offers=dict.fromkeys(CLUE_TRAITS, ROLLED)),
        search=InSearch(
            title="title",
            texts=("text",),
            gm_texts=("gm_note",),
            readable=lambda campaign, character: Clue.known_to(campaign, character),  # noqa: PLW0108
        ),
    )

    class Meta:
        verbose_name = _("clue")
        verbose_name_plural = _("clues")
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="clue_key"),)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        page = self.scene.get_absolute_url() if self.scene else reverse("scenes", args=[self.campaign.key])
        return f"{page}#clue-{self.key}"

    @classmethod
    def known_to(cls, campaign: Campaign, character: str) -> models.QuerySet["Clue"]:
        learnt = Knowledge.open_to(campaign, character).filter(clue=models.OuterRef("pk"))
        return cls.objects.filter(models.Exists(learnt), campaign=campaign)

    @property
    def is_public(self) -> bool:
        return any(row.knower_id is None for row in self.knowledge.all())

    @property
    def trait_ids(self) -> list[int]:
        return [pk for name in CLUE_TRAITS if (pk := getattr(self, f"{name}_id"))]


class Knowledge(Known):
    clue = models.ForeignKey(Clue, models.CASCADE, related_name="knowledge")
    # The entry with this key told it. Those who learnt a clue in the same entry know that the others did.
    learnt_in = models.SlugField(blank=True, db_index=False)

    declared = Declaration(file=InFile("knowledge", most=10_000_000), admin=InAdmin(("knower",), inside="clue"))

    class Meta:
        verbose_name = _("known clue")
        verbose_name_plural = _("known clues")
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(fields=["clue", "knower"], name="known_once"),
            models.UniqueConstraint(fields=["clue"], condition=models.Q(knower=None), name="known_to_all_once"),
        )

    @property
    def ref(self) -> str:
        return f"knowledge:{self.clue_id}.{self.knower_id or 'all'}"
