"""The fixed words of sheet files. They are part of the formats, so they do not depend on the translation catalogue."""

import re
from functools import cache
from typing import NamedTuple

from campaign import starters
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
        return _spellings(self)


@cache  # Each line of a file asks for several.
def _spellings(word: Word) -> frozenset[str]:
    return frozenset(fold(each) for each in (word.fr, word.en, *word.others.split(", ")) if each)


FULL_NAME = ("full name", "nom complet")
# Labels of gear that say how it is held.
READIED_GEAR = Word("Arme", "Weapon", "armure, armour, armor")
WEAPONS = Word("Armes", "Weapons", "arme, weapon")
FIELDS = {
    "name": Word(
        "Nom", "Name", f"personnage, perso, character, nom du personnage, character name, {', '.join(FULL_NAME)}"
    ),
    "is_player": Word("Personnage joueur", "Player character", "pj, pc"),
    "entelechie": Word("Entéléchie", "Arete", "entelechy, enlightenment"),
    "vitality": Word("PV", "Vitality", "vitalité, points de vie, pdv, hp, hit points"),
    "boxes": Word("Cases de santé", "Health boxes"),
    "soaks": Word("Absorbe avec la Vigueur", "Soaks with Stamina"),
    "description": Word("Description", "Description"),
    "gear": Word("Équipement", "Gear", f"equipment, matériel, armes, weapons, {', '.join(READIED_GEAR.spellings)}"),
    "gm_notes": Word(
        "Notes du MJ", "GM's notes", "notes mj, gm notes, dm notes, st notes, storyteller notes, notes du conteur"
    ),
    "in_scene": Word("En scène", "In scene"),
    "hidden": Word("Caché", "Hidden"),
    "shows_vitality": Word("PV visibles", "Vitality shown"),
    "open_to_player": Word("Fiche ouverte", "Open to its player"),
    "is_npc": Word("PNJ", "NPC"),
}
SWITCHES = ("is_player", "is_npc", "in_scene", "hidden", "shows_vitality", "open_to_player")
# The value of these fields is one word, which is taken as it stands.
ONE_WORD = (*SWITCHES, "boxes", "soaks")
# By what a character stores, this gives the gravest damage that its Stamina soaks.
SOAKS = {
    "": Word("contondants", "bashing", "contondant"),
    "lethal": Word("létaux", "lethal", "létal"),
    "all": Word("tout", "all", "tous, aggravés, aggravated"),
}

MAXIMUM = Word("max", "max", "maxi, maximum, total, totaux, permanent, permanente")
CURRENT = Word("actuel", "current", "actuels, actuelle, restants, temporaire, temporary")
SPECIALITY = Word("spécialité", "speciality", "specialty, spé, specialties, specialities, spécialités")
# Tells a GM's trait from a field of the same name.
TRAIT = "trait"

YES = Word("oui", "yes", "o, y, x, 1, vrai, true")
NO = Word("non", "no", "n, 0, faux, false")
ANSWERS = dict.fromkeys(YES.spellings, True) | dict.fromkeys(NO.spellings, False)
OR = Word("ou", "or", "à, to")
IN_HAND = Word("en main", "in hand")
WORN = Word("sur le dos", "worn", "porté, portée")
READIED = IN_HAND.spellings | WORN.spellings

KINDS = {
    "attribute": Word("Attributs", "Attributes", "caractéristiques"),
    "skill": Word("Capacités", "Skills", "abilities, compétences"),
    "sphere": Word("Sphères", "Spheres"),
    "gauge": Word("Jauges", "Gauges"),
}
# A title with one of these words holds ratings, and so does one that has only words of `HEADINGS`.
TRAIT_TITLES = frozenset().union(
    *(word.spellings for word in KINDS.values()),
    ("talents", "connaissances", "knowledges", "stats", "statistics", "statistiques", "sphere", "advantages"),
)
HEADINGS = TRAIT_TITLES.union(
    ("physique", "physiques", "physical", "social", "sociaux", "mental", "mentaux", "knowledge", "traits", "pools"),
    ("points", "main", "core", "vitals", "attribute", "attribut", "skill", "ability", "capacite"),
    ("magic", "magick", "magie", "avantages", "primary", "secondary", "tertiary", "secondaires", "other", "autres"),
)
JOINERS = frozenset({"and", "et", "of", "de"})
# By the key of a starter trait.
ABBREVIATIONS = {
    "strength": "str for",
    "dexterity": "dex",
    "stamina": "sta stam vig",
    "charisma": "cha char",
    "manipulation": "man manip",
    "appearance": "app",
    "perception": "per perc",
    "intelligence": "int",
    "wits": "wit ast",
    "crafts": "artisanat craft",
    "correspondence": "corr",
    "willpower": "wp vol",
    "quintessence": "quint",
    "experience": "xp exp px",
}

