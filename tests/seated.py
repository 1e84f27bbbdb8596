"""A browser that has joined a seat, and all that it receives."""

import re
from unittest.mock import patch

from django.test import Client
from django.urls import reverse

from campaign import journal
from campaign.live.regions import Moment
from campaign.models import Campaign
from campaign.seats.services import seats_of
from rolls.player import views as page

MASKED_CSRF_TOKEN = re.compile(r"\b[A-Za-z0-9]{64}\b")


def seat_of(campaign, name):
    """With no name, the shared screen's."""
    return next(seat for seat in seats_of(campaign) if (seat.character and seat.character.name) == name)


def amend(row, **values):
    """Set the stage, with no entry in the journal."""
    with journal.unrecorded():
        for name, value in values.items():
            setattr(row, name, value)
        row.save()


class Phone:
    def __init__(self, campaign, name=None, client=None, *, joins=True):
        self.seat, self.client = seat_of(campaign, name), client or Client()
        self._subscription = self._moment = None
        if joins:
            self.client.post(self.seat.invite_path)

    def url(self, route, *keys):
        return reverse(route, args=[self.seat.key, *keys])

    def get(self, route="seat", **query):
        return self.client.get(self.url(route), query)

    def post(self, route, *keys, **data):
        return self.client.post(self.url(route, *keys), data)

    def everything(self):
        """The page, a whole snapshot of the stream, and the chances in each mode."""
        answers = [self.get(), self.get("seat_stream")]
        if self.seat.character:
            trait = {"d10": "dexterity", "d20": "finesse"}[self.seat.campaign.system]
            answers += [self.get("seat_chances", mode=mode, trait_0=trait) for mode in ("action", "magic", "attack")]
        assert {answer.status_code for answer in answers} == {200}
        return MASKED_CSRF_TOKEN.sub("", "\n".join(answer.text for answer in answers))

    def subscribe(self, **query):
        with patch.object(page, "stream_response", wraps=page.stream_response) as answering:
            self.get("seat_stream", **query)
        subscription = answering.call_args.args[2]
        subscription.sent = {}  # The test client has already been answered one snapshot.
        return subscription

    def news(self):
        """What its open stream is sent now. The first call opens it."""
        self._subscription = self._subscription or self.subscribe()
        self._moment = Moment(Campaign.objects.get(pk=self.seat.campaign_id), self._moment)
        return self._subscription.news(self._moment).decode()
