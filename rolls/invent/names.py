"""Names to offer for an NPC whom nobody had planned."""

from django.utils.translation import get_language

from campaign.names import fold
from rolls.play.table import Table

# Each is one word with its own first letters, so that it is quick to type in a line.
_NAMES = {
    "en": (
        "Ashby Briony Crake Dunstan Edith Fenwick Garrick Hester Ivor Jessop Kettle Lorna Marlow Nell Orrin Prudence "
        "Quill Rowan Silas Tamsin Ulric Verity Wick Yarrow"
    ),
    "fr": (
        "Anselme Bertille Corentin Delmas Eudes Faustine Gaspard Honorine Isaure Joachim Kerbrat Léonie Marceau Ninon "
        "Octave Perrine Quentin Roussel Sidonie Tanguy Ursule Vasseur Yvonne Zélie"
    ),
}


def free_names(table: Table) -> list[str]:
    """Return those that nobody bears, in the reader's language. The list starts elsewhere after each new sheet."""
    names = _NAMES["fr" if get_language() == "fr" else "en"].split()
    start = (sum(table.campaign.key.encode()) + len(table.names)) % len(names)
    taken = set(fold(" ".join(table.names.values())).split())
    return [name for name in names[start:] + names[:start] if fold(name) not in taken]
