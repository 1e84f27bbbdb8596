"""The fixed words of sheet files. They are part of the formats, so they do not depend on the translation catalogue."""

from typing import NamedTuple

from campaign.explain import in_reader_language
from campaign.names import fold


class Word(NamedTuple):
    """Written in the reader's language, read in both and in its other spellings."""

    fr: str
    en: str
    others: str = ""

    def __str__(self) -> str:
        return in_reader_language({"fr": self.fr, "en": self.en})

    @property
    def spellings(self) -> frozenset[str]:
        return frozenset(fold(word) for word in (self.fr, self.en, *self.others.split(", ")) if word)


FIELDS = {
    "name": Word("Nom", "Name", "personnage, perso, character, nom du personnage, character name"),
    "is_player": Word("Personnage joueur", "Player character", "pj, pc"),
    "entelechie": Word("Entéléchie", "Arete", "entelechy"),
    "vitality": Word("PV", "Vitality", "vitalité, points de vie, pdv, hp, hit points"),
    "description": Word("Description", "Description"),
    "gear": Word("Équipement", "Gear", "equipment, matériel"),
    "gm_notes": Word("Notes du MJ", "GM's notes", "notes mj, gm notes"),
    "in_scene": Word("En scène", "In scene"),
    "hidden": Word("Caché", "Hidden"),
    "shows_vitality": Word("PV visibles", "Vitality shown"),
    "open_to_player": Word("Fiche ouverte", "Open to its player"),
    "is_npc": Word("PNJ", "NPC"),
}
SWITCHES = ("is_player", "is_npc", "in_scene", "hidden", "shows_vitality", "open_to_player")

MAXIMUM = Word("max", "max", "maxi, maximum, total, totaux, permanent, permanente")
CURRENT = Word("actuel", "current", "actuels, actuelle, restants, temporaire, temporary")
SPECIALITY = Word("spécialité", "speciality", "specialty, spé")
# Tells a GM's trait from a field of the same name.
TRAIT = "trait"

YES = Word("oui", "yes", "o, y, x, 1, vrai, true")
NO = Word("non", "no", "n, 0, faux, false")
IN_HAND = Word("en main", "in hand")
WORN = Word("sur le dos", "worn", "porté, portée")

KINDS = {
    "attribute": Word("Attributs", "Attributes", "caractéristiques"),
    "skill": Word("Capacités", "Skills", "abilities, compétences"),
    "sphere": Word("Sphères", "Spheres"),
    "gauge": Word("Jauges", "Gauges"),
}
HEADINGS = frozenset().union(
    *(word.spellings for word in KINDS.values()),
    ("physique", "physiques", "physical", "social", "sociaux", "mental", "mentaux"),
    ("talents", "connaissances", "knowledges"),
)
