"""Spheres, Quintessence, Paradox, and what a spell does."""

from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from django.urls import reverse

from campaign.catalog import services as catalog_edits
from campaign.refusal import Refusal
from campaign.sheets.services import edit_sheet
from rolls.house_rules.services import change_settings
from rolls.play import acts
from rolls.play.table import Table
from rolls.rules import engine as combat
from rolls.rules import pool
from rolls.rules.adjustments import GiveCondition
from rolls.rules.checks import Roll
from rolls.rules.dice import opposition
from rolls.rules.dice.faces import TypedCup
from rolls.rules.magic.casting import Backlash, Spell, proposal
from rolls.rules.plans import Side
from tests.rolls.commands.box import run
from tests.rolls.play.script import Scene, refused, roll
from tests.tables import by_gm, named

SUCCESS, FAILURE, BOTCH = "9 9", "2 2", "1 2"


@pytest.fixture
def scene(empty_d10):
    scene = Scene(empty_d10)
    scene.add(Ann=2, Ben=2, Orc=1)
    scene.rate("Ann", "forces", 5)
    scene.rate("Ann", "life", 1)
    scene.rate("Ann", "quintessence", 20, current=2)
    return scene


def forces(level, manner="coincidental", quintessence=0, **more):
    return Spell(spheres=(("forces", level),), manner=manner, quintessence=quintessence, **more)


def held(scene, gauge):
    return Table(scene.campaign).state(["Ann"]).actors["Ann"].gauges[gauge]


def foreseen(scene, spell, **options):
    return acts.preview(Table(scene.campaign), Roll((Side("Ann", magic=True),), spell=spell, **options)).ready


def test_the_rules_own_example_is_paid_in_one_entry_and_refunded_by_one_undo(scene):
    edit_sheet(scene.gm, "Ann", {"entelechie": 3})
    entry = scene.cast("Ann", "5 5 2", spell=forces(2, "vulgar", 1))
    side = entry.for_gm.sides[0]
    assert (side.difficulty, side.score, held(scene, "quintessence").points, held(scene, "paradox").points) == (
        5,
        2,
        1,
        1,
    )
    scene.undo(entry)
    assert (held(scene, "quintessence").points, held(scene, "paradox").points) == (2, 0)


def test_every_cell_of_the_paradox_table(scene):
    change_settings(scene.gm, {"botch": "no-success", "wide_difficulty": True})
    for edition in ("20th", "revised"):
        change_settings(scene.gm, {"paradox": edition})
        state = Table(scene.campaign).state(["Ann"])
        for level in range(1, 6):
            # The difficulty; then the Paradox on a success, a failure and a botch.
            table = {
                "coincidental": (level + 3, 0, 0, level),
                "vulgar": (level + 4, *((1, 0) if edition == "20th" else (level, level)), level + 1),
                "witnessed": (level + 5, *((1, 0) if edition == "20th" else (level + 1, level + 1)), 2 * level + 2),
            }
            for manner, row in table.items():
                spell = Spell(spheres=(("forces", level), ("life", 1)), manner=manner)
                plan = Roll((Side("Ann", magic=True, difficulty=9),), spell=spell)
                ends = [combat.resolve(state, plan, TypedCup(faces))[0] for faces in (SUCCESS, FAILURE, BOTCH)]
                earned = [end.actors["Ann"].gauges["paradox"].points for end in ends]
                assert (proposal(state.game, spell).difficulty, *earned) == row, (edition, manner, level)
                previewed = dict(combat.foresee(state, plan)[0].casting.paradox)
                assert [previewed.get(outcome, 0) for outcome in ("success", "failure", "botch")] == earned


@pytest.mark.parametrize(
    ("spell", "difficulty", "paid"),
    [
        (forces(1, quintessence=3), 5, 0),
        (forces(2, "vulgar", 3), 5, 1),
        (forces(4, "vulgar", 2), 6, 2),
        (forces(5, "witnessed", 1), 9, 0),
        (forces(5, "witnessed", 2), 8, 2),
    ],
)
def test_no_point_is_charged_that_the_range_makes_useless(scene, spell, difficulty, paid):
    entry = scene.cast("Ann", FAILURE, spell=spell)
    assert (entry.for_gm.sides[0].difficulty, 2 - held(scene, "quintessence").points) == (difficulty, paid)


@pytest.mark.parametrize(
    ("spell", "cause"),
    [
        (forces(5, "vulgar", 3), "Ann has 2 in Quintessence, and this spell takes 3"),
        (Spell(spheres=(("life", 2),), manner="witnessed", quintessence=1), "Ann has Life 1, and cannot use level 2"),
        (Spell(spheres=(("wits", 1),)), "not a sphere"),
        (Spell(quintessence=1), "Name a sphere"),
        (forces(3, "vulgar", 1, effect="heal"), "needs both dice and a target"),
    ],
)
def test_a_refused_spell_spends_nothing(scene, spell, cause):
    with refused(scene.campaign, cause):
        scene.cast("Ann", SUCCESS, spell=spell)


def test_paradox_is_never_lost_to_a_maximum(scene):
    scene.rate("Ann", "paradox", 4, current=4)
    entry = scene.cast("Ann", SUCCESS, spell=forces(2, "vulgar"))
    assert held(scene, "paradox") == (5, 5)
    scene.undo(entry)
    assert held(scene, "paradox") == (4, 4)
    scene.rate("Ann", "paradox", 99, current=99)
    with refused(scene.campaign, "could pass 99"):
        scene.cast("Ann", FAILURE, spell=forces(2, "vulgar"))


