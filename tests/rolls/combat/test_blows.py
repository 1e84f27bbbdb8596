from rolls.play.acts import perform, preview
from rolls.play.table import Table
from rolls.rules.adjustments import GiveCondition, MoveGauge
from rolls.rules.combat.turns import TakeTurn
from rolls.rules.plans import Side
from tests.rolls.play.script import attack_plan, refused, roll, state_of


def test_a_hit_does_the_dice_less_the_armour_and_never_heals(scene):
    scene.add(A=3, B=2)
    scene.give("B", scene.gear("plate", kind="armour", protection=5))
    assert scene.attack("A", "B", 8).for_gm.overruled == ("no-fight",)
    scene.attack("A", "B", 2)
    scene.attack("A", "B", strike="miss")
    assert scene["B"].vitality == 9
    scene.wound("B", "1D6", faces="2")
    scene.wound("B", 2)
    assert scene["B"].vitality == 7


def test_missing_damage_dice_record_nothing(scene):
    scene.start(A=3, B=2)
    with refused(scene.campaign, "for the damage"):
        scene.attack("A", "B", parry="miss")


def test_undoing_a_death_restores_the_vitality_and_the_place(scene):
    scene.start(A=3, B=2, C=1)
    scene.wound("B", 9)
    before = state_of(scene.campaign)
    blow = scene.attack("A", "B", 8)
    assert (scene["B"].vitality, scene.health("B"), scene.turn) == (0, "dead", (1, "C"))
    scene.undo(blow)
    assert state_of(scene.campaign) == before


def test_healing_stops_at_the_maximum_and_is_undone_once(scene):
    scene.add(A=1)
    scene.wound("A", 2)
    cure = scene.heal("A", 5)
    assert scene["A"].vitality == 12
    scene.undo(cure)
    with refused(scene.campaign, "already been undone"):
        scene.undo(cure)
    assert scene["A"].vitality == 10


def test_a_parry_spends_the_action(scene):
    scene.start(A=3, B=2, C=1)
    (strike,) = scene.attack("A", "B", strike="poor", parry="good").for_gm.strikes
    assert (strike.parried, scene["B"].vitality, scene.turn) == (True, 12, (1, "C"))
    with refused(scene.campaign, "no action left"):
        scene.attack("C", "B", 3, parry="miss")
    assert scene.attack("C", "B", 3, parry="miss", force=True).for_gm.overruled == ("parry",)


def test_a_draw_does_not_hit_but_a_win_does(scene):
    scene.start(A=2, B=2)
    scene.attack("A", "B", parry="good")
    scene.attack("A", "B", 4, parry="poor")
    assert (scene["B"].vitality, scene.turn) == (8, (3, "A B"))


def test_who_did_not_act_may_parry_with_other_traits_after_its_beat(scene):
    scene.start(A=3, B=2, C=1)
    scene.next()
    perform(scene.gm, TakeTurn(("B",), "pass"))
    dodge = scene.campaign.traits.filter(key__in=("dexterity", "finesse")).values_list("key", flat=True)
    facts = scene.attack("C", "A", strike="poor", parry="good", parry_traits=tuple(dodge)).for_gm
    assert (facts.strikes[0].dodge, len(facts.strikes[0].parry.terms), facts.overruled) == (False, 1, ())
    assert not scene.attack("A", "B", 1, parry_traits=tuple(dodge)).for_gm.strikes[0].dodge


def test_a_weapon_must_be_drawn_and_may_not_be_parried(scene):
    scene.start(A=3, B=2)
    scene.give("A", scene.gear("sling", kind="weapon", dice="1D4", unparriable=True), readied=False)
    hasty = scene.attack("A", "B", 1, weapon="sling")
    assert hasty.for_gm.overruled == ("weapon",)
    scene.undo(hasty)
    perform(scene.gm, TakeTurn(("A",), "draw", "sling"))
    assert scene.turn == (1, "B")
    scene.next()
    with refused(scene.campaign, "cannot be parried"):
        scene.attack("A", "B", 1, parry="good")
    assert scene.attack("A", "B", 6, weapon="bare-hands").for_gm.overruled == ()


def test_a_knock_out_spares_the_life_and_ends_the_fighting(scene):
    scene.start(A=3, B=2)
    scene.attack("A", "B", 10, knock_out=True)
    assert scene.turn == (1, "B")
    scene.next()
    scene.attack("A", "B", 10, knock_out=True)
    assert (scene["B"].vitality, scene.health("B"), scene.turn) == (1, "out", (3, "A"))


