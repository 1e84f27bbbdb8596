"""A feature adds a section to the players' notebooks with `@in_notebook`, in its `parts` module.

A section is drawn again only after `story_changed`, so the feature also declares a follower that calls it.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from campaign.access.seats import Visit
from campaign.live.regions import Part
from campaign.models import Campaign, Jotting, direct

# Given a seat and a stretch of the section's list, newest first, it returns one part for each thing there.
Lister = Callable[[Visit, slice], list[Part]]


class Section(NamedTuple):
    place: int
    # This is also the name of its region.
    name: str
    title: object
    parts: Lister


SECTIONS: list[Section] = []
# So many come with the page, and the older ones are asked for as many at a time.
LISTED = 20
# One more tells whether there are older ones.
NEWEST = slice(0, LISTED + 1)


def in_notebook(name: str, title: object, *, place: int) -> Callable[[Lister], Lister]:
    """The clues have the place 10, the party's page 20, the maps 25, the pages 30 and the people 40."""

    def declare(parts: Lister) -> Lister:
        SECTIONS.append(Section(place, name, title, parts))
        SECTIONS.sort(key=lambda section: section.place)
        return parts

    return declare


def story_changed(campaign: Campaign) -> None:
    """Call it under the campaign's lock."""
    direct.update(Campaign, "story_revision = revision", id=campaign.pk)


def jottings(visit: Visit, sort: str, keys: Iterable[str]) -> dict[str, str]:
    """Return the player's private words on these rows, by key. A GM who looks on gets none."""
    if visit.preview or not (keys := list(keys)):
        return {}
    return dict(Jotting.objects.filter(seat=visit.seat.pk, sort=sort, key__in=keys).values_list("key", "text"))
