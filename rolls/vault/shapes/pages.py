"""A page's note is its text. A map's also has a callout for each room: its outline, then what it is linked to."""

import re
from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet

from campaign import limits
from campaign.journal import Recording
from campaign.models import Page, Room
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.text.links import WIKILINK, link_to, title_in
from rolls.vault.notes import VaultNote, callout, paragraphs, take_callouts
from rolls.vault.shapes.base import Properties, Shape, StatedRow, Values, Verdict, checked, numbered

# A page of each of these kinds has one more field, which is a property of the same name.
_OWN: dict[str, str] = {Page.Kind.THREAD: "closed", Page.Kind.CONCLUSION: "needs"}
_YES = {"true", "yes", "oui", "vrai"}
_LINK = re.compile(r"^(scene|page) *: *(.*)\n?", re.MULTILINE | re.IGNORECASE)


class Pages(Shape):
    """A room's value is its name, its outline, and the titles of its scene and its page. An import deletes none."""

    model, most, too_many = Page, limits.PAGES, gettext_noop("A campaign holds at most %(limit)s pages.")

    def rows(self) -> QuerySet[Any]:
        return super().rows().prefetch_related("rooms__scene", "rooms__about")

    def read(self, note: VaultNote, kind: str) -> Values:
        own = _OWN.get(kind, "")
        text = checked(Page, "text", self.with_other_properties(note, note.body, own))
        values = self.read_head(note) | {"kind": kind, "text": text}
        if own == "closed":
            values[own] = fold(note.value(own)) in _YES
        elif own and note.value(own):
            values[own] = checked(Page, own, note.value(own))
        if kind != Page.Kind.MAP:
            return values
        # A room under a secret heading must still hide its part of the picture.
        callouts, values["text"] = take_callouts(values["text"], {"room", "salle"}, even_under_titles=False)
        if len(callouts) > limits.ROOMS:
            raise Refusal(gettext_noop("A map holds at most %(limit)s rooms."), limit=limits.ROOMS)
        return values | _named([_read_room(each.title, each.text) for each in callouts])

    def held(self, rows: Sequence[Page]) -> list[Values]:
        return [
            self.held_head(row, "text")
            | {name: getattr(row, name) for name in ("kind", *_OWN.values())}
            | _named([(one.name, one.outline, str(one.scene or ""), str(one.about or "")) for one in row.rooms.all()])
            for row in rows
        ]

    def write(self, row: Page, held: Values) -> tuple[Properties, str]:
        properties = self.write_head(held) | ({own: held[own]} if (own := _OWN.get(row.kind)) else {})
        # They come first, since a secret passage that is never closed would swallow them.
        rooms = [_write_room(*room) for room in _rooms_in(held).values()]
        return properties, paragraphs(*rooms, held["text"])

    def parts_of(self, row: Page) -> dict[str, Room]:
        rooms = list(row.rooms.all())
        return dict(zip(numbered("room", map(str, rooms)), rooms, strict=True))

    def new_row(self, item: StatedRow) -> Page:
        return Page(campaign=self.campaign, origin=item.path[-limits.PATH :])

    def save(self, recording: Recording, verdicts: Sequence[Verdict]) -> list[Page]:
        pages = super().save(recording, verdicts)
        changed = [(page, each) for page, each in zip(pages, verdicts, strict=True) if _rooms_in(each.changes)]
        scenes, others = (
            {fold(title): pk for title, pk in rows.reverse().values_list("title", "pk")} if changed else {}
            for rows in (self.campaign.scenes.all(), self.campaign.pages.all())
        )
        for page, verdict in changed:
            by_name = self.parts_of(page) | {name: Room.objects.get(pk=pk) for name, pk in verdict.moved_in.items()}
            for name, stated in _rooms_in(verdict.changes).items():
                room = by_name.get(name) or Room(campaign=self.campaign)
                room.page, (room.name, room.outline, scene, about) = page, stated
                room.scene_id, room.about_id = scenes.get(fold(scene)), others.get(fold(about))
                room.save()
        return pages


def _named(rooms: Sequence[tuple[str, ...]]) -> Values:
    return dict(zip(numbered("room", (room[0] for room in rooms)), rooms, strict=True))


def _rooms_in(values: Values) -> Values:
    return {name: room for name, room in values.items() if name.startswith("room.") and room}


def _read_room(name: str, text: str) -> tuple[str, ...]:
    links = {
        sort.lower(): title_in(link["target"]) if (link := WIKILINK.search(written)) else written.strip()
        for sort, written in _LINK.findall(text)
    }
    outline = checked(Room, "outline", " ".join(_LINK.sub("", text).split()))
    return checked(Room, "name", name), outline, links.get("scene", ""), links.get("page", "")


def _write_room(name: str, outline: str, scene: str, about: str) -> str:
    links = [f"{sort}: {link_to(title)}" for sort, title in (("scene", scene), ("page", about)) if title]
    return callout("room", "\n".join([outline, *links]), name)
