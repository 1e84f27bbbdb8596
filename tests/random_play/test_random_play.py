"""Every kind of act, in any order, secret or not, by the GM or a player, with undos.

One `Run` plays and checks every step. A feature adds its moves in `moves/`. Two bouts then press on what all the moves
together would seldom meet: edits that bear on one rule, and the turns of a fight.

For a longer search, PARAVENT_RANDOM_PLAY=1-20x5 plays the seeds 1 to 20 in each system, with 5 more bouts of 30 moves.
"""

import os
import re
from inspect import getmodule
from random import Random

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import translation

from campaign.journal.invariants import Writes, problems_of
from campaign.models.facts import kinds
from rolls.play.table import Table
from tests.campaign.search.truth import assert_the_index_is_true
from tests.random_play.cast import set_table
from tests.random_play.faults import faults
from tests.random_play.fights import NAMES, FightInARun, FightOnTheRules
from tests.random_play.moves import codex, every_move, levels, off_script, play, post, talk, upkeep, vaults
from tests.random_play.one_rule import SEEDS, OneRule
from tests.random_play.run import EVERY_SEAT, Run
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.campaign_file.whole import delete_campaign
from tests.rolls.play.script import SPEED, Scene, state_of

MOVES = every_move()
UNDOS = [upkeep.undo_the_last_act, upkeep.undo_out_of_order]
# Some come more often, so that fights go on for a while and undos meet everything.
DECK = [*MOVES, play.attack, play.turn, play.next_beat, talk.roll_own_dice, *UNDOS * 4]
STORY = [
    *(move for move in MOVES if getmodule(move) in (codex, levels, off_script, post, vaults)),
    *(upkeep.change_the_cast, upkeep.prepare_a_scene, upkeep.correct_words, upkeep.reveal_a_secret),
    *(talk.roll_a_request, play.attack, *UNDOS, off_script.restore_out_of_order),
]
GM_PAGES = ("screen", "journal", "statistics", "characters", "scenes", "close_evening", "roster", "journal_copy")

if longer := os.environ.get("PARAVENT_RANDOM_PLAY"):
    first, last, BOUTS = map(int, re.split("[-x]", longer))
    RUNS, TWIN_EVERY = [(system, seed) for seed in range(first, last + 1) for system in ("d10", "d20")], 6
else:
    RUNS, BOUTS, TWIN_EVERY = [("d10", 0)], 0, 15


def open_pages(run, campaign):
    for page in GM_PAGES:
        answer = run.client.get(reverse(page, args=[campaign.key]), headers={"Accept-Language": "fr"})
        assert answer.status_code == 200, page
    translation.deactivate()  # Or the open phones would be drawn in French from here on.


@pytest.mark.long
@pytest.mark.parametrize(("system", "seed"), RUNS)
def test_whatever_is_played(gm, system, seed):
    chance = Random(f"{system} {seed}")
    run = Run(gm, set_table(gm, system, chance), chance, seats=EVERY_SEAT, twin_every=TWIN_EVERY)
    # A backlash comes first, since a later move may take Paradox out of the game.
    run.play([play.backlash, *run.chance.sample(DECK, len(DECK))])
    for _ in range(BOUTS):
        # A few moves, over and over, meet each other in more ways than all of them would.
        few = run.chance.sample(DECK, 10) + UNDOS
        run.play(run.chance.choices(few, k=30))
        imported = round_trip(run.campaign, gm)
        kept, dropped = run.chance.sample([run.campaign, imported], 2)
        delete_campaign(dropped)
        run.sit_at(kept)
    open_pages(run, run.campaign)
    # A move may have come before what it needs.
    for move in MOVES * 5:
        if run.met != kinds().keys() and not run.done[move]:
            run.play([move])
    assert longer or run.met == kinds().keys(), "give the kind of entry that was not met a move"
    twin = round_trip(run.campaign, gm)
    assert problems_of(twin) == []
    assert_the_index_is_true()
    open_pages(run, twin)


@pytest.mark.long
@pytest.mark.parametrize(("system", "seed"), RUNS)
def test_the_story_in_any_order_with_every_check_at_every_step(gm, system, seed):
    chance = Random(f"story {system} {seed}")
    run = Run(gm, set_table(gm, system, chance), chance, seats=EVERY_SEAT)
    run.play([codex.give_a_page, codex.tie_a_clue, post.narrate, levels.count_wounds_the_other_way])
    run.twin_every, run.travels = 1, True
    run.play(chance.choices(STORY, k=6 + 10 * BOUTS))
    assert_the_index_is_true()


@pytest.mark.parametrize("rule", SEEDS)
def test_edits_that_bear_on_one_rule(gm, d10, rule):
    bout = OneRule(gm, d10, rule)
    bout.play()
    assert bout.done["edit"] >= 5
    assert bout.done["undo"] >= 3
    assert problems_of(d10) == problems_of(round_trip(d10, gm)) == []


@pytest.mark.parametrize("rule", SEEDS)
def test_the_same_edits_break_their_rule_if_undo_is_not_checked(gm, d10, monkeypatch, rule):
    bout = OneRule(gm, d10, rule)
    checked_undo = bout.undo_one

    def unchecked_undo():
        with monkeypatch.context() as patched:
            patched.setattr(Writes, "check", lambda _: None)
            checked_undo()

    bout.undo_one = unchecked_undo
    with pytest.raises(AssertionError, match="a rule is broken"):
        bout.play()
    assert rule in faults(d10)
    assert problems_of(d10)


@pytest.fixture(params=["empty_d10", "empty_d20"])
def fighters(request, db):
    scene = Scene(request.getfixturevalue(request.param))
    scene.add(**dict.fromkeys(NAMES, 1))
    return scene


def test_fights_on_the_rules_alone(fighters):
    state, seen = Table(fighters.campaign).state(NAMES), set()
    for seed in range(60):
        fight = FightOnTheRules(seed)
        fight.begin(state, SPEED[fighters.campaign.system])
        seen |= fight.play(40)
    assert seen >= {"dying", "dead", "out", "passed", "spent", None}


def test_fights_are_undone_back_to_their_start(gm, fighters):
    seen = set()
    for seed in range(8):
        with transaction.atomic():
            fight = FightInARun(gm, fighters, seed)
            at_first = state_of(fighters.campaign)
            seen |= fight.play(25)
            assert problems_of(fighters.campaign) == []
            for entry in reversed(fight.log):
                fighters.undo(entry)
            assert state_of(fighters.campaign) == at_first
            transaction.set_rollback(True)
    assert seen >= {"undone together", "undone alone", "dead"}
