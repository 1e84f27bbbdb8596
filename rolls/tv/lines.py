"""The line that puts a picture on the TV, or dismisses it."""

from typing import NamedTuple

from campaign.journal.recorder import require_open
from campaign.names import fold
from campaign.refusal import gettext_noop
from rolls.commands import lookup
from rolls.commands.line import END, TypedLine
from rolls.commands.parser import TypedCommand, opens
from rolls.play.table import Table
from rolls.tv import services
from rolls.tv.services import SOURCES

PLACE_IN_HELP = 77


class _Showable(NamedTuple):
    name: str
    kind: str
    key: str


@opens("tv", "tele")
def _tv(line: TypedLine, table: Table) -> TypedCommand:
    if line.peek(1) is END and line.skip("off", "stop", "eteindre"):
        return TypedCommand("tv-off", services.dismiss, {"text": services.to_dismiss(table.campaign).title})
    found: dict[str, _Showable] = {}
    for kind, source in SOURCES.items():
        for name, key in source.showable(table.campaign).values_list(source.title, "key"):
            found.setdefault(fold(name), _Showable(name, kind, key))
    unknown = gettext_noop("Nothing that has a picture is called “%(name)s”.")
    missing = gettext_noop("Name something that has a picture, or paste a picture.")
    one = lookup.titled(line, list(found.values()), unknown, missing)
    require_open(line.secret)
    return TypedCommand("tv", lambda by: services.show(by, one.kind, one.key), {"text": one.name})
