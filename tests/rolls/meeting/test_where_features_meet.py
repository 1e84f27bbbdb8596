"""Every kind of act, in any order, secret or not, by the GM or a player, with undos.

For a longer search: PARAVENT_MEETING=1-20x5 plays the seeds 1 to 20 in each system, each with 5 more bouts of 30 moves.
"""

import os
import re
from inspect import getmembers, isfunction

import pytest
from django.urls import reverse
from django.utils import translation

from campaign.journal.invariants import problems_of
from campaign.models.facts import kinds
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.campaign_file.whole import delete_campaign
from tests.rolls.meeting import play_moves, talk_moves, upkeep_moves
from tests.rolls.meeting.run import Run

MOVES = [
    move
    for module in (play_moves, talk_moves, upkeep_moves)
    for name, move in getmembers(module, isfunction)
    if move.__module__ == module.__name__ and not name.startswith("_")
]
UNDOS = [upkeep_moves.undo_the_last_act, upkeep_moves.undo_out_of_order]
# Some come more often, so that fights go on for a while and undos meet everything.
DECK = [*MOVES, play_moves.attack, play_moves.turn, play_moves.next_beat, talk_moves.roll_own_dice, *UNDOS * 4]
GM_PAGES = ("screen", "journal", "statistics", "characters", "scenes", "close_evening", "roster", "journal_copy")

if longer := os.environ.get("PARAVENT_MEETING"):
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
    run = Run(gm, system, seed, TWIN_EVERY)
    run.play(run.chance.sample(DECK, len(DECK)))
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
    open_pages(run, twin)
