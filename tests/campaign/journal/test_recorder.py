import pytest

from campaign.journal import AlreadyDone
from campaign.journal.notes import Note
from campaign.models import Campaign, Character
from campaign.models.journal import EVERYONE, GM_ONLY
from campaign.models.journalled import OutsideJournal
from campaign.refusal import Refusal
from tests.campaign.journal.edits import change, create, entry_of, record
from tests.tables import named

pytestmark = pytest.mark.both_databases


def revision(campaign):
    return Campaign.objects.get(pk=campaign.pk).revision


def test_an_entry_keeps_only_what_changed_from_what_was_stored(empty_d10):
    bob, _ = create(empty_d10)
    change(empty_d10, named(empty_d10, "Bob"), vitality=9)
    entry = change(empty_d10, bob, vitality=4, name="Bob")
    assert list(entry.changes.values_list("before", "after")) == [({"vitality": 9}, {"vitality": 4})]
    assert (entry.actor, entry.audience, entry.told, revision(empty_d10)) == ("gm", GM_ONLY, None, 3)


@pytest.mark.parametrize(
    "write",
    [
        lambda bob: bob.save(),
        lambda bob: bob.delete(),
        lambda bob: bob.conditions.create(name="Drunk"),
        lambda bob: Character.objects.update(vitality=1),
        lambda bob: Character.objects.all().delete(),
        lambda bob: Character.objects.bulk_create([bob]),
    ],
)
def test_play_cannot_change_outside_the_journal(empty_d10, write):
    bob, _ = create(empty_d10)
    with pytest.raises(OutsideJournal):
        write(bob)


def test_a_bulk_write_is_refused_inside_too(empty_d10):
    with pytest.raises(OutsideJournal, match="bulk"):
        entry_of(empty_d10, lambda: Character.objects.update(vitality=1))


def test_a_refusal_halfway_leaves_nothing(empty_d10):
    def half_done():
        Character.objects.create(campaign=empty_d10, name="Bob", vitality=1, max_vitality=1)
        raise Refusal("No.")

    with pytest.raises(Refusal):
        entry_of(empty_d10, half_done)
    assert (empty_d10.characters.count(), empty_d10.entries.count(), revision(empty_d10)) == (0, 0, 0)


def test_a_token_acts_once_in_its_campaign(empty_d10, empty_d20):
    bob, _ = create(empty_d10)
    change(empty_d10, bob, token="click", vitality=9)
    with pytest.raises(AlreadyDone):
        change(empty_d10, bob, token="click", vitality=6)
    assert (named(empty_d10, "Bob").vitality, empty_d10.entries.count()) == (9, 2)
    assert change(empty_d20, empty_d20, token="click", name="Renamed").pk


def test_an_edit_that_changes_nothing_can_leave_no_entry(empty_d10):
    with record(empty_d10) as recording:
        empty_d10.save()
        recording.discard_if_unchanged()
    assert not empty_d10.entries.exists()


def test_saving_the_campaign_never_winds_its_revision_back(empty_d10):
    create(empty_d10)
    empty_d10.name = "Renamed"
    entry_of(empty_d10, empty_d10.save)
    assert list(Campaign.objects.values_list("name", "revision")) == [("Renamed", 2)]


@pytest.mark.parametrize(("secret", "audience"), [(False, EVERYONE), (True, GM_ONLY)])
def test_the_players_version_is_indexed_apart(empty_d10, secret, audience):
    with record(empty_d10) as recording:
        recording.facts = Note(text="Éloïse")
        recording.tell(Note(text="Someone"), secret=secret)
    entry = empty_d10.entries.get()
    assert (entry.audience, entry.facts_index, entry.told_index) == (audience, "eloise" + " secret" * secret, "someone")