def test_a_backlash_is_offered_from_five_and_each_success_discharges_a_point(scene):
    scene.rate("Ann", "paradox", 20, current=5)
    acts.perform(scene.gm, GiveCondition(("Ann",), "Dazed", -2))
    entry = acts.perform(scene.gm, Backlash("Ann"), TypedCup("6 7 8 1 2"))
    assert (entry.for_players.verdict, held(scene, "paradox").points) == (("success", 2), 3)
    with refused(scene.campaign, "at least 5"):
        acts.perform(scene.gm, Backlash("Ann"))


def test_with_both_gauges_retired_magic_is_plain(scene, gm_client):
    for gauge in ("quintessence", "paradox"):
        catalog_edits.save_trait(scene.gm, gauge, {"retired": True})
    facts = scene.cast("Ann", SUCCESS, spell=forces(4, "vulgar", 1, name="Gust")).for_gm
    assert (facts.sides[0].difficulty, facts.costs, facts.cast.spheres) == (6, (), ())
    pages = [reverse(name, args=[scene.campaign.key]) for name in ("panel", "rules", "settings")]
    seen = "".join(gm_client.get(page, {"who": "Ann", "mode": "magic"}).text for page in pages)
    assert [word for word in ("Quintessence", "Paradox", "Vulgar", "sphere.") if word in seen] == []


@pytest.mark.parametrize("system", ["empty_d10", "empty_d20"])
def test_a_spell_wounds_heals_or_gives_a_condition_to_many_only_if_it_succeeds(request, db, system):
    scene = Scene(request.getfixturevalue(system))
    scene.add(Ann=2, Ben=2, Orc=1)
    scene.give("Orc", scene.gear("hide", kind="armour", protection=2))
    both = {"targets": ("Ben", "Orc")}
    scene.cast("Ann", "7 8 3", spell=Spell(effect="wound", dice="1D6+1", per_success=True), **both)
    assert (scene["Ben"].vitality, scene["Orc"].vitality) == (4, 6)
    scene.cast("Ann", "7 8 5", spell=Spell(effect="heal", dice="1D6"), **both)
    scene.cast("Ann", FAILURE, spell=Spell(effect="heal", dice="2"), **both)
    assert (scene["Ben"].vitality, scene["Orc"].vitality) == (9, 11)
    slow = Spell(effect="condition", condition="Slow", modifier=-1, rounds=2)
    scene.cast("Ann", FAILURE, spell=slow, **both)
    assert not scene["Ben"].conditions.exists()
    entry = scene.cast("Ann", SUCCESS, spell=slow, **both)
    assert [list(scene[name].conditions.values_list("name", "modifier", "rounds")) for name in both["targets"]] == [
        [("Slow", -1, 2)]
    ] * 2
    scene.undo(entry)
    assert not scene["Orc"].conditions.exists()


def test_the_chance_to_kill_counts_each_success(scene):
    (aim,) = foreseen(scene, Spell(effect="wound", dice="6", per_success=True), targets=("Ben",)).damage_odds
    assert abs(aim.odds.fells - pool.chance(2, 6, 2)) < Fraction(1, 10**11)


def test_a_speciality_doubles_tens_for_those_who_have_one(scene):
    scene.rate("Ann", "athletics", 1, speciality="Roofs")
    scene.rate("Ben", "athletics", 1)
    ann = Side("Ann", ("athletics",), speciality=True)
    party = roll(scene.campaign, "10 7 / 10 7", ann, replace(ann, who="Ben")).for_gm
    assert [(side.score, side.speciality) for side in party.sides] == [(3, "Roofs"), (2, "")]
    with pytest.raises(Refusal, match="No speciality"):
        roll(scene.campaign, "7", replace(ann, who="Ben"))


@pytest.mark.parametrize(("faces", "lost"), [("9 9 2 2 3", 6), ("9 9 9 2 3", 3), ("9 2 9 2", 0), ("9 2 9 9", 0)])
def test_an_opposed_spell_lands_with_the_successes_that_are_left(scene, faces, lost):
    campaign, before = scene.campaign, named(scene.campaign, "Orc").vitality
    for name in ("Ann", "Ben"):
        edit_sheet(by_gm(campaign), name, {"entelechie": 2})
    run(campaign, f"ann magic > orc 1d6 per success vs ben magic = {faces}")
    assert before - named(campaign, "Orc").vitality == lost


def test_a_resisted_spell_gives_its_condition_only_if_the_caster_wins(d10):
    line = "maelle magic > bob is dazed -1 vs 1d = 9 2 2 "
    assert [bool(run(d10, line + face).for_gm.conferred) for face in "92"] == [False, True]


def test_the_odds_of_a_lead_are_those_of_every_throw():
    sides = [{1: Fraction(1, 2), 3: Fraction(1, 3)}, {1: Fraction(1, 4), 2: Fraction(1, 5)}, {2: Fraction(1, 7)}]
    counted = Counter()
    for throw in product(*([*side.items(), (0, 1 - sum(side.values()))] for side in sides)):
        (mine, *theirs), chances = zip(*throw, strict=True)
        if mine > max(theirs):
            counted[mine - max(theirs)] += prod(chances)
    assert opposition.leads(sides) == counted
