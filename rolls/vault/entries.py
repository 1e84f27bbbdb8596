"""The journal's entry for an import. It is also all that the next import needs to remember, so Undo forgets it too."""

from typing import Annotated, NamedTuple

from pydantic import StrictStr

from campaign.models import Campaign
from campaign.models.facts import Facts, Group
from campaign.stored import Count, Flag, Name, text

_Line = Annotated[StrictStr, text(100_000)]


class NotesImport(Facts):
    KIND, GROUP = "vault", Group.UPKEEP

    created: Count
    updated: Count
    # The first few are named.
    titles: tuple[Name, ...] = ()
    # These are what the GM chose in the preview, by path.
    choices: dict[_Line, _Line] = {}
    # Each line is a `Imported`. Thousands of them would be slow to check as objects, each time that the entry is drawn.
    seen: tuple[_Line, ...] = ()
    unfinished: Flag = False


class Imported(NamedTuple):
    """The row `ref` last came from the file at `path`, which stated values with these digests."""

    ref: str
    digests: str
    path: str

    def __str__(self) -> str:
        return "\t".join(self)


class Memory(NamedTuple):
    choices: dict[str, str]
    seen: dict[str, Imported]


def memory_of(campaign: Campaign) -> Memory:
    memory = Memory({}, {})
    for entry in campaign.entries.filter(kind=NotesImport.KIND, undone_by=None).order_by("pk").iterator():
        if isinstance(facts := entry.for_gm, NotesImport):
            memory.choices.update(facts.choices)
            lines = (line.split("\t", 2) for line in facts.seen)
            memory.seen.update({line[0]: Imported(*line) for line in lines if len(line) == len(Imported._fields)})
    return memory
