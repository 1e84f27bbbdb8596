from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from rolls.rules import initiative
from rolls.rules.initiative import Order, Readiness


class Fight:
    """Fighters are letters, each its own side. The order is settled after each thing that happens."""

    def __init__(self, **scores):
        self.order, self.scores, self.dead, self.beats_ended = Order(), {}, set(), []
        for name, score in scores.items():
            self.joins(name, score)

    @property
    def shapes(self):
        return {f.key: Readiness(self.scores[f.key], f.key not in self.dead) for f in self.order.present}

    @property
    def turn(self):
        """The round, and who it is waiting for."""
        return self.order.round, "".join(fighter.key for fighter in initiative.acting(self.order))

    def state(self, name):
        return initiative.stance(self.order, self.order.fighter(name), name not in self.dead)

    def may_parry(self, name):
        return initiative.may_parry(self.order.fighter(name), name not in self.dead)

    def settle(self, order):
        self.order = order
        self.order, ended = initiative.settle(order, self.shapes)
        self.beats_ended += ended
        return self.turn

    def joins(self, name, score):
        self.scores[name] = score
        return self.settle(initiative.join(self.order, name, score, side=ord(name)))

    def acts(self, name, kills="", parried_by=""):
        self.dead.update(kills)
        order = initiative.spend(self.order, name)
        return self.settle(initiative.spend(order, parried_by) if parried_by else order)

    def passes(self, name):
        return self.settle(initiative.pass_turn(self.order, name))

    def next(self):
        return self.settle(initiative.end_beat(self.order))

    def leaves(self, name):
        return self.settle(initiative.leave(self.order, name))

    def falls(self, name):
        self.dead.add(name)
        return self.settle(self.order)

    def is_healed(self, name):
        self.dead.discard(name)
        return self.settle(self.order)


def test_fighters_act_from_the_highest_score_down():
    fight = Fight(C=5, A=15, B=10)
    assert [fight.turn, fight.acts("A"), fight.acts("B"), fight.acts("C")] == [(1, "A"), (1, "B"), (1, "C"), (2, "A")]


def test_equal_scores_are_one_beat_in_which_the_gm_chooses():
    fight = Fight(B=12, C=5, A=12)
    assert [(score, [f.key for f in beat]) for score, beat in fight.order.beats] == [(12, ["B", "A"]), (5, ["C"])]
    assert [fight.turn, fight.acts("A"), fight.passes("B")] == [(1, "BA"), (1, "B"), (1, "C")]


def test_killed_in_its_own_beat_a_fighter_still_acts_once_but_cannot_parry():
    fight = Fight(A=12, B=12, C=12)
    assert fight.acts("A", kills="B") == (1, "BC")
    assert (fight.state("B"), fight.may_parry("B")) == ("dying", False)
    assert fight.acts("B") == (1, "C")
    assert fight.state("B") == "dead"
    assert fight.acts("C") == (2, "AC")


def test_the_dying_die_when_the_beat_ends():
    fight = Fight(A=12, B=12)
    fight.acts("A", kills="B")
    assert (fight.next(), fight.state("B")) == ((2, "A"), "dead")


def test_healing_saves_the_dying():
    fight = Fight(A=12, B=12)
    fight.acts("A", kills="B")
    fight.is_healed("B")
    assert (fight.state("B"), fight.acts("B")) == ("acting", (2, "AB"))


def test_anyone_else_dies_at_once_and_an_empty_beat_is_skipped():
    fight = Fight(A=15, B=15, C=10, D=5)
    fight.acts("A")
    assert fight.acts("B", kills="AC") == (1, "D")
    assert (fight.state("A"), fight.state("C")) == ("dead", "dead")


def test_the_rounds_last_blow_gives_the_next_rounds_first_fighter_no_action():
    fight = Fight(A=15, B=10)
    fight.passes("A")
    assert (fight.acts("B", kills="A"), fight.state("A")) == ((2, "B"), "dead")


def test_a_parry_is_the_rounds_one_action():
    fight = Fight(A=15, B=10, C=5)
    assert fight.may_parry("B")
    assert fight.acts("A", parried_by="B") == (1, "C")
    assert (fight.may_parry("A"), fight.may_parry("B")) == (False, False)
    fight.acts("C")
    assert fight.may_parry("B")


def test_killed_while_parrying_in_its_own_beat_a_fighter_has_no_action_left():
    fight = Fight(A=12, B=12, C=12)
    assert (fight.acts("A", kills="B", parried_by="B"), fight.state("B")) == ((1, "C"), "dead")


def test_those_whom_next_skips_keep_their_action_for_a_parry():
    fight = Fight(A=12, B=12, C=5)
    assert fight.next() == (1, "C")
    assert (fight.may_parry("A"), fight.may_parry("B")) == (True, True)


