"""Undoing an entry that an older version wrote. Each test rewrites what it stored, as that version would have."""

import pytest

from campaign.journal.undo import undo
from campaign.refusal import Refusal
from tests.campaign.journal.edits import change, create, entry_of, everything
from tests.tables import by_gm

pytestmark = pytest.mark.both_databases


@pytest.fixture
def bob(empty_d10):
    return create(empty_d10)[0]


def test_a_row_that_comes_back_takes_the_default_of_a_field_added_since(empty_d10, bob):
    entry_of(empty_d10, lambda: bob.conditions.create(name="Drunk", modifier=-2, rounds=3))
    lifted = entry_of(empty_d10, bob.conditions.get().delete)
    stored = lifted.changes.get()
    del stored.before["modifier"]
    stored.save()
    undo(by_gm(empty_d10), lifted.key)
    assert list(bob.conditions.values_list("name", "modifier", "rounds")) == [("Drunk", 0, 3)]


def test_a_creation_is_undone_whatever_became_of_its_fields(empty_d10):
    _, creation = create(empty_d10)
    creation.changes.update(after={"hit_points": 12})
    undo(by_gm(empty_d10), creation.key)
    assert not empty_d10.characters.exists()


@pytest.mark.parametrize(
    "stored",
    [
        {"model": "campaign.monster"},
        {"model": "gone.character"},
        {"row": 10**6},
        {"before": {"hit_points": 12}},
        {"before": {"vitality": "plenty"}},
        {"before": {"vitality": [12]}},
        {"before": {"vitality": 1.5}},
        {"before": {"vitality": None}},
        {"before": {"max_vitality": 5000}},
        {"before": {"name": "x" * 200}},
        {"before": {"name": 7}},
        {"before": {"hidden": "perhaps"}},
    ],
    ids=lambda stored: str(stored)[:40],
)
def test_what_no_longer_exists_or_fits_is_refused_and_nothing_changes(empty_d10, bob, stored):
    def edit():
        bob.vitality = 3
        bob.save()
        bob.conditions.create(name="Drunk")

    entry = entry_of(empty_d10, edit)
    entry.changes.filter(model="campaign.character").update(**stored)
    before = everything(), empty_d10.entries.count()
    with pytest.raises(Refusal, match="before an update of Paravent"):
        undo(by_gm(empty_d10), entry.key)
    assert (everything(), empty_d10.entries.count()) == before


def test_a_choice_that_has_gone_is_refused(empty_d10):
    entry = change(empty_d10, empty_d10.traits.get(key="art"), group="")
    entry.changes.update(before={"group": "hobbies"})
    with pytest.raises(Refusal, match="before an update of Paravent"):
        undo(by_gm(empty_d10), entry.key)


def test_a_row_cannot_come_back_without_a_field_that_has_no_default(empty_d10, bob):
    entry_of(empty_d10, lambda: bob.ratings.create(trait=empty_d10.traits.get(key="art"), value=2))
    removal = entry_of(empty_d10, bob.ratings.get().delete)
    stored = removal.changes.get()
    del stored.before["value"]
    stored.save()
    with pytest.raises(Refusal, match="before an update of Paravent"):
        undo(by_gm(empty_d10), removal.key)
    assert not bob.ratings.exists()
