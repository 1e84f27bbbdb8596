"""An import's plan in words, for the page and the command."""

from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from typing import NamedTuple

from django.template.defaultfilters import truncatechars
from django.utils.text import capfirst
from django.utils.translation import gettext

from campaign.models import SavedSpell, Trait
from campaign.sheet_files import words
from campaign.sheet_files.drafts import Kept
from campaign.sheet_files.importing.planner import Arrival
from campaign.sheet_files.importing.plans import ImportPlan
from campaign.sheets.catalog import Catalog
from campaign.sheets.tags import field_word, value_word
from campaign.sheets.values import LONG_TEXTS, Hold, Values
from campaign.starters import EXPERIENCE

_IN_THE_HEADING = ("name", "is_player", "vitality", "max_vitality", "bashing", "aggravated")
_EXCERPT = 80
# Even a sheet for the right system rates a few things that are no trait, such as its backgrounds.
_USUAL_UNKNOWN = 10


class SheetPreview(NamedTuple):
    """`details` holds what was read for a new character, and what would change for an existing one."""

    arrival: Arrival
    # By the title of their part of the sheet.
    details: list[tuple[str, str]]
    # By the name of their list, the lines that would be added or changed.
    lists: list[tuple[str, str]]


def previews_of(plan: ImportPlan) -> list[SheetPreview]:
    @cache
    def wording(name: str, value: object) -> tuple[str, str]:
        return _wording(name, value, plan.catalog)

    titles = {kind: str(word) for kind, word in {**words.KINDS, "gear": words.FIELDS["gear"], "": ""}.items()}

    def said(arrival: Arrival) -> Iterator[tuple[str, str]]:
        if not arrival.is_new:
            for name, value in arrival.changed.items():
                yield name, f"{' '.join(wording(name, arrival.before[name]))} → {wording(name, value)[1]}"
            return
        saved = arrival.before | arrival.changed
        for name, value in arrival.draft.values.items():
            if _part_of(name, plan.catalog) == Trait.Kind.GAUGE:
                yield name, _gauge(plan.catalog.traits[name.partition(".")[2]], saved)
            elif name not in _IN_THE_HEADING and (name in arrival.changed or not _is_blank(name, value)):
                yield name, " ".join(wording(name, value))

    def details(arrival: Arrival) -> list[tuple[str, str]]:
        parts: dict[str, list[str]] = {part: [] for part in titles}
        for name, text in said(arrival):
            parts[_part_of(name, plan.catalog)].append(text)
        # A gauge's two values have one wording.
        return [(titles[part], " · ".join(dict.fromkeys(texts))) for part, texts in parts.items() if texts]

    return [SheetPreview(arrival, details(arrival), _lists(arrival, plan)) for arrival in plan.arrivals]


def _is_blank(name: str, value: object) -> bool:
    return value in ("", Hold.NONE) or (name, value) == ("killed", False)


def looks_foreign(plan: ImportPlan) -> bool:
    """Most of the file's ratings are of traits that this campaign lacks, as in a sheet for another system."""
    known = {name for arrival in plan.arrivals for name in arrival.draft.values if name.startswith("value.")}
    return len(plan.reading.unknown) > max(len(known), _USUAL_UNKNOWN)


def digest_of(plan: ImportPlan) -> str:
    """Equal for two plans that would write the same. New rows go by name, since their keys are drawn anew."""
    names = {trait.key: f"{trait.kind} {trait.name_en}" for trait in plan.new_traits}
    names |= {gear.key: f"{gear.name_en} {gear.dice}" for gear in plan.new_gear}
    digest = sha256()
    for arrival in plan.arrivals:
        parts = (name.partition(".") for name in arrival.changed)
        values = [(field, names.get(key, key), arrival.changed[field + dot + key]) for field, dot, key in parts]
        lines = [(plan.headings[line.heading].name_en, line[1:], row and row.pk) for line, row in arrival.lines]
        digest.update(ascii((arrival.character.pk, values, lines, arrival.spells)).encode())
    return digest.hexdigest()


def _lists(arrival: Arrival, plan: ImportPlan) -> list[tuple[str, str]]:
    found: dict[str, list[str]] = {}
    for line, row in arrival.lines:
        text = _excerpt(line)
        if row:
            text = f"{_excerpt(Kept('', row.name, row.number, row.note, row.gm_only))} → {text}"
        found.setdefault(line.heading, []).append(text)
    spells = (
        [(capfirst(str(SavedSpell._meta.verbose_name_plural)), " · ".join(arrival.spells))] if arrival.spells else []
    )
    return [(plan.headings[key].name, " · ".join(texts)) for key, texts in found.items()] + spells


def _excerpt(line: Kept) -> str:
    text = " ".join(str(line).split())
    text = text if len(text) <= 2 * _EXCERPT else f"{text[: 2 * _EXCERPT]}…"
    return f"{text} ({gettext('for the GM alone')})" if line.gm_only else text


def _part_of(name: str, catalog: Catalog) -> str:
    field, _, key = name.partition(".")
    return "" if not key else field if field == "gear" else catalog.traits[key].kind


def _gauge(trait: Trait, values: Values) -> str:
    points = f"{trait.name} {values[f'current.{trait.key}']}"
    return points if trait.key == EXPERIENCE else f"{points}/{values[f'value.{trait.key}']}"


def _wording(name: str, value: object, catalog: Catalog) -> tuple[str, str]:
    field, _, key = name.partition(".")
    if field == "gear":
        return catalog.gear[key].name, f"({value_word(value, catalog.gear[key].kind)})"
    if field in LONG_TEXTS:
        return field_word(field), gettext("“%(text)s”") % {
            "text": truncatechars(" ".join(str(value).split()), _EXCERPT)
        }
    if not key:
        return field_word(field), value_word(value, field)
    trait = catalog.traits[key]
    part = field_word("maximum" if field == "value" and trait.is_gauge else field)
    return f"{trait.name} ({part})" if part else trait.name, value_word(value)
