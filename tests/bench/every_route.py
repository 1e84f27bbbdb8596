"""Every route of the URL table and every example of the command box's help, in a long campaign and ten times that.

The figures are this thread's CPU time, with no server between, so that a busy machine changes them little.
"""

import gc
import re
import time
from contextlib import contextmanager, suppress
from copy import deepcopy
from functools import _lru_cache_wrapper
from secrets import token_hex
from statistics import median
from unittest.mock import patch

from django.db import connection, transaction
from django.test import Client
from django.urls import reverse

from campaign.live.regions import Dismissed, Moment
from campaign.memo import Memo
from campaign.models import Campaign
from tests.bench.figures import Figure
from tests.bench.long_campaign import LONG, TEN_TIMES_LONGER, LongTable
from tests.bench.route_calls import AGAIN, CALLS, WHOLE, Call, Props, lasting_props
from tests.bench.stage import seat_cookies
from tests.rolls.commands.box import run
from tests.rolls.commands.test_help import examples
from tests.test_routes import filled, routes
from tests.visitor import fields_of, parse

MOST_GROWTH, MOST_ROLLS, MOST_KB = 1.5, 10, 200
SAMPLES = 3


class Untimed(Exception):
    """A route or a line was refused, or did nothing."""


class Visitor:
    def __init__(self, table):
        self.table, self.keys = table, lasting_props(table)
        self.gm, self.phones = _client(table.cookies), [_client(seat_cookies(each)) for each in table.seats]
        self.phone, self.stranger = self.phones[0], _client({})

    def measure(self, name, pattern, samples):
        """Gives the milliseconds and kilobytes of each method that the route takes."""
        call, found = CALLS.get(name, Call()), {}
        client = getattr(self, call.by or ("phone" if "seat_key" in pattern else "gm"))
        with self._taken_back():
            props = Props(self)
            for word in call.first.split():
                props[word]
            is_admin = pattern.startswith("admin/")
            url = filled(props.in_admin(pattern) if is_admin else pattern, _Aliased(props, call.at))
            data = {field: _filled_in(value, props) for field, value in call.data.items()}
            views = [self._view(client, url + f"?{call.query}".format_map(props), call.headers) for _ in range(samples)]
            page = views[0][-1]
            # The admin site has pages, such as those that delete, which it closes to everyone.
            closed = (405, 403) if is_admin else (405,)
            if page.status_code < 400 or page.status_code in closed[1:]:
                found["GET"] = min(view[:2] for view in views)
            data = _own_form(page, url) | data | {"token": token_hex(8)}
            # The first sending fills the caches again, as they are in play.
            moment = self._draw(self.moment)
            acts = [self._post(client, url, data, moment)]
            if acts[0][2].status_code not in closed:
                acts += [self._post(client, url, data, moment) for _ in range(samples - 1)]
        *_, answer, wrote = acts[0]
        if answer.status_code < 400 and (wrote or answer.status_code != page.status_code or call.data):
            found["POST"] = min(act[:2] for act in acts if act[2].status_code == answer.status_code)
        if not found or (answer.status_code >= 400 and answer.status_code not in closed):
            raise Untimed(f"{page.status_code}, {answer.status_code}: {_complaint(answer)}")
        return found

    def _view(self, client, url, headers):
        """A start is stood for by empty caches."""
        with self._taken_back():
            for cache in self.caches:
                cache.cache_clear()
            start = time.thread_time()
            answer = client.get(url, headers=headers)
            size = len(answer.getvalue())
            return _since(start), size / 1000, answer

    def _post(self, client, url, data, moment):
        """It is timed from the request to the last of the seven pages drawn."""
        statements = []

        def watch(execute, sql, *rest):
            statements.append(sql[:6])
            return execute(sql, *rest)

        for file in data.values():
            getattr(file, "seek", int)(0)
        with self._taken_back():
            start = time.thread_time()
            with connection.execute_wrapper(watch):
                answer = client.post(url, data)
            if wrote := not {"INSERT", "UPDATE", "DELETE"}.isdisjoint(statements):
                self._draw(moment)
            return _since(start), len(answer.getvalue()) / 1000, answer, wrote

    def open_seven_pages(self):
        key, self.pages = self.table.campaign.key, []
        streams = [(self.gm, reverse("screen_stream", args=[key]))]
        streams += [(self.gm, f"{reverse('journal_stream', args=[key])}?since={self.keys['journal']}")]
        streams += zip(self.phones, (f"{seat.get_absolute_url()}stream/" for seat in self.table.seats), strict=True)
        with patch("campaign.live.response._one_answer", lambda *given: self.pages.append(given[-1]) or b""):
            for client, url in streams:
                client.get(url)
        assert len(self.pages) == len(streams)
        self.moment, self.caches = self._draw(None), _caches()

    def type(self, lines):
        """Gives the milliseconds from the requests to the last page drawn."""
        with self._taken_back():
            if re.search(r"\b(pass|join|next)\b", " ".join(lines)):
                run(self.table.campaign, "fight bob")
            moment, spent = self._draw(self.moment), 0
            for line in lines:
                start = time.thread_time()
                answer = self.gm.post(f"{self.table.path}command/", {"command": line, "token": token_hex(8)})
                moment = self._draw(moment)
                spent += _since(start)
                if answer.status_code >= 400:
                    raise Untimed(f"{line}: {_complaint(answer)}")
                if line.startswith("fight"):
                    run(self.table.campaign, "end")
        return spent

    def roll(self):
        start = time.thread_time()
        assert self.gm.post(f"{self.table.path}roll/", self.table.climb).status_code == 204
        return _since(start)

    def _draw(self, previous):
        for campaign in Campaign.objects.filter(pk=self.table.campaign.pk):
            moment = Moment(campaign, previous)
            for page in self.pages:
                with suppress(Dismissed):
                    page.news(moment)
            return moment
        return None

    @contextmanager
    def _taken_back(self):
        """The collector is held back too, since its pause would fall on one row at random."""
        clients, was_collecting = (self.gm, self.phone, self.stranger), gc.isenabled()
        cookies, sent = [deepcopy(each.cookies) for each in clients], [page.sent for page in self.pages]
        gc.disable()
        try:
            with transaction.atomic():
                yield
                transaction.set_rollback(True)
        finally:
            for client, held in zip(clients, cookies, strict=True):
                client.cookies = held
            for page, shown in zip(self.pages, sent, strict=True):
                page.sent = shown
            if was_collecting:
                gc.enable()


