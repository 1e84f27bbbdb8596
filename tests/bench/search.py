"""The first search after a start, made from the GM screen of a long campaign."""

from random import Random
from statistics import median

from campaign import journal
from campaign.models import Page
from tests.bench.figures import ratio
from tests.bench.stage import Stopwatch, Table

PAGES, WORDS_A_PAGE, STARTS = 5000, 300, 3
# Bob is in every page and in most entries.
QUESTIONS = {"a common word": "bob", "an absent word": "zorblax"}


def with_pages(table):
    chance = Random(0)
    vocabulary = ["".join(chance.choices("aeioulmnrstbcdp", k=chance.randint(3, 9))) for _ in range(20_000)]
    with journal.unrecorded():
        Page.objects.bulk_create(
            Page(
                campaign=table.campaign,
                title=f"{chance.choice(vocabulary)} {number}",
                text=" ".join([*chance.choices(vocabulary, k=WORDS_A_PAGE), *["Bob"] * chance.randint(1, 4)]),
            )
            for number in range(PAGES)
        )
    return table


def first_searches(server):
    table = with_pages(Table().grow(30, 100_000))
    for name, word in QUESTIONS.items():
        searches, rolls = [], []
        for _ in range(STARTS):
            server.stop()
            server.start()
            watch = Stopwatch(server.port)
            watch.time(table, table.path)
            searches.append(watch.time(table, f"{table.path}search/?q={word}"))
            rolls += [watch.time(table, f"{table.path}roll/", table.climb) for _ in range(40)][10:]
        label = f"first search for {name}, 5,000 pages and 100,000 entries / roll"
        yield ratio(label, median(searches), median(rolls), 5)
