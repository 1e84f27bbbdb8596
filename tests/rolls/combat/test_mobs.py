"""Mobs, one attack on several targets, and waiting."""

import re
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from django.db import transaction
from django.urls import reverse
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from campaign.journal.as_text import lines_of
from campaign.refusal import Refusal
from rolls.commands.lookup import plurals
from rolls.house_rules.services import change_settings
from rolls.panel.forms import counts_of
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.rules.combat import mobs
from rolls.rules.combat.attacks import Attack
from rolls.rules.combat.turns import TakeTurn
from rolls.rules.dice.faces import TypedCup
from rolls.rules.events import Rolled, Thrown
from tests.rolls.commands.box import reading, run
from tests.rolls.play.script import key_of, refused, state_of
from tests.rolls.rules.seeded_fight import SeededCup
from tests.seated import Phone, amend
from tests.tables import by_gm, named


def said(facts):
    return ["".join(run.text for run in line) for line in lines_of(facts)]


def aims(campaign, line):
    strikes = reading(campaign, line).about["preview"].ready.strikes
    return [(each.attack.sum.who.name, *(target.who.name for target in each.targets)) for each in strikes]


def test_three_pirates_on_two_heroes(d20):
    run(d20, "fight thorveld,dalyrus,3x pirate")
    entry = run(d20, "pirates > thorveld,dalyrus = 3 4 / 20 / 15 6")
    assert (named(d20, "Thorveld").vitality, named(d20, "Dalyrus").vitality) == (2, 12)
    assert said(entry.for_players)[:3] == [
        "Pirates ×3 attack · 2 hits",
        "Thorveld takes 2 hits of 2 · 12 damage (14 → 2)",
        "Dalyrus takes no hit",
    ]
    run(d20, "undo", "pirates > thorveld,dalyrus = 3 4 / 20 5 / 15 6")
    assert named(d20, "Thorveld").vitality == 2


def test_a_fight_ends_with_one_line_for_those_of_a_mob_who_ended_alike(d20, gm_client):
    run(d20, "fight thorveld,4x pirate", "pirate1,pirate2,pirate3 -20", "pirate4 -1", "end")
    entry = LexborHTMLParser(gm_client.get(d20.get_absolute_url()).text).css_first("[data-entry] .told")
    assert [" ".join(line.text().split()) for line in entry.css("summary, .told > p")][2:4] == [
        "Pirates ×3 · dead",
        "Pirate 4 · dealt 0 · took 1",
    ]


def test_they_are_dealt_in_turn_and_each_target_parries_the_first(d20):
    run(d20, "fight all,8x pirate,capitaine")
    targets = [target for _, target in aims(d20, "pirates > thorveld,dalyrus,capitaine")]
    assert targets == (["Thorveld", "Dalyrus", "Capitaine"] * 3)[:8]
    run(d20, "dalyrus brief", "pirate1 brief", "pirate2 -99", "pirate2 brief")
    strikes = reading(d20, "pirates > all parry").about["preview"].ready.strikes
    assert [(each.attack.sum.who.name, bool(each.parry)) for each in strikes][:4] == [
        ("Pirate 3", False),
        ("Pirate 4", True),
        ("Pirate 5", False),
        ("Pirate 6", False),
    ]


def test_the_odds_of_a_mob_are_those_of_every_way_its_dice_can_fall(d20):
    run(d20, "fight thorveld,3x pirate")
    (aim,) = reading(d20, "pirates > thorveld").about["preview"].ready.damage_odds
    one = [0] * 5 * 6 + [face + 1 for face in range(1, 7)] * 15
    counts = {damage: one.count(damage) for damage in set(one)}
    falls = sum(counts[a] * counts[b] * counts[c] for a, b, c in product(counts, repeat=3) if a + b + c >= 14)
    assert (aim.odds.mean, aim.odds.fells) == (Fraction(3 * sum(one), 120), Fraction(falls, 120**3))


