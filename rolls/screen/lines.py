"""Lines about the journal itself."""

from campaign.journal import notes, undo
from rolls.commands.line import TypedLine
from rolls.commands.parser import Command, opens
from rolls.play.table import Table

PLACE_IN_HELP = 100


@opens(reserved=("note",))
def _note(line: TypedLine, table: Table) -> Command:
    text = notes.note_of(line.rest()).text
    return Command("note", lambda by: notes.write_note(by, text), {"text": text})


@opens(reserved=("chapter", "seance"))
def _chapter(line: TypedLine, table: Table) -> Command:
    name = notes.chapter_of(line.rest()).name
    return Command("chapter", lambda by: notes.open_chapter(by, name), {"text": name})


@opens(reserved=("undo", "annuler"))
def _undo(line: TypedLine, table: Table) -> Command:
    entry = undo.newest_standing(table.campaign, line.gm)
    about = {"entry": entry, "blockers": len(undo.blockers_of(entry)), "below": "screen/lines.html#blockers"}
    return Command("undo", lambda by: undo.undo(by, entry.key), about)
