"""Plays moves drawn from a seed, and checks each step."""

from collections import Counter
from contextlib import contextmanager, suppress
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from django.db import transaction
from django.test import Client
from django.urls import reverse

from campaign.journal import AlreadyDone, Author
from campaign.journal.invariants import problems_of
from campaign.journal.undo import Blocked, undo
from campaign.live.regions import Moment
from campaign.models import Campaign, Entry
from campaign.refusal import Refusal
from tests.random_play import secrecy
from tests.random_play.cast import HUSH, SEATED, NothingThere, Picker
from tests.random_play.channel import Channel
from tests.random_play.faults import faults
from tests.random_play.previews import check_preview
from tests.random_play.stored import differences, everything_stored, journalled
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.seated import Phone

TV = None
EVERY_SEAT = (*SEATED, TV)
_TRIES = 3


def undo_with_what_is_offered(author, key):
    try:
        undo(author, key)
    except Blocked as blocked:
        undo(author, key, frozenset(each.key for each in blocked.blockers))


class Step(NamedTuple):
    entries: list
    changes: list


class _OpenPhone(Phone):
    def is_up_to_date(self):
        fresh = self.subscribe()
        fresh.news(Moment(Campaign.objects.get(pk=self.seat.campaign_id)))
        return fresh.sent == self._subscription.sent


