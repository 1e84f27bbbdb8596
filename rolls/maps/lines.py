"""The line that reveals a room, or hides it again."""

from django.db.models import Q

from campaign.refusal import gettext_noop
from rolls.commands import groups, lookup
from rolls.commands.line import TypedLine
from rolls.commands.parser import TypedCommand, opens
from rolls.maps import services
from rolls.play.table import Table
from rolls.tv.services import showing_in

PLACE_IN_HELP = 77


@opens("room", "salle", "piece")
def _room(line: TypedLine, table: Table) -> TypedCommand:
    """Between rooms of the same name, it means the one on the TV."""
    on_tv = Q(page__key=showing.subject) if (showing := showing_in(table.campaign)) else None
    unknown, missing = gettext_noop("No room is called “%(name)s”."), gettext_noop("The name of a room is missing.")
    room = lookup.row(line, table.campaign.rooms.all(), unknown, missing, on_tv, "name")
    on, keys = True, list[str]()
    if line.skip(">"):
        on = not line.skip("nobody", "personne")
        keys = list(groups.characters(line, table)) if on and not line.skip(*groups.EVERYONE) else []
    players = services.concerned(room, keys, on=on, secret=line.secret)
    about = {"text": room.name, "receivers": [one.who for one in players], "on": on}
    return TypedCommand("room", lambda by: services.show_room(by, room.key, keys, on=on), about)
