"""A channel follows the journal as the TV reads it. What it should show is compared with what it was sent, so a
delivery can stop anywhere and start again.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise, zip_longest

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext

from campaign.batches import batches
from campaign.hosting.logs import without_tokens
from campaign.journal.corrections import fingerprint
from campaign.journal.readers import TABLE
from campaign.journal_pages.excerpts import written_out
from campaign.journal_pages.markup import MARKUPS
from campaign.models import Entry
from campaign.models.journal import EVERYONE
from rolls.models.outbox import Contact, Posted, Webhook
from rolls.outbox import webhooks
from rolls.outbox.delivery import Delivery, Later, in_seconds
from rolls.play.table import Table
from rolls.post.entries import Reminder
from rolls.post.waiting import awaited

_BATCH = 20
# So many names and pings fit in one message, however long each is.
_MOST_NAMED = 8
# A ping is filed under this and the key of the entry that caused it, whose undo deletes it.
_PING = "ping-"
MARKUP = replace(MARKUPS["discord"], escape=lambda text: MARKUPS["discord"].escape(without_tokens(text)))


def send(delivery: Delivery[Webhook]) -> None:
    channel = Channel(delivery)
    channel.follow_the_journal()
    channel.say_who_is_awaited()


def _with_address(text: str) -> str:
    """The front page leads a browser to its own seat, so no secret is needed."""
    return f"{text} <{settings.PARAVENT_URL}>" if settings.PARAVENT_URL else text


class Channel:
    def __init__(self, delivery: Delivery[Webhook]) -> None:
        self.hook, self.note = delivery.to, delivery.note
        # This is the newest public entry that this delivery has met.
        self.cause: Entry | None = None

    def follow_the_journal(self) -> None:
        entries = self.hook.campaign.entries.order_by("pk")
        while batch := list(entries.filter(pk__gt=self.hook.cursor)[:_BATCH]):
            changed = list(entries.filter(Q(undone_by__in=batch) | Q(revised_by__in=batch)))
            for entry in batch:
                earlier = [each for each in changed if entry.pk in (each.undone_by_id, each.revised_by_id)]
                for each in (*earlier, entry):
                    if each.audience == EVERYONE:
                        self._mirror(each)
                if entry.audience == EVERYONE and entry.stands:
                    self.cause = entry
            self.note(cursor=batch[-1].pk)

    def say_who_is_awaited(self) -> None:
        table = Table(self.hook.campaign)
        # At the table, the GM is there, and the entries already say whose turn it is.
        waits = [each for each in awaited(table) if each.occasion and (each.who or table.rules.by_post)]
        by_occasion = {f"{each.who.key if each.who else ''} {each.occasion}": each.who for each in waits}
        # The GM needs no ping while they are already awaited, or for what they have just done.
        by_the_gm = self.cause and self.cause.actor not in {one.name for one in table.players}
        gm_knows = by_the_gm or any(each.startswith(" ") for each in self.hook.told)
        untold = [each for each, who in by_occasion.items() if each not in self.hook.told and (who or not gm_knows)]
        for new in batches(untold, _MOST_NAMED):
            people = [by_occasion[each] for each in new]
            pings = self._ids_of([who.key if who else "" for who in people])
            if pings or table.rules.by_post or self.hook.sends == Webhook.Sends.AWAITED:
                named = by_occasion.values() if len(by_occasion) <= _MOST_NAMED else people
                names = [f"**{MARKUP.escape(who.name)}**" if who else gettext("the GM") for who in named]
                text = gettext("The table is waiting on %(names)s.") % {"names": ", ".join(names)}
                message = self._call(_with_address(text), pings=pings)
                self.note(told=self.hook.told + new)
                if self.cause:
                    Posted.objects.create(webhook=self.hook, entry=_PING + self.cause.key, message=message)
        if list(by_occasion) != self.hook.told:
            self.note(told=list(by_occasion))

    def _mirror(self, entry: Entry) -> None:
        sent = list(self.hook.posted.filter(entry=entry.key).order_by("pk"))
        is_chosen = self.hook.sends == Webhook.Sends.ENTRIES or entry.kind == Reminder.KIND
        is_shown = entry.stands and (sent or (is_chosen and entry.pk > self.hook.start))
        pieces = list(filter(str.strip, written_out(entry, TABLE, MARKUP))) if is_shown else []
        if entry.kind == Reminder.KIND:
            pieces = list(map(_with_address, pieces))
        if not entry.stands:
            sent += self.hook.posted.filter(entry=_PING + entry.key)
        shares = [[piece] for piece in pieces]
        # A webhook cannot post between two messages, so what a correction adds must fit in those that the entry has.
        if entry.revised_by_id and 0 < len(sent) < len(pieces):
            if len(pieces) <= len(sent) * webhooks.PIECES_IN_A_MESSAGE:
                cuts = (number * len(pieces) // len(sent) for number in range(len(sent) + 1))
                shares = [pieces[start:end] for start, end in pairwise(cuts)]
            elif self.hook.posted.filter(pk__gt=sent[-1].pk).exists():
                while sent:  # It is posted again, whole.
                    self._edit(sent.pop(), [])
        for share, posted in zip_longest(shares, sent):
            if posted:
                self._edit(posted, share or [])
                continue
            [text] = share
            pings = self._ids_of([facts.to.key]) if isinstance(facts := entry.for_players, Reminder) else []
            message = self._call(text, pings=pings)
            with transaction.atomic():
                self.note()
                Posted.objects.create(webhook=self.hook, entry=entry.key, message=message, digest=fingerprint(text))

    def _edit(self, posted: Posted, pieces: list[str]) -> None:
        """With no piece, delete the message."""
        digest, row = fingerprint("\n".join(pieces)), self.hook.posted.filter(pk=posted.pk)
        if pieces and digest == posted.digest:
            return
        if posted.message:
            self._call(pieces[0] if pieces else None, posted.message, more=pieces[1:])
        if pieces:
            row.update(digest=digest)
        else:
            row.delete()

    def _call(self, text: str | None, message: str = "", pings: Sequence[str] = (), more: Sequence[str] = ()) -> str:
        if self.hook.due > timezone.now():
            raise Later
        self.note()
        mentions = "".join(f" <@{each}>" for each in pings)
        try:
            answer = webhooks.call(self.hook.address, text and text + mentions, message, pings, more)
        except webhooks.MessageRefused:
            # One message must not hold up all the others. If this is refused too, the fault is the webhook's.
            stand_in = gettext("Discord refused this message. Read it in Paravent.")
            answer = webhooks.call(self.hook.address, text and stand_in, message)
        if answer.pause or self.hook.failures:
            self.note(due=in_seconds(answer.pause), failures=0, problem="")
        return answer.message

    def _ids_of(self, keys: list[str]) -> list[str]:
        ids = (contact.discord_id for contact in self._contacts if contact.character_key in keys) if keys else ()
        return list(dict.fromkeys(ids))[:_MOST_NAMED]

    @cached_property
    def _contacts(self) -> list[Contact]:
        contacts = Contact.objects.filter(Contact.CURRENT, campaign=self.hook.campaign).exclude(discord_id="")
        return list(contacts.select_related("seat__character").order_by("pk"))
