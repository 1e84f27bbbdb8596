"""The campaign's own page with as many conclusions as a campaign may hold, and a roll beside them."""

from random import Random
from statistics import median

from campaign import journal, limits
from campaign.journal.followers import catch_up
from campaign.models import Clue, Page, Scene
from tests.bench.figures import ratio
from tests.bench.stage import Stopwatch, Table
from tests.rolls.commands.box import run

SCENES, CLUES_A_SCENE, TURNS, WARM_UP = 40, 10, 25, 5
ROLLS = (("perception", "investigation"), ("perception", "alertness"), ("intelligence", "occult"))


def a_long_mystery(conclusions, clues_each):
    table, chance = Table(), Random(0)
    campaign = table.campaign
    traits = dict(campaign.traits.values_list("key", "pk"))
    with journal.unrecorded():
        scenes = Scene.objects.bulk_create(Scene(campaign=campaign, title=f"Scene {n}", order=n) for n in range(SCENES))
        clues = Clue.objects.bulk_create(
            Clue(
                campaign=campaign,
                scene=scenes[n % SCENES],
                title=f"Clue {n}",
                first_trait_id=traits[(roll := chance.choice(ROLLS))[0]],
                second_trait_id=traits[roll[1]],
                difficulty=chance.randint(6, 7),
                needed=chance.randint(1, 4),
            )
            for n in range(SCENES * CLUES_A_SCENE)
        )
        Page.objects.bulk_create(
            Page(
                campaign=campaign,
                title=f"Conclusion {n}",
                kind=Page.Kind.CONCLUSION,
                needs=chance.randint(1, clues_each * 3 // 5),
                text="\n".join(f"- [[{clue}]]" for clue in chance.sample(clues, clues_each)),
            )
            for n in range(conclusions)
        )
        catch_up(campaign)
    run(campaign, "scene scene 0")
    return table


def two_hundred(server):
    bare, usual, largest = (
        a_long_mystery(*size)
        for size in ((0, 0), (limits.CONCLUSIONS, 5), (limits.CONCLUSIONS, limits.CONCLUSION_CLUES))
    )
    watch = Stopwatch(server.port)
    turns = [
        (
            *(watch.time(table, f"{table.path}roll/", table.climb) for table in (bare, bare, largest)),
            *(watch.time(table, f"{table.path}overview/") for table in (bare, usual, largest)),
        )
        for _ in range(TURNS)
    ]
    _, roll, roll_beside, _, page, largest_page = map(median, zip(*turns[WARM_UP:], strict=True))
    yield ratio("campaign's page with 200 conclusions of 5 clues / roll", page, roll, 10)
    yield ratio("campaign's page with 200 conclusions of 50 clues / roll", largest_page, roll, 10)
    yield ratio("roll with 200 conclusions / with none", roll_beside, roll, 1.2)
