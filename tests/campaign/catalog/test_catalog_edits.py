import pytest
from django.utils import translation

from campaign import limits
from campaign.catalog.services import move_trait, save_gear, save_trait
from campaign.journal.as_text import headline
from campaign.journal.undo import undo
from campaign.names import fold
from campaign.refusal import Invalid, Refusal
from campaign.sheets.catalog import Catalog
from campaign.sheets.services import create_sheet
from campaign.sheets.sheet import Sheet
from rolls.house_rules.services import change_settings
from tests.tables import by_gm

pytestmark = pytest.mark.both_databases


@pytest.fixture
def author(empty_d10):
    return by_gm(empty_d10)


def test_an_untouched_starter_name_keeps_both_languages_and_a_new_one_replaces_both(author):
    assert save_trait(author, "stealth", {"name": "Stealth", "maximum": 6}).names == {
        "fr": "Furtivité",
        "en": "Stealth",
    }
    assert save_trait(author, "stealth", {"name": "Sneaking"}).names == {"fr": "Sneaking", "en": "Sneaking"}


@pytest.mark.parametrize(
    ("key", "changes", "field"),
    [
        ("art", {"name": "dexterite"}, "name_fr"),
        ("art", {"name": "DEXTÉRITÉ"}, "name_fr"),
        ("art", {"minimum": 4, "maximum": 3}, "maximum"),
        ("art", {"start": 6}, "start"),
        ("art", {"maximum": 3}, "maximum"),
        ("art", {"minimum": 5}, "minimum"),
        ("art", {"kind": "gauge"}, "kind"),
        ("dexterity", {"retired": True}, "retired"),
        ("wits", {"retired": True}, "retired"),
        ("perception", {"retired": True}, "retired"),
        ("melee", {"retired": True}, "retired"),
    ],
)
def test_a_trait_cannot_be_broken(author, key, changes, field):
    create_sheet(author, {"name": "Bob", "value.art": 4})
    change_settings(author, {"initiative_second": "perception"})
    with pytest.raises(Invalid) as refusal:
        save_trait(author, key, changes)
    assert field in refusal.value.problems


@pytest.mark.parametrize(
    ("key", "changes", "cause"),
    [
        ("bare-hands", {"retired": True}, "bare hands"),
        ("knife", {"dice": ""}, "needs damage dice"),
        ("knife", {"name": "epee"}, "already in use"),
        ("knife", {"skill": "strength"}, "skills"),
    ],
)
def test_gear_cannot_be_broken(author, key, changes, cause):
    with pytest.raises(Refusal, match=cause):
        save_gear(author, key, changes)


def test_the_limits_are_named(author, monkeypatch):
    monkeypatch.setattr(limits, "TRAITS", 3)
    monkeypatch.setattr(limits, "GEAR", 4)
    with pytest.raises(Refusal, match="at most 3 traits"):
        save_trait(author, None, {"name": "Flying", "kind": "skill"})
    with pytest.raises(Refusal, match="at most 4 weapons"):
        save_gear(author, None, {"name": "Shield", "kind": "armour"})


def test_a_new_starting_value_spares_existing_sheets(author):
    bob = create_sheet(author, {"name": "Bob"})
    art = save_trait(author, "art", {"start": 2})
    jeanne = create_sheet(author, {"name": "Jeanne"})
    assert [Sheet(each, Catalog(author.campaign)).score(art).value for each in (bob, jeanne)] == [0, 2]


def test_a_trait_moves_within_its_group_and_back_with_undo(author):
    def first_four():
        return [trait.key for trait in Catalog(author.campaign).traits_of("attribute")[:4]]

    move_trait(author, "stamina", up=False)
    move_trait(author, "strength", up=True)
    move_trait(author, "stamina", up=True)
    assert first_four() == ["strength", "stamina", "dexterity", "charisma"]
    entry = author.campaign.entries.get()
    assert headline(entry.for_gm) == "Stamina · trait moved"
    undo(author, entry.key)
    assert first_four() == ["strength", "dexterity", "stamina", "charisma"]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_skills_sort_in_the_language_of_the_reader(author, language):
    with translation.override(language):
        names = [fold(skill.name) for skill in Catalog(author.campaign).traits_of("skill")]
    assert names[1:]
    assert names == sorted(names)
