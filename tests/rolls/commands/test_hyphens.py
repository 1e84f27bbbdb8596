"""A hyphen is part of a name, a range of copies, or a minus sign."""

import pytest

from campaign import journal
from campaign.models import Carried, Gear, Trait
from campaign.sheets.services import create_sheet
from rolls.models import Fight
from tests.rolls.commands.box import preview, reading, run, sides
from tests.rolls.play.script import refused
from tests.tables import by_gm, named


def wound(campaign, line):
    about = reading(campaign, line).about
    return ", ".join(one.name for one in about["people"]), str(about["preview"].ready.notation)


@pytest.fixture
def robots(d10):
    for name in ("Drone-9", "R2-D2", "T-800 Arnold", "C-3PO", "Combat-7"):
        create_sheet(by_gm(d10), {"name": name})
    return d10


@pytest.fixture
def pirates(d20):
    run(d20, "fight thorveld,4x pirate")
    return d20


def test_a_characters_name_is_read_whole(robots):
    for line, expected in {
        "drone-9 -1": ("Drone-9", "1"),
        "DRONE‑9-1": ("Drone-9", "1"),
        "r2-d2 -2d6": ("R2-D2", "2D6"),
        "t-800,c-3po,combat-7 -3": ("T-800 Arnold, C-3PO, Combat-7", "3"),
        "combat-7 -3": ("Combat-7", "3"),
        "drone-5": ("Drone-9", "5"),
        "bob-5": ("Bob", "5"),
        "bob-5 -1": ("Bob", "5-1"),
        "bob-d%": ("Bob", "1D100"),
    }.items():
        assert wound(robots, line) == expected, line
    assert [side[0] for side in sides(robots, "drone-9 dex vs r2-d2")] == ["Drone-9", "R2-D2"]
    assert sides(robots, "bob dex-2 vs drone-9")[0][2] == 2
    for line, cause in {"drone-9": "trait is missing", "drone-8 -1": "Did you mean “Drone-9”"}.items():
        with refused(robots, cause):
            run(robots, line)
    run(robots, "fight 3x drone-9")
    assert wound(robots, "drone-9 2 -1") == ("Drone-9 2", "1")
    assert wound(robots, "drone-9 2-3 -1") == ("Drone-9 2, Drone-9 3", "1")


def test_so_are_traits_weapons_and_prepared_fights(d10):
    with journal.unrecorded():
        rifle = Gear.objects.get(campaign=d10, key="pistol")
        Carried.objects.create(character=named(d10, "Bob"), gear=rifle)
        Gear.objects.filter(pk=rifle.pk).update(name_en="AK-47")
        Trait.objects.filter(campaign=d10, key="athletics").update(name_en="Zero-0G")
        Fight.objects.filter(campaign=d10).update(name="Sbire-51")
    assert sides(d10, "bob dex+zero-0g-1") == [("Bob", "dexterity+athletics", 5, 6)]
    assert reading(d10, "bob > sbire with ak-47").about["preview"].ready.strikes[0].weapon.key == "pistol"
    assert reading(d10, "fight sbire-51").about["text"] == "Sbire-51"


def test_so_are_conditions_unless_the_number_can_be_the_modifier(d10):
    def given(line):
        return tuple(getattr(reading(d10, line).about["preview"].plan, name) for name in ("name", "modifier", "rounds"))

    assert given("bob is dazed-1 2r") == ("Dazed", -1, 2)
    assert given("bob is covid-19 -1 2r") == ("Covid-19", -1, 2)
    assert given("bob is virus-404") == ("Virus-404", 0, None)
    assert given("bob is stage-2 burns") == ("Stage-2 burns", 0, None)
    run(d10, "bob is covid-19 -1")
    assert given("idriss is covid-19") == ("Covid-19", 0, None)
    run(d10, "bob not covid-19")
    assert not named(d10, "Bob").conditions.exists()


def test_a_range_names_numbered_copies_when_more_follows(pirates, gm_client):
    for line, expected in {
        "pirate1-4 -1": ("Pirate 1, Pirate 2, Pirate 3, Pirate 4", "1"),
        "pirate 2-3,thorveld -1d6": ("Pirate 2, Pirate 3, Thorveld", "1D6"),
        "pirate-2 -1": ("Pirate 2", "1"),
        "pirate1-4": ("Pirate 1", "4"),
        "pirate1-2d6": ("Pirate 1", "2D6"),
        "pirate1-2+1d6": ("Pirate 1", "2+1D6"),
    }.items():
        assert wound(pirates, line) == expected, line
    assert "takes 4 from one character" in preview(gm_client, pirates, "pirate1-4").text
    assert len(sides(pirates, "thorveld pow+phy vs pirate1-3 fin+phy")) == 4
    assert len(reading(pirates, "dalyrus magic > pirate1-3 2d6").about["preview"].ready.damage_odds) == 3
    run(pirates, "pirate3-4 leave")
    assert [who["name"] for who in run(pirates, "join pirate3-4").facts["fighters"]] == ["Pirate 3", "Pirate 4"]


def test_a_range_leaves_out_the_dead_and_refuses_the_missing(pirates, gm_client):
    run(pirates, "pirate2-3 -99", "next", "next")
    assert wound(pirates, "pirate1-4 -1") == ("Pirate 1, Pirate 4", "1")
    assert "The dead are left out: Pirate 2, Pirate 3." in preview(gm_client, pirates, "pirate1-4 -1").text
    for line, cause in {
        "pirate2-3 +1": "Everyone in this range is dead",
        "pirate1-6 -1": "do not exist: pirate5, pirate6",
        "pirate4-1 -1": "goes upwards",
        "pirate1-99999999999 -1": "at most 50",
    }.items():
        with refused(pirates, cause):
            run(pirates, line)
