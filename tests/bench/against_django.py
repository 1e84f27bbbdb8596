"""The CPU time of an export, an import and a deletion, against Django's own tools and plain SQL on the same rows."""

import os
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

SHEETS, ENTRIES = 170, int(os.environ.get("PARAVENT_BENCH_ENTRIES", "6000"))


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


def heavy_jobs(_server):
    campaign = Table().grow(SHEETS, ENTRIES).campaign
    owner = campaign.members.get().user
    with TemporaryDirectory() as folder, Path(folder, "ours.json").open("w+b") as file:
        fixture = Path(folder, "theirs.json")
        exported, obstacle = timed(partial(finish, exporting(campaign, file)))
        imported, twin = timed(partial(finish, importing(owner, file, any_size=True)))
        assert (obstacle, twin.entries.count()) == (None, campaign.entries.count())
        deleted, _ = timed(partial(delete_campaign, twin))
        yield ratio("export / dumpdata", exported, timed(partial(dump, campaign, fixture))[0], 0.5)
        yield ratio("delete / plain SQL", deleted, timed(partial(delete_in_sql, campaign))[0], 3)
        yield ratio(
            "import / loaddata", imported, timed(partial(call_command, "loaddata", fixture, verbosity=0))[0], 0.5
        )
