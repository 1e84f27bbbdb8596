"""What a reading needs beside the vocabulary: the GM's answers in the preview."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from campaign.sheet_files.drafts import Draft

DROPPED = ""
# A destination is DROPPED, "description", "gm_notes", or this followed by a list's key or title.
LIST = "list."


@dataclass(frozen=True)
class Briefing:
    # An unclear value is marked and left out. Otherwise it refuses the file.
    lenient: bool = False
    # By a doubt's key, the text to read in its place.
    corrections: Mapping[str, str] = field(default_factory=dict)
    # By the label of what is no trait, its destination.
    moves: Mapping[str, str] = field(default_factory=dict)
    # For a text that is not in UTF. Without one, it is guessed.
    code_page: str = ""
    # Raises a `Misfit` for a value that is sound alone, but not on the character that it is meant for.
    check: Callable[[Draft], object] | None = None
