"""The forecast: against the plainest loop that could play the same fights, and beside a table that rolls."""

import re
import threading
from bisect import bisect
from itertools import accumulate, count
from random import Random
from statistics import median
from timeit import timeit
from urllib.parse import urlencode

from campaign import journal
from rolls.house_rules.services import change_settings
from rolls.play import table as play
from rolls.rules.combat.strikes import Strike
from rolls.rules.draft import Draft
from rolls.rules.forecast.lineup import FIGHTS, line_up
from rolls.rules.forecast.outcome import forecast
from tests.bench.figures import Figure, ratio
from tests.bench.stage import Stopwatch, Table, headers
from tests.rolls.commands.box import reading
from tests.tables import by_gm, named

HEROES = "bob,maelle,idriss,jeanne"
BURSTS, ROLLS = 10, 30


def fight_of(table, names):
    return reading(table.campaign, f"forecast {names}").about["question"].fight(play.Table(table.campaign))[0]


def bare_loop(state):
    """Two sides, no wounds or conditions, and tables that are ready before the clock starts. It only counts wins."""
    keys = [one.key for one in state.order.present]
    sides = [one.side for one in state.order.present]
    beats = [[keys.index(one.key) for one in beat] for _, beat in state.order.beats]
    start = [state.actors[key].vitality.points for key in keys]

    def table(attacker, target):
        strike = Strike(attacker, (target,)).begin(Draft(state), "", force=False)
        chances = state.actors[target].vitality.damages(strike.harm, strike.extras)
        return list(chances), list(accumulate(map(float, chances.values())))[:-1]

    tables = [[table(attacker, target) for target in keys] for attacker in keys]
    teams = [[place for place, side in enumerate(sides) if side == team] for team in (0, 1)]

    def run():
        random, wins = Random(1).random, 0
        for _ in range(FIGHTS):
            points, standing = start[:], teams
            while standing[0] and standing[1]:
                for beat in beats:
                    fell = False
                    for attacker in [place for place in beat if points[place] > 0]:
                        foes = standing[1 - sides[attacker]]
                        target = foes[int(random() * len(foes))]
                        damages, sums = tables[attacker][target]
                        points[target] -= damages[bisect(sums, random())]
                        fell = fell or points[target] <= 0
                    if fell:
                        standing = [[place for place in team if points[place] > 0] for team in standing]
                        if not (standing[0] and standing[1]):
                            break
            wins += bool(standing[0])
        return wins / FIGHTS

    return run


def forecasts(server):
    table, mage = Table(), Table()
    yield from against_the_bare_loop(table, "")
    change_settings(by_gm(mage.campaign), {"wounds": "levels"})
    yield from against_the_bare_loop(mage, ", health levels")
    change_settings(by_gm(mage.campaign), {"initiative": "rolled"})
    yield from against_the_bare_loop(mage, ", health levels and rolled initiative")
    yield rolls_meanwhile(server, table)


def against_the_bare_loop(table, rules):
    usual = fight_of(table, f"{HEROES},8x sbire")
    crowd = fight_of(table, f"{HEROES},8x bob,8x idriss,30x sbire")
    runs = [bare_loop(usual), *(lambda state=state: forecast(line_up(state)[0]) for state in (usual, crowd))]
    bare_wins, few, many = (run() for run in runs)
    assert rules or abs(few.win - bare_wins) < 0.03, "The bare loop knows no wound penalty."
    times = [[timeit(run, number=1) * 1000 for run in runs] for _ in range(5)]
    bare, of_few, of_many = map(median, zip(*times, strict=True))
    yield ratio(f"forecast of 4 against 8{rules} / bare loop", of_few, bare, 1.5)
    yield Figure(f"forecast of 4 against 8{rules}: margin in points", few.margin, 1, f"{few.fights} fights")
    figure = ratio(f"forecast of 50 fighters{rules} / bare loop of 4 against 8", of_many, bare, 1.5)
    yield figure._replace(detail=f"{figure.detail}, {many.fights} fights, to within {many.margin} points")


def rolls_meanwhile(server, table):
    """One table rolls, by turns alone and while another asks for one new forecast after another, chart included."""
    asking, vitalities, answered = Table(), count(10), []
    watch, alone, beside = Stopwatch(server.port), [], []

    def ask_until(done):
        connection = Stopwatch(server.port).connection
        path = f"{asking.path}fight/forecast/?{urlencode({'command': f'forecast {HEROES},8x sbire'})}"
        while not done.is_set():
            connection.request("GET", path, None, headers(asking.cookies))
            answered.extend(re.findall("data-win", connection.getresponse().read().decode()))

    for _ in range(BURSTS):
        alone += [watch.time(table, f"{table.path}roll/", table.climb) for _ in range(ROLLS)]
        with journal.locked(asking.campaign), journal.unrecorded():
            bob = named(asking.campaign, "Bob")
            bob.vitality = bob.max_vitality = next(vitalities)
            bob.save()
        thread = threading.Thread(target=ask_until, args=[done := threading.Event()])
        thread.start()
        beside += [watch.time(table, f"{table.path}roll/", table.climb) for _ in range(ROLLS)]
        done.set()
        thread.join()
    assert answered
    return ratio("roll request during forecasts / alone", median(beside), median(alone), 1.5)
