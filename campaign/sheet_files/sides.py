"""The marks that tell an NPC from a player character, where no `NPC` column does."""

import re

from campaign.names import fold
from campaign.text.secrets import is_secret_mark

LABELS = frozenset({"type", "kind", "category", "categorie", "role", "status", "statut", "side", "camp"})
# These mark an NPC, but `Player: party` marks nothing.
NPC_LABELS = frozenset({"player", "joueur", "joueuse", "tags"})
_NPC = re.compile(
    r".*\b(?:npcs?|pnjs?|non player|non joueurs?)\b.*"
    r"|(?:the |les )?(?:enem(?:y|ies)|ennemis?|foes?|antagonistes?|antagonists?|adversaires?|villains?|monsters?|"
    r"monstres?|bestiary|bestiaire|figurants?)"
)
_PLAYER = re.compile(r"(?:the |les )?(?:pcs?|pjs?|party|players?|player characters?|(?:personnages? )?joueurs?)")
_BOTH = re.compile(r"\b(?:pcs?|pjs?)\b")
_IN_NAME = re.compile(
    r"[(\[]((?:npc|pnj)\b[^)\]]{0,40}|pc|pj)[)\]]|^(npc|pnj) ?[:–—-] | [–—-] (npc|pnj)$", re.IGNORECASE
)


def is_player_in(mark: str) -> bool | None:
    """What a tab's name, a title or a `Type` says, if anything."""
    text = " ".join(re.findall(r"[^\W_]+", fold(mark[:100])))
    if _PLAYER.fullmatch(text):
        return True
    return False if is_secret_mark(text) or (_NPC.fullmatch(text) and not _BOTH.search(text)) else None


def without_mark(name: str) -> tuple[str, bool | None]:
    """`Roche (NPC)` is Roche, and is no player."""
    mark = _IN_NAME.search(name)
    rest = " ".join(_IN_NAME.sub("", name).split())
    return (rest, is_player_in(mark[0])) if mark and rest else (name, None)
