"""The GM writes notes and opens chapters by hand."""

from campaign import limits
from campaign.journal.recorder import Author, locked, record
from campaign.models import Campaign, Entry
from campaign.models.facts import Facts, Group
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Name, Prose


class Note(Facts):
    KIND, GROUP, TOLD = "note", Group.NOTES, True
    CORRECTABLE = "text"

    text: Prose


class Chapter(Facts):
    KIND, TOLD = "chapter", True

    name: Name
    # This was the date in the game when it was opened, unless that was left over from the last evening.
    date: Name = ""


def tidied(text: str) -> str:
    return "\n".join(text.replace("\0", "").splitlines()).strip()


def note_of(text: str) -> Note:
    text = tidied(text)
    if not text:
        raise Refusal(gettext_noop("A note needs some text."))
    if len(text) > limits.NOTES:
        raise Refusal(gettext_noop("A note holds at most %(limit)s characters."), limit=limits.NOTES)
    return Note(text=text)


def chapter_of(name: str) -> Chapter:
    name = " ".join(name.replace("\0", "").split())
    if not name:
        raise Refusal(gettext_noop("A chapter needs a name."))
    if len(name) > limits.NAME:
        raise Refusal(gettext_noop("A chapter's name holds at most %(limit)s characters."), limit=limits.NAME)
    return Chapter(name=name)


def write_note(author: Author, text: str) -> Entry:
    return _write(author, note_of(text))


def open_chapter(author: Author, name: str) -> Entry:
    """A chapter runs from one standing chapter entry to the next, so Undo merges it into the one before."""
    with locked(author.campaign):  # The players' pages drop the tasks that are over.
        date = Campaign.objects.values_list("date", flat=True).get(pk=author.campaign.pk)
        marks = author.campaign.entries.filter(kind__in=("date", "recap", Chapter.KIND), undone_by=None)
        is_stale = marks.order_by("pk").values_list("kind", flat=True).last() not in (None, "date")
        return _write(author, Chapter(name=chapter_of(name).name, date="" if is_stale else date))


def _write(author: Author, facts: Facts) -> Entry:
    with record(author) as recording:
        recording.facts = facts
        recording.tell(facts)
    return recording.entry
