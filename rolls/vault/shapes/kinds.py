"""What a note can become. To add a kind, give it a row here, and a `Shape` if no model of these holds it."""

import re
from typing import Any, NamedTuple

from django.utils.translation import gettext_lazy as _

from campaign.models import Character, Page
from campaign.names import fold
from campaign.sheet_files.words import Word
from rolls.vault.shapes.base import Attachments, Shape
from rolls.vault.shapes.pages import Pages
from rolls.vault.shapes.people import PLAYER, People
from rolls.vault.shapes.scenes import Handouts, Scenes

# The GM may also choose these for a note, and the first for a folder.
SKIP, SPLIT = "skip", "split"
# An export's journal has this type. It is there to be read, and never comes back.
JOURNAL = "paravent-journal"


class Kind(NamedTuple):
    label: Any
    shape: type[Shape]
    # An export writes its folder in the reader's language. All its spellings are read, as a folder or as a type.
    words: Word


def _page(kind: Page.Kind, words: Word) -> dict[str, Kind]:
    return {kind.value: Kind(kind.label, Pages, words)}


KINDS = {
    "scene": Kind(_("Scene"), Scenes, Word("Scènes", "Scenes", "encounters, rencontres")),
    "npc": Kind(_("NPC"), People, Word("PNJ", "NPCs", "characters, personnages, people, persons, personnes, gens")),
    PLAYER: Kind(_("Player character"), People, Word("PJ", "PCs", "player characters, personnages joueurs")),
    "clue": Kind(_("Handout"), Handouts, Word("Documents à remettre", "Handouts", "clues, indices, aides de jeu")),
    **_page(Page.Kind.PLACE, Word("Lieux", "Places", "lieu, locations, endroits, settlements, regions")),
    **_page(Page.Kind.GROUP, Word("Groupes", "Groups", "factions, organisations, organizations")),
    **_page(Page.Kind.THING, Word("Objets", "Things", "items, objects, choses, artifacts, artefacts")),
    **_page(Page.Kind.THREAD, Word("Intrigues", "Threads", "quests, quêtes, plots")),
    **_page(Page.Kind.CONCLUSION, Word("Révélations", "Conclusions", "deductions")),
    **_page(Page.Kind.MAP, Word("Cartes", "Maps", "battlemaps")),
    **_page(Page.Kind.RULE, Word("Règles maison", "House rules", "règle maison, rulings")),
    **_page(Page.Kind.OTHER, Word("Pages", "Pages", "autre")),
}
# They are read and saved in this order, so that a scene finds its cast.
SHAPES: tuple[type[Shape], ...] = (People, Scenes, Handouts, Pages, Attachments)

# People number and decorate their folders: `02 - NPCs 🎭`.
_DECORATION = re.compile(r"^(?:z+[\W_])?[\W\d_]+|[\W\d_]+$")
_BY_WORD = {word.removesuffix("s"): name for name, kind in KINDS.items() for word in (name, *kind.words.spellings)}


def kind_named(word: str) -> str:
    return _BY_WORD.get(_DECORATION.sub("", fold(word[:200])).removesuffix("s"), "")


def kind_of(row: Any, shape: Shape) -> str:
    if isinstance(row, Character):
        return PLAYER if row.is_player else "npc"
    return row.kind if isinstance(row, Page) else next(name for name in KINDS if KINDS[name].shape is type(shape))
