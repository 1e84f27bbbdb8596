"""A roll and a wound, from the GM's request to the last phone, with a long story and with none."""

import time
from contextlib import ExitStack
from statistics import median

from campaign import journal
from campaign.journal.followers import catch_up
from campaign.models import Clue, Knowledge, PageKnowledge
from tests.bench.figures import ratio
from tests.bench.invite import await_news, stream
from tests.bench.search import with_pages
from tests.bench.stage import Stopwatch, Table, seat_cookies

CLUES, WARM_UP, TURNS = 1000, 10, 150


def _long_story():
    """Every player has every page and every clue."""
    table = with_pages(Table())
    campaign = table.campaign
    with journal.locked(campaign), journal.unrecorded():
        clues = Clue.objects.bulk_create(Clue(campaign=campaign, title=f"Clue {n}") for n in range(CLUES))
        Knowledge.objects.bulk_create(Knowledge(campaign=campaign, clue=clue) for clue in clues)
        PageKnowledge.objects.bulk_create(PageKnowledge(campaign=campaign, page=page) for page in campaign.pages.all())
        catch_up(campaign)
    return table


def acts_in_a_long_story(server):
    tables = Table(), _long_story()
    watch = Stopwatch(server.port)
    with ExitStack() as evening:
        phones = {
            table: [
                stream(evening, server.port, f"{s.get_absolute_url()}stream/", seat_cookies(s)) for s in table.seats
            ]
            for table in tables
        }

        def timed(table, line):
            start = time.perf_counter()
            watch.time(table, f"{table.path}command/", {"command": line})
            for phone in phones[table]:
                await_news(phone)
            return (time.perf_counter() - start) * 1000

        for name, lines in (("roll", ["bob dex+ath"]), ("wound", ["bob -1", "bob +1"])):
            times = [[timed(table, lines[turn % len(lines)]) for table in tables] for turn in range(WARM_UP + TURNS)]
            none, many = map(median, zip(*times[WARM_UP:], strict=True))
            # The tenth is for noise. A test checks that neither act reads any page or clue.
            yield ratio(f"{name} to five phones, 5,000 pages and 1,000 clues known / none", many, none, 1.1)
