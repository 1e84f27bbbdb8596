"""What the file promises to later versions, and what it does with data that breaks the rules."""

import json

import pytest
from django.db import models
from django.test.utils import isolate_apps
from pydantic import TypeAdapter

from campaign.journal.invariants import problems_of
from campaign.models import Carried, Character, Condition, Gear, Rating, Trait
from campaign.models.declarations import Declaration, InFile
from campaign.models.validators import between
from rolls.campaign_file import layout
from rolls.models import Fight, HouseRules, Pin
from tests.released.archive import FIRST
from tests.rolls.campaign_file.test_round_trip import FORMAT_1
from tests.rolls.campaign_file.whole import export_campaign, import_campaign, read
from tests.seated import amend
from tests.tables import named

NAMED = {"key": "k", "name": {"fr": "a", "en": "a"}}
SWITCHES = ("wide_difficulty", "strictly_under", "naturals", "players_roll", "players_see_odds")
# For each sort of row, what a released file must give, and what it means by leaving the rest out.
PROMISED = [
    (
        HouseRules,
        {"tens": "chain", "ones": "all", "botch": "off", **dict.fromkeys(SWITCHES, False)},
        {"initiative_first": None, "initiative_second": None},
    ),
    (
        Trait,
        NAMED | {"kind": "skill", "minimum": 0, "maximum": 5},
        {"group": "", "start": 0, "starts_full": False, "retired": False},
    ),
    (
        Gear,
        NAMED | {"kind": "armour"},
        {"dice": "", "skill": None, "unparriable": False, "protection": 0, "retired": False},
    ),
    (
        Character,
        {"key": "k", "name": "a", "is_player": True, "in_scene": True, "vitality": 1, "max_vitality": 1},
        {"entelechie": 0, "description": "", "gm_notes": "", "copy_of": None}
        | dict.fromkeys(("hidden", "shows_vitality", "open_to_player", "archived"), False)
        | {name: [] for name in ("ratings", "carried", "conditions", "pins")},
    ),
    (Rating, {"trait": "k", "value": 1}, {"current": 0, "speciality": ""}),
    (Carried, {"gear": "k"}, {"readied": False}),
    (Condition, {"key": "k", "name": "a"}, {"modifier": 0, "rounds": None}),
    (Fight, {"key": "k", "status": "ended"}, {"name": "", "roster": None, "order": None, "started_by": None}),
]


@pytest.mark.parametrize(("model", "required", "defaults"), PROMISED)
def test_no_released_member_is_lost_and_no_new_one_is_required(model, required, defaults):
    shape = TypeAdapter(layout.FORMATS[model].shape)
    assert shape.validate_python(required).items() >= (required | defaults).items()
    for name in required:
        with pytest.raises(ValueError, match=f"{name}\n  Field required"):
            shape.validate_python({other: value for other, value in required.items() if other != name})


@isolate_apps("rolls")
def test_a_new_field_brings_its_default_and_its_limits():
    class Trial(models.Model):
        luck = models.PositiveSmallIntegerField(default=2, validators=between(1, 3))

        declared = Declaration(owner="", file=InFile("trials"), admin=None)

        class Meta:
            app_label = "rolls"

        def __str__(self):
            return "trial"

    rows = layout.RowFormat(Trial, Trial.declared.file)
    shape = TypeAdapter(rows.shape)
    assert rows.stored(layout.FileRow((), shape.validate_python({}))) == {"luck": 2}
    assert [rows.written([luck]) for luck in (2, 3)] == [{}, {"luck": 3}]
    with pytest.raises(ValueError, match="A whole number from"):
        shape.validate_python({"luck": 4})


def test_a_file_of_format_1_is_written_back_as_format_2(gm):
    old, new = json.loads(FORMAT_1), json.loads(export_campaign(import_campaign(gm, FORMAT_1)).content)
    assert (old["format"], new["format"]) == (1, 2)
    next(part for part in old["traits"] if part["key"] == "experience")["players_raise"] = False
    assert all(new[name] == old[name] for name in ("house_rules", "traits", "gear", "characters"))
    assert {entry.get("format") for entry in new["journal"] if entry["kind"] in ("attack", "reveal")} == {2}


@pytest.mark.parametrize(
    ("stored", "place"),
    [
        ({"kind": "note", "facts": {"text": 4, "more": None}}, "facts.text"),
        ({"kind": "note", "facts": {"text": "a"}, "format": 7}, "format"),
        ({"kind": "note", "facts": ["a"]}, "facts"),
        ({"kind": "omen", "facts": {"text": "a"}}, "kind"),
    ],
)
def test_a_damaged_entry_is_exported_as_it_is_and_reported(empty_d10, stored, place):
    empty_d10.entries.create(**stored)
    export = export_campaign(empty_d10)
    assert json.loads(export.content)["journal"][0].items() >= stored.items()
    assert f"at journal[0].{place}. " in str(export.obstacle)


def test_damaged_rows_are_exported_as_they_are_and_reported(d20):
    hero = named(d20, "Thorveld")
    amend(hero, vitality=hero.max_vitality + 1)
    assert "at characters[0].vitality. " in str(export_campaign(d20).obstacle)
    Pin.objects.create(character=hero, side={"who": hero.key, "odd": 1})
    export = export_campaign(d20)
    assert json.loads(export.content)["characters"][0]["pins"] == [{"odd": 1}]
    assert "at characters[0].pins[0].odd. " in str(export.obstacle)


def test_what_the_release_let_a_gm_break_is_imported_and_exported_again(gm):
    campaign = import_campaign(gm, FIRST.files["forbidden.json"])
    assert "Alice: Strength goes from 1 to 5." in [problem.sentence for problem in problems_of(campaign)]
    export = export_campaign(campaign)
    assert export.obstacle is None
    assert read(export.content)["characters"] == read(FIRST.files["forbidden.json"])["characters"]
