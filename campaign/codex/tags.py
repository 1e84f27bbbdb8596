from django import template
from django.utils.safestring import SafeString

from campaign.codex.drawing import draw
from campaign.codex.viewers import Viewer
from campaign.models import Campaign, Seat

register = template.Library()


@register.simple_tag
def gm_text(text: str, campaign: Campaign) -> SafeString:
    return draw(text, Viewer.gm(campaign))


@register.simple_tag
def seat_text(text: str, seat: Seat) -> SafeString:
    return draw(text, Viewer.at(seat))


@register.simple_tag
def table_text(text: str, campaign: Campaign) -> SafeString:
    """Draw what every seat receives alike."""
    return draw(text, Viewer(campaign))
