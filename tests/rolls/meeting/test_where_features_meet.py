"""Every kind of act, in any order, secret or not, by the GM or a player, with undos.

For a longer search: PARAVENT_MEETING=1-20x500 plays the seeds 1 to 20 in each system, for 500 moves each.
"""

import os
import re
from inspect import getmembers, isfunction

import pytest
from django.urls import reverse

from campaign.journal.invariants import problems_of
from campaign.models.facts import kinds
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.meeting import play_moves, talk_moves, upkeep_moves
from tests.rolls.meeting.run import Run

MOVES = [
    move
    for module in (play_moves, talk_moves, upkeep_moves)
    for name, move in getmembers(module, isfunction)
    if move.__module__ == module.__name__ and not name.startswith("_")
]
# Drawn more often, so that fights go on for a while and undos meet everything.
AGAIN = [play_moves.attack, play_moves.turn, play_moves.next_beat, talk_moves.roll_own_dice] * 2
AGAIN += [upkeep_moves.undo_the_last_act, upkeep_moves.undo_out_of_order] * 5
GM_PAGES = ("screen", "journal", "statistics", "characters", "scenes", "close_evening", "roster", "journal_copy")

if longer := os.environ.get("PARAVENT_MEETING"):
    first, last, LENGTH = map(int, re.split("[-x]", longer))
    RUNS, TWIN_EVERY = [(system, seed) for seed in range(first, last + 1) for system in ("d10", "d20")], 3
else:
    RUNS, LENGTH, TWIN_EVERY = [("d10", 0)], len(MOVES + AGAIN), 8


def open_pages(run, campaign):
    for page in GM_PAGES:
        answer = run.client.get(reverse(page, args=[campaign.key]), headers={"Accept-Language": "fr"})
        assert answer.status_code == 200, page


@pytest.mark.parametrize(("system", "seed"), RUNS)
def test_whatever_is_played(gm, system, seed):
    run, deck = Run(gm, system, seed, TWIN_EVERY), MOVES + AGAIN
    for played in range(0, LENGTH, len(deck)):
        run.play(run.chance.sample(deck, min(len(deck), LENGTH - played)))
        open_pages(run, run.campaign)
    # A move may have come before what it needs.
    for _ in range(5):
        if run.met != kinds().keys():
            run.play([move for move in MOVES if not run.done[move]])
    assert longer or run.met == kinds().keys(), "give the kind of entry that was not met a move"
    twin = round_trip(run.campaign, gm)
    assert problems_of(twin) == []
    open_pages(run, twin)
