"""Two small campaigns to try everything on, each with an adventure of an hour."""

from django.contrib.auth.models import User
from django.db import transaction

from campaign import journal
from campaign.models import Campaign
from rolls.demo.adventures import add_adventure
from rolls.demo.casts import add_casts


def add_demos(owner: User, token: str = "") -> dict[str, Campaign]:
    """By action system, in the language of whoever asks."""
    with transaction.atomic(), journal.unrecorded():
        campaigns = add_casts(owner, token)
        for campaign in campaigns.values():
            add_adventure(campaign)
    return campaigns
