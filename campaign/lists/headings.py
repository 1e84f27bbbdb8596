"""Adding, renaming, reordering and retiring the headings of a campaign's lists, each as one journal entry."""

from django.db.models import Max

from campaign import journal
from campaign.catalog.services import CatalogEdit
from campaign.journal import Author
from campaign.models import Campaign, Heading
from campaign.models.order import move
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets import validation
from campaign.sheets.values import FieldChange
from campaign.stored import Names


class HeadingEdit(CatalogEdit):
    KIND = "heading"


def find_heading(campaign: Campaign, key: str) -> Heading:
    heading = campaign.headings.filter(key=key).first()
    if heading is None:
        raise Refusal(gettext_noop("This list no longer exists."))
    return heading


def add_heading(author: Author, name: str) -> Heading:
    with journal.record(author) as recording:
        last = author.campaign.headings.aggregate(last=Max("order", default=0))["last"]
        heading = Heading(campaign=author.campaign, name_fr=name, name_en=name, order=last + 1)
        recording.facts = _saved(heading, "added")
    return heading


def edit_heading(author: Author, key: str, name: str, *, players_count: bool) -> None:
    """A new name replaces those of both languages."""
    with journal.record(author) as recording:
        heading = find_heading(author.campaign, key)
        changes = []
        if name != heading.name:
            changes.append(FieldChange(field="name", before=Names(**heading.names), after=name))
            heading.name_fr = heading.name_en = name
        if players_count != heading.players_count:
            changes.append(FieldChange(field="players_count", before=heading.players_count, after=players_count))
            heading.players_count = players_count
        if changes:
            recording.facts = _saved(heading, "edited", *changes)


def retire_heading(author: Author, key: str, *, retired: bool) -> None:
    """Its lines leave the sheets, and come back with it."""
    with journal.record(author) as recording:
        heading = find_heading(author.campaign, key)
        heading.retired = retired
        recording.facts = _saved(heading, "retired" if retired else "restored")
        recording.discard_if_unchanged()


def move_heading(author: Author, key: str, *, up: bool) -> None:
    with journal.record(author) as recording:
        heading, in_use = find_heading(author.campaign, key), list(author.campaign.headings.filter(retired=False))
        if heading in in_use:
            move(in_use, heading, up=up)
        recording.facts = HeadingEdit(action="moved", key=heading.key, name=Names(**heading.names))
        recording.discard_if_unchanged()


def _saved(heading: Heading, action: str, *changes: FieldChange) -> HeadingEdit:
    validation.require(validation.field_problems(heading))
    heading.save()
    return HeadingEdit.model_validate({"action": action, "key": heading.key, "name": heading.names, "changes": changes})
