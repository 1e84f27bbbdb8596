"""An import's plan in words, for the page and the command."""

from functools import cache
from typing import NamedTuple

from django.template.defaultfilters import truncatechars

from campaign.sheet_files.arrivals import Arrival, Plan
from campaign.sheets.catalog import Catalog
from campaign.sheets.values import LONG_TEXTS, Hold
from campaign.templatetags.sheets import field_word, value_word

_IN_THE_HEADING = ("name", "is_player", "vitality", "max_vitality")
_EXCERPT = 80


class Preview(NamedTuple):
    """`details` holds what was read for a new character, and what would change for an existing one."""

    arrival: Arrival
    details: str


def previews_of(plan: Plan) -> list[Preview]:
    @cache
    def wording(name: str, value: object) -> tuple[str, str]:
        return _wording(name, value, plan.catalog)

    def details(arrival: Arrival) -> list[str]:
        if arrival.is_new:
            stated = arrival.draft.values.items()
            shown = [(name, value) for name, value in stated if value not in ("", Hold.NONE) or name in arrival.changed]
            return [" ".join(wording(name, value)) for name, value in shown if name not in _IN_THE_HEADING]
        return [
            f"{' '.join(wording(name, arrival.before[name]))} → {wording(name, value)[1]}"
            for name, value in arrival.changed.items()
        ]

    return [Preview(arrival, " · ".join(details(arrival))) for arrival in plan.arrivals]


def _wording(name: str, value: object, catalog: Catalog) -> tuple[str, str]:
    field, _, key = name.partition(".")
    if field == "gear":
        return catalog.gear[key].name, f"({value_word(value, catalog.gear[key].kind)})"
    if field in LONG_TEXTS:
        return field_word(field), f"“{truncatechars(' '.join(str(value).split()), _EXCERPT)}”"
    if not key:
        return field_word(field), value_word(value)
    trait = catalog.traits[key]
    part = field_word("maximum" if field == "value" and trait.is_gauge else field)
    return f"{trait.name} ({part})" if part else trait.name, value_word(value)
