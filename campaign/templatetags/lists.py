from django import template
from django.urls import reverse

from campaign.sheets.portraits import Face, face_of
from campaign.sheets.sheet import Listing, Sheet

register = template.Library()


@register.simple_tag(takes_context=True)
def readable_lists(context: template.Context, sheet: Sheet) -> list[Listing]:
    return sheet.lists(for_gm=bool(context.get("is_gm")))


@register.filter
def sheet_face(sheet: Sheet) -> Face:
    party = sheet.character.campaign.characters.filter(is_player=True, archived=False)
    return face_of(sheet, list(party.values_list("pk", flat=True)))


@register.simple_tag(takes_context=True)
def line_url(context: template.Context, route: str, *line: str) -> str:
    """The GM's address, or that of the seat whose page this is."""
    if context.get("is_gm"):
        return reverse(route, args=[context["campaign"].key, context["sheet"].key, *line])
    return reverse(f"seat_{route}", args=[context["seat"].key, *line])
