"""Health levels and rolled initiative. A D20 campaign refuses both."""

from rolls.house_rules.services import change_settings
from rolls.models import HouseRules


def count_wounds_the_other_way(run):
    return run.calls(change_settings, {"wounds": "points" if run.campaign.has_levels() else "levels"})


def roll_initiative_or_not(run):
    rolled = HouseRules.of(run.campaign).initiative == "rolled"
    return run.calls(change_settings, {"initiative": "score" if rolled else "rolled"})


def wound_of_a_kind(run):
    if not run.campaign.has_levels():
        count_wounds_the_other_way(run)
    return run.types(f"{run.names()} {run.either('-2', '-6', '-1d6')} {run.either('bashing', 'aggravated')}")
