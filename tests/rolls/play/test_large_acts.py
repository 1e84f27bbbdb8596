"""No act holds the write lock for a time that grows without a limit."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign import limits
from campaign.journal.undo import undo
from campaign.models import Condition
from tests.rolls.commands.box import run
from tests.rolls.play.script import refused, state_of
from tests.tables import by_gm, named


@pytest.mark.both_databases
def test_a_new_round_takes_as_many_queries_for_50_fighters_as_for_2(d10):
    def queries(fighters):
        run(d10, f"fight {fighters}x sbire", "sbires is slow -1 3r", "sbires is dazed -1 1r")
        before = state_of(d10)
        with CaptureQueriesContext(connection) as made:
            run(d10, "next")
        count = len(made)
        assert list(Condition.objects.filter(character__archived=False).values_list("rounds")) == [(2,)] * fighters
        run(d10, "undo")
        assert state_of(d10) == before
        run(d10, "end")
        return count

    assert queries(2) == queries(50)


def test_an_undo_past_its_limits_is_refused_by_name(d10, monkeypatch):
    monkeypatch.setattr(limits, "UNDONE_ALONG", 2)
    monkeypatch.setattr(limits, "UNDO_REACH", 5)
    monkeypatch.setattr("campaign.journal.undo._PAGE", 1)
    roll, lone, first, second, *later = (run(d10, line) for line in ("2d6", "jeanne -1", *["bob -1"] * 4))
    with refused(d10, "More than 2 later entries"):
        undo(by_gm(d10), first.key)
    undo(by_gm(d10), second.key, frozenset(entry.key for entry in later))
    run(d10, "2d6")
    with refused(d10, "reaches back 5 entries"):
        undo(by_gm(d10), lone.key)
    undo(by_gm(d10), roll.key)
    assert named(d10, "Bob").vitality == named(d10, "Bob").max_vitality - 1
