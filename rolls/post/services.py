"""Writing to the thread, and dealing with those who keep the table waiting."""

from datetime import timedelta

from django.utils import timezone

from campaign import journal
from campaign.journal import Author
from campaign.journal.recorder import require_open
from campaign.models import Entry
from campaign.models.facts import mention
from campaign.refusal import Refusal, gettext_noop
from rolls.play.table import Table
from rolls.post.entries import Absence, Reminder
from rolls.post.waiting import awaited
from rolls.requests.messages import addressee

_BETWEEN_REMINDERS = timedelta(hours=1)


def remind(author: Author, key: str) -> Entry:
    require_open(author.secret)
    with journal.record(author) as recording:
        table = Table(author.campaign)
        to = addressee(table, key)
        if to not in [each.who for each in awaited(table)]:
            raise Refusal(gettext_noop("The table is not waiting on %(name)s."), name=to.name)
        reminders = author.campaign.entries.filter(kind=Reminder.KIND, undone_by=None)
        last = reminders.filter(told_index__contains=mention(key)).order_by("pk").last()
        if last and timezone.now() - last.created < _BETWEEN_REMINDERS:
            raise Refusal(gettext_noop("%(name)s was reminded less than an hour ago."), name=to.name)
        recording.use(table.sheet(key).character)
        recording.facts = facts = Reminder(to=to)
        recording.tell(facts)
    return recording.entry


def mark_away(author: Author, key: str, *, away: bool) -> None:
    require_open(author.secret)
    with journal.record(author) as recording:
        table = Table(author.campaign)
        who, character = addressee(table, key), table.sheet(key).character
        if character.away != away:
            character.away = away
            character.save(update_fields=["away"])
            recording.facts = facts = Absence(who=who, away=away)
            recording.tell(facts, secret=character.hidden)
