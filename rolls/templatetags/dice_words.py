"""Results and odds, in the reader's words."""

import re
from collections.abc import Iterable
from fractions import Fraction

from django import template
from django.utils.formats import number_format
from django.utils.translation import gettext

from campaign.explain import in_reader_language
from campaign.health import Track
from campaign.sheets.tags import pool_words
from campaign.stored import Who
from campaign.web.tags import signed
from rolls.rules.combat import mobs
from rolls.rules.events import Blow, Notice, Rolled
from rolls.rules.plans import Aim
from rolls.rules.state import WeaponFigures

register = template.Library()


@register.filter
def rules_template(system: str) -> str:
    return f"systems/{system}.html"


@register.filter(is_safe=True)
def squeezed(text: str) -> str:
    """Remove the line breaks and the indentation of the template."""
    return re.sub(r"[ \n]+", " ", text).strip()


@register.filter
def party_subject(side: Rolled | None) -> str:
    if side is None:
        return ""
    words = [" + ".join(in_reader_language(dict(term.name)) for term in side.terms if term.name)]
    if side.bonus:
        words.append(f"{gettext('Bonus').lower()} {signed(side.bonus)}")
    if side.difficulty:
        words.append(f"{gettext('difficulty')} {number(side.difficulty)}")
    if side.needed > 1:
        words.append(gettext("%(needed)s successes needed") % {"needed": side.needed})
    return "· " + ", ".join(filter(None, words))


@register.filter
def counted(people: Iterable[Who | None]) -> list[str]:
    return [name for name, _count in mobs.counted(who.name for who in people if who)]


@register.filter
def counted_subjects(things: Iterable[Aim | Notice]) -> list[tuple[str, int]]:
    return mobs.counted(thing.who.name for thing in things)


@register.filter
def damage(weapon: WeaponFigures) -> str:
    return pool_words(weapon.pool) if weapon.pool else weapon.dice


@register.filter
def track_after(blow: Blow) -> Track | None:
    return Track(*blow.marks, blow.after or 0) if blow.marks else None


@register.filter
def number(value: int) -> str:
    return str(value).replace("-", "−")


@register.filter
def one_decimal(value: Fraction) -> str:
    return number_format(round(float(value), 1), 1)


@register.filter
def bar_height(chance: Fraction) -> int:
    return max(2, round(chance * 100))


@register.filter
def padded(keys: list[str], length: int) -> list[str]:
    return keys + [""] * (length - len(keys))
