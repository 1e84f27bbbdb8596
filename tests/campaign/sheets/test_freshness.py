"""Whatever changes a sheet, the next roll reads it as it now is."""

import pytest
from django.db import transaction

from campaign.journal import record, unrecorded
from campaign.journal.undo import undo
from campaign.sheets.services import edit_sheet
from rolls.play import acts
from rolls.play.table import Table
from rolls.rules.adjustments import MoveGauge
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
        assert made_before.sheet(named(d10, "Bob").key).score(made_before.catalog.traits["athletics"]).value == 5
        assert climbing_dice(d10) == 9
        transaction.set_rollback(True)
    assert climbing_dice(d10) == 6


def test_a_trait_is_read_as_it_is_within_a_transaction_and_after_its_rollback(d10):
    def name():
        return Table(d10).game.traits["athletics"].names.en

    usual = name()
    with transaction.atomic(), unrecorded():
        for new in ("Running", "Leaping"):
            d10.traits.filter(key="athletics").update(name_en=new)
            assert name() == new
        transaction.set_rollback(True)
    assert name() == usual


def test_two_gauge_moves_in_one_entry_spend_two_points(d10):
    bob = named(d10, "Bob").key

    def willpower():
        return Table(d10).state([bob]).actors[bob].gauges["willpower"].points

    before = willpower()
    with record(by_gm(d10)) as recording:
        for _ in range(2):
            acts.play(recording, Table(d10), MoveGauge((bob,), "willpower", -1))
    assert willpower() == before - 2


def test_a_second_roll_reads_no_trait(d10, django_assert_max_num_queries):
    run(d10, "bob dex+ath")
    with django_assert_max_num_queries(15) as queries:
        run(d10, "bob for+bag")
    assert not [query for query in queries if "campaign_trait" in query["sql"]]
