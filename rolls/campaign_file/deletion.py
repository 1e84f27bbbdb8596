from campaign import journal
from campaign.models import Campaign, Change


def delete_campaign(campaign: Campaign) -> None:
    """The lock waits for a roll in progress, then wakes the open streams, which find the campaign gone."""
    with journal.locked(campaign), journal.unrecorded():
        Change.objects.filter(entry__campaign=campaign).delete()
        Campaign.objects.filter(pk=campaign.pk).delete()
