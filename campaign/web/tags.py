from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from typing import Any

from django import template
from django.contrib.staticfiles.storage import staticfiles_storage
from django.db.models import QuerySet
from django.templatetags.static import static
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext

from campaign import limits
from campaign.explain import in_reader_language
from campaign.hosting.bundles import BUNDLES, bundle_path
from campaign.hosting.static_files import edition
from campaign.journal.as_text import headline
from campaign.live.regions import Part
from campaign.names import fold
from campaign.stored import Names
from campaign.web.paging import LISTED

register = template.Library()
register.simple_tag(headline)
register.simple_tag(edition)

MOST_DOTS = 5


@register.simple_tag
def limit(name: str) -> int:
    return int(getattr(limits, name))


@register.filter
def local(names: Names | dict[str, str] | str) -> str:
    """Return, in the reader's language, a name that an entry keeps in both."""
    return names if isinstance(names, str) else in_reader_language(dict(names))


@register.filter
def percent_figure(chance: Fraction) -> str:
    """Round a chance to a percentage, but never to 0 or 100 for what is not certain."""
    rounded = int(chance * 100 + Fraction(1, 2))
    if rounded == 0 and chance > 0:
        return "<\u00a01"
    if rounded == 100 and chance < 1:
        return ">\u00a099"
    return str(rounded)


@register.filter
def percent(chance: Fraction) -> str:
    return f"{percent_figure(chance)}\u00a0%"


@register.filter
def signed(number: int) -> str:
    return f"{number:+}".replace("-", "−") if number else "0"


@register.filter
def term(number: int) -> str:
    """Write a number as it is added in a sum: "+ 2", "− 1"."""
    return f"{'−' if number < 0 else '+'}\u00a0{abs(number)}"


@register.filter
@cache
def dots(value: int, out_of: int = 0) -> SafeString:
    """Draw dots for a small rating, a figure for a large one. A screen reader always hears the figure."""
    if max(value, out_of) > MOST_DOTS or not (value or out_of):
        return format_html('<span class="figure">{}</span>', value)
    drawn = "●" * value + "○" * (out_of - value)
    return format_html('<span class="dots" aria-hidden="true">{}</span><span class="sr-only">{}</span>', drawn, value)


@register.filter
def joined(parts: list[Part]) -> SafeString:
    """Join a live region's parts, which templates have already escaped."""
    return mark_safe("".join(html for _, html in parts))  # noqa: S308


@register.filter
def health_word(health: str, has_levels: object = False) -> str:
    return {
        "unhurt": gettext("unhurt"),
        "light": gettext("light wound"),
        "serious": gettext("serious wound"),
        "critical": gettext("critical wound"),
        "dying": gettext("dying, one last action"),
        "falling": gettext("reeling, one last action"),
        "out": gettext("knocked out"),
        "down": gettext("Incapacitated") if has_levels else gettext("down"),
        "dead": gettext("dead"),
    }[health]


@register.inclusion_tag("components/long_select.html", takes_context=True)
def long_select(
    context: template.RequestContext, name: str, rows: Iterable[tuple[Any, str]], chosen: object, label: str, blank: str
) -> dict[str, Any]:
    """Of many values and titles, it lists those around the chosen one, and has a box that finds the rest."""
    wanted = fold(context.request.GET.get(f"find_{name}", ""))
    if isinstance(rows, QuerySet) and not (chosen or wanted):
        rows = rows[: LISTED + 1]
    rows, chosen = list(rows), str(chosen)
    found = [row for row in rows if wanted in fold(row[1]) or str(row[0]) == chosen] if wanted else rows
    place = next((place for place, row in enumerate(found) if str(row[0]) == chosen), 0)
    start = max(0, min(place - LISTED // 2, len(found) - LISTED))
    options = [(value, title, str(value) == chosen) for value, title in found[start : start + LISTED]]
    about = {"name": name, "label": label, "blank": blank, "address": context.request.get_full_path()}
    return about | {"options": options, "is_cut": len(rows) > LISTED, "has_more": len(found) > LISTED}


_TAGS = {"css": '<link rel="stylesheet" href="{}">', "js": '<script defer src="{}"></script>'}


@register.simple_tag
def bundle(name: str) -> SafeString:
    """Link to a bundle, or to its parts until the static files are collected."""
    tags = SafeString()
    for kind, tag in _TAGS.items():
        path = bundle_path(name, kind)
        files = [path] if path in getattr(staticfiles_storage, "hashed_files", ()) else BUNDLES[path]
        tags += format_html_join("", tag, ([static(file)] for file in files))
    return tags
