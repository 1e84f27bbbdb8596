"""What is written in a notebook by hand. Each edit says what its writer saw, and is merged with any made since."""

from campaign import journal, limits
from campaign.codex.sections import story_changed
from campaign.journal import Author
from campaign.models import Campaign, Jotting, PartyPage, Seat
from campaign.models.facts import Facts, Group
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.services import find_character
from campaign.stored import Who
from campaign.text.merging import merged


class PartyPageEdit(Facts):
    KIND, GROUP = "party-page", Group.UPKEEP


class Unmet(Facts):
    KIND, GROUP = "unmet", Group.UPKEEP

    character: Who


def party_text(campaign: Campaign) -> str:
    return campaign.party_pages.values_list("text", flat=True).first() or ""


def write_party_page(author: Author, text: str, seen: str) -> None:
    with journal.record(author) as recording:
        page = author.campaign.party_pages.first() or PartyPage(campaign=author.campaign)
        if (text := _within(limits.PARTY_PAGE, merged(seen, text, page.text))) != page.text:
            page.text = text
            page.save()
            recording.facts = PartyPageEdit()


def jot(seat: Seat, sort: str, key: str, text: str, seen: str) -> None:
    with journal.locked(seat.campaign):
        jotting = seat.jottings.filter(sort=sort, key=key).first() or Jotting(seat=seat, sort=sort, key=key)
        jotting.text = _within(limits.NOTES, merged(seen, text, jotting.text))
        if jotting.text:
            jotting.save()
        elif jotting.pk:
            jotting.delete()
        story_changed(seat.campaign)


def forget(author: Author, key: str) -> None:
    """Take an NPC out of every notebook, until the party sees it again."""
    with journal.record(author) as recording:
        character = find_character(author.campaign, key)
        for meeting in character.meetings.all():
            meeting.delete()
        recording.facts = Unmet(character=character.who)
        recording.discard_if_unchanged()


def _within(limit: int, text: str) -> str:
    if len(text) > limit:
        too_long = gettext_noop("With what was written meanwhile, this would pass %(limit)s characters. Shorten it.")
        raise Refusal(too_long, limit=limit)
    return text
