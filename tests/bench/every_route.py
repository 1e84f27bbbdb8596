"""Every page in the URL table and every example of the command box's help, in a long campaign and ten times that.

The figures are this thread's CPU time, with no server between, so that a busy machine changes them little.
"""

import gc
import re
import time
from contextlib import contextmanager
from copy import deepcopy
from functools import _lru_cache_wrapper
from statistics import median
from unittest.mock import patch

from django.db import transaction
from django.test import Client
from django.urls import reverse

from campaign.codex.sights import Sight
from campaign.live.regions import Moment
from campaign.memo import Memo
from campaign.models import Campaign
from rolls.maps.services import show_room
from tests.bench.figures import Figure
from tests.bench.long_campaign import LONG, TEN_TIMES_LONGER, LongTable
from tests.bench.stage import seat_cookies
from tests.rolls.commands.box import run
from tests.rolls.commands.test_help import examples
from tests.rolls.maps.test_maps import blank_map, draw_room
from tests.tables import by_gm
from tests.test_routes import filled, routes

# Whole files, which grow with the campaign. Other parts time them.
DOWNLOADS = {"export_campaign", "export_notes", "export_cast", "seat_take_home", "newest_backup"}
QUERIES = {"search": "?q=bob", "seat_search": "?q=bob", "find_characters": "?q=extra", "link_names": "?q=lore"}
# The journal's page has its stream start from the newest entry.
QUERIES |= dict.fromkeys(("journal_stream", "seat_journal_stream"), "?since={journal}")
MOST_GROWTH, MOST_ROLLS, MOST_KB = 1.5, 10, 200


class Visitor:
    def __init__(self, table):
        self.table, campaign, seat = table, table.campaign, table.seats[0]
        self.gm, self.phones = _client(table.cookies), [_client(seat_cookies(each)) for each in table.seats]
        page, hero = campaign.pages.get(title="Lore 0").key, seat.character.key
        self.keys = {"campaign_key": campaign.key, "seat_key": seat.key, "invite": seat.key, "notebook": "people"}
        self.keys |= {"sheets": hero, "cast": hero, "pages": page, "codex": f"page-{page}", "traits": "strength"}
        plan = blank_map(campaign, (2000, 1500))
        rooms = [draw_room(plan, f"Room {n}", (n * 9, 0, n * 9 + 9, 50)) for n in range(10)]
        show_room(by_gm(campaign), rooms[0].key, [hero])
        # The newest entry must be one that every seat reads.
        run(campaign, "jeanne per")
        self.keys |= {"maps": plan.key, "rooms": rooms[0].key, "sight": Sight(plan, hero).url.split("/")[-2]}
        rows = {"scenes": campaign.scenes, "clues": campaign.clues, "gear": campaign.gear, "journal": campaign.entries}
        self.keys |= {word: each.latest("pk").key for word, each in rows.items()} | {"lists": "identity"}

    def view(self, name, pattern):
        """Gives the milliseconds and kilobytes, or None for what is not a page here."""
        client = self.phones[0] if "seat_key" in pattern or "sight" in pattern else self.gm
        start = time.thread_time()
        answer = client.get(filled(pattern, self.keys) + QUERIES.get(name, "").format(**self.keys))
        size = len(answer.getvalue())
        return (_since(start), size / 1000) if answer.status_code == 200 else None

    def open_seven_pages(self):
        key, self.pages = self.table.campaign.key, []
        streams = [(self.gm, reverse("screen_stream", args=[key]))]
        streams += [(self.gm, reverse("journal_stream", args=[key]) + QUERIES["journal_stream"].format(**self.keys))]
        streams += zip(self.phones, (f"{seat.get_absolute_url()}stream/" for seat in self.table.seats), strict=True)
        with patch("campaign.live.response._one_answer", lambda *given: self.pages.append(given[-1]) or b""):
            for client, url in streams:
                client.get(url)
        assert len(self.pages) == len(streams)
        self.moment = self._draw(None)

    def act(self, lines):
        """Gives the milliseconds from the requests to the last page drawn, or None if all are refused."""
        sent, moment, done = [deepcopy(page.sent) for page in self.pages], self.moment, False
        with _taken_back():
            start = time.thread_time()
            for line in lines:
                done |= self.gm.post(f"{self.table.path}command/", {"command": line}).status_code < 400
                moment = self._draw(moment)
            spent = _since(start)
        for page, shown in zip(self.pages, sent, strict=True):
            page.sent = shown
        return spent if done else None

    def roll(self):
        start = time.thread_time()
        assert self.gm.post(f"{self.table.path}roll/", self.table.climb).status_code == 204
        return _since(start)

    def _draw(self, previous):
        moment = Moment(Campaign.objects.get(pk=self.table.campaign.pk), previous)
        for page in self.pages:
            page.news(moment)
        return moment


