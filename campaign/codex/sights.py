"""A sight is what one player, or the whole table, sees of a map."""

from dataclasses import dataclass
from functools import cached_property
from threading import BoundedSemaphore, Lock

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.urls import reverse
from django.utils.crypto import salted_hmac

from campaign.memo import Memo
from campaign.models import Campaign, Page, PageKnowledge, Picture, Room, RoomKnowledge
from campaign.pictures.masking import Stroke, covers, masked
from campaign.pictures.store import content_of

DIGEST_LENGTH = 32
# The TV and the phones all ask for the same picture at once, and it is painted for the first.
_painted, _turns, _painters = Memo[bytes](16), Memo[Lock](64), BoundedSemaphore(2)


def maps_in(campaign: Campaign) -> QuerySet[Page]:
    return campaign.pages.filter(kind=Page.Kind.MAP).exclude(picture=None).select_related("picture").defer("text")


def maps_seen(campaign: Campaign, character: str) -> QuerySet[Page]:
    """A revealed room brings its map's title and picture. The text comes only if the page is given."""
    given = PageKnowledge.open_to(campaign, character).filter(page=OuterRef("pk"))
    entered = RoomKnowledge.open_to(campaign, character).values("room__page")
    return maps_in(campaign).filter(Exists(given) | Q(pk__in=entered))


@dataclass(frozen=True)
class Sight:
    """Templates show it as they do a picture."""

    page: Page
    character: str = ""

    @property
    def picture(self) -> Picture:
        assert self.page.picture
        return self.page.picture

    @property
    def width(self) -> int:
        return self.picture.width

    @property
    def height(self) -> int:
        return self.picture.height

    @property
    def url(self) -> str:
        return reverse("map_picture", args=[self.page.key, self.digest + self.character])

    @cached_property
    def _all_rooms(self) -> list[Room]:
        return list(self.page.rooms.select_related("scene").defer("scene__gm_text", "scene__players_text"))

    @cached_property
    def rooms(self) -> list[Room]:
        known = RoomKnowledge.open_to(self.page.campaign_id, self.character).filter(room__page=self.page)
        ids = set(known.values_list("room", flat=True))
        return [room for room in self._all_rooms if room.pk in ids]

    @cached_property
    def _strokes(self) -> list[Stroke]:
        """Where rooms overlap the hidden one wins, unless the revealed one lies inside it, as a house in a district."""
        hidden = [_Shape(room) for room in self._all_rooms if room not in self.rooms]
        revealed, layers = [_Shape(room) for room in self.rooms], []
        enclosed = [other for other in hidden if any(shown.holds(other) for shown in revealed)]
        for shown in revealed:
            near = [other for other in hidden if other.touches(shown)]
            cuts = [
                Stroke("blend" if other in enclosed else "hide", other.corners)
                for other in sorted(near, key=lambda other: other.area)
                if not other.holds(shown)
            ]
            layers.append((len(near) - len(cuts), [Stroke("show", shown.corners), *cuts]))
        # A house comes last, or its district would cover it when it is cut out of another room.
        strokes = [stroke for _, layer in sorted(layers, key=lambda each: each[0]) for stroke in layer]
        return strokes + [Stroke("mark", room.corners) for room in self.rooms if room.holds_the_party]

    @cached_property
    def digest(self) -> str:
        """It changes with the pixels, and tells nothing else."""
        painting = repr((self.picture.key, self._strokes if self._all_rooms else None))
        return salted_hmac("map", painting, algorithm="sha256").hexdigest()[:DIGEST_LENGTH]

    def content(self) -> bytes | None:
        """It can take a second, so never call it under a campaign's lock."""
        with _turns.get(self.digest, Lock):
            if painted := _painted.find(self.digest):
                return painted
            whole = content_of(self.picture)
            if not (whole and self._all_rooms):
                return whole
            with _painters:
                return _painted.get(self.digest, lambda: masked(whole, self._strokes))


def table_sight(picture: Picture | None) -> Sight | None:
    """A clue, a scene or a portrait that has the picture of a map with rooms shows what all have seen of that map."""
    room = picture and Room.objects.filter(page__picture=picture).order_by("pk").first()
    return Sight(room.page) if room else None


def as_revealed(picture: Picture | None) -> str:
    """Return an ending for its address that changes with its masking, so that an open page fetches it again."""
    return f"?{sight.digest}" if (sight := table_sight(picture)) else ""


class _Shape:
    def __init__(self, room: Room) -> None:
        self.corners = room.corners
        self.spans = [(min(axis), max(axis)) for axis in zip(*self.corners, strict=True)]
        self.area = room.extent

    def touches(self, other: "_Shape") -> bool:
        return all(a < d and c < b for (a, b), (c, d) in zip(self.spans, other.spans, strict=True))

    def holds(self, other: "_Shape") -> bool:
        is_around = all(a <= c and d <= b for (a, b), (c, d) in zip(self.spans, other.spans, strict=True))
        return is_around and other.area < self.area and covers(self.corners, other.corners)
