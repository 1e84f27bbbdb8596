from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from campaign.journal import Author
from rolls.commands.line import Line


@dataclass(frozen=True)
class Command:
    """What a line will do. `verb` and `about` are all that its preview shows."""

    verb: str
    run: Callable[[Author], object]
    about: dict[str, Any] = field(default_factory=dict)
    # Which of the line's `!`, `= dice` and `# reason` it honours. Any other is refused, never ignored.
    takes: str = ""


def manner(line: Line) -> dict[str, Any]:
    return {"secret": line.secret, "reason": line.reason}
