"""A power whose name or note rates spheres is a rote, and comes in as a saved spell."""

import re
from collections.abc import Iterator

from campaign import limits
from campaign.sheet_files.notation import release
from campaign.sheet_files.readers import phrases
from campaign.sheet_files.readers.amounts import amount_of
from campaign.sheet_files.readers.lexicon import Lexicon

_ASIDE = re.compile(r"(.{1,200}?) [(\[]([^()\[\]]*)[)\]][. ]*")


def with_spheres_in_note(name: str, note: str, lexicon: Lexicon) -> tuple[str, str]:
    """The brackets of `Mend (Life 2)` are no part of the name."""
    aside = _ASIDE.match(release(name))
    if aside and spheres_in(aside[2], lexicon) and not phrases.is_marked_secret(name, note):
        return name[: len(aside[1])], ": ".join(filter(None, (aside[2], name[aside.end() :], note)))
    return name, note


def spheres_in(note: str, lexicon: Lexicon) -> dict[str, int]:
    """Return the levels in the first row of a rote's note, or part of its first, that only rates spheres."""
    rows = release(note).split("\n")[:5]
    for row in (*rows, *re.split(r"[()\[\]:;]| [-–—] ", rows[0])[:5]):
        found = phrases.cut(re.sub(r"(?i)^sph[eè]res? ?: ", "", row).partition(". ")[0].replace("/", ","), lexicon)
        levels = dict(_levels(found, lexicon))
        if levels and len(levels) == len(found):
            return levels
    return {}


def _levels(found: list[phrases.Phrase], lexicon: Lexicon) -> Iterator[tuple[str, int]]:
    for label, text, _ in found:
        meaning, amount = lexicon.meaning(label) or "", amount_of(text)
        if lexicon.kind(meaning) == "sphere" and amount and 0 < amount.number <= limits.RATING:
            yield meaning.partition(".")[2], amount.number
