"""Lines about the journal itself."""

from campaign.journal import notes, redo, undo
from rolls.commands.line import TypedLine
from rolls.commands.parser import TypedCommand, opens
from rolls.play.table import Table

PLACE_IN_HELP = 100


@opens(reserved=("note",))
def _note(line: TypedLine, table: Table) -> TypedCommand:
    text = notes.note_of(line.rest()).text
    return TypedCommand("note", lambda by: notes.write_note(by, text), {"text": text})


@opens(reserved=("chapter", "seance"))
def _chapter(line: TypedLine, table: Table) -> TypedCommand:
    name = notes.chapter_of(line.rest()).name
    return TypedCommand("chapter", lambda by: notes.open_chapter(by, name), {"text": name})


@opens(reserved=("undo", "annuler"))
def _undo(line: TypedLine, table: Table) -> TypedCommand:
    entry = undo.newest_standing(table.campaign, line.gm)
    about = {"entry": entry, "blockers": len(undo.blockers_of(entry)), "below": "screen/lines.html#blockers"}
    return TypedCommand("undo", lambda by: undo.undo(by, entry.key), about)


@opens("redo", "retablir")
def _redo(line: TypedLine, table: Table) -> TypedCommand:
    entry = redo.last_undone(table.campaign, line.gm)
    along = frozenset(each.key for each in redo.foresee(entry, secret=line.secret)[:-1])
    return TypedCommand("redo", lambda by: redo.redo(by, entry.key, along), {"entry": entry, "along": len(along)})
