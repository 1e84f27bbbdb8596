"""Lines about scenes and clues. A character whose name starts like one of their words still wins."""

from dataclasses import replace
from typing import NamedTuple

from campaign.journal.recorder import require_open
from campaign.models import Clue
from campaign.refusal import Refusal, gettext_noop
from rolls.checks import lines as checks
from rolls.clues import search
from rolls.clues import services as knowledge
from rolls.commands import groups, lookup
from rolls.commands.command import Command, planned
from rolls.commands.line import Line
from rolls.play.table import Table
from rolls.rules.dice.faces import cup_for
from rolls.rules.plans import Side
from rolls.scenes import stage

SEARCH = ("search", "fouille", "fouiller", "fouillent")


class _Titled(NamedTuple):
    name: str
    key: str


def command(line: Line, table: Table) -> Command | None:
    if lookup.skip_unless_a_name(line, table, "scene"):
        scenes = [_Titled(*row) for row in table.campaign.scenes.values_list("title", "key")]
        missing = gettext_noop("The title of a scene is missing.")
        key = lookup.titled(line, scenes, gettext_noop("No scene is called “%(name)s”."), missing).key
        swap = stage.foresee(table, key)
        require_open(line.secret)
        return Command("scene", lambda by: stage.play(by, key), {"text": swap.scene.title, "swap": swap})
    if lookup.skip_unless_a_name(line, table, *SEARCH):
        return searching(line, table, search.searchers(table))
    if lookup.skip_unless_a_name(line, table, "clue", "indice"):
        return _give(line, table)
    return None


def searching(line: Line, table: Table, keys: list[str]) -> Command:
    """With no trait named: the roll of the first clue that is still to find, or else the system's usual one."""
    traits = tuple(trait.key for trait in lookup.traits(line, table)) if checks.at_trait(line, table, "wp") else ()
    typed = checks.options(line, Side(traits=traits))
    if typed.needed != 1:
        raise Refusal(gettext_noop("A search needs no number of successes: each clue has its own."))
    rolls = {roll: clues for roll, clues in search.clues_by_roll(table, table.scene).items() if roll.traits}
    fitting = [roll for roll in rolls if not traits or set(roll.traits) == set(traits)]
    usual = table.rules.actions.usual_difficulty

    def preference(roll: Side) -> tuple[bool, bool]:
        other_difficulty = typed.difficulty not in (None, usual if roll.difficulty is None else roll.difficulty)
        return other_difficulty, all(clue.knowledge.all() for clue in rolls[roll])

    roll = min(fitting, key=preference, default=Side(traits=traits or table.catalog.starter.search))
    side = replace(
        typed, traits=roll.traits, difficulty=roll.difficulty if typed.difficulty is None else typed.difficulty
    )
    plan = replace(search.plan_for(table, side, rolls.get(roll, ()), keys), secret=line.secret, reason=line.reason)
    foreseen = planned(line, table, "search", plan, "=#")
    return replace(foreseen, run=lambda by: search.search(by, table, plan, cup_for(line.typed)))


def _give(line: Line, table: Table) -> Command:
    """The playing scene's clues come first."""
    scene = table.scene
    rows = list(table.campaign.clues.values_list("title", "key", "scene"))
    here = {key for _, key, pk in rows if scene and pk == scene.pk}
    unknown, missing = gettext_noop("No clue is called “%(name)s”."), gettext_noop("The title of a clue is missing.")
    key = lookup.titled(line, [_Titled(*row[:2]) for row in rows], unknown, missing, lambda one: one.key in here).key
    if not line.skip(">"):
        raise line.unexpected(gettext_noop("Say who gets it: > and some names, or all."))
    keys = [] if line.skip(*groups.EVERYONE) else [one.key for one in groups.characters(line, table)]
    require_open(line.secret and not keys)
    clue = Clue.objects.get(campaign=table.campaign, key=key)
    about = {"text": clue.title, "receivers": [one.who for one in knowledge.receivers(clue, keys)]}
    return Command("clue", lambda by: knowledge.give(by, key, keys), about)
