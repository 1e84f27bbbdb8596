import pytest

from campaign import limits
from campaign.journal.as_text import lines_of
from campaign.journal.undo import undo
from campaign.refusal import Invalid, Refusal
from campaign.sheets.catalog import Catalog
from campaign.sheets.services import create_sheet, duplicate_sheet, edit_sheet, set_archived
from campaign.sheets.sheet import Sheet
from campaign.sheets.values import values_of
from tests.tables import by_gm, named

pytestmark = pytest.mark.both_databases

BOB = {"name": "Bob", "max_vitality": 15, "value.dexterity": 4, "value.willpower": 7, "gear.knife": "readied"}


@pytest.fixture
def author(empty_d10):
    return by_gm(empty_d10)


@pytest.fixture
def bob(author):
    return create_sheet(author, BOB)


def stored(campaign, name="Bob"):
    return values_of(Sheet(named(campaign, name), Catalog(campaign)))


def test_a_new_sheet_starts_full(bob):
    values = stored(bob.campaign)
    assert values.items() >= BOB.items()
    assert (values["vitality"], values["current.willpower"], values["current.quintessence"]) == (15, 7, 0)


def test_an_edit_is_one_entry_that_says_what_changed_and_can_be_undone(author, bob):
    before = stored(bob.campaign)
    edit_sheet(author, bob.key, {"value.dexterity": 5, "value.art": 1, "gear.knife": "none", "gm_notes": "A traitor"})
    entry = bob.campaign.entries.latest("pk")
    assert ["".join(run.text for run in line) for line in lines_of(entry.for_gm)] == [
        "Bob · sheet edited",
        "Dexterity · 4 → 5",
        "Art · 0 → 1",
        "Knife · in hand → no",
        "GM's notes",
    ]
    assert entry.told is None
    undo(author, entry.key)
    assert stored(bob.campaign) == before


def test_saving_without_a_change_leaves_no_entry(author, bob):
    edit_sheet(author, bob.key, BOB)
    assert bob.campaign.entries.count() == 1


def test_drawing_a_weapon_puts_the_other_away(author, bob):
    edit_sheet(author, bob.key, {"gear.sword": "readied", "gear.leather-jacket": "readied"})
    values = stored(bob.campaign)
    assert (values["gear.knife"], values["gear.sword"], values["gear.leather-jacket"]) == (
        "carried",
        "readied",
        "readied",
    )


@pytest.mark.parametrize(
    ("changes", "fields"),
    [
        ({"name": " ELOISE"}, {"name"}),
        ({"name": ""}, {"name"}),
        ({"vitality": 16}, {"vitality"}),
        ({"max_vitality": 1000}, {"max_vitality"}),
        ({"hidden": True}, {"hidden"}),
        ({"value.dexterity": 0, "value.art": 6}, {"value.dexterity", "value.art"}),
        ({"value.art": "many"}, {"value.art"}),
        ({"value.willpower": 3, "current.willpower": 4}, {"current.willpower"}),
        ({"gear.sword": "readied", "gear.club": "readied"}, {"gear.sword", "gear.club"}),
        ({"gear.sword": "juggled"}, {"gear.sword"}),
        ({"value.flying": 1}, {"value.flying"}),
    ],
)
def test_a_bad_value_is_refused_by_its_name_and_nothing_is_written(author, bob, changes, fields):
    create_sheet(author, {"name": "Éloïse"})
    before = stored(bob.campaign)
    with pytest.raises(Invalid) as refusal:
        edit_sheet(author, bob.key, {"description": "Changed"} | changes)
    assert set(refusal.value.problems) == fields
    assert stored(bob.campaign) == before


def test_a_duplicate_is_numbered_and_unhurt(author, bob):
    edit_sheet(author, bob.key, {"vitality": 2})
    twin = duplicate_sheet(author, bob.key)
    assert stored(bob.campaign, "Bob 2") == stored(bob.campaign) | {"name": "Bob 2", "vitality": 15}
    assert duplicate_sheet(author, twin.key).name == "Bob 3"


def test_the_longest_name_can_be_duplicated(author):
    longest = create_sheet(author, {"name": "x" * limits.NAME})
    assert duplicate_sheet(author, longest.key).name == "x" * (limits.NAME - 2) + " 2"


def test_archiving_frees_the_name_and_restoring_needs_it_back(author, bob):
    set_archived(author, bob.key, True)
    create_sheet(author, {"name": "bob"})
    with pytest.raises(Refusal, match="already in use"):
        set_archived(author, bob.key, False)
    edit_sheet(author, bob.key, {"name": "Old Bob"})
    assert not set_archived(author, bob.key, False).archived


def test_a_full_campaign_names_its_limit(author, bob, monkeypatch):
    monkeypatch.setattr(limits, "CHARACTERS", 1)
    with pytest.raises(Refusal, match="at most 1 characters"):
        create_sheet(author, {"name": "Jeanne"})


def test_a_player_edits_only_an_open_sheet_and_never_the_gms_fields(author, bob):
    with pytest.raises(Refusal, match="closed"):
        edit_sheet(author, bob.key, {"value.art": 1}, for_player=True)
    edit_sheet(author, bob.key, {"open_to_player": True})
    with pytest.raises(Refusal, match="no field"):
        edit_sheet(author, bob.key, {"gm_notes": "Mine"}, for_player=True)


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("Tall. Owes him; fears him and Roche.", "Tall. Owes him; fears [[Zed|him]] and [Roche](Roche.md)."),
        ("Owes him, and fears him.", "Owes him, and fears [[Zed|him]].\n\n%% [Roche](Roche.md) %%"),
        ("Owes him, and `fears him`.", "Owes him, and `fears him`.\n\n%% [[Zed|him]] %%\n\n%% [Roche](Roche.md) %%"),
        ("`I\nand fears him`", "`I\nand fears him`\n\n%% [[Zed|him]] %%\n\n%% [Roche](Roche.md) %%"),
    ],
)
def test_a_players_edit_loses_no_link_and_shows_no_target(author, bob, typed, stored):
    written = "Owes him, and fears [[Zed|him]] and [Roche](Roche.md). ![[Zed.png]] %% A spy"
    edit_sheet(author, bob.key, {"open_to_player": True, "description": written})
    bob = edit_sheet(author, bob.key, {"description": typed}, for_player=True)
    assert bob.description == f"{stored}\n\n%% ![[Zed.png]] %%\n\n%% A spy"
    assert values_of(Sheet(bob, Catalog(author.campaign)), for_player=True)["description"] == typed


def test_a_link_that_a_player_types_is_kept_as_its_words(author, bob):
    edit_sheet(author, bob.key, {"open_to_player": True})
    typed = {"description": "Fears [[Markus unmasked]]. See [this](https://example.org)."}
    stored = edit_sheet(author, bob.key, typed, for_player=True).description
    assert stored == "Fears Markus unmasked. See [this](https://example.org)."


def test_a_player_cannot_probe_for_a_hidden_name(author, bob):
    create_sheet(author, {"name": "Vesper", "is_player": False, "hidden": True})
    edit_sheet(author, bob.key, {"open_to_player": True})
    assert edit_sheet(author, bob.key, {"name": "Vesper"}, for_player=True).name == "Vesper"
    assert edit_sheet(author, bob.key, {"entelechie": 1}).entelechie == 1