def _client(cookies):
    client = Client(headers={"host": "localhost"})
    client.cookies.load(cookies)
    return client


def _since(start):
    return (time.thread_time() - start) * 1000


@contextmanager
def _taken_back():
    """The collector is held back too, since its pause would fall on one row at random."""
    gc.disable()
    with transaction.atomic():
        yield
        transaction.set_rollback(True)
    gc.enable()


def _caches():
    everything = gc.get_objects()
    ours = ("campaign.", "rolls.")
    functions = [each for each in everything if type(each) is _lru_cache_wrapper and each.__module__.startswith(ours)]
    bounded = [each for each in functions if each.cache_parameters()["maxsize"]]
    return bounded + [each._box for each in everything if type(each) is Memo]


def first_views(short, long, longer):
    """A start is stood for by empty caches. The short campaign goes first, to load the code and the templates."""
    roll, caches, left_out = median(long.roll() for _ in range(21)), _caches(), []

    def first_view(visitor, name, pattern, *, seen_before=False):
        with _taken_back():
            for _ in range(1 + seen_before):
                for cache in caches:
                    cache.cache_clear()
                measured = visitor.view(name, pattern)
        return measured

    for name, pattern in routes():
        if pattern.startswith(("admin/", "bare/")) or name in DOWNLOADS:
            continue
        needed = re.findall(r"([\w-]+)/<(?:\w+:)?(\w+)>", pattern)
        if not all(word in long.keys or key in long.keys for word, key in needed):
            left_out.append(name)
        elif first_view(short, name, pattern):
            yield from _compared(name, [first_view(visitor, name, pattern) for visitor in (long, longer)], roll)
            if name.endswith("statistics"):
                views = [first_view(visitor, name, pattern, seen_before=True) for visitor in (long, longer)]
                yield from _compared(f"{name} seen before the start", views, roll)
    yield Figure("routes with no row to open in these campaigns", len(left_out), 0, ", ".join(left_out))


def _compared(name, views, roll):
    (few, _), (many, size) = views
    yield Figure(f"{name}, ten times the size", round(many / few, 2), MOST_GROWTH, f"{many:.0f} ms, {few:.0f}")
    yield Figure(f"{name} / roll", round(many / roll, 1), MOST_ROLLS, f"{many:.0f} ms against {roll:.1f} ms")
    yield Figure(f"{name}, kB", round(size), MOST_KB)


def commands(short, long, longer):
    for visitor in (short, long, longer):
        visitor.open_seven_pages()
    for lines in filter(None, examples(long.gm, long.table.campaign, "en")[1]):
        if short.act(lines) and (few := long.act(lines)) and (many := longer.act(lines)):
            name = f"“{' · '.join(lines)}” to seven pages, ten times the size"
            yield Figure(name, round(many / few, 2), MOST_GROWTH, f"{many:.0f} ms, {few:.0f}")


def as_a_campaign_grows(server):
    visitors = [Visitor(LongTable(evenings)) for evenings in (LONG // 10, LONG, TEN_TIMES_LONGER)]
    yield from first_views(*visitors)
    yield from commands(*visitors)
