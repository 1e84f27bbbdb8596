"""`![[Mary#Wants]]` stands for a part of another text."""

import re

from campaign.names import fold
from campaign.text.links import parts_of

LONGEST = 4000
# An import keeps the heading of an NPC's secret as a line in bold, which stands below every true heading.
_HEADING = re.compile(
    r"^ {0,3}(?P<fence>`{3,}|~{3,})(?s:.*?)(?:^ {0,3}(?P=fence)|\Z)"
    r"|^(?:(?P<level>#{1,6}) +(?P<title>.+)|\*\*(?P<bold>[^*\n]+)\*\*\r?$)",
    re.MULTILINE,
)
_BOLD_LEVEL = 7


def excerpt(text: str, anchor: str) -> str:
    """Return the start of what this folded heading or `^id` names, if it is there. With none, it is the whole text."""
    if anchor.startswith("^"):
        text = next((each for each in re.split(r"\n\s*\n", text) if fold(each[-100:]).endswith(anchor)), "")
    elif anchor:
        text = _under(text, anchor)
    text = text.strip()
    return text if len(text) <= LONGEST else f"{text[:LONGEST].rsplit(maxsplit=1)[0]} …"


def _under(text: str, anchor: str) -> str:
    start = level = 0
    for found in (each for each in _HEADING.finditer(text) if not each["fence"]):
        depth = len(found["level"] or "") or _BOLD_LEVEL
        if depth <= level:
            return text[start : found.start()]
        if not level and parts_of(found["title"] or found["bold"]).whole.strip(" *_:#") == anchor.strip(" *_:"):
            start, level = found.end(), depth
    return text[start:] if level else ""
