from campaign.names import fold

_SEARCHABLE = frozenset({"key", "name", "fr", "en", "text", "reason", "notation"})
# Much of an entry, and no word that is not elsewhere in it.
_WORDLESS = frozenset({"dice", "plan"})


def index_of(facts: object) -> str:
    """The folded names, keys and free text in an entry's facts, for search and for filtering by character."""
    words: dict[str, None] = {}
    _gather(facts, words)
    return fold(" ".join(words))


def _gather(facts: object, words: dict[str, None]) -> None:
    if isinstance(facts, dict):
        for name, value in facts.items():
            if isinstance(value, str):
                if name in _SEARCHABLE:
                    words[f"[{value}]" if name == "key" else value] = None
            elif isinstance(value, (dict, list, tuple)) and name not in _WORDLESS:
                _gather(value, words)
    elif isinstance(facts, (list, tuple)):
        for value in facts:
            _gather(value, words)
