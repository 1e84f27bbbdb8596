"""The codex holds pages, who knows them, the pictures that texts embed, and the index of names and links."""

from dataclasses import dataclass
from functools import cached_property

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from campaign import limits
from campaign.models.campaigns import Campaign
from campaign.models.characters import Known
from campaign.models.declarations import Declaration, InAdmin, InFile, InSearch
from campaign.models.journalled import Keyed
from campaign.models.named import aliases_field
from campaign.models.pictures import Picture
from campaign.models.scenes import Scene
from campaign.models.validators import between
from campaign.text.links import parts_of, retitled, without_titles

# These fields hold Markdown, by their model's name. The first is for players who know the row, any other for the GM.
TEXTS = {
    "page": ("text",),
    "character": ("description", "gm_notes"),
    "scene": ("players_text", "gm_text"),
    "clue": ("text", "gm_note"),
}


class Page(Keyed):
    """A new page is the GM's alone. Those to whom it is given read its title, its picture and its open text."""

    class Kind(models.TextChoices):
        PLACE = "place", _("Place")
        GROUP = "group", pgettext_lazy("kind of page", "Group")
        THING = "thing", _("Thing")
        THREAD = "thread", _("Thread")
        CONCLUSION = "conclusion", _("Conclusion")
        MAP = "map", _("Map")
        RULE = "rule", _("House rule")
        OTHER = "other", pgettext_lazy("kind of page", "Other")

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pages", verbose_name=_("campaign"))
    title = models.CharField(_("title"), max_length=limits.NAME)
    aliases = aliases_field()
    kind = models.CharField(_("kind"), max_length=12, choices=Kind, default=Kind.OTHER.value)
    text = models.TextField(_("text"), max_length=limits.PAGE_TEXT, blank=True)
    picture = models.ForeignKey(
        Picture, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("picture")
    )
    # It means something for a thread only.
    closed = models.BooleanField(pgettext_lazy("thread", "closed"), default=False)
    # A conclusion is reached when the party knows this many of the clues that it links to.
    needs = models.PositiveSmallIntegerField(
        _("clues needed"), default=1, validators=between(1, limits.CONCLUSION_CLUES)
    )
    # The path of its note in a vault, such as "Places/Quay.md".
    origin = models.CharField(max_length=limits.PATH, blank=True, editable=False)

    declared = Declaration(
        file=InFile("pages", most=limits.PAGES),
        admin=InAdmin(("title", "kind", "campaign"), sorted_by=("title",)),
        search=InSearch(
            title="title",
            texts=("text",),
            gm_texts=("aliases",),
            readable=lambda campaign, character: Page.known_to(campaign, character),  # noqa: PLW0108
            label=lambda page: page.get_kind_display() if page.kind != "other" else _("page"),
        ),
    )

    class Meta:
        verbose_name = _("page")
        verbose_name_plural = _("pages")
        ordering = ("pk",)
        indexes = (models.Index(fields=["campaign", "kind"], name="page_kind"),)
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="page_key"),)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("look_up", args=[self.campaign.key, f"page-{self.key}"])

    @classmethod
    def known_to(cls, campaign: Campaign, character: str) -> models.QuerySet["Page"]:
        given = PageKnowledge.open_to(campaign, character).filter(page=models.OuterRef("pk"))
        return cls.objects.filter(models.Exists(given), campaign=campaign)


class PageKnowledge(Known):
    page = models.ForeignKey(Page, models.CASCADE, related_name="knowledge")
    # The entry with this key gave it.
    learnt_in = models.SlugField(blank=True, db_index=False)

    declared = Declaration(file=InFile("page_knowledge", most=10_000_000), admin=InAdmin(("knower",), inside="page"))

    class Meta:
        verbose_name = _("known page")
        verbose_name_plural = _("known pages")
        ordering = ("pk",)
        constraints = (
            models.UniqueConstraint(fields=["page", "knower"], name="page_known_once"),
            models.UniqueConstraint(fields=["page"], condition=models.Q(knower=None), name="page_known_to_all_once"),
        )

    @property
    def ref(self) -> str:
        return f"page-knowledge:{self.page_id}.{self.knower_id or 'all'}"


