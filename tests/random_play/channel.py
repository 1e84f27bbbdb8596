"""A Discord channel that follows a whole run."""

from itertools import count
from unittest.mock import patch

from campaign.journal.readers import TABLE
from campaign.journal_pages.excerpts import written_out
from rolls.models import Webhook
from rolls.outbox import discord, webhooks
from rolls.outbox.delivery import newest_entry
from tests.rolls.outbox.stand_ins import deliver


class Channel:
    def __init__(self, campaign):
        start = newest_entry(campaign)
        Webhook.objects.all().delete()
        self.hook = Webhook.objects.create(
            campaign=campaign, address="nowhere", language="en", cursor=start, start=start
        )
        self.messages, self._numbers, self._calls = {}, count(1), []
        self.news()

    def news(self):
        """Return all that it is asked to post, edit or delete now."""
        self._calls.clear()
        with patch.object(webhooks, "call", self._call):
            deliver()
        assert Webhook.objects.get().failures == 0
        return "\n".join(self._calls)

    def is_up_to_date(self):
        """It shows the open entries that stand, as they read now, and no other."""
        entries = TABLE.entries(self.hook.campaign).filter(pk__gt=self.hook.start, undone_by=None)
        due = [text for entry in entries for text in written_out(entry, TABLE, discord.MARKUP) if text.strip()]
        shown = [text for text in self.messages.values() if not text.startswith("The table is waiting on")]
        return sorted(shown) == sorted(due)

    def _call(self, _address, text, message="", _pings=(), more=()):
        self._calls.append(" ".join([f"{message}: {text}", *more]))
        message = message or str(next(self._numbers))
        self.messages[message] = text
        if text is None:
            del self.messages[message]
        return webhooks.Receipt(message, 0)