def test_killed_in_its_own_beat_a_fighter_acts_once_but_cannot_parry(scene):
    scene.start(A=2, B=2, C=2)
    scene.wound("B", 5)
    scene.attack("A", "B", 10)
    assert (scene.health("B"), scene.turn) == ("dying", (1, "B C"))
    with refused(scene.campaign, "no action left"):
        scene.attack("C", "B", 1, parry="good")
    assert scene.attack("B", "A", 3).facts["died"] == [{"key": "B", "name": "B"}]
    assert (scene["A"].vitality, scene.turn) == (9, (1, "C"))
    with refused(scene.campaign, "is dead"):
        scene.attack("B", "A", 3)


def test_the_dying_die_with_the_beat_unless_healed(scene):
    scene.start(A=2, B=2, C=1)
    scene.wound("A", 99)
    scene.wound("B", 99)
    scene.heal("B", 1)
    assert [who["name"] for who in scene.next().facts["died"]] == ["A"]
    assert (scene.health("A"), scene.health("B")) == ("dead", "critical")


def test_two_fighters_kill_each_other_and_the_turn_stays(scene):
    scene.start(A=2, B=2)
    scene.wound("A", 5)
    scene.wound("B", 5)
    scene.attack("A", "B", 10)
    scene.attack("B", "A", 10)
    scene.next()
    assert (scene.health("A"), scene.health("B"), scene.turn) == ("dead", "dead", (1, ""))


def test_a_spell_is_an_action_and_wounds_only_if_it_succeeds(scene):
    scene.start(A=3, B=2, C=1)
    scene.cast("A", "7 2 / 4", damage="1D6", targets=("B", "C"))
    scene.cast("B", "2 2", damage="1D6", targets=("A",))
    assert [scene[name].vitality for name in "ABC"] == [12, 8, 8]
    scene.cast("C", "7 7")
    assert scene.turn == (2, "A")


def test_an_improvised_caster_wounds_too(scene):
    scene.start(A=3)
    roll(scene.campaign, "7 / 4", Side(bare=1, magic=True), damage="1D6", targets=("A",))
    assert (scene["A"].vitality, scene.turn) == (8, (1, "A"))


def test_the_dead_wound_nobody_with_a_spell(scene):
    scene.add(A=3, B=2)
    scene.wound("A", 12)
    with refused(scene.campaign, "is dead"):
        scene.cast("A", "7 7 4", damage="1D6", targets=("B",))


def test_conditions_modify_magic_and_parries_but_not_the_order(scene):
    scene.start(A=2, B=2)
    perform(scene.gm, GiveCondition(("B",), "Cursed", -20))
    assert roll(scene.campaign, "", Side("B", magic=True)).for_gm.verdict[0] == "failure"
    scene.next()
    assert scene.turn == (2, "A B")
    perform(scene.gm, GiveCondition(("B",), "cursed", -1))
    (ready,) = preview(Table(scene.campaign), attack_plan("A", "B", parry=True)).ready.strikes
    assert ready.parry.check.rating == ready.attack.check.rating - 1


def test_a_duration_counts_down_at_the_end_of_the_bearers_beat(scene):
    scene.start(A=3, B=2, C=1)
    perform(scene.gm, GiveCondition(("B",), "Dazed", -1, 2))
    left = []
    for _ in range(5):
        last = scene.next()
        left.append([each.rounds for each in scene["B"].conditions.all()])
    assert left == [[2], [1], [1], [1], []]
    scene.undo(last)
    assert scene["B"].conditions.get().rounds == 1


def test_an_eleventh_condition_is_refused(scene):
    scene.add(A=1)
    for number in range(10):
        perform(scene.gm, GiveCondition(("A",), f"Curse {number}"))
    with refused(scene.campaign, "at most 10"):
        perform(scene.gm, GiveCondition(("A",), "One more"))


def test_an_entry_about_nobody_is_refused(scene):
    scene.start(A=1)
    for act in (
        lambda: perform(scene.gm, GiveCondition((), "Dazed")),
        lambda: perform(scene.gm, MoveGauge((), "experience", 1)),
        scene.leave,
    ):
        with refused(scene.campaign, "from 1 to 50"):
            act()
