from django import template
from django.urls import reverse
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from campaign.explain import in_reader_language
from campaign.models import Character, Gear, Heading, Rating, Trait
from campaign.sheets import experience
from campaign.sheets.catalog import grouped
from campaign.sheets.portraits import Face, face_of
from campaign.sheets.sheet import Listing, Score, Sheet
from campaign.stored import Names

register = template.Library()

# An entry says what changed by the name of the model's field.
_FIELDS = {field.name: field for model in (Heading, Gear, Trait, Rating, Character) for field in model._meta.fields}
_CODED_VALUES: dict[str, dict[object, object]] = {
    "weapon": {"none": _("no"), "carried": _("carried"), "readied": _("in hand")},
    "armour": {"none": _("no"), "carried": _("carried"), "readied": _("worn")},
    **{name: dict(field.flatchoices) for name, field in _FIELDS.items()},
}


@register.filter
def score_groups(sheet: Sheet, kind: str) -> list[tuple[str, list[Score]]]:
    groups = grouped(sheet.catalog.traits_of(kind))
    rest = pgettext("traits with no group", "Others") if len(groups) > 1 else ""
    return [(label or rest, [sheet.score(trait) for trait in traits]) for label, traits in groups]


@register.filter
def field_word(field: str) -> str:
    """Return the field's label, or nothing where the name of the trait or item says it all."""
    return str(_FIELDS[field].verbose_name) if field in _FIELDS and field != "value" else ""


@register.filter
def value_word(value: object, field: str = "") -> str:
    if isinstance(value, bool):
        return gettext("yes") if value else gettext("no")
    if isinstance(value, Names):
        return in_reader_language(dict(value))
    if value is None or value == "":
        return "–"
    return str(_CODED_VALUES.get(field, {}).get(value, value))


register.filter(experience.shown_gauges)
register.filter(experience.is_experience)


@register.simple_tag(takes_context=True)
def readable_lists(context: template.Context, sheet: Sheet) -> list[Listing]:
    return sheet.lists(for_gm=bool(context.get("is_gm")))


@register.filter
def sheet_face(sheet: Sheet) -> Face:
    party = sheet.character.campaign.characters.filter(is_player=True, archived=False)
    return face_of(sheet, list(party.values_list("pk", flat=True)))


@register.simple_tag(takes_context=True)
def line_url(context: template.Context, route: str, *line: str) -> str:
    """Return the GM's address, or that of the seat whose page this is."""
    if context.get("is_gm"):
        return reverse(route, args=[context["campaign"].key, context["sheet"].key, *line])
    return reverse(f"seat_{route}", args=[context["seat"].key, *line])
