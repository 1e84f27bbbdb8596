"""The lines of a sheet's lists are written, counted and deleted, each as one journal entry.

To a player, a line for the GM alone is exactly as if it had been deleted.
"""

from typing import Literal

from campaign import journal, limits
from campaign.journal import Author
from campaign.journal.revisions import Revision
from campaign.models import Character, Heading, Line
from campaign.models.facts import Edit, Group
from campaign.names import fold
from campaign.refusal import Invalid, Refusal, gettext_noop, or_refuse
from campaign.sheets import validation
from campaign.sheets.services import editable_character, find_character
from campaign.starters import BELONGINGS
from campaign.stored import Count, Flag, Name, Names, Stored, Who

RETIRED = gettext_noop("This list is no longer in use. Choose another one.")


class LineState(Stored):
    """An entry keeps this much of a line. The line's note is too long to quote."""

    heading: Names
    name: Name
    number: Count | None = None
    gm_only: Flag = False

    @classmethod
    def of(cls, line: Line) -> "LineState":
        return cls(heading=Names(**line.heading.names), name=line.name, number=line.number, gm_only=line.gm_only)


class LineEdit(Edit):
    KIND, GROUP = "line", Group.UPKEEP

    action: Literal["added", "edited", "counted", "deleted"]
    character: Who
    line: LineState
    was: LineState | None = None

    @property
    def points(self) -> int:
        return (self.line.number or 0) - (self.was.number or 0) if self.was else 0


def editable_sheet(author: Author, character: str) -> Character:
    return editable_character(author.campaign, character, for_player=author.is_player)


def find_line(author: Author, owner: Character, key: str) -> Line:
    lines = owner.lines.filter(key=key, heading__retired=False).select_related("heading")
    line = (lines.filter(gm_only=False) if author.is_player else lines).first()
    return or_refuse(line, gettext_noop("That line is no longer on the sheet."))


def holds_belongings(heading: Heading) -> bool:
    return heading.key == BELONGINGS or heading.players_count


def add_to(line: Line, points: int) -> None:
    """A line with no number is one thing. It is not saved."""
    number = 1 if line.number is None else line.number
    if number + points < 0:
        message = gettext_noop("%(name)s is at %(number)s, and cannot go under 0.")
        raise Refusal(message, name=line.name, number=number)
    if number + points > limits.LINE_NUMBER:
        raise Refusal(gettext_noop("%(name)s cannot go over %(limit)s."), name=line.name, limit=limits.LINE_NUMBER)
    line.number = number + points


def _same_belonging(new: Line) -> Line | None:
    """Things of one name share a line, unless a note tells them apart."""
    lines = new.character.lines.filter(heading=new.heading, gm_only=new.gm_only)
    alike = (line for line in lines if fold(line.name) == fold(new.name) and new.note in ("", line.note))
    return next(alike, None) if holds_belongings(new.heading) else None


def revise_line(author: Author, character: str, edit: Revision, key: str = "") -> Line:
    """Change the line with this key, or add one if there is no key."""
    with journal.record(author) as recording:
        owner = editable_sheet(author, character)
        line = find_line(author, owner, key) if key else Line(character=owner)
        was = LineState.of(line) if key else None
        edit.apply(line)
        if not author.campaign.headings.filter(pk=line.heading_id, retired=False).exists():
            raise Invalid({"heading": Refusal(RETIRED)})
        validation.require(validation.field_problems(line))
        action: Literal["added", "edited", "counted"] = "edited" if key else "added"
        if not key and (same := _same_belonging(line)):
            was, action = LineState.of(same), "edited" if same.number is None else "counted"
            add_to(same, 1 if line.number is None else line.number)
            line = same
        line.save()
        recording.facts = LineEdit(action=action, character=owner.who, line=LineState.of(line), was=was)
        recording.discard_if_unchanged()
    return line


def countable_line(author: Author, character: str, key: str) -> Line:
    """In a list that allows it, a player may count on a closed sheet."""
    line = find_line(author, find_character(author.campaign, character), key)
    if not line.heading.players_count:
        editable_sheet(author, character)
    if line.number is None:
        raise Refusal(gettext_noop("%(name)s no longer has a number."), name=line.name)
    return line


def count_line(author: Author, character: str, key: str, points: int) -> None:
    """Add to the line's number as it is now."""
    with journal.record(author) as recording:
        line = countable_line(author, character, key)
        was = LineState.of(line)
        add_to(line, points)
        line.save(update_fields=["number"])
        recording.facts = LineEdit(action="counted", character=line.character.who, line=LineState.of(line), was=was)
        recording.discard_if_unchanged()


def delete_line(author: Author, character: str, key: str) -> None:
    with journal.record(author) as recording:
        owner = editable_sheet(author, character)
        line = find_line(author, owner, key)
        recording.facts = LineEdit(action="deleted", character=owner.who, line=LineState.of(line))
        line.delete()
