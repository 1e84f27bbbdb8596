"""Lines are read in both languages, but only the reader's words are suggested."""

from collections.abc import Iterable, Iterator

from django.utils.translation import get_language

from campaign.names import fold

_SUGGESTED = {
    "en": (
        "against aggravated all ask attack backlash bashing brief chapter close clue coincidental continue date days "
        "dodge draw end enter fight flees follows forecast gets gives help hide into join leave lethal loses magic "
        "new next nobody not note npc overrule page parry pass quintessence redo rest room scene search show "
        "speciality stays success surrenders sweep task tell thread undo vulgar wait wears willpower with witnessed"
    ),
    "fr": (
        "aggravé aide annuler assomme attaque attend avec balaie bref cache coïncidente combat continuer contondant "
        "contre contrecoup date dégaine demande dire donne entre esquive fin fouille fuit gagne indice intrigue jours "
        "létal magie montre note nouveau nouvelle outre page parade passe perd personne pnj porte pronostic "
        "quintessence quitte ranger reçoit rend renfort repos reste rétablir salle sans scène séance sort spécialité "
        "succès suit suivant tâche télé témoins tous vers volonté vulgaire"
    ),
}
_SPELLINGS = {language: {fold(word): word for word in words.split()} for language, words in _SUGGESTED.items()}


def in_readers_language(keywords: Iterable[str]) -> Iterator[str]:
    spellings = _SPELLINGS["fr" if get_language() == "fr" else "en"]
    yield from (spellings[word] for word in keywords if word in spellings)
