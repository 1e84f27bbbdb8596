"""The thread is the story in the journal, oldest first. It is read a stretch at a time, from any entry."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.safestring import SafeString

from campaign.codex.drawing import draw
from campaign.codex.viewers import Viewer
from campaign.journal.corrections import Correction
from campaign.journal.readers import Reader, draw_entries, listed
from campaign.models import Entry, Picture
from campaign.models.facts import Facts, Group, kinds_in, mention
from rolls.models import Request
from rolls.post.entries import Narration, Post, Reminder
from rolls.rules.checks import Words

STRETCH = 40
# The thread opens on at least this many entries, of which a few have been read already.
_OPENING, _READ_AGAIN = 20, 2


class ThreadItem(NamedTuple):
    entry: Entry
    facts: Facts
    html: SafeString
    # These entries settle the request that it carries.
    outcomes: list["ThreadItem"]
    # It settles the request of this post, which is in an earlier stretch.
    answers: Facts | None = None
    is_waiting: bool = False
    # The GM reads what a player's post said before it was corrected.
    first_said: str | None = None


class Stretch(NamedTuple):
    items: list[ThreadItem]
    # These are keys: of its oldest and newest entries, and of the one that follows it.
    first: str
    last: str
    next: str
    has_earlier: bool


@dataclass(frozen=True)
class Thread:
    viewer: Viewer
    # Given an entry and a picture that it embeds, it returns where this viewer gets that picture.
    picture_at: Callable[[Entry, Picture], str] | None = None

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.viewer.is_gm, self.viewer.character)

    @cached_property
    def entries(self) -> QuerySet[Entry]:
        """Return them newest first."""
        story = self.reader.entries(self.viewer.campaign).filter(undone_by=None, told__isnull=False)
        story = story.exclude(kind__in=kinds_in(Group.UPKEEP) + kinds_in(Group.UNDOS))
        if self.viewer.is_gm:
            return story
        return story.filter(~Q(kind=Reminder.KIND) | Q(told_index__contains=mention(self.viewer.character)))

    def position(self, key: str) -> int:
        """An entry that has been undone still marks its place."""
        return self.reader.entries(self.viewer.campaign).values_list("pk", flat=True).get(key=key)

    def opening(self, read_through: int) -> Stretch:
        """One who has never read it starts near its end."""
        start = min(list(self.entries.values_list("pk", flat=True)[:_OPENING]), default=0)
        if read_through:
            read = self.entries.filter(pk__lte=read_through).values_list("pk", flat=True)[:_READ_AGAIN]
            start = min(start, min(list(read), default=0))
        return self.starting_at(start)

    def starting_at(self, position: int) -> Stretch:
        found = list(self.entries.filter(pk__gte=position).reverse()[: STRETCH + 1])
        return self._stretch(found[:STRETCH], found[STRETCH].key if found[STRETCH:] else "")

    def before(self, position: int) -> Stretch:
        return self._stretch(list(self.entries.filter(pk__lt=position)[:STRETCH])[::-1], "")

    def _stretch(self, entries: list[Entry], following: str) -> Stretch:
        if not entries:
            return Stretch([], "", "", "", has_earlier=False)
        has_earlier = self.entries.filter(pk__lt=entries[0].pk).exists()
        return Stretch(list(self.items(entries)), entries[0].key, entries[-1].key, following, has_earlier)

    def items(self, entries: list[Entry]) -> Iterator[ThreadItem]:
        """`entries` are oldest first. What settles a request goes under its post, where that is among them."""
        campaign, keys = self.viewer.campaign, [entry.key for entry in entries]
        drawn = {
            one.key: one for one in draw_entries(listed(campaign.entries.filter(key__in=keys)), campaign, self.reader)
        }
        under = {
            key: next(filter(None, (part.under for part in one.facts.find(Facts))), "") for key, one in drawn.items()
        }
        earlier = self.entries.filter(key__in=set(under.values()) - {"", *keys}).order_by()
        quoted = {entry.key: self.reader.facts(entry) for entry in earlier}
        requests = Request.objects.filter(campaign=campaign, post__in=keys, status__in=Request.OPEN).exclude(
            kind=Words.kind
        )
        waiting = set(requests.values_list("post", flat=True))
        first = self._first_said(
            [key for key, one in drawn.items() if one.facts.corrected and one.facts.KIND == Post.KIND]
        )
        items: dict[str, ThreadItem] = {}
        for entry in entries:
            facts, post = drawn[entry.key].facts, under[entry.key]
            html = self._written(entry, facts) if isinstance(facts, Post | Narration) else drawn[entry.key].told
            item = ThreadItem(entry, facts, html, [], quoted.get(post), entry.key in waiting, first.get(entry.key))
            if post in items:
                items[post].outcomes.append(item)
            else:
                items[entry.key] = item
        yield from items.values()

    def _first_said(self, posts: list[str]) -> dict[str, str]:
        if not (posts and self.viewer.is_gm):
            return {}
        standing = self.reader.entries(self.viewer.campaign).filter(kind=Correction.KIND, undone_by=None)
        corrections = (each.for_gm for each in standing.filter(facts__corrects__in=posts))
        return {each.corrects: each.before for each in corrections if isinstance(each, Correction)}

    def _written(self, entry: Entry, facts: Post | Narration) -> SafeString:
        """Unlike the journal, the thread is drawn for one viewer, and so has links and pictures."""
        if isinstance(facts, Post):
            text = draw(facts.text, self.viewer, by_player=True, author=Viewer(self.viewer.campaign, facts.who.key))
        else:
            at = self.picture_at
            text = draw(entry.for_gm.words or "", self.viewer, picture_at=at and (lambda picture: at(entry, picture)))
        return render_to_string("journal/entry.html#told", {"facts": facts, "drawn": text})


def thread_of(viewer: Viewer) -> Thread:
    if viewer.is_gm:
        return Thread(viewer)
    return Thread(
        viewer, lambda entry, picture: reverse("seat_post_picture", args=[viewer.seat, entry.key, picture.key])
    )
