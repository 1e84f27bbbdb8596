"""Lines that search for clues, or give one."""

from dataclasses import replace

from django.db.models import Q
from django.utils.text import capfirst

from campaign.journal.recorder import require_open
from campaign.journal.revisions import Revision
from campaign.models import Scene
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import require_name
from rolls.clues import search, services
from rolls.commands import groups, lookup, options
from rolls.commands.line import NEW, TypedLine, unquoted
from rolls.commands.parser import TypedCommand, follows, opens, planned
from rolls.play.table import Table
from rolls.rules.plans import Side

PLACE_IN_HELP = 75
SEARCH = ("search", "fouille", "fouiller", "fouillent")


@opens(*SEARCH)
@follows(*SEARCH)
def _search(line: TypedLine, table: Table, keys: tuple[str, ...] = ()) -> TypedCommand:
    """With no trait named, it is the roll of the first clue that is still to find, or else the system's usual one."""
    searchers = list(keys) or table.able_party
    traits = tuple(trait.key for trait in lookup.traits(line, table)) if options.at_trait(line, table, "wp") else ()
    typed = options.read(line, Side(traits=traits))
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
    plan = search.plan_for(table, side, rolls.get(roll, ()), searchers)
    return planned(line, table, "search", plan, "=#")


@opens("nouvel", reserved=NEW)
def _new(line: TypedLine, table: Table) -> TypedCommand | None:
    """It belongs to the playing scene, and nobody knows it until it is given."""
    if not line.skip("clue", "indice"):
        return None
    title = capfirst(unquoted(line.rest())) or ""
    require_name(title)
    edit = Revision({"title": title, "scene_id": table.scene and table.scene.pk})
    return TypedCommand("new-clue", lambda by: services.save_clue(by, edit), {"text": title})


@opens("clue", "indice")
def _give(line: TypedLine, table: Table) -> TypedCommand:
    """The playing scene's clues come first."""
    unknown, missing = gettext_noop("No clue is called “%(name)s”."), gettext_noop("The title of a clue is missing.")
    clue = lookup.row(line, table.campaign.clues.all(), unknown, missing, Q(scene__status=Scene.Status.PLAYING))
    if not line.skip(">"):
        raise line.unexpected(gettext_noop("Say who gets it: > and some names, or all."))
    keys = [] if line.skip(*groups.EVERYONE) else list(groups.characters(line, table))
    require_open(line.secret and not keys)
    about = {"text": clue.title, "receivers": [one.who for one in services.receivers(clue, keys)]}
    return TypedCommand("clue", lambda by: services.give(by, clue.key, keys), about)
