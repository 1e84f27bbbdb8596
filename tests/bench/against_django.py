"""The CPU time of an export, an import and a deletion, against Django's own tools and plain SQL on the same rows."""

import time
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core import serializers
from django.core.management import call_command
from django.db import transaction

from campaign.models.declarations import declared_models, rows_of
from rolls.campaign_file.exports import exporting
from rolls.campaign_file.imports import importing
from rolls.campaign_file.steps import finish
from tests.bench.figures import ratio
from tests.bench.stage import Table
from tests.rolls.campaign_file.whole import delete_campaign

SHEETS, ENTRIES = 170, 6000
# The best round counts, which leaves out what a process does only once.
ROUNDS = 3


def timed(job):
    start = time.process_time()
    result = job()
    return (time.process_time() - start) * 1000, result


def dump(campaign, path):
    """This is what `dumpdata` does, but for one campaign."""
    rows = chain.from_iterable(rows_of(model, campaign).iterator() for model in declared_models())
    with path.open("w", encoding="utf-8") as stream:
        serializers.serialize("json", rows, stream=stream)


@transaction.atomic
def delete_in_sql(campaign):
    for model in reversed(declared_models()):
        rows_of(model, campaign)._raw_delete("default")


def one_round(campaign, folder):
    fixture, owner, times = Path(folder, "theirs.json"), campaign.members.get().user, {}
    with Path(folder, "ours.json").open("w+b") as file:
        times["export"], obstacle = timed(partial(finish, exporting(campaign, file)))
        times["import"], twin = timed(partial(finish, importing(owner, file, any_size=True)))
    assert (obstacle, twin.entries.count()) == (None, campaign.entries.count())
    times["delete"], _ = timed(partial(delete_campaign, twin))
    times["dumpdata"], _ = timed(partial(dump, campaign, fixture))
    times["plain SQL"], _ = timed(partial(delete_in_sql, campaign))
    times["loaddata"], _ = timed(partial(call_command, "loaddata", fixture, verbosity=0))
    return times


def heavy_jobs(_server):
    campaign = Table().grow(SHEETS, ENTRIES).campaign
    with TemporaryDirectory() as folder:
        rounds = [one_round(campaign, folder) for _ in range(ROUNDS)]
    best = {name: min(times[name] for times in rounds) for name in rounds[0]}
    for ours, theirs, at_most in (("export", "dumpdata", 0.5), ("import", "loaddata", 0.5), ("delete", "plain SQL", 3)):
        yield ratio(f"{ours} / {theirs}", best[ours], best[theirs], at_most)