class Run(Picker):
    """A move acts through `types`, `calls` or `taps`. Their `unseen_by` lists the seats that must be sent nothing."""

    def __init__(self, gm, campaign, chance, *, seats=(), twin_every=0, travels=False):
        """The phones of `seats` stay open, and are checked at each step. A run without them is much quicker.

        If it `travels`, the campaign is exported and imported after each step.
        """
        super().__init__(campaign, chance)
        self.dice, self.seats, self.twin_every = Random(chance.random()), seats, twin_every
        self.gm, self.travels = gm, travels
        # A bout that knows which refusals it can meet narrows this, so that any other fails the test.
        self.expects = lambda _refusal: True
        self.client = Client()
        self.client.force_login(gm)
        self.log, self.done, self.met = [], Counter(), set()
        self.start = max(campaign.entries.values_list("pk", flat=True), default=0)
        self.sit_at(self.campaign)

    def sit_at(self, campaign):
        self.campaign = campaign
        self.phones = {name: _OpenPhone(campaign, name) for name in self.seats}
        for phone in self.phones.values():
            phone.news()
        self.channel = Channel(campaign) if TV in self.seats else None
        self.stored = everything_stored()
        # What stale tabs and pages could send again.
        self.lines, self.clicks = [], []
        # By the key of an entry: the seats that saw nothing of it, and what was stored before it.
        self.unseen_by, self.stored_before = {}, {}

    def play(self, moves):
        """Each in turn, drawn again a few times while it is refused or changes nothing."""
        with patch("secrets.randbelow", self.dice.randrange):
            for move in moves:
                for _ in range(_TRIES):
                    with suppress(NothingThere):
                        if (step := move(self)) and step.changes:
                            self.done[move] += 1
                            break

    def url(self, route, *keys):
        return reverse(route, args=[self.campaign.key, *keys])

    def types(self, line, unseen_by=()):
        """In the command box, as the GM does: the preview, then Enter."""
        with self._logged(line):
            shown = self.client.get(self.url("command_preview"), {"command": line}).context
            data = {"command": line, "shown": shown["shown"] if "verb" in shown else ""}
            step = self._step(self._poster(self.client, self.url("command"), data), unseen_by)
            # Whether an undo would break a rule is known only by trying it.
            assert line == "undo" or bool(step) == ("verb" in shown), "the preview and the act disagree on a refusal"
            if step:
                check_preview(shown, *step, self.stored)
                self.lines.append((line, shown))
        return step

    def types_in_a_stale_tab(self):
        """Enter, under the preview of an earlier moment. If it is not refused, that preview must still be true."""
        line, shown = self.one(self.lines[-6:])
        with self._logged(f"in a stale tab: {line}"):
            data = {"command": line, "shown": shown["shown"]}
            if step := self._step(self._poster(self.client, self.url("command"), data), ()):
                check_preview(shown, *step, self.stored)
        return step

    def clicks_on_a_stale_page(self):
        what, send = self.one(self.clicks[-8:])
        return self.does(f"on a stale page: {what}", send)

    def calls(self, service, *arguments, unseen_by=(), **options):
        def send(token):
            author = Author(Campaign.objects.get(pk=self.campaign.pk), "gm", token)
            try:
                with suppress(AlreadyDone):
                    service(author, *arguments, **options)
            except Refusal as refusal:
                if not self.expects(refusal):
                    raise
                return str(refusal)

        return self._click(f"{service} {arguments} {options}", send, unseen_by)

    def posts(self, route, /, *keys, unseen_by=(), **data):
        return self._click(f"{route} {keys} {data}", self._poster(self.client, self.url(route, *keys), data), unseen_by)

    def taps(self, name, route, /, *keys, unseen_by=(), **data):
        phone = self.phones[name]
        send = self._poster(phone.client, phone.url(route, *keys), data)
        return self._click(f"{name}: {route} {keys} {data}", send, unseen_by)

    def does(self, what, send, unseen_by=()):
        with self._logged(what):
            return self._step(send, unseen_by)

    def _click(self, what, send, unseen_by):
        self.clicks.append((what, send))
        return self.does(what, send, unseen_by)

    def _poster(self, client, url, data):
        def send(token):
            answer = client.post(url, data | {"token": token})
            assert answer.status_code in (200, 204, 302, 422), answer
            return " ".join(answer.text.split())[:200] if answer.status_code == 422 else None

        return send

    @contextmanager
    def _logged(self, what):
        self.log.append(what)
        try:
            yield
        except Exception as fault:
            fault.add_note("\n".join([f"At step {len(self.log)}, after:", *self.log[-25:]]))
            raise

    def _step(self, send, unseen_by):
        """`send` gives the refusal, if there is one. The step is then None."""
        before, token = self.stored, self.fresh("token")
        refusal = send(token)
        self.stored = after = everything_stored()
        changes = differences(before, after)
        if refusal:
            self.log[-1] += f"   REFUSED {refusal}"
            assert changes == [], f"a refusal changed something: {changes}"
            return None
        entries = list(self.campaign.entries.filter(pk__gt=max(before[Entry], default=0)).order_by("pk"))
        assert entries or not journalled(changes), "a change is not in the journal"
        if self.maybe() and changes:
            send(token)
            assert differences(after, everything_stored()) == [], "sent twice, it was done twice"
        if journalled(changes):
            assert faults(self.campaign) == set(), "a rule is broken"
            # This check takes longer than a whole step without phones, so such runs leave it for their end.
            assert not self.seats or problems_of(self.campaign) == [], "an invariant is broken"
        for entry in entries:
            secrecy.check_told(entry, before, after)
            self.met.add(entry.kind)
            self.unseen_by[entry.key] = unseen_by
        self.stored_before = {entry.key: before for entry in entries if len(entries) == 1 and entry.undoable}
        for name, phone in self.phones.items():
            news = phone.news()
            assert HUSH not in news, f"a secret was sent to {phone.seat}"
            if name in unseen_by:
                secrecy.check_silence(phone, news, before)
        if self.channel:
            news = self.channel.news()
            is_secret = HUSH in news or TV in unseen_by
            assert not (news and is_secret), f"a secret reached Discord:\n{news}"
        if self.twin_every and len(self.log) % self.twin_every == 0:
            phone = self.phones[self.either(*self.seats)]
            assert phone.is_up_to_date(), "an open page differs from one that is opened now"
            secrecy.check_twin(phone)
            assert self.channel.is_up_to_date(), "Discord differs from the journal"
            mode = self.either("action", "magic", "attack")
            assert self.client.get(self.url("panel"), {"who": self.who().key, "mode": mode}).status_code == 200
            assert self.client.get(self.url("screen_stream")).status_code == 200
        if self.travels and entries:
            with transaction.atomic():
                assert problems_of(round_trip(self.campaign, self.gm)) == []
                transaction.set_rollback(True)
        return Step(entries, changes)
