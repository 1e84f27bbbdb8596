import pytest
from hypothesis import given
from hypothesis import strategies as st

from campaign.refusal import Refusal
from rolls.rules.combat.strikes import hits
from rolls.rules.dice.faces import TypedCup
from rolls.rules.dice.system import Check
from rolls.rules.pool import WIDEST, Pool, PoolRules
from tests.rolls.rules.throws import throw

BOB_CLIMBS = Check(4 + 2, difficulty=6)


@pytest.mark.parametrize(
    ("faces", "successes", "outcome"),
    [
        ("3 9 5 7 5 6", 3, "success"),
        ("3 8 1 9 2 5", 1, "success"),
        ("3 5 6 4 6 0 7", 4, "success"),
        ("3 4 5 2 3 4", 0, "failure"),
    ],
)
def test_bob_climbs_a_drainpipe(faces, successes, outcome):
    result = throw(Pool(), BOB_CLIMBS, faces)
    assert (result.score, result.outcome) == (successes, outcome)
    assert hits(result) == (outcome == "success")


def test_the_words_for_each_number_of_successes():
    words = [throw(Pool(), Check(dice, 6), "7 " * dice).degree for dice in range(1, 7)]
    assert words == ["barely", "decently", "smoothly", "exceptional", "phenomenal", "phenomenal"]


def test_a_one_removes_a_success_and_the_subtraction_is_kept():
    result = throw(Pool(), Check(3, 6), "8 9 1")
    assert (result.hits, result.cancelled, result.score) == (2, 1, 1)
    assert [die.mark for die in result.dice] == ["hit", "hit", "cancel"]


def test_a_total_under_zero_is_a_plain_failure():
    result = throw(Pool(), Check(3, 6), "1 1 7")
    assert (result.score, result.outcome) == (0, "failure")


def test_the_gm_may_ask_for_more_successes():
    outcomes = [throw(Pool(), Check(3, 6, needed), "6 7 2").outcome for needed in (2, 3)]
    assert outcomes == ["success", "failure"]


@pytest.mark.parametrize(
    ("tens", "faces", "successes"), [("chain", "10 10 7", 3), ("once", "10 10", 2), ("off", "10", 1)]
)
def test_tens_on_one_die(tens, faces, successes):
    result = throw(Pool(PoolRules(tens=tens)), Check(1, 6), faces)
    assert result.score == successes
    assert [die.added for die in result.dice] == [False] + [True] * (successes - 1)


@pytest.mark.parametrize(("ones", "successes"), [("all", 1), ("first", 2), ("off", 3)])
def test_a_one_in_the_pool_and_a_one_on_the_added_die(ones, successes):
    assert throw(Pool(PoolRules(ones=ones)), Check(4, 6), "10 7 7 1 1").score == successes


@pytest.mark.parametrize(
    ("botch", "botched"), [("off", []), ("no-success", ["1 3 4"]), ("net-negative", ["1 3 4", "1 1 7"])]
)
def test_what_botches(botch, botched):
    pool = Pool(PoolRules(botch=botch))
    rolls = ["1 3 4", "1 1 7", "3 4 5", "1 7 4"]
    assert [faces for faces in rolls if throw(pool, Check(3, 6), faces).outcome == "botch"] == botched


@pytest.mark.parametrize(("faces", "successes"), [("1 1 1", 1), ("1 1 7", 1), ("1 7 7", 2)])
def test_no_one_removes_a_bought_success(faces, successes):
    result = throw(Pool(PoolRules(botch="net-negative")), Check(3, 6, bought=1), faces)
    assert (result.score, result.outcome) == (successes, "success")


@pytest.mark.parametrize("dice", [0, 1 - 2])
def test_an_empty_pool_fails_without_a_roll(dice):
    result = throw(Pool(), Check(dice, 6), "")
    assert (result.dice, result.outcome) == ((), "failure")
    assert (Pool().size(Check(dice, 6)), Pool().chance(Check(dice, 6))) == (0, 0)


def test_endless_tens_stop_at_100_added_dice_and_all_count():
    result = throw(Pool(), Check(50, 6), "0 " * 150)
    assert result.score == 150
    assert [die.mark for die in result.dice] == ["again"] * 100 + ["hit"] * 50


@pytest.mark.parametrize(
    ("pool", "check", "reason"),
    [
        (Pool(), Check(3, 4), "from 5 to 9"),
        (Pool(), Check(3, 10), "from 5 to 9"),
        (Pool(difficulties=WIDEST), Check(3, 1), "from 2 to 10"),
        (Pool(), Check(51, 6), "at most 50 dice"),
        (Pool(), Check(3, 6, needed=0), "from 1 to 50 successes"),
        (Pool(), Check(3, 6, needed=51), "from 1 to 50 successes"),
    ],
)
def test_a_refusal_names_the_limit(pool, check, reason):
    pool.verify(Check(50, pool.difficulties[0], needed=50))
    with pytest.raises(Refusal, match=reason):
        pool.verify(check)


@given(st.lists(st.integers(1, 10), min_size=1, max_size=20), st.integers(2, 10), st.data())
def test_the_score_is_successes_less_ones_in_any_order(faces, difficulty, data):
    added = data.draw(st.lists(st.integers(1, 9), min_size=faces.count(10), max_size=faces.count(10)))
    expected = max(0, sum(face >= difficulty for face in faces + added) - (faces + added).count(1))
    shuffled = TypedCup(" ".join(map(str, data.draw(st.permutations(faces)) + added)))
    assert Pool().roll(Check(len(faces), difficulty), shuffled).score == expected
    shuffled.finish()
