"""What the title above a part of a sheet says about what stands under it."""

from enum import Enum, auto
from typing import NamedTuple

from campaign import limits
from campaign.sheet_files import words
from campaign.sheet_files.vocabulary import Vocabulary, label_key
from campaign.text.secrets import is_secret_mark


class Holds(Enum):
    TRAITS = auto()
    LINES = auto()
    # Lines too, but a trait named there is quoted, not rated: the spheres of a rote.
    POWERS = auto()
    GEAR = auto()
    STORY = auto()
    SECRETS = auto()
    UNKNOWN = auto()


class Section(NamedTuple):
    holds: Holds
    title: str = ""
    # Where its lines go: the key of a list, or the title of a new one.
    heading: str = ""
    # Its title means nothing here, so its prose may not be meant for the player.
    is_strange: bool = False

    @property
    def is_list(self) -> bool:
        return self.holds in {Holds.LINES, Holds.POWERS, Holds.GEAR}


TOP = Section(Holds.TRAITS)
_BY_FIELD = {"gear": Holds.GEAR, "description": Holds.STORY, "gm_notes": Holds.SECRETS}
_BY_TITLE = {
    label_key(title): holds
    for titles, holds in (
        (words.HEADINGS, Holds.TRAITS),
        (words.POWERS, Holds.POWERS),
        (words.STORY.spellings, Holds.STORY),
    )
    for title in titles
}
_LISTS = {label_key(title): key for key, word in words.LISTS.items() for title in word.spellings}
_LISTS |= dict.fromkeys(words.FLAW.spellings, words.MERITS)


def starter_list(key: str, vocabulary: Vocabulary) -> str:
    return key if key in vocabulary.headings else str(words.LISTS[key])


def section_of(title: str, vocabulary: Vocabulary) -> Section:
    title = title[: limits.NAME]
    # "Attributes (7/5/3)" holds attributes.
    key, own = label_key(title.partition("(")[0]), vocabulary.heading(title)
    holds = _BY_FIELD.get(vocabulary.meaning(title) or "") or _BY_TITLE.get(key)
    if is_secret_mark(title) and not (own or vocabulary.meaning(title)):
        holds = Holds.SECRETS
    if holds is Holds.GEAR:
        return Section(holds, title, starter_list(words.BELONGINGS, vocabulary))
    if holds:
        return Section(holds, title, own or title)
    if own or key in _LISTS:
        holds = Holds.GEAR if (own or _LISTS[key]) == words.BELONGINGS else Holds.LINES
        return Section(holds, title, own or starter_list(_LISTS[key], vocabulary))
    parts = key.split()
    # "Physical attributes" or "Physical  Social  Mental", but not "Mental Shield".
    is_traits = len(parts) > 1 and words.HEADINGS.issuperset(parts[parts[0] in {"secondary", "other", "autres"} :])
    is_strange = not (is_traits or key in words.IDENTITY_LABELS or vocabulary.meaning(title) == "value.appearance")
    return Section(Holds.TRAITS if is_traits else Holds.UNKNOWN, title, title, is_strange)
