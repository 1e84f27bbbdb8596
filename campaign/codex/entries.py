from typing import Literal

from campaign.models.facts import Facts, Group
from campaign.stored import Key, Name, Who

Action = Literal["created", "edited", "closed", "reopened", "deleted", "attached"]


class PageEdit(Facts):
    KIND, GROUP = "page", Group.UPKEEP

    action: Action
    key: Key
    title: Name


class PageGiven(Facts):
    """Players are told only of what goes to the whole table. The rest arrives in their notebook."""

    KIND, GROUP, TOLD = "page-given", Group.CLUES, True

    title: Name
    # It is empty if the page goes to everyone.
    to: tuple[Who, ...] = ()


class Dated(Facts):
    KIND, GROUP, TOLD = "date", Group.NOTES, True

    # It is empty if the date was taken away.
    date: Name = ""
