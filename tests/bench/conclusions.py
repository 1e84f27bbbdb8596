"""The campaign's own page with as many conclusions as a campaign may hold, and a roll beside them."""

from random import Random
from statistics import median

from campaign import journal, limits
from campaign.journal.followers import catch_up
from campaign.models import Clue, Page, Scene
from campaign.sheets.services import edit_sheet
from tests.bench.figures import ratio
from tests.bench.stage import Stopwatch, Table
from tests.rolls.commands.box import run
from tests.tables import by_gm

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
    """Before each turn a hero's sheet changes, so that every figure must be worked out again."""
    bare, watch = a_long_mystery(0, 0), Stopwatch(server.port)
    for clues in (5, limits.CONCLUSION_CLUES):
        table, turns = a_long_mystery(limits.CONCLUSIONS, clues), []
        for turn in range(TURNS):
            ratings = {"perception": 1 + turn % 5, "intelligence": 1 + turn // 5}
            ratings |= {"occult": turn % 5, "investigation": turn // 5}
            edit_sheet(by_gm(table.campaign), table.key("Bob"), {f"value.{key}": ratings[key] for key in ratings})
            pages = [watch.time(table, f"{table.path}overview/") for _ in range(2)]
            rolls = [watch.time(each, f"{each.path}roll/", each.climb) for each in (bare, table) * 2]
            turns.append((*pages, *rolls[2:]))
        page, again, roll, roll_beside = map(median, zip(*turns[WARM_UP:], strict=True))
        yield ratio(f"campaign's page with 200 conclusions of {clues} clues / roll", page, roll, 10)
        yield ratio(f"the same with {clues} clues and no odds changed / roll", again, roll, 10)
        yield ratio(f"roll with 200 conclusions of {clues} clues / with none", roll_beside, roll, 1.2)
