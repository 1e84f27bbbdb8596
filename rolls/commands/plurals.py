"""The plurals by which a mob can be named."""

import re

from campaign.names import fold

_ENDINGS = (("", "s"), ("", "x"), ("", "es"), ("al", "aux"), ("y", "ies"), ("f", "ves"), ("fe", "ves"), ("man", "men"))


def plurals(name: str) -> set[str]:
    """Folded, with no spaces. English changes a name's last word, and French its first, which may stand alone."""
    words = re.findall(r"[^\W_]+", fold(name))
    found = set()
    for ending, plural in _ENDINGS if words else ():
        if words[-1].endswith(ending):
            found.add("".join(words).removesuffix(ending) + plural)
        if words[0].endswith(ending):
            first = words[0].removesuffix(ending) + plural
            found |= {first, first + "".join(words[1:]), first + "".join(words[1:]) + "s"}
    return found
