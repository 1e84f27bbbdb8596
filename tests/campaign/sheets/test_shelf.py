"""Whatever changes a sheet, the next roll reads it as it now is."""

import pytest
from django.db import transaction

from campaign.journal.undo import undo
from campaign.sheets.edits import edit_sheet
from rolls.play.table import Table
from tests.rolls.commands.box import run, sides
from tests.tables import by_gm, named

pytestmark = pytest.mark.both_databases


def climbing_dice(campaign):
    return sides(campaign, "bob dex+ath")[0][2]


def train(campaign, **changes):
    edit_sheet(by_gm(campaign), named(campaign, "Bob").key, changes)


def test_an_edit_and_its_undo_are_seen(d10):
    assert climbing_dice(d10) == 6
    train(d10, **{"value.athletics": 5})
    assert climbing_dice(d10) == 9
    undo(by_gm(d10), d10.entries.get().key)
    assert climbing_dice(d10) == 6


def test_what_was_rolled_back_is_not_kept(d10):
    made_before = Table(d10)
    assert made_before.catalog
    with transaction.atomic():
        train(d10, **{"value.athletics": 5})
        assert made_before.sheet(named(d10, "Bob").key).score(made_before.trait("athletics")).value == 5
        assert climbing_dice(d10) == 9
        transaction.set_rollback(True)
    assert climbing_dice(d10) == 6


def test_a_second_roll_reads_no_trait_or_rating(d10, django_assert_max_num_queries):
    run(d10, "bob dex+ath")
    with django_assert_max_num_queries(15) as queries:
        run(d10, "bob for+bag")
    assert not [query for query in queries if "campaign_trait" in query["sql"] or "campaign_rating" in query["sql"]]
