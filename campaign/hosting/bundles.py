"""Once collected, these style sheets and scripts travel as one file, which compresses a quarter better."""

import re
from collections.abc import Iterable
from pathlib import Path

# Minifiers have to be compiled on Windows and macOS, and would save only 5 % more than dropping these lines does.
_COMMENT_LINE = re.compile(rb"//.*|/\*((?!\*/).)*\*/")
# No string in these style sheets holds such a space.
_SPARE_IN_STYLE = re.compile(rb"(?<=[{;:,]) |;? (?=[{}])")
_EVERY_SCRIPT = ("forms", "morph", "regions", "alerts", "fetches", "acts", "presses", "controls")
_EVERY_PAGE = ("css/base.css", "css/text.css", *(f"js/{name}.js" for name in _EVERY_SCRIPT))
_NOT_ON_PHONE = ("css/top.css", "js/copy.js")
_SEAT = ("css/journal.css", "css/seat.css", "js/live.js")
_PHONE_SCRIPTS = ("tabs", "unread", "asking", "turn", "notes", "unsent", "days", "last_visit")
_CONTENTS = {
    "page": (*_EVERY_PAGE, *_NOT_ON_PHONE),
    "seat": (*_EVERY_PAGE, *_NOT_ON_PHONE, *_SEAT),
    "phone": (*_EVERY_PAGE, *_SEAT, "css/sheet.css", "css/player.css", *(f"js/{name}.js" for name in _PHONE_SCRIPTS)),
}


def bundle_path(name: str, kind: str) -> str:
    return f"{kind}/{name}.bundle.{kind}"


def _tightened(part: Path) -> bytes:
    return _SPARE_IN_STYLE.sub(b"", part.read_bytes()) if part.suffix == ".css" else part.read_bytes()


def joined(parts: Iterable[Path]) -> bytes:
    """Join the files without their indentation and lines of comment, even those inside a string of several lines."""
    lines = (line.strip() for part in parts for line in _tightened(part).splitlines())
    return b"\n".join(line for line in lines if line and not _COMMENT_LINE.fullmatch(line))


# Each bundle lists its parts in the order in which they apply.
BUNDLES = {
    bundle_path(name, kind): [part for part in parts if part.endswith(f".{kind}")]
    for name, parts in _CONTENTS.items()
    for kind in ("css", "js")
}
