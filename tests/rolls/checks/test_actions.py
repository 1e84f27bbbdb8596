import pytest

from campaign.journal import AlreadyDone
from campaign.journal.as_text import lines_of
from campaign.journal.undo import undo
from rolls.house_rules.services import change_settings
from rolls.play.acts import perform, preview
from rolls.play.table import Table
from rolls.rules.adjustments import ChangeVitality, MoveGauge
from rolls.rules.checks import FreeRoll, Roll
from rolls.rules.dice.faces import RandomCup, TypedCup
from rolls.rules.plans import Side
from tests.rolls.play.script import Scene, attack_plan, key_of, refused, roll
from tests.tables import by_gm, named


def climb(d10, **options):
    return Side(key_of(d10, "Bob"), ("dexterity", "athletics"), **options)


def side_of(entry):
    return entry.for_gm.sides[0]


def test_tens_chain(d10):
    side = side_of(roll(d10, "10 10 7", Side(bare=1)))
    assert (side.score, len(side.dice)) == (3, 3)


def test_the_same_faces_score_alike_in_an_action_an_attack_and_a_spell(d10):
    faces, bob, sbire = "3 8 1 9 2 5", key_of(d10, "Bob"), key_of(d10, "Sbire")
    action = roll(d10, faces, climb(d10))
    attack = perform(by_gm(d10), attack_plan(bob, sbire), TypedCup(f"{faces} 4"))
    spell = roll(d10, faces, Side(key_of(d10, "Maëlle"), magic=True, bonus=3))
    assert [entry.for_gm.verdict[1] for entry in (action, attack, spell)] == [1, 1, 1]


def test_the_entry_keeps_the_subtraction(d10):
    side = side_of(roll(d10, "8 9 1", Side(bare=3)))
    assert (side.hits, side.cancelled, side.score) == (2, 1, 1)


@pytest.mark.parametrize(("botch", "first"), [("off", "failure"), ("no-success", "botch")])
def test_botches(d10, botch, first):
    change_settings(by_gm(d10), {"botch": botch})
    outcomes = [roll(d10, faces, Side(bare=3)).for_gm.verdict[0] for faces in ("1 3 4", "1 1 7", "3 4 5")]
    assert outcomes == [first, "failure", "failure"]


def test_a_modifier_changes_the_dice_and_the_odds(d10):
    def chance(side):
        return preview(Table(d10), Roll((side,))).ready.attempts[0].chance

    assert chance(climb(d10, bonus=-2)) == chance(Side(bare=4))
    assert side_of(roll(d10, "2 3 4 7", climb(d10, bonus=-2))).size == 4
    none = side_of(roll(d10, "", Side(bare=1, bonus=-2)))
    assert (none.dice, none.outcome) == ((), "failure")


def test_a_d20_modifier_changes_the_margin(d20):
    facts = roll(d20, "15", Side(key_of(d20, "Thorveld"), ("power", "physique"), difficulty=-3)).for_gm
    assert facts.verdict == ("failure", -1)


def test_arm_wrestling(d20):
    sides = [Side(key_of(d20, name), ("power", "physique")) for name in ("Dalyrus", "Thorveld")]
    ranked = roll(d20, "6 10", *sides, opposed=True).for_gm.sides
    assert [(s.who.name, s.score, s.leads) for s in ranked] == [
        ("Thorveld", 7, True),
        ("Dalyrus", 5, False),
    ]


def test_endless_tens_stop_at_the_cap(d10):
    class Tens(RandomCup):
        def draw(self, sides):
            return 10

    assert len(side_of(perform(by_gm(d10), Roll((Side(bare=1),)), Tens())).dice) == 101


def test_wrong_typed_dice_record_nothing_and_spend_no_willpower(d10):
    causes = {"3 9 5": "Too few", "3 9 5 7 5 6 2": "Too many", "3 9 5 7 5 11": "no face 11", "3 9 5 7 5 0": "A 10 adds"}
    for faces, cause in causes.items():
        with refused(d10, cause):
            roll(d10, faces, climb(d10, willpower=True))


def test_limits_and_nonsense_are_refused(d10):
    bob = key_of(d10, "Bob")
    for sides, cause in [
        ([Side(bare=51)], "50"),
        ([Side(bare=1, needed=51)], "50"),
        ([Side(bare=1, bonus=21)], "20"),
        ([Side(bare=1, difficulty=4)], "5"),
        ([Side(bare=1)] * 51, "50"),
        ([Side(bob, magic=True)], "cannot cast"),
        ([Side(bob, ("forces",))], "sphere"),
        ([climb(d10)] * 2, "twice"),
    ]:
        with refused(d10, cause):
            roll(d10, "", *sides)
    with refused(d10, "50"):
        perform(by_gm(d10), FreeRoll("999999D6"), RandomCup())


def test_willpower_buys_a_success_that_no_one_removes(empty_d10):
    scene = Scene(empty_d10)
    scene.add(A=1)
    scene.rate("A", "willpower", 3, current=1)
    side = Side("A", ("dexterity",), willpower=True)
    entry = roll(empty_d10, "1 1", side)
    assert (entry.for_gm.verdict[1], empty_d10.entries.count()) == (1, 1)
    with refused(empty_d10, "no point of Willpower"):
        roll(empty_d10, "7 7", side)
    with refused(empty_d10, "cannot go to -1"):
        perform(scene.gm, MoveGauge(("A",), "willpower", -1))
    scene.undo(entry)
    assert roll(empty_d10, "7 7", side).for_gm.verdict[1] == 3


def test_an_old_entry_keeps_the_rules_it_was_rolled_under(d10):
    entry = roll(d10, "8 9 1", Side(bare=3))
    before = lines_of(entry.for_gm)
    change_settings(by_gm(d10), {"ones": "off"})
    entry.refresh_from_db()
    assert lines_of(entry.for_gm) == before
    assert (entry.for_gm.verdict[1], roll(d10, "8 9 1", Side(bare=3)).for_gm.verdict[1]) == (1, 2)


def test_a_token_acts_once(d20):
    def wound():
        return perform(by_gm(d20, "once"), ChangeVitality((key_of(d20, "Dalyrus"),), "2", heals=False), RandomCup())

    entry = wound()
    with pytest.raises(AlreadyDone):
        wound()
    assert named(d20, "Dalyrus").vitality == 10
    undo(by_gm(d20, "back"), entry.key)
    with pytest.raises(AlreadyDone):
        undo(by_gm(d20, "back"), entry.key)
    assert (named(d20, "Dalyrus").vitality, d20.entries.count()) == (12, 2)
