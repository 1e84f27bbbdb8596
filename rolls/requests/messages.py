"""What the GM writes to one player, unasked."""

from dataclasses import replace

from campaign import journal
from campaign.models.facts import Facts, Group
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Prose, Who
from rolls.play.table import Table


class MessageEntry(Facts):
    KIND, GROUP, TOLD = "message", Group.NOTES, True
    CORRECTABLE = "text"

    to: Who
    text: Prose


def addressee(table: Table, key: str) -> Who:
    character = table.sheet(key).character
    if not character.is_player:
        raise Refusal(gettext_noop("%(name)s has no player to write to."), name=character.name)
    return character.who


def write_to(author: journal.Author, key: str, text: str) -> None:
    with journal.record(author) as recording:
        table = Table(author.campaign)
        to = addressee(table, key)
        if not text:
            raise Refusal(gettext_noop("A message needs some text."))
        recording.use(table.sheet(key).character)
        recording.facts = facts = MessageEntry(to=to, text=text)
        recording.tell(facts, audience=key)


def write_to_each(author: journal.Author, people: list[Who], text: str) -> None:
    """Each gets a message of their own, which does not say who else was told."""
    with journal.locked(author.campaign):
        for place, who in enumerate(people):
            write_to(replace(author, token="") if place else author, who.key, text)
