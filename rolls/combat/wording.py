"""Sentences about several fighters at once."""

from collections import Counter
from collections.abc import Sequence

from django.utils.text import get_text_list
from django.utils.translation import get_language, gettext

from rolls.rules.combat.mobs import mob_name, plural

# What follows one of these words in a name stays as it is in the plural, as in "Hommes de main".
_LINKS = ("of", "in", "with", "de", "du", "des", "à", "au", "aux", "en")


def in_words(names: Sequence[str]) -> str:
    """List these characters. The members of a mob are counted, unless the plural of their name is in doubt."""
    counts = Counter(filter(None, map(mob_name, names)))
    together = {mob: f"{count} {many}" for mob, count in counts.items() if count > 1 and (many := _plural_of(mob))}
    listed = dict.fromkeys(together.get(mob_name(name), name) for name in names)
    return str(get_text_list(list(listed), gettext("and")))


def _plural_of(name: str) -> str:
    """English marks the last word of a name, and French each of them."""
    words = name.split()
    end = next((at for at, word in enumerate(words) if word in _LINKS or word.startswith(("d'", "d’"))), len(words))
    start = 0 if get_language() == "fr" else end - 1
    marked = [plural(word) for word in words[start:end]]
    if not marked or any(map(str.__eq__, marked, words[start:end])):
        return ""
    return " ".join([*words[:start], *marked, *words[end:]])
