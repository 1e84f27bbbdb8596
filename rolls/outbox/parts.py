from django.conf import settings

from campaign.models import Campaign
from rolls.outbox.services import webhook_of
from rolls.play.drawing import register


@register.filter
def can_notify(campaign: Campaign) -> bool:
    return settings.SENDS_MAIL or webhook_of(campaign) is not None
