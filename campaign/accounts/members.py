from django.contrib.auth.models import User

from campaign import journal
from campaign.models import Campaign, Member


def is_owner(user: User, campaign: Campaign) -> bool:
    return campaign.members.filter(user=user, role=Member.Role.OWNER).exists()


def remove_co_gm(campaign: Campaign, username: str) -> None:
    """The lock wakes the open streams, and theirs find that they may no longer follow."""
    with journal.locked(campaign):
        campaign.members.filter(user__username=username, role=Member.Role.CO_GM).delete()
