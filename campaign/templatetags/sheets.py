from django import template
from django.utils.translation import gettext, pgettext
from django.utils.translation import gettext_lazy as _

from campaign.explain import in_reader_language
from campaign.models import Character, Gear, Heading, Rating, Trait
from campaign.sheets.groups import grouped
from campaign.sheets.sheet import Score, Sheet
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
    """Empty where the name of the trait or item says it all."""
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
