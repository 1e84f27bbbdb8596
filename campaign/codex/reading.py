"""Templates take from here all that one viewer reads of a page, a character, a scene or a clue."""

from dataclasses import dataclass
from functools import cached_property
from heapq import nsmallest
from typing import Any

from django.db.models import prefetch_related_objects
from django.utils.safestring import SafeString

from campaign.codex.drawing import draw, link
from campaign.codex.index import is_open
from campaign.codex.links import Found, backlinks, by_title
from campaign.codex.sights import Sight
from campaign.codex.viewers import Viewer
from campaign.models import Meeting, Page, Picture
from campaign.models.pages import TEXTS

MOST_LINKS = 60


@dataclass(frozen=True)
class Reading:
    """The caller has made sure that the viewer knows the row."""

    viewer: Viewer
    row: Any
    all_links: bool = False

    @property
    def sort(self) -> str:
        return Found.of(self.row).sort

    @property
    def title(self) -> str:
        return self.viewer.title_of(self.row)

    @property
    def ref(self) -> str:
        return f"{self.sort}-{self.row.key}"

    @property
    def address(self) -> str:
        return self.viewer.address(self.sort, self.row.key)

    @property
    def picture(self) -> Picture | Sight | None:
        """A player sees the portraits of those whom they have met, and of a map the rooms that were revealed."""
        if self.sort == "page" and self.row.kind == Page.Kind.MAP and self.row.picture and not self.viewer.is_gm:
            return Sight(self.row, self.viewer.character)
        is_seen = self.viewer.is_gm or self.sort != "character" or (self.meetings and not self.row.known_as)
        return self.row.picture if is_seen else None

    @cached_property
    def meetings(self) -> list[Meeting]:
        """The GM reads everyone's, and a player only their own."""
        if self.sort != "character":
            return []
        prefetch_related_objects([self.row], "meetings__knower")
        viewer = self.viewer
        return [each for each in self.row.meetings.all() if viewer.is_gm or each.knower.key == viewer.character]

    @cached_property
    def text(self) -> SafeString:
        """Return the words that are meant for the players who know the row."""
        is_read = self.viewer.is_gm or is_open(self.row)
        return draw(getattr(self.row, TEXTS[self.sort][0]) if is_read else "", self.viewer)

    @cached_property
    def gm_text(self) -> SafeString:
        texts = [getattr(self.row, name) for name in TEXTS[self.sort][1:] if self.viewer.is_gm]
        return draw("".join(texts), self.viewer)

    @cached_property
    def cast(self) -> list[SafeString]:
        roles = self.row.roles.select_related("character") if self.sort == "scene" and self.viewer.is_gm else ()
        return [link(self.viewer, Found.of(role.character)) for role in roles]

    @cached_property
    def clues(self) -> list[SafeString]:
        clues = self.row.clues.all() if self.sort == "scene" and self.viewer.is_gm else ()
        return [link(self.viewer, Found.of(clue)) for clue in clues]

    @cached_property
    def scenes(self) -> list[SafeString]:
        """Return the scenes that link to it and, for the GM, those that hold it, in the order of the story."""
        scenes = self.viewer.known("scene")
        keys = {key for sort, key in self._backlinks if sort == "scene"}
        if self.viewer.is_gm and self.sort in ("character", "clue"):
            holding = {"roles__character" if self.sort == "character" else "clues": self.row}
            keys.update(scenes.filter(**holding).values_list("key", flat=True))
        return [link(self.viewer, Found.of(scene)) for scene in scenes.filter(key__in=keys).only("key", "title")]

    @cached_property
    def backlinks(self) -> list[SafeString]:
        """Of a page that thousands link to, only the titles that are shown are read."""
        shown = set(self._others if self.all_links else nsmallest(MOST_LINKS, self._others))
        # No player reads the links of an NPC whom they know by another name, so these titles need no second look.
        return [link(self.viewer, each, each.title) for each in by_title(self.viewer.campaign, shown)]

    @property
    def more_backlinks(self) -> int:
        return len(self._others) - len(self.backlinks)

    @cached_property
    def _backlinks(self) -> set[tuple[str, str]]:
        return backlinks(self.viewer, self.sort, self.row.key)

    @cached_property
    def _others(self) -> list[tuple[str, str]]:
        return [each for each in self._backlinks if each[0] != "scene"]
