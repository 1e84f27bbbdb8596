"""A character has a portrait, or initials that stand in for one."""

import re
from collections.abc import Collection
from typing import NamedTuple
from zlib import crc32

from campaign import journal
from campaign.journal import Author
from campaign.journal.revisions import Revision
from campaign.models import Picture
from campaign.sheets.services import SheetEdit, find_character
from campaign.sheets.sheet import Sheet
from campaign.sheets.values import FieldChange

# base.css has this many tints.
TINTS = 10
_PARTICLE = re.compile(r"(?: (?:de|du|des|la|le|of|the|van|von)(?= ))+ (?:l['’])?| [dl]['’]")


class Face(NamedTuple):
    initials: str
    tint: int
    picture: Picture | None


def face_of(sheet: Sheet, party: Collection[int]) -> Face:
    """The party, given by its ids, takes the tints in turn, so that no two players share one.

    An NPC's comes from the start of its name: its copies then match, and no gap tells of a hidden one.
    """
    character, words = sheet.character, re.findall(r"\w\S*", _PARTICLE.sub(" ", sheet.name)) or sheet.name.split()
    place = sorted(party).index(character.pk) if character.pk in party else crc32("".join(words[:1]).encode())
    is_numbered = words[1:] and words[-1].isdecimal() and len(words[-1]) == 2
    initials = words[-1] if is_numbered else "".join(word[0] for word in words[:2]).upper()
    return Face(initials, place % TINTS, sheet.portrait)


def set_portrait(author: Author, key: str, edit: Revision) -> None:
    """`edit` holds `picture_id`."""
    with journal.record(author) as recording:
        character = find_character(author.campaign, key)
        edit.apply(character)
        character.save(update_fields=["picture"])
        recording.facts = SheetEdit(action="edited", character=character.who, changes=(FieldChange(field="picture"),))
        recording.discard_if_unchanged()
