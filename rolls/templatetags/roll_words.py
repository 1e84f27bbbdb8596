"""A roll's sum and its result, as HTML. In templates they would take half of the time that draws an entry."""

from collections.abc import Callable, Iterator
from html import escape
from typing import NamedTuple

from django import template
from django.utils.safestring import SafeString
from django.utils.translation import gettext, gettext_noop, ngettext

from campaign.web.tags import local, term
from rolls.rules.events import Rolled, Sum
from rolls.templatetags.dice_words import number

register = template.Library()

_GIVES = '<span class="sr-only">⇒</span>'
_POOL_DEGREES = {
    "barely": gettext_noop("barely"),
    "decently": gettext_noop("decently"),
    "smoothly": gettext_noop("smoothly"),
    "exceptional": gettext_noop("exceptional"),
}
_D20_SUCCESSES = {
    "narrow": gettext_noop("narrow success"),
    "plain": gettext_noop("plain success"),
    "clear": gettext_noop("clear success"),
    "": gettext_noop("success"),
}
_D20_FAILURES = {
    "narrow": gettext_noop("narrow failure"),
    "plain": gettext_noop("plain failure"),
    "clear": gettext_noop("clear failure"),
    "": gettext_noop("failure"),
}


def _terms(side: Sum) -> Iterator[str]:
    """Yield, escaped, all that is added up."""
    for place, each in enumerate(side.terms):
        name = local(each.name)
        is_whole_sum = " + " in name and each.value == side.size
        yield f"{'+ ' if place else ''}{escape(name)}{'' if is_whole_sum else f' {each.value}'}"
    if side.speciality:
        yield f"({escape(side.speciality)}, {gettext('10s count double')})"
    for condition in side.conditions:
        yield f"{term(condition.value)} ({escape(condition.name)})"
    if side.wounds:
        yield f"{term(side.wounds)} ({gettext('wounds')})"
    if side.bonus:
        yield term(side.bonus)


def _is_itemised(side: Sum) -> bool:
    return bool((side.terms and side.terms[0].name) or side.conditions or side.bonus)


def _pool_sum(side: Sum, before_difficulty: bool) -> Iterator[str]:
    if _is_itemised(side) or side.wounds:
        yield from (*_terms(side), "=")
    dice = ngettext("%(count)s die", "%(count)s dice", side.size) % {"count": side.size}
    words = [f'<span class="unbroken">{dice}</span>']
    if not before_difficulty:
        words.append(gettext("diff.&nbsp;%(difficulty)s") % {"difficulty": side.difficulty})
    if side.needed > 1:
        words.append(gettext("%(needed)s successes needed") % {"needed": side.needed})
    yield ", ".join(words)


def _pool_arithmetic(side: Rolled) -> Iterator[str]:
    yield _GIVES if side.dice else gettext("No dice left to roll:")
    if side.dice and (side.cancelled or side.bought):
        if side.bought and side.cancelled > side.hits:
            yield "0"
        else:
            yield f"{side.hits} − {side.cancelled}" if side.cancelled else str(side.hits)
        if side.bought:
            yield f"+ {side.bought} ({gettext('Willpower')})"
        yield "=" if side.score else "= 0," if side.hits == side.cancelled else "→ 0,"


def _pool_verdict(side: Rolled, bare: bool) -> str:
    if side.outcome == "botch":
        return gettext("botch")
    words = []
    if side.score:
        words.append(ngettext("%(count)s success", "%(count)s successes", side.score) % {"count": side.score})
    if not (bare and side.score):
        degree = _POOL_DEGREES.get(side.degree, gettext_noop("phenomenal"))
        words.append(gettext("failure") if side.outcome == "failure" else gettext(degree))
    return ", ".join(words)


def _d20_sum(side: Sum, _before_difficulty: bool) -> Iterator[str]:
    if _is_itemised(side) or side.difficulty:
        yield from _terms(side)
        yield f"{term(side.difficulty)} ({gettext('difficulty')}) =" if side.difficulty else "="
    chances = gettext("chances %(chances)s") % {"chances": number(side.size)}
    yield f'<span class="unbroken">{chances}</span>'


def _d20_arithmetic(side: Rolled) -> Iterator[str]:
    yield _GIVES
    if side.score is not None and side.is_natural:
        yield gettext("natural:")
    elif side.score is not None:
        yield from (f"{number(side.size)} − {die.face} = {number(side.score)}," for die in side.dice[:1])


def _d20_verdict(side: Rolled, _bare: bool) -> str:
    if side.outcome == "success":
        return gettext(_D20_SUCCESSES.get(side.degree, gettext_noop("grand success")))
    return gettext(_D20_FAILURES.get(side.degree, gettext_noop("dismal failure")))


class Wording(NamedTuple):
    sum: Callable[[Sum, bool], Iterator[str]]
    arithmetic: Callable[[Rolled], Iterator[str]]
    verdict: Callable[[Rolled, bool], str]


WORDINGS = {
    "pool": Wording(_pool_sum, _pool_arithmetic, _pool_verdict),
    "d20": Wording(_d20_sum, _d20_arithmetic, _d20_verdict),
}


@register.filter
def as_sum(side: Sum, before_difficulty: bool = False) -> SafeString:
    return SafeString(" ".join(WORDINGS[side.system].sum(side, before_difficulty)))


@register.filter
def as_dice(side: Rolled) -> SafeString:
    drawn, sides, has_added = [], side.sides, False
    for die in side.dice:
        if die.added and not has_added:
            drawn.append(f'<span class="soft" title="{gettext("Added by a 10")}">→</span>')
            has_added = True
        drawn.append(f'<span class="die d{sides} {escape(die.mark)}">{die.face}</span>')
    return SafeString(" ".join(drawn))


@register.filter
def as_result(side: Rolled, bare: object = False) -> SafeString:
    """Successes that add up, or that discharge Paradox, are `bare`: they have no degree."""
    wording, tone = WORDINGS[side.system], "good" if side.outcome == "success" else "bad"
    verdict = f'{" ".join(wording.arithmetic(side))} <b class="{tone}">{wording.verdict(side, bool(bare))}</b>'
    typed = f' <span class="tag">{gettext("typed")}</span>' if side.typed else ""
    return SafeString(f'{as_dice(side)} <span class="verdict">{verdict}</span>{typed}')
