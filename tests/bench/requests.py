"""Single requests. Each is timed in turn with its baseline, so that both meet the same noise."""

from statistics import median

from campaign import journal
from tests.bench.figures import ratio
from tests.bench.stage import Stopwatch, Table
from tests.rolls.commands.box import run
from tests.tables import named

WARM_UP = 20


def rolls_and_attacks(server):
    table, fight = Table(), Table()
    run(fight.campaign, "fight all,6x sbire")
    with journal.locked(fight.campaign), journal.unrecorded():
        fight.campaign.characters.update(vitality=999, max_vitality=999)
    # In the order of the fight, so that every attack also moves the turn.
    pairs = [(hero, f"Sbire {n}") for n, hero in enumerate(("Idriss", "Bob", "Zoé", "Jeanne", "Maëlle"), 1)]
    pairs += [(f"Sbire {n}", pairs[n % 5][0]) for n in range(1, 7)]
    attacks = [{"mode": "attack", "who": fight.key(a), "target": fight.key(b), "in_turn": "true"} for a, b in pairs]
    watch, bare, rolls, blows = Stopwatch(server.port), [], [], []
    for turn in range(WARM_UP + 300):
        bare.append(watch.time(table, "/bare/write/", {"command": "Bob climbs"}))
        rolls.append(watch.time(table, f"{table.path}roll/", table.climb))
        blows.append(watch.time(fight, f"{fight.path}roll/", attacks[turn % len(attacks)]))
    assert named(fight.campaign, "Sbire 1").vitality < 999
    baseline = median(bare[WARM_UP:])
    yield ratio("roll request / bare view", median(rolls[WARM_UP:]), baseline, 2)
    yield ratio("attack request / bare view", median(blows[WARM_UP:]), baseline, 3)


def crowded_screen(server):
    tables = Table().grow(30, 100), Table().grow(300, 100_000)
    watch = Stopwatch(server.port)
    times = [[watch.time(table, table.path) for table in tables] for _ in range(WARM_UP + 60)]
    small, large = map(median, zip(*times[WARM_UP:], strict=True))
    yield ratio("GM screen, 300 characters and 100,000 entries / 30 and 100", large, small, 1.5)
