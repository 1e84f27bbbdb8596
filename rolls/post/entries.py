"""What players and the GM write into the thread, and what the GM does about those who keep the table waiting."""

from typing import Literal, Self

from campaign.models.facts import Facts, Group
from campaign.stored import Flag, Name, Names, Phrase, Prose, Stored, Who
from campaign.text.markdown import as_told
from rolls.rules.events import Cast


class Asked(Stored):
    what: Literal["action", "magic", "attack", "parry"]
    traits: tuple[Names, ...] = ()
    spell: Name = ""
    cast: Cast | None = None
    targets: tuple[Phrase, ...] = ()
    task: Name = ""


class Post(Facts):
    """A player wrote it. Nothing is ever cut from it."""

    KIND, GROUP, TOLD = "post", Group.NOTES, True
    CORRECTABLE, TO_TELL = "text", str

    who: Who
    # It may be blank if the post only asks for a roll.
    text: Prose
    out_of_character: Flag = False
    private: Flag = False
    # This hero's player reads a private post too.
    to: Who | None = None
    asks: Asked | None = None

    def without_secrets(self) -> Self:
        return self


class Narration(Facts):
    """The GM wrote it, as the narrator or in the voice of an NPC."""

    KIND, GROUP, TOLD = "narration", Group.NOTES, True
    CORRECTABLE, TO_TELL = "text", as_told

    who: Who | None = None
    text: Prose
    out_of_character: Flag = False


class Reminder(Facts):
    """The whole table may read it, since all of them know who is waited on."""

    KIND, GROUP, TOLD = "reminder", Group.NOTES, True

    to: Who


class Absence(Facts):
    KIND, GROUP, TOLD = "absence", Group.NOTES, True

    who: Who
    away: Flag
