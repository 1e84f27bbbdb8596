from django import template
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign.models import Trait
from campaign.models.named import in_reader_language
from campaign.sheets.groups import grouped
from campaign.sheets.sheet import Score, Sheet
from campaign.stored import Names

register = template.Library()

# By the codes that entries keep, which must outlive any renaming of a model's field.
_FIELDS = {
    "name": _("name"),
    "entelechie": _("Arete"),
    "vitality": _("vitality"),
    "max_vitality": _("maximum vitality"),
    "description": _("description"),
    "gm_notes": _("GM's notes"),
    "is_player": _("player character"),
    "in_scene": _("in scene"),
    "hidden": _("hidden from the players"),
    "shows_vitality": _("players see the vitality as numbers"),
    "open_to_player": _("its player may edit the sheet"),
    "current": _("points left"),
    "speciality": _("speciality"),
    "group": _("group"),
    "minimum": _("minimum"),
    "maximum": _("maximum"),
    "start": _("value on a new sheet"),
    "starts_full": _("the gauge starts full"),
    "retired": _("retired"),
    "dice": _("damage dice"),
    "skill": _("skill"),
    "unparriable": _("cannot be parried"),
    "protection": _("protection"),
}
_CODED_VALUES = {
    "weapon": {"none": _("no"), "carried": _("carried"), "readied": _("in hand")},
    "armour": {"none": _("no"), "carried": _("carried"), "readied": _("worn")},
    "group": dict(Trait.Group.choices),
}


@register.filter
def score_groups(sheet: Sheet, kind: str) -> list[tuple[str, list[Score]]]:
    groups = grouped(sheet.catalog.traits_of(kind))
    return [(label, [sheet.score(trait) for trait in traits]) for label, traits in groups]


@register.filter
def field_word(field: str) -> str:
    """Empty where the name of the trait or item says it all."""
    return str(_FIELDS.get(field, ""))


@register.filter
def value_word(value: object, field: str = "") -> str:
    if isinstance(value, bool):
        return gettext("yes") if value else gettext("no")
    if isinstance(value, Names):
        return in_reader_language(dict(value))
    if value is None or value == "":
        return "–"
    return str(_CODED_VALUES.get(field, {}).get(str(value), value))