@pytest.mark.parametrize(("system", "cast"), [("d10", "bob,idriss,6x sbire"), ("d20", "all,6x pirate")])
def test_a_mobs_turn_leaves_the_sheets_as_its_attacks_one_by_one_would(demos, system, cast):
    campaign = demos[system]
    run(campaign, f"fight {cast}")
    now = Table(campaign).now
    heroes = [actor.name for actor in now.actors.values() if actor.is_player]
    mob = next(actor.mob for actor in now.actors.values() if actor.mob)

    @settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
    @given(st.integers(0, 999), st.permutations(heroes), st.sampled_from(["", "parry", "ko"]), st.booleans())
    def check(seed, targets, option, house_rules):
        with transaction.atomic():
            change_settings(by_gm(campaign), dict.fromkeys(("good_hits", "wound_penalties"), house_rules))
            before = state_of(campaign)
            plan = reading(campaign, f"{mob}s > {','.join(targets)} {option}").about["preview"].plan
            entry = perform(by_gm(campaign), plan, SeededCup(seed))
            together = state_of(campaign)[0]
            run(campaign, "undo")
            assert state_of(campaign) == before

            for strike, made in zip(plan.strikes, entry.for_gm.strikes, strict=True):
                dice = [die.face for part in made.find(Rolled | Thrown) for die in part.dice]
                with suppress(Refusal):  # The target may be dead already.
                    perform(by_gm(campaign), Attack((strike,)), TypedCup(" ".join(map(str, dice))))
            assert state_of(campaign)[0] == together
            transaction.set_rollback(True)

    check()


def test_an_attack_on_a_mob_falls_on_its_most_wounded(d20):
    run(d20, "fight all,4x pirate", "pirate2 -1", "pirate3 -3", "pirate4 -99")
    assert aims(d20, "thorveld > pirates") == aims(d20, "thorveld > pirate") == [("Thorveld", "Pirate 3")]
    assert aims(d20, "thorveld > pirate1") == aims(d20, "thorveld > pirate1-1") == [("Thorveld", "Pirate 1")]
    assert aims(d20, "thorveld > pirate 1") == [("Thorveld", "Pirate 1")]
    assert aims(d20, "thorveld > pirate1-2 sweep") == aims(d20, "thorveld > pirate1,pirate2")
    (strike,) = reading(d20, "thorveld > pirate1-2").about["preview"].plan.strikes
    assert (len(strike.targets), strike.bonus) == (1, -2)
    Phone(d20, "Thorveld").post(
        "seat_ask", mode="attack", target=mobs.band_of(Table(d20).now, key_of(d20, "Pirate 1")).key
    )
    run(d20, "pirate2 -6")
    assert reading(d20, "thorveld > pirates").about["preview"].answers


def test_one_attack_on_several_has_one_throw_and_each_its_armour(d20):
    run(d20, "fight all,2x pirate,capitaine", "capitaine is sheltered -4 against")
    entry = run(d20, "thorveld > pirates,capitaine sweep = 12 3 3")
    assert [named(d20, name).vitality for name in ("Pirate 1", "Pirate 2", "Capitaine")] == [3, 3, 9]
    assert entry.for_gm.strikes[0].attack.size == 12


def test_plurals_stand_wherever_names_do(d20):
    run(d20, "fight all,3x pirates", "pirate3 -99", "pirate3 pass", "next")
    living = ["Pirate 1", "Pirate 2"]
    assert [blow.who.name for blow in run(d20, "dalyrus magic > pirates 2 = 7 7").for_gm.blows] == living
    assert sorted(side.who.name for side in run(d20, "pirates pow+phy").for_gm.sides) == living
    assert [who.name for who in run(d20, "pirates is wet").for_gm.bearers] == living
    assert said(run(d20, "pirates hide").for_gm) == ["Pirates ×2 · hide from the players"]
    assert said(run(d20, "pirates show", "pirates pass").for_players) == ["Pirates ×2 pass"]
    assert [who.name for who in run(d20, "pirates leave", "join pirates").for_gm.fighters] == living
    amend(named(d20, "Capitaine"), name="Pirates' cook")
    assert [blow.who.name for blow in run(d20, "pirates -1").for_gm.blows] == ["Pirates' cook"]


