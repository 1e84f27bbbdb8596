"""Results and odds, in the reader's words."""

from fractions import Fraction

from django import template
from django.utils.formats import number_format
from django.utils.translation import gettext, ngettext

from campaign.journal.recorder import Facts
from campaign.models.named import in_reader_language
from campaign.templatetags.paravent import signed

register = template.Library()


@register.filter
def verdict(side: Facts) -> str:
    if side["outcome"] == "botch":
        return gettext("botch")
    succeeded = side["outcome"] == "success"
    if side["system"] == "d20":
        return _d20_verdict(side.get("degree", ""), succeeded=succeeded)
    count = ngettext("%(count)s success", "%(count)s successes", side["score"]) % {"count": side["score"]}
    if not succeeded:
        return f"{count}, {gettext('failure')}" if side["score"] else gettext("failure")
    words = {
        "barely": gettext("barely"),
        "decently": gettext("decently"),
        "smoothly": gettext("smoothly"),
        "exceptional": gettext("exceptional"),
        "phenomenal": gettext("phenomenal"),
    }
    return f"{count}, {words[side['degree']]}"


def _d20_verdict(degree: str, *, succeeded: bool) -> str:
    success, failure = {
        "": (gettext("success"), gettext("failure")),
        "narrow": (gettext("narrow success"), gettext("narrow failure")),
        "plain": (gettext("plain success"), gettext("plain failure")),
        "clear": (gettext("clear success"), gettext("clear failure")),
        "grand": (gettext("grand success"), gettext("dismal failure")),
    }[degree]
    return success if succeeded else failure


@register.filter
def party_subject(sides: list[Facts]) -> str:
    """What they all rolled. Only a player character's side tells it to the players."""
    side = next((side for side in sides if "terms" in side), None)
    if side is None:
        return ""
    words = [" + ".join(in_reader_language(term["name"]) for term in side["terms"] if term["name"])]
    if side["bonus"]:
        words.append(f"{gettext('Bonus').lower()} {signed(side['bonus'])}")
    if side["difficulty"]:
        words.append(f"{gettext('difficulty')} {number(side['difficulty'])}")
    if side["needed"] > 1:
        words.append(gettext("%(needed)s successes needed") % {"needed": side["needed"]})
    return "· " + ", ".join(filter(None, words))


@register.filter
def is_natural(side: Facts) -> bool:
    """A D20's 1 or 20 overruled the sum."""
    return bool(side["size"] - side["dice"][0]["face"] != side["score"])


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