# The keys of the starter sets' lists, and the other titles that sheets give them.
IDENTITY, BACKGROUNDS, MERITS, BELONGINGS = "identity", "backgrounds", "merits-and-flaws", starters.BELONGINGS
LISTS = {
    IDENTITY: Word("Identité", "Identity", "état civil, profil, profile, basics, info, infos, informations"),
    BACKGROUNDS: Word("Historiques", "Backgrounds"),
    MERITS: Word(
        "Atouts et handicaps",
        "Merits and flaws",
        "merits & flaws, merits/flaws, merits flaws, merits, merit, atouts & handicaps, "
        "atouts, atout, avantages et défauts",
    ),
    BELONGINGS: Word("Possessions", "Belongings", "inventaire, inventory, objets, items, biens"),
}
# After a title, in brackets, these tell a list from a trait or a field of the same name.
LIST = Word("liste", "list")
GM_LIST = Word("liste du MJ", "GM's list")
# The list for what has no other.
OTHER = Word("Divers", "Other")
FLAW = Word("Handicap", "Flaw", "handicaps, flaws, défaut, défauts")
ROTES = Word("Routines", "Rotes", "routine, rote")
POWER = Word(
    "Pouvoirs",
    "Powers",
    "sorts, spells, realms, royaumes, rituels, rituals, gifts, dons, disciplines, paths, charms, charmes, numina",
)
# Titles of lists whose lines quote the names of traits without rating them.
POWERS = ROTES.spellings | POWER.spellings
OTHER_LISTS = (
    OTHER.spellings
    | Word("Vertus", "Virtues", "resonance, languages, langues, wonders, merveilles").spellings
    | SPECIALITY.spellings
)
# Under such a title, a rating is a price or a requirement.
NOT_OWN = re.compile(
    r"^(?:to|pour) |\b(?:spent|depense\w*|costs?|couts?|requi[rs]\w*|prere\w+|needs|needed|summon\w*|invo[cq]\w+|"
    r"freebies?|(?:xp|experience) (?:log|spending|history)|wish\w*|planned|dice pools?)\b"
)
# Under such a title, a rating may be that of another creature or another shape.
OTHER_BODY = re.compile(r"\b(?:familiars?|familiers?|pets?|companions?|compagnons?|formes?|forms?|crinos|mount)\b")
# A title with one of these words is a part of a sheet or of a book, and nobody's name.
PART = re.compile(
    rf"{OTHER_BODY.pattern}|\b(?:combat|plot|hooks?|intrigues?|goals?|objectifs?|notes?|relation\w*|roleplay\w*|"
    r"truth|locations|lieux|(?:early|personal) \w+|overview|summary|resume|introduction|contents|sheet|fiche|feuille|"
    r"template|example|characters|personnages|cast|health|sante|history|story|histoire|background|allies|contacts|"
    r"motivations?|quotes?|beliefs|information|details|mechanics|rules|regles|session|chapter|chapitre|references|"
    r"connections|rumou?rs|weakness\w*|powers|image|portrait|experience|chronicle|campaign|campagne|tactics|readme)\b"
)
_SHEET = (
    r"(?:(?:character |npc )?sheet|(?:\w+ )?(?:file|dossier|profile|npc|pnj|pregen ?\d*)(?= ?:)|"
    r"(?:fiche|feuille)(?: de (?:personnage|perso|pnj))?)"
)
# Such a title says whose sheet it is.
SHEET_OF = re.compile(
    rf"(?:\[[^\]]*\] ?)?(?:{_SHEET}(?: for | of | de | d['’]| ?[:–—-] ?)(?!perso|(?:yes|no|oui|non|true|false)$)(\w.+)"
    rf"|(.+?)(?:['’]s| ?[:–—-]) {_SHEET})",
    re.IGNORECASE,
)
EPITHET = re.compile(r" [·•|—–-] (?=\D{4})|: |, (?=(?:the|la|le) |[\"“«])| (?=\(\D{4,}\)$)", re.IGNORECASE)
# Titles of prose. One background is a life story, and several are a list.
STORY = Word(
    "Histoire",
    "History",
    "background, historique, backstory, bio, biography, biographie, notes, personality, personnalité",
)
# Labels that a sheet usually has at its top. What they hold is the player's to read.
IDENTITY_LABELS = Word(
    "Concept",
    "Concept",
    "nature, demeanor, attitude, comportement, essence, tradition, convention, affiliation, sect, secte, faction, "
    "cabal, cabale, chronicle, chronique, player, joueur, joueuse, age, avatar, paradigm, paradigme, practice, "
    "pratique, instruments, focus, race, class, classe, clan, occupation, profession, métier, motto, devise, "
    "sire, generation, tribe, auspice, breed, kith, seeming, court, gender, sexe, pronouns, methodology",
).spellings
# What stands above a column, or names the parts of an entry in JSON and YAML.
RATING = Word("Niveau", "Rating", "valeur, value, score, level, dots, points, rang, rank, cost, coût, quantity, qty")
NOTE = Word(
    "Note", "Note", "notes, description, effet, effect, détails, details, commentaire, comment, system, système"
)
# Groups of JSON and YAML that may hold the character's name, beside the identity.
HEADERS = Word("En-tête", "Header", "details, meta, general, basic info, basic information, personal")
IDENTITIES = LISTS[IDENTITY].spellings | HEADERS.spellings | {"bio"}
PARTS_OF_A_ROTE = NOTE.spellings | RATING.spellings | HEADINGS
COLUMNS = HEADINGS.union(
    RATING.spellings,
    NOTE.spellings,
    SPECIALITY.spellings,
    (TRAIT, "category", "categorie"),
)