@pytest.mark.parametrize(
    ("name", "typed", "shown"),
    [
        ("Sbire", "sbires", "Sbires"),
        ("Cheval", "chevaux", "Cheval"),
        ("Wolf", "wolves", "Wolf"),
        ("Swordsman", "swordsmen", "Swordsman"),
        ("Garde du corps", "gardes", "Gardes du corps"),
        ("Giant rat", "giantrats", "Giant rat"),
    ],
)
def test_a_plural_is_understood_widely_and_written_only_where_it_is_sure(name, typed, shown):
    assert (typed in plurals(name), mobs.plural(name)) == (True, shown)


@pytest.mark.parametrize(
    ("ticked", "counts", "dealt"),
    [
        ("abc", [3, 3, 2], "a3 b3 c2"),
        ("ab", [3, 3, 2], "a4 b4"),
        ("abc", [4, 3, 2], "a4 b2 c2"),
        ("abc", [2, 3, 2], "a2 b3 c3"),
        ("abc", [3, 3, 99], "c8"),
        ("abc", [None, 3, 0], "a4 b4"),
    ],
)
def test_the_gm_counts_them_out(ticked, counts, dealt):
    found = counts_of({"dealt": "a:3 b:3 c:2", "dealt_to": list(ticked), "counts": counts}, 8)
    assert " ".join(f"{key}{count}" for key, count in found.items()) == dealt


def test_a_mob_is_one_row_and_its_members_stay_in_the_page(d20, gm_client):
    run(d20, "fight all,3x pirate", "pirate2 -3")
    screen, phone = gm_client.get(d20.get_absolute_url()).text, Phone(d20, "Thorveld").get().text
    for page in (screen, phone, Phone(d20).get().text):
        assert page.count('data-mob="Pirates"') == 2
        for name in ("character", "fighter"):
            assert re.findall(rf'data-{name}="Pirate (\d)"', page) == ["1", "2", "3"]
    assert 'data-character="Pirate 2" data-vitality="5"' in screen
    assert 'data-character="Pirate 2" data-vitality' not in phone

    key = mobs.band_of(Table(d20).now, key_of(d20, "Pirate 1")).key
    assert "Pirates ×3" in gm_client.get(reverse("controls", args=[d20.key, key])).text
    gm_client.post(reverse("vitality", args=[d20.key, key]), {"amount": 2})
    assert [named(d20, f"Pirate {number}").vitality for number in "123"] == [6, 3, 6]


def test_who_waits_acts_after_a_later_beat_and_may_parry_meanwhile(scene):
    scene.start(A=4, B=3, C=2, D=1)
    entry = perform(scene.gm, TakeTurn(("A",), "wait", after="C"))
    assert said(entry.for_players) == ["A waits, to act after C"]
    turns = [scene.turn]
    for _ in range(4):
        scene.next()
        turns.append(scene.turn)
    assert turns == [(1, "B"), (1, "C"), (1, "A"), (1, "D"), (2, "A")]

    perform(scene.gm, TakeTurn(("A",), "wait"))
    scene.attack("B", "A", parry="good", strike="poor")
    assert scene.turn == (2, "C")
    scene.next()
    with refused(scene.campaign, "still to come"):
        perform(scene.gm, TakeTurn(("D",), "wait"))


def test_the_last_of_a_mob_is_named_in_the_singular(d10):
    run(d10, "fight bob,2x sbire", "sbire1 -99")
    assert 'data-mob="Sbire"' in Phone(d10, "Bob").get().text
