from rolls.cast.services import flip
from rolls.combat import services as fights
from rolls.combat import summary as fight_summary
from rolls.house_rules.services import change_settings
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.rules.combat.turns import EndBeat, TakeTurn
from rolls.rules.plans import Recruit
from tests.rolls.play.script import key_of, refused, state_of
from tests.tables import by_gm


def test_equal_scores_are_one_beat_always_drawn_alike(scene):
    scene.start(C=1, B=2, A=2)
    assert {scene.turn for _ in range(10)} == {(1, "B A")}


def test_the_gm_can_choose_another_pair(d20):
    change_settings(by_gm(d20), {"initiative_first": "mental", "initiative_second": "social"})
    beats = fights.start(by_gm(d20), fights.everyone_in_scene(Table(d20))).facts["beats"]
    assert [beat["score"] for beat in beats] == [13, 7, 6]


def test_removing_the_last_on_its_turn_opens_the_next_round(scene):
    scene.start(A=3, B=2, C=1)
    scene.next()
    scene.next()
    scene.leave("C")
    assert scene.turn == (2, "A")


def test_leaving_and_rejoining_neither_skips_nor_repeats(scene):
    scene.start(A=2, B=2)
    perform(scene.gm, TakeTurn(("A",), "brief"))
    scene.leave("A")
    assert scene.turn == (1, "B")
    scene.join("A")
    assert scene.turn == (1, "B")


def test_an_emptied_fight_takes_next_and_ends(scene):
    scene.start(A=2, B=1)
    scene.leave("A", "B")
    scene.next()
    assert scene.turn == (1, "")
    fight_summary.end(scene.gm)
    assert scene.now.order is None


def test_a_newcomer_acts_only_if_its_beat_has_not_passed(scene):
    scene.start(A=3, B=2)
    scene.add(Early=4, Late=5)
    scene.join("Early")
    assert scene.turn == (1, "Early")
    scene.next()
    scene.join("Late")
    assert scene.turn == (1, "A")
    scene.next()
    scene.next()
    assert scene.turn == (2, "Late")


def test_the_revived_act_only_if_their_beat_has_not_passed(scene):
    scene.start(A=4, B=3, C=2, D=1)
    for name in "BD":
        scene.wound(name, 12)
    scene.next()
    for name in "BD":
        scene.heal(name, 1)
    assert scene.turn == (1, "C")
    scene.next()
    assert scene.turn == (1, "D")


def test_a_new_score_counts_from_the_next_round(scene):
    scene.start(A=3, B=2)
    scene.set_speed("B", 5)
    assert scene.turn == (1, "A")
    scene.next()
    scene.next()
    assert scene.turn == (2, "B")


def test_the_gm_overrules_and_the_entry_says_so(scene):
    scene.start(A=3, B=2, C=1)
    with refused(scene.campaign, "no longer the turn"):
        scene.attack("B", "A", 1, in_turn=True)
    overruled = [scene.attack("B", "A", 1).facts["overruled"] for _ in range(2)]
    assert (overruled, scene.turn) == ([["out-of-turn"], ["second-action"]], (1, "A"))
    scene.next()
    assert scene.turn == (1, "C")


def test_next_from_a_stale_tab_skips_no_beat(scene):
    scene.start(A=3, B=2)
    seen = scene.now.order.beat_name
    perform(scene.gm, EndBeat(seen))
    with refused(scene.campaign, "already moved on"):
        perform(scene.gm, EndBeat(seen))


def test_copies_bleed_alone_and_are_put_away_at_the_end(scene):
    scene.start(A=3)
    scene.add(Rat=2)
    scene.join("Rat", copies=2)
    scene.attack("A", scene["Rat 1"].key, 5)
    assert [scene[name].vitality for name in ("Rat", "Rat 1", "Rat 2")] == [12, 7, 12]
    before = state_of(scene.campaign)
    end = fight_summary.end(scene.gm)
    assert [one.name for one in Table(scene.campaign).cast] == ["A", "Rat"]
    scene.undo(end)
    assert state_of(scene.campaign) == before


def test_hidden_copies_are_numbered_as_they_are_revealed(d20):
    fights.start(by_gm(d20), [Recruit(key_of(d20, "Pirate"), copies=3, hidden=True)])
    assert flip(by_gm(d20), [key_of(d20, "Pirate C")], "hidden", False).facts["who"]["name"] == "Pirate 1"


def test_the_summary_counts_the_standing_blows_of_this_fight(scene):
    scene.add(A=3, B=2)
    scene.attack("A", "B", 3)
    fights.start(scene.gm, [Recruit("A"), Recruit("B")])
    scene.undo(scene.attack("A", "B", 7))
    scene.attack("A", "B", 4)
    scene.attack("B", "A", 2)
    scene.attack("A", "B", 10)
    facts = fight_summary.end(scene.gm).for_gm
    assert facts.rounds == 2
    assert [(row.dealt, row.taken, row.fell) for row in facts.summary] == [(9, 2, ""), (2, 9, "dead")]


def test_the_limits_of_a_fight(scene):
    scene.start(A=1)
    with refused(scene.campaign, "at most 50"):
        scene.join("A", copies=50)
    with refused(scene.campaign, "at most 8"):
        scene.join("A", copies=1, side=8)
    with refused(scene.campaign, "already running"):
        fights.start(scene.gm, [Recruit("A")])
