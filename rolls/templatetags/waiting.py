"""What the pages of `campaign`, which knows nothing of requests, show of them."""

from django import template

from campaign.models import Campaign
from rolls.requests.asks import waiting_in

register = template.Library()


@register.filter
def with_waiting(campaigns: list[Campaign]) -> list[tuple[Campaign, int]]:
    waiting = waiting_in(campaigns)
    return [(campaign, waiting[campaign.pk]) for campaign in campaigns]
