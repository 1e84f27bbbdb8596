"""The word that was probably meant."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import chain

from campaign.explain import explain
from campaign.refusal import Refusal, gettext_noop
from rolls.commands.line import TypedLine, UnknownWord, quoted
from rolls.commands.lookup import compact

# This is low enough for two swapped letters in a word of three.
LIKELY = 0.65
SURE = 0.85


def closest(typed: str, words: Iterable[str], least: float = LIKELY) -> str | None:
    """Names are often cut short, so a word is also compared by its start."""
    wanted = compact(typed)
    matcher = SequenceMatcher(b=wanted)

    def likeness(word: str) -> tuple[float, float]:
        """Of two that are as close, the one with the same letters in another order wins."""
        matcher.set_seq1(word)
        same_letters = matcher.quick_ratio()
        # People seldom get the first letter wrong, so a word that starts otherwise must be much closer.
        needed = least if word[:1] == wanted[:1] else max(least, SURE)
        return (matcher.ratio() if same_letters >= needed else 0), same_letters

    scores = {
        word: (max(likeness(compact(word)), likeness(compact(word)[: max(3, len(wanted))])), likeness(compact(word)))
        for word in words
        if compact(word) != wanted
    }
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best][0][0] >= least else None


def refuse_secret(word: str) -> None:
    """Whoever types the word must not be left to think that it has worked."""
    if compact(word) == "secret":
        raise Refusal(gettext_noop("To keep it secret, start the line with !."))


def with_suggestion(line: TypedLine, refusal: UnknownWord) -> Refusal:
    """Choose among what the parser looked for at that place, and offer the mended line as a completion."""
    token = refusal.token
    refuse_secret(token.text)
    meant = closest(token.text, chain(*line.expected[token.start]))
    if meant is None:
        return refusal
    line.completions = {meant: line.text[: token.start] + quoted(meant) + line.text[token.end :]}
    return Refusal(gettext_noop("%(problem)s Did you mean “%(word)s”?"), problem=explain(refusal), word=meant)
