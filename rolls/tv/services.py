"""The GM puts a picture on the TV, and dismisses it. The table sees the picture itself, so it gets no entry."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string

from campaign import journal
from campaign.codex.sights import Sight, maps_in
from campaign.journal.recorder import require_open
from campaign.models import Campaign, Entry, Page, Seat
from campaign.models.facts import Facts, Group
from campaign.pictures.access import SHOWN
from campaign.refusal import gettext_noop, or_refuse
from campaign.stored import Flag, Name
from rolls.models import Showing


@dataclass(frozen=True)
class Source:
    """Its rows have a `key`, a name in the field called `title`, and a `picture` unless it has a way to `draw` them."""

    rows: Callable[[Campaign], QuerySet[Any]]
    title: str = "title"
    # Given a row, it returns the `img` that the whole table may see now. It is called again as the campaign changes.
    draw: Callable[[Any], str] | None = None

    def showable(self, campaign: Campaign) -> QuerySet[Any]:
        return self.rows(campaign) if self.draw else self.rows(campaign).exclude(picture=None)


# One more source gives the `tv` line and tv/show.html to another model.
# Where two have the same name, a typed line means the one whose source comes first.
SOURCES = {
    "clue": Source(lambda campaign: campaign.clues.all()),
    "map": Source(maps_in, draw=lambda page: render_to_string("tv/parts.html#picture", {"picture": Sight(page)})),
    "page": Source(lambda campaign: campaign.pages.exclude(kind__in=(Page.Kind.CONCLUSION, Page.Kind.MAP))),
    "scene": Source(lambda campaign: campaign.scenes.all()),
    "character": Source(lambda campaign: campaign.characters.filter(archived=False), "name"),
}


_GONE = gettext_noop("That picture is no longer there.")


class OnTv(Facts):
    KIND, GROUP = "tv", Group.UPKEEP

    title: Name = ""
    off: Flag = False


def showing_in(campaign: Campaign) -> Showing | None:
    return Showing.objects.filter(campaign=campaign).select_related("picture").first()


def show(author: journal.Author, kind: str, subject: str) -> Entry:
    """With no `kind`, the `subject` is the key of a picture."""
    with journal.record(author) as recording:
        campaign = author.campaign
        require_open(author.secret)
        showing = showing_in(campaign) or Showing(campaign=campaign)
        if source := SOURCES.get(kind):
            row = or_refuse(source.showable(campaign).filter(key=subject).first(), _GONE)
            showing.kind, showing.subject, showing.title = kind, subject, getattr(row, source.title)
            showing.picture = None if source.draw else row.picture
            if source.draw:
                recording.rely_on_wording(row)
        else:
            showing.kind = showing.subject = showing.title = ""
            showing.picture = or_refuse(campaign.pictures.filter(key=subject).first(), _GONE)
        showing.save()
        recording.facts = OnTv(title=showing.title)
        recording.discard_if_unchanged()
    return recording.entry


def to_dismiss(campaign: Campaign) -> Showing:
    return or_refuse(showing_in(campaign), gettext_noop("The TV is showing no picture."))


def dismiss(author: journal.Author) -> None:
    with journal.record(author) as recording:
        showing = to_dismiss(author.campaign)
        recording.facts = OnTv(title=showing.title, off=True)
        showing.delete()


@SHOWN.append
def _on_the_tv(seat: Seat) -> QuerySet[Showing]:
    return Showing.objects.none() if seat.character_id else Showing.objects.filter(campaign=seat.campaign_id)
