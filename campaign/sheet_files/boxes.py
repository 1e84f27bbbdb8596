"""Health boxes as text, such as `✱X/□□□□`. A dagger follows those of the dead."""

from collections import Counter
from math import ceil

from campaign import limits
from campaign.health import SIGNS, Track
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files.drafts import Place
from campaign.sheet_files.vocabulary import Vocabulary

_EMPTY, _DEAD = "□", "†"
# These are what a keyboard offers in their place.
_TYPED = str.maketrans("x*oO0☐", "X✱□□□□", " []")
_UNCLEAR = gettext_noop(
    "%(where)s: %(label)s needs a sign for each box, not “%(text)s”: / bashing, X lethal, * aggravated, O empty."
)


def drawn(track: Track, *, dead: bool = False) -> str:
    return "".join(SIGNS.get(kind, _EMPTY) * count for kind, count in track.runs) + _DEAD * dead


def read(text: str, label: str, where: Place, vocabulary: Vocabulary) -> dict[str, int]:
    """Return the values of a sheet. Where wounds are counted in points, it keeps its share of them."""
    signs = Counter(text.removesuffix(_DEAD).translate(_TYPED))
    track = Track._make(signs[sign] for sign in (*SIGNS.values(), _EMPTY))
    if not 0 < sum(track) == signs.total() <= limits.VITALITY:
        raise Refusal(_UNCLEAR, where=str(where), label=label, text=text[:80])
    if not vocabulary.has_levels:
        full = vocabulary.default_vitality
        return {"vitality": ceil(full * track.left / sum(track)), "max_vitality": full}
    marks = {"bashing": track.bashing, "aggravated": track.aggravated, "killed": text.endswith(_DEAD)}
    return {"vitality": track.left, "max_vitality": sum(track)} | marks