class _Aliased:
    """`filled` looks for an argument by its own name, and then by the word before it."""

    def __init__(self, props, aliases):
        self.props, self.aliases = props, aliases

    def get(self, name):
        return self[name] if name in self.aliases else self.props.get(name)

    def __getitem__(self, word):
        return self.props[self.aliases.get(word, word)]


def _filled_in(value, props):
    whole = re.fullmatch(r"\{(\w+)\}", str(value))
    return props[whole[1]] if whole else str(value).format_map(props)


def _own_form(page, url):
    forms = parse(page.content).css("form") if page.status_code == 200 and "html" in page["Content-Type"] else []
    for form in forms:
        given = form.attributes
        if url in (given.get("hx-post"), given.get("method") == "post" and (given.get("action") or url)):
            return fields_of(form)
    return {}


def _complaint(answer):
    page = parse(answer.getvalue())
    alerts = page.css("[role=alert], .invalid-feedback, .errorlist") or [page.body]
    return " ".join(" ".join(alert.text() for alert in alerts).split())[:200]


def _client(cookies):
    client = Client(headers={"host": "localhost"})
    client.cookies.load(cookies)
    return client


def _since(start):
    return (time.thread_time() - start) * 1000


def _caches():
    everything = gc.get_objects()
    ours = ("campaign.", "rolls.")
    functions = [each for each in everything if type(each) is _lru_cache_wrapper and each.__module__.startswith(ours)]
    bounded = [each for each in functions if each.cache_parameters()["maxsize"]]
    return bounded + [each._box for each in everything if type(each) is Memo]


def all_routes():
    found = [(name, pattern) for name, pattern in routes() if not pattern.startswith("bare/")]
    return found + [(name, dict(found)[name.partition(",")[0]]) for name in AGAIN]


def each_route(short, long, longer):
    """The short campaign goes first, to load the code and the templates."""
    untimed = []
    for name, pattern in all_routes():
        samples = 1 if name in WHOLE else SAMPLES
        try:
            short.measure(name, pattern, 1)
            few, many = (visitor.measure(name, pattern, samples) for visitor in (long, longer))
        except Untimed as cause:
            untimed.append(f"{name} ({cause})")
            continue
        # It is timed beside each route, since a machine's speed drifts. A roll costs the same at any size.
        roll = median(short.roll() for _ in range(5))
        for method in many:
            yield from _compared(name.replace("None", pattern), method, few[method][0], *many[method], roll)
    yield Figure("routes that could not be timed", len(untimed), 0, "\n".join(untimed))


def _compared(name, method, few, many, size, roll):
    is_whole = name in WHOLE and many > MOST_ROLLS * roll
    most, row = MOST_GROWTH * (10 if is_whole else 1), f"{method} {name}"
    yield Figure(f"{row}, ten times the size", round(many / few, 2), most, f"{many:.1f} ms, {few:.1f}")
    if method == "GET" and not is_whole:
        yield Figure(f"{row} / roll", round(many / roll, 1), MOST_ROLLS, f"{many:.0f} ms against {roll:.1f} ms")
        yield Figure(f"{row}, kB", round(size), MOST_KB)


def commands(short, long, longer):
    untimed = []
    for lines in filter(None, examples(long.gm, long.table.campaign, "en")[1]):
        try:
            short.type(lines)
            few, many = (min(visitor.type(lines) for _ in range(SAMPLES)) for visitor in (long, longer))
        except Untimed as cause:
            untimed.append(str(cause))
            continue
        name = f"“{' · '.join(lines)}” to seven pages, ten times the size"
        yield Figure(name, round(many / few, 2), MOST_GROWTH, f"{many:.0f} ms, {few:.0f}")
    yield Figure("commands that could not be timed", len(untimed), 0, "\n".join(untimed))


def as_a_campaign_grows(server):
    visitors = [Visitor(LongTable(evenings)) for evenings in (LONG // 10, LONG, TEN_TIMES_LONGER)]
    for visitor in visitors:
        visitor.open_seven_pages()
    yield from each_route(*visitors)
    yield from commands(*visitors)
