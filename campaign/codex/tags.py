from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from campaign.codex.drawing import draw
from campaign.codex.reading import Reading
from campaign.codex.viewers import Viewer
from campaign.models import Campaign, Character
from campaign.models.pages import unspoilt
from campaign.text.markdown import Secrets, as_said, pieces, plain

register = template.Library()
register.filter(plain)
register.filter(as_said)


@register.simple_tag
def gm_text(text: str, campaign: Campaign) -> SafeString:
    return draw(text, Viewer.gm(campaign))


@register.simple_tag
def table_text(text: str, campaign: Campaign) -> SafeString:
    """Draw what every seat receives alike."""
    return draw(text, Viewer(campaign))


@register.simple_tag(takes_context=True)
def said(context: template.Context, text: str) -> str:
    """Give a short text that is no Markdown as an entry would tell it, unless the GM is reading."""
    seat = context.get("seat")
    return as_said(unspoilt(text, seat.campaign_id)) if seat else text


@register.simple_tag
def gm_reading(character: Character, campaign: Campaign) -> Reading:
    return Reading(Viewer.gm(campaign), character)


@register.filter
def as_reason(text: str) -> dict[str, SafeString]:
    """Return it as a `line` to quote, or as `blocks`. A sign that opens a lone line, as in "- 2", starts no list."""
    html = entry_text(text, "ignored").strip()
    if html.startswith("<p>") and html.count("<p>") == 1 and html.endswith("</p>"):
        return {"line": SafeString(html[3:-4].replace("<br />\n", "<br>"))}
    return {"blocks": SafeString(html)} if "\n" in text or "[/" in text else {"line": escape(text)}


@register.filter
def entry_text(text: str, secrets: Secrets = "marked") -> SafeString:
    """An entry is drawn once and kept, so its links are plain words. The players' version was cut as it was told."""
    parts = pieces(text, secrets)
    html = "".join(part if isinstance(part, str) else escape(part.label) for part in parts)
    # Two breaks, unlike two paragraphs, keep their blank line when the entry is copied as text.
    return SafeString(html.replace("</p>\n<p>", "<br><br>"))