class Attachment(Keyed):
    """It gives a picture the name by which texts embed it, such as "img/quay.jpg"."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="attachments", verbose_name=_("campaign"))
    name = models.CharField(_("name"), max_length=limits.PATH)
    picture = models.ForeignKey(Picture, models.CASCADE, related_name="+", verbose_name=_("picture"))

    declared = Declaration(file=InFile("attachments"), admin=None)

    class Meta:
        ordering = ("pk",)
        constraints = (models.UniqueConstraint(fields=["campaign", "key"], name="attachment_key"),)

    def __str__(self) -> str:
        return self.name


class Label(models.Model):
    """Links find a row by this title or alias. `codex/index` derives these, and nothing else writes them."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    # These two name the row: its model's name, and its key.
    sort = models.CharField(max_length=12)
    key = models.CharField(max_length=60)
    title = models.TextField()
    # This is the title or the alias, folded, and `stem` is the part of it that a link is looked up by.
    whole = models.TextField()
    stem = models.TextField()
    is_alias = models.BooleanField(default=False)
    # For a clue it is the key of its scene, and for what came from a vault its folded path.
    within = models.TextField(blank=True)

    declared = Declaration(file=None, admin=None)

    class Meta:
        indexes = (
            models.Index(fields=["campaign", "stem"], name="label_stem"),
            models.Index(fields=["campaign", "key"], name="label_row"),
        )


class Link(models.Model):
    """The texts of a row link to this target, which may lead nowhere. `codex/index` derives these too."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    # These two name the row that holds the link.
    sort = models.CharField(max_length=12)
    key = models.CharField(max_length=60)
    # It is as written, such as "People/Roche#Debts". Labels are looked up by the next two.
    target = models.TextField()
    stem = models.TextField()
    anchor = models.TextField(blank=True)
    # It stands in words that whoever knows the row may read.
    is_open = models.BooleanField(default=False)
    # It stands there as an embedded picture.
    is_shown = models.BooleanField(default=False)

    declared = Declaration(file=None, admin=None)

    class Meta:
        indexes = (
            models.Index(fields=["campaign", "stem"], name="link_stem"),
            models.Index(fields=["campaign", "anchor"], name="link_anchor"),
            models.Index(fields=["campaign", "key"], name="link_row"),
        )


def conclusion_names(campaign: int) -> set[str]:
    conclusions = Page.objects.filter(campaign=campaign, kind=Page.Kind.CONCLUSION).values("key")
    return set(Label.objects.filter(campaign=campaign, sort="page", key__in=conclusions).values_list("stem", flat=True))


def players_titles(campaign: int) -> dict[str, str]:
    """Return them by each folded name that the GM has for their scenes, but for those that lead to something else."""
    scenes = Scene.objects.filter(campaign=campaign).exclude(players_title="")
    rows = scenes.values_list("title", "aliases", "players_title")
    titles = {parts_of(name).whole: told for title, aliases, told in rows for name in (*aliases.splitlines(), title)}
    others = Label.objects.filter(campaign=campaign, stem__in=titles, is_alias=False).exclude(sort="clue")
    taken = set(others.exclude(sort="scene", key__in=scenes.values("key")).values_list("stem", flat=True))
    return {name: told for name, told in titles.items() if name not in taken}


@dataclass
class Spoilers:
    """It reads a campaign's once, for any number of texts, so it must not outlast a write."""

    campaign: int

    @cached_property
    def _names(self) -> tuple[set[str], dict[str, str]]:
        return conclusion_names(self.campaign), players_titles(self.campaign)

    def cut_from(self, text: str) -> str:
        if "[[" not in text and "](" not in text:
            return text
        conclusions, titles = self._names
        return retitled(without_titles(text, conclusions), titles)


def unspoilt(text: str, campaign: int) -> str:
    """A link reads as its target's title, and that may be what the players are to find out."""
    return Spoilers(campaign).cut_from(text)
