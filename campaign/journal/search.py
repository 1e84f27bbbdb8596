from collections.abc import Iterator

from campaign.names import fold

_SEARCHABLE = frozenset({"key", "name", "fr", "en", "text", "reason", "notation"})


def index_of(facts: object) -> str:
    """The folded names, keys and free text in an entry's facts, for search and for filtering by character."""
    return fold(" ".join(dict.fromkeys(_words(facts))))


def _words(facts: object) -> Iterator[str]:
    if isinstance(facts, dict):
        for name, value in facts.items():
            if isinstance(value, str) and name in _SEARCHABLE:
                yield f"[{value}]" if name == "key" else value
            else:
                yield from _words(value)
    elif isinstance(facts, list | tuple):
        for value in facts:
            yield from _words(value)
