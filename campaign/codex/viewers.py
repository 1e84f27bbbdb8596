"""A viewer reads a text, and knows of only some rows."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, Self

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse

from campaign.models import Campaign, Character, Clue, Meeting, Page, Scene, Seat
from campaign.models.pages import Spoilers

# A link leads to a row of one of these sorts. Where several have the same name, the first sort wins.
SORTS: dict[str, Any] = {"page": Page, "character": Character, "scene": Scene, "clue": Clue}


@dataclass(frozen=True)
class Viewer:
    """With only a campaign, it is the whole table, who read what all of them may and have no link to follow.

    Make one for each drawing: it keeps some of what it reads.
    """

    campaign: Campaign
    character: str = ""
    seat: str = ""
    is_gm: bool = False
    _keys: dict[str, set[str]] | None = field(default=None, compare=False, repr=False)

    @classmethod
    def gm(cls, campaign: Campaign) -> Self:
        return cls(campaign, is_gm=True)

    @classmethod
    def at(cls, seat: Seat) -> Self:
        """The shared screen reads as the whole table does."""
        return cls(seat.campaign, seat.character.key, seat.key) if seat.character else cls(seat.campaign)

    def known(self, sort: str) -> QuerySet[Any]:
        """Return the rows of this sort whose name this viewer may read."""
        rows: QuerySet[Any] = SORTS[sort].objects.filter(campaign=self.campaign)
        if self.is_gm:
            return rows
        if sort == "character":
            met = Meeting.of(self.campaign, self.character).filter(character=OuterRef("pk"))
            return rows.filter(Q(is_player=True, hidden=False) | Q(key=self.character) | Exists(met))
        if sort == "scene":
            return Scene.shown_in(self.campaign)
        return (Page if sort == "page" else Clue).known_to(self.campaign, self.character)

    def known_among(self, sort: str, keys: set[str]) -> set[str]:
        if self.is_gm or not keys:
            return keys
        if self._keys:
            return keys & self._keys[sort]
        return set(self._known_keys(sort).filter(key__in=keys))

    @cached_property
    def _known_keys(self) -> Callable[[str], QuerySet[Any, str]]:
        """Building the query takes longer than running it."""
        return cache(lambda sort: self.known(sort).order_by().values_list("key", flat=True))

    def as_of_now(self) -> Self:
        """Read once all that the viewer knows, before drawing hundreds of texts."""
        return replace(self, _keys={sort: set(self._known_keys(sort).all()) for sort in SORTS})

    @cached_property
    def spoilers(self) -> Spoilers:
        return Spoilers(self.campaign.pk)

    def title_of(self, row: object) -> str:
        return row.told_title if isinstance(row, Scene | Character) and not self.is_gm else str(row)

    def looked_up(self, ref: str) -> Any:
        """Return the row that an address names. What the viewer does not know is missing, like what does not exist."""
        sort, _, key = ref.partition("-")
        if sort not in SORTS:
            raise Http404
        return get_object_or_404(self.known(sort), key=key)

    def knows(self) -> Q:
        """Return the condition on labels or links that keeps those of the rows that this viewer knows."""
        known = Q()
        for sort in () if self.is_gm else SORTS:
            known |= Q(Q(sort=sort), Exists(self.known(sort).filter(key=OuterRef("key"))))
        return known

    def address(self, sort: str, key: str) -> str:
        """Return where this viewer reads the row, if anywhere."""
        if self.is_gm:
            return reverse("look_up", args=[self.campaign.key, f"{sort}-{key}"])
        return reverse("seat_look_up", args=[self.seat, f"{sort}-{key}"]) if self.seat else ""
