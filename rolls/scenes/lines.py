"""The line that plays a scene."""

from campaign.journal.recorder import require_open
from campaign.refusal import Refusal, gettext_noop
from rolls.commands import groups, lookup
from rolls.commands.line import TypedLine
from rolls.commands.parser import TypedCommand, opens
from rolls.play.table import Table
from rolls.scenes import stage

PLACE_IN_HELP = 70


@opens("scene")
def _scene(line: TypedLine, table: Table) -> TypedCommand:
    unknown, missing = gettext_noop("No scene is called “%(name)s”."), gettext_noop("The title of a scene is missing.")
    with line.naming("scene"):
        key = lookup.row(line, table.campaign.scenes.all(), unknown, missing).key
    heroes, living = tuple[str, ...](), tuple(one.key for one in table.players if table.rules.is_alive(one))
    if line.skip(">"):
        heroes = living if line.skip(*groups.EVERYONE) else groups.characters(line, table)
        if not set(heroes) <= {one.key for one in table.players}:
            raise Refusal(gettext_noop("Name only player characters here."))
    swap = stage.foresee(table, key, heroes)
    require_open(line.secret)
    about = {"text": swap.scene.title, "swap": swap, "rooms": table.campaign.rooms.filter(scene=swap.scene)}
    return TypedCommand("scene", lambda by: stage.play(by, key, heroes=heroes), about)
