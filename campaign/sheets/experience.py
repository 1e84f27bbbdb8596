"""These rules say which gauges show, and what the player of a sheet may change on it without the GM."""

from campaign.journal.readers import Reader
from campaign.models import Trait
from campaign.models.facts import Group, kinds_in
from campaign.refusal import Problems, Refusal, gettext_noop
from campaign.sheets.sheet import Score, Sheet
from campaign.sheets.values import Values
from campaign.starters import EXPERIENCE

# This is the kind of entry in which experience buys a dot.
PURCHASE = "purchase"
_SETTLED = gettext_noop("This character is in play: its ratings now grow with experience, or through the GM.")


def is_experience(trait: Trait) -> bool:
    return trait.is_gauge and trait.key == EXPERIENCE


def shown_gauges(sheet: Sheet) -> list[Score]:
    """An NPC earns no experience."""
    return [gauge for gauge in sheet.gauges if sheet.character.is_player or not is_experience(gauge.trait)]


def obstacle_to_moving(gauge: Trait, points: int) -> Refusal | None:
    """Say why a player cannot move this gauge. Experience buys dots: one who cannot put it back would only lose it."""
    if points < 0 and not (gauge.players_spend and (gauge.players_raise or not is_experience(gauge))):
        return Refusal(gettext_noop("Only the GM can lower %(gauge)s."), gauge=gauge)
    if points > 0 and not gauge.players_raise:
        return Refusal(gettext_noop("Only the GM can raise %(gauge)s."), gauge=gauge)
    return None


def settled_values(sheet: Sheet) -> set[str]:
    """Return the ratings that an open sheet no longer lets its player set, by the names of `values_of`.

    They settle once the character is in play, unless the sheet is still blank or the campaign has no experience.
    """
    experience = next((gauge for gauge in sheet.gauges if is_experience(gauge.trait)), None)
    scores = [score for kind in Trait.Kind for score in sheet.scores(kind) if score != experience]
    is_blank = not sheet.character.entelechie and all(score.value == score.trait.default for score in scores)
    if experience is None or is_blank or not (experience.current or _has_played(sheet)):
        return set()
    return {"entelechie", "max_vitality", *(f"value.{score.trait.key}" for score in scores)}


def problems_for_player(sheet: Sheet, before: Values, changed: Values) -> Problems:
    problems: Problems = dict.fromkeys(settled_values(sheet).intersection(changed), Refusal(_SETTLED))
    for gauge in sheet.gauges:
        name = f"current.{gauge.trait.key}"
        if name in changed and (obstacle := obstacle_to_moving(gauge.trait, changed[name] - before[name])):
            problems[name] = obstacle
    return problems


def _has_played(sheet: Sheet) -> bool:
    """Count only what its player was told, since a secret roll must not show by closing the sheet."""
    told = Reader(character=sheet.key).entries(sheet.character.campaign)
    kinds = [*kinds_in(Group.ROLLS), *kinds_in(Group.ATTACKS), *kinds_in(Group.WOUNDS), PURCHASE]
    return told.filter(kind__in=kinds, undone_by=None, told_index__contains=f"[{sheet.key}]").exists()
