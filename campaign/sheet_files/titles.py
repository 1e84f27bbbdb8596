"""The titles of lists in files of sheets."""

from campaign.models import Heading
from campaign.sheet_files.charsets import plain
from campaign.sheet_files.phrases import one_line
from campaign.sheet_files.words import Word

# After a title, in brackets, these tell a list from a trait or a field of the same name.
LIST = Word("liste", "list")
GM_LIST = Word("liste du MJ", "GM's list")
# The list for what has no other.
OTHER = Word("Divers", "Other")


def marked(heading: Heading, *, gm_only: bool = False) -> str:
    return f"{one_line(plain(heading.name))} ({GM_LIST if gm_only else LIST})"
