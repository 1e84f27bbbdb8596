"""What must always hold in a campaign. Importing a module declares its invariants."""

from campaign.invariants import catalog, lists, scenes, sheets, spells
from campaign.journal.invariants import Problem, problems_of
from campaign.models import Campaign

__all__ = ["catalog", "lists", "scenes", "sheets", "spells", "to_mend"]


def to_mend(campaign: Campaign) -> list[Problem]:
    """What an older version let through, for the GM's eyes. An archived sheet can wait until it is restored."""
    found = {problem.sentence: problem for problem in problems_of(campaign) if not _is_archived(problem)}
    return list(found.values())


def _is_archived(problem: Problem) -> bool:
    return getattr(problem.subject, "archived", False)
