from functools import lru_cache

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.translation import gettext, ngettext, pgettext
from django.utils.translation import gettext_lazy as _

from campaign.explain import in_reader_language
from campaign.health import SIGNS, DamagePool, Track
from campaign.models import Character, Gear, Heading, Rating, Trait
from campaign.models.gear import Damage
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
# With more boxes than this, each kind of mark is drawn once and counted.
_MOST_BOXES = 20
STATES = (_("Bruised"), _("Hurt"), _("Injured"), _("Wounded"), _("Mauled"), _("Crippled"), _("Incapacitated"))


@register.filter
def score_groups(sheet: Sheet, kind: str) -> list[tuple[str, list[Score]]]:
    """Where one figure stands for the traits that are not set, only the others are shown."""
    has_figure = sheet.character.figure
    groups = grouped([trait for trait, value, *_ in sheet.scores(kind) if not has_figure or value != trait.default])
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


@register.filter
def damage_word(kind: str) -> str:
    return str(Damage(kind).label) if kind else ""


@register.filter
def levels_of(count: int, kind: str) -> str:
    worded = {
        "bashing": ngettext("%(count)s bashing", "%(count)s bashing", count),
        "lethal": ngettext("%(count)s lethal", "%(count)s lethal", count),
        "aggravated": ngettext("%(count)s aggravated", "%(count)s aggravated", count),
    }
    return worded[kind] % {"count": count}


@register.filter
def pool_words(pool: DamagePool) -> str:
    if not pool.adds_strength:
        size = ngettext("%(count)s die", "%(count)s dice", pool.dice) % {"count": pool.dice}
    else:
        size = gettext("Strength") + (f"\u00a0+\u00a0{pool.dice}" if pool.dice else "")
    return f"{size}, {damage_word(pool.kind or 'lethal').lower()}"


@register.filter
def damage_of(weapon: Gear, has_levels: bool) -> str:
    return pool_words(weapon.damage_pool) if has_levels else weapon.dice


@register.filter
def state_word(track: Track) -> str:
    return str(STATES[track.rung]) if any(track.marks) else gettext("unhurt")


@register.filter
def marks_words(track: Track) -> str:
    return ", ".join(levels_of(count, kind) for kind, count in zip(SIGNS, track.marks, strict=True) if count)


@register.filter
def boxes(track: Track) -> SafeString:
    """Draw a sheet's boxes, the gravest marks first."""
    label = " · ".join(filter(None, [state_word(track), marks_words(track)]))
    return format_html('<span class="track" role="img" aria-label="{0}" title="{0}">{1}</span>', label, _boxes(track))


@lru_cache(maxsize=512)
def _boxes(track: Track) -> SafeString:
    runs = [(kind, SIGNS.get(kind, ""), count) for kind, count in track.runs]
    if sum(track) > _MOST_BOXES:
        return format_html_join("", '<i class="{}">{}</i>{} ', (run for run in runs if run[2]))
    return format_html_join("", '<i class="{}">{}</i>', (run[:2] for run in runs for _ in range(run[2])))


@register.filter
def data_marks(track: Track | None) -> str:
    return format_html(' data-marks="{} {} {}"', *track.marks) if track else ""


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