def test_knocked_out_is_out_of_the_fight_which_goes_on_with_one_side():
    fight = Fight(A=12, B=12)
    assert fight.settle(initiative.knock_out(fight.order, "B")) == (1, "A")
    assert (fight.state("B"), fight.may_parry("B")) == ("out", False)
    assert initiative.sides_left(fight.order, fight.shapes) == {ord("A")}
    assert fight.acts("A") == (2, "A")


def test_with_nobody_able_the_turn_stays():
    fight = Fight(A=12, B=12)
    fight.acts("A", kills="B")
    assert initiative.sides_left(fight.order, fight.shapes) == {ord("A"), ord("B")}
    assert [fight.acts("B", kills="A"), fight.next(), fight.next()] == [(1, "")] * 3


def test_a_changed_score_counts_from_the_next_round():
    fight = Fight(A=15, B=10)
    fight.scores["B"] = 20
    assert [fight.settle(fight.order), fight.acts("A"), fight.acts("B")] == [(1, "A"), (1, "B"), (2, "B")]


def test_a_newcomer_acts_this_round_only_if_its_beat_has_not_passed():
    fight = Fight(A=15, B=10)
    assert fight.joins("C", 20) == (1, "C")
    fight.acts("C")
    assert [fight.joins("D", 18), fight.joins("E", 15), fight.next(), fight.next()] == [
        (1, "A"),
        (1, "AE"),
        (1, "B"),
        (2, "C"),
    ]


def test_so_does_a_revived_fighter():
    fight = Fight(A=15, B=12, C=10, D=5)
    fight.acts("A", kills="BD")
    assert [fight.is_healed("B"), fight.is_healed("D"), fight.acts("C")] == [(1, "C"), (1, "C"), (1, "D")]


def test_removing_the_last_fighter_on_its_turn_starts_the_next_round():
    fight = Fight(A=15, B=10, C=5)
    fight.acts("A")
    fight.acts("B")
    assert fight.leaves("C") == (2, "A")


def test_leaving_moves_nobodys_turn_and_rejoining_gives_no_second_action():
    fight = Fight(A=12, B=12, C=5)
    fight.acts("A")
    assert [fight.leaves("A"), fight.joins("A", 5), fight.acts("B")] == [(1, "B"), (1, "B"), (1, "C")]


def test_back_in_a_later_round_a_fighter_has_its_present_score():
    fight = Fight(A=15, B=10)
    fight.leaves("B")
    fight.acts("A")
    assert fight.joins("B", 20) == (2, "B")


def test_next_with_everyone_removed():
    fight = Fight(A=15)
    assert [fight.leaves("A"), fight.next(), fight.order.beats] == [(1, ""), (1, ""), []]


def test_durations_count_down_as_each_beat_ends_even_one_spent_on_a_parry():
    fight = Fight(A=15, B=15, C=10, D=5)
    fight.acts("A", parried_by="C")
    assert fight.beats_ended == []
    fight.acts("B")
    assert fight.beats_ended == ["A", "B", "C"]
    fight.next()
    assert fight.beats_ended == ["A", "B", "C", "D"]


def test_players_see_the_turn_as_if_a_hidden_foe_were_not_there():
    real, without = Fight(A=15, H=12, B=10, I=3), Fight(A=15, B=10)
    for name in "AHBIA":
        real.acts(name)
        if name in without.scores:
            without.acts(name)
        seen, _ = initiative.settle(real.order, without.shapes)
        assert (seen.round, seen.beat, seen.beats) == (without.order.round, without.order.beat, without.order.beats)


EVENTS = st.sampled_from(["acts", "acts", "parries", "passes", "next", "leaves", "joins", "falls", "is_healed"])


@settings(max_examples=50)
@given(st.lists(st.tuples(EVENTS, st.sampled_from("ABCD"), st.integers(1, 3)), min_size=20, max_size=60))
def test_whatever_happens_nobody_acts_twice_and_the_turn_never_sticks(events):
    fight, actions, countdowns = Fight(A=3, B=2, C=2, D=1), Counter(), Counter()
    for event, name, score in events:
        round_number, waited_for = fight.turn
        if event == "joins":
            fight.joins(name, score)
        elif event == "next":
            fight.next()
        elif event in ("leaves", "falls", "is_healed") or (event == "passes" and name in waited_for):
            getattr(fight, event)(name)
        elif name in waited_for or (event == "parries" and name in fight.shapes and fight.may_parry(name)):
            actions[round_number, name] += 1
            fight.acts(name)
        while fight.beats_ended:
            countdowns[round_number, fight.beats_ended.pop()] += 1
        assert initiative.settle(fight.order, fight.shapes) == (fight.order, [])
        assert fight.turn[1] or not any(shape.alive for shape in fight.shapes.values())
    assert {*actions.values(), *countdowns.values()} <= {1}
