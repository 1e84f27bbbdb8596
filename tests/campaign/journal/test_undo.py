import random

import pytest
from django.db import connection

from campaign.journal import AlreadyDone
from campaign.journal.undo import Blocked, blockers_of, newest_standing, undo
from campaign.models import Character, Gear, Seat, Trait
from campaign.refusal import Refusal
from tests.campaign.journal.edits import change, create, entry_of, everything, record
from tests.tables import by_gm, named


def take_back(entry, *along_with, token=""):
    return undo(by_gm(entry.campaign, token), entry.key, frozenset(other.key for other in along_with))


@pytest.mark.both_databases
def test_undoing_a_fatal_blow_gives_back_what_was_lost_not_what_was_dealt(empty_d10):
    bob, creation = create(empty_d10, vitality=3)
    blow = change(empty_d10, bob, vitality=0)
    undoing = take_back(blow)
    assert named(empty_d10, "Bob").vitality == 3
    assert empty_d10.entries.get(undone_by=undoing) == blow
    assert newest_standing(empty_d10, "gm") == creation
    with pytest.raises(Refusal, match="cannot be undone"):
        take_back(undoing)


@pytest.mark.both_databases
def test_the_same_undo_sent_twice_acts_once(empty_d10):
    bob, _ = create(empty_d10, vitality=10)
    cure = change(empty_d10, bob, vitality=12)
    take_back(cure, token="click")
    with pytest.raises(AlreadyDone):
        take_back(cure, token="click")
    with pytest.raises(Refusal, match="already been undone"):
        take_back(cure, token="another")
    assert named(empty_d10, "Bob").vitality == 10


def test_another_campaigns_entry_is_out_of_reach(empty_d10, empty_d20):
    with pytest.raises(Refusal, match="cannot be undone"):
        undo(by_gm(empty_d20), create(empty_d10)[1].key)


def test_later_changes_to_the_row_block_even_if_the_value_came_back(empty_d10):
    (bob, _), (ann, _) = create(empty_d10), create(empty_d10, "Ann")
    first, second, third = (change(empty_d10, bob, vitality=points) for points in (9, 5, 9))
    change(empty_d10, ann, vitality=1)
    with pytest.raises(Blocked) as blocked:
        take_back(first, third)
    assert blocked.value.blockers == [third, second]
    take_back(first, second, third)
    assert (named(empty_d10, "Bob").vitality, named(empty_d10, "Ann").vitality) == (12, 1)


@pytest.mark.both_databases
def test_a_use_blocks_the_creation_but_not_an_edit(empty_d10):
    bob, creation = create(empty_d10)
    wound = change(empty_d10, bob, vitality=9)
    with record(empty_d10) as roll:
        roll.use(bob)
    take_back(wound)
    assert blockers_of(creation) == [roll.entry]
    take_back(roll.entry)
    take_back(creation)
    assert not Character.objects.exists()


@pytest.mark.both_databases
def test_what_blocks_a_blocker_must_go_too(empty_d10):
    bob, _ = create(empty_d10)
    luck = Trait(campaign=empty_d10, kind="skill", name_fr="Chance", name_en="Luck")
    added = entry_of(empty_d10, luck.save)
    rated = entry_of(empty_d10, lambda: bob.ratings.create(trait=luck, value=2))
    raised = change(empty_d10, bob.ratings.get(), value=3)
    assert blockers_of(added) == [raised, rated]


@pytest.mark.both_databases
def test_a_row_that_took_a_deleted_ones_place_blocks_its_return(empty_d10):
    bob, _ = create(empty_d10)
    gear = empty_d10.gear.first()
    entry_of(empty_d10, lambda: bob.carried.create(gear=gear))
    dropped = entry_of(empty_d10, bob.carried.get().delete)
    picked_up = entry_of(empty_d10, lambda: bob.carried.create(gear=gear))
    assert blockers_of(dropped) == [picked_up]


@pytest.mark.both_databases
def test_entries_with_one_claim_unwind_newest_first(empty_d10):
    for _ in range(2):
        with record(empty_d10) as recording:
            recording.claim("the fight")
    assert blockers_of(empty_d10.entries.earliest("pk")) == [recording.entry]


@pytest.mark.both_databases
def test_a_deleted_character_comes_back_whole_before_its_lost_rows_can(empty_d10):
    bob, _ = create(empty_d10)
    entry_of(empty_d10, lambda: [bob.conditions.create(name=name) for name in ("Drunk", "Blind")])
    start = everything()
    sobered = entry_of(empty_d10, bob.conditions.first().delete)
    deleted = entry_of(empty_d10, bob.delete)
    assert blockers_of(sobered) == [deleted]
    take_back(sobered, deleted)
    assert everything() == start


@pytest.mark.both_databases
def test_a_players_notes_are_never_lost_to_an_undo(empty_d10):
    bob, creation = create(empty_d10)
    Seat.objects.create(campaign=empty_d10, character=bob, notes="The butler did it.")
    with pytest.raises(Refusal, match="keeps notes"):
        take_back(creation)
    assert Seat.objects.exists()


def edit_at_random(campaign, chance):
    character = chance.choice(campaign.characters.order_by("pk") or [None])
    trait = chance.choice(Trait.objects.order_by("-pk")[:2])
    gear = chance.choice(Gear.objects.order_by("pk")[:2])
    what = chance.choice(["create", "wound", "wound", "rate", "rate", "carry", "condition", "trait", "arm", "delete"])
    if character is None or what == "create":
        Character.objects.create(campaign=campaign, name="Twin", vitality=9, max_vitality=9, copy_of=character)
    elif what == "wound":
        character.vitality = chance.randrange(3)
        character.save()
    elif what == "rate":
        character.ratings.update_or_create(trait=trait, defaults={"value": chance.randrange(3)})
    elif what == "carry":
        item, is_new = character.carried.get_or_create(gear=gear)
        if not is_new:
            item.delete()
    elif what == "condition":
        character.conditions.create(name="Drunk")
    elif what == "trait":
        Trait.objects.create(campaign=campaign, kind="skill", name_fr="Chance", name_en="Luck")
    elif what == "arm":
        gear.skill = trait
        gear.save()
    else:
        chance.choice([character, trait]).delete()


@pytest.mark.parametrize("seed", [pytest.param(0, marks=pytest.mark.both_databases), *range(1, 12)])
def test_edits_and_undos_in_any_allowed_order_unwind_to_the_start(empty_d20, seed, monkeypatch):
    # These edits are raw writes, deletions included, and heed no rule of the game.
    monkeypatch.setattr("campaign.journal.invariants._invariants", [])
    chance, start = random.Random(seed), everything()
    standing = empty_d20.entries.filter(undoable=True, undone_by=None).order_by("pk")

    def undo_any():
        entry = chance.choice(standing.all())
        take_back(entry, *blockers_of(entry))
        connection.check_constraints()

    for _ in range(30):
        entry_of(empty_d20, lambda: [edit_at_random(empty_d20, chance) for _ in range(chance.randint(1, 2))])
        if chance.random() < 0.25:
            undo_any()
    while standing.exists():
        undo_any()
    assert everything() == start
