"""Campaigns to test against."""

import pytest

from campaign.journal import Author
from campaign.sheets.founding import found_campaign
from rolls.play.demo import add_demos


@pytest.fixture
def empty_d10(gm):
    return found_campaign(gm, "Empty D10", "d10")


@pytest.fixture
def empty_d20(gm):
    return found_campaign(gm, "Empty D20", "d20")


@pytest.fixture
def demos(gm):
    return add_demos(gm)


@pytest.fixture
def d10(demos):
    return demos["d10"]


@pytest.fixture
def d20(demos):
    return demos["d20"]


def by_gm(campaign, token=""):
    return Author(campaign, "gm", token)


def named(campaign, name):
    """The character as it is stored now."""
    return campaign.characters.get(name=name, archived=False)
