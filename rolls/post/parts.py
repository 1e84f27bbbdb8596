from django.utils.safestring import SafeString

from campaign.codex.drawing import draw
from campaign.codex.viewers import Viewer
from campaign.models import Campaign
from rolls.play.drawing import register
from rolls.post.entries import Narration, Post


@register.simple_tag
def post_text(facts: Post | Narration, campaign: Campaign, is_gm: bool) -> SafeString:
    """An entry is drawn once for all the players, so its links are plain words."""
    by_player = isinstance(facts, Post)
    return draw(facts.text, Viewer(campaign, is_gm=is_gm and not by_player), by_player=by_player)
