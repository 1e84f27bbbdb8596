from collections.abc import Sequence

from campaign import journal, limits
from campaign.journal.recorder import Facts
from campaign.models import Condition, Entry
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Sheet
from rolls.play import secrecy
from rolls.play.table import Table


def give(
    author: journal.Author,
    keys: Sequence[str],
    name: str,
    modifier: int = 0,
    rounds: int | None = None,
    *,
    reason: str = "",
) -> Entry:
    """Giving a condition that its bearer already has renews it."""
    verify(name, modifier, rounds)
    with journal.record(author, "condition") as recording:
        sheets = Table(author.campaign).chosen(keys)
        for sheet in sheets:
            condition = _named(sheet, name) or Condition(character=sheet.character)
            if not condition.pk and len(sheet.conditions) >= limits.CONDITIONS:
                raise Refusal(gettext_noop("A character has at most %(limit)s conditions."), limit=limits.CONDITIONS)
            condition.name, condition.modifier, condition.rounds = name, modifier, rounds
            condition.save()
        facts = {"given": True, "name": name, "modifier": modifier, "rounds": rounds, "reason": reason}
        _report(recording, sheets, facts)
    return recording.entry


def lift(author: journal.Author, keys: Sequence[str], name: str, *, reason: str = "") -> Entry:
    with journal.record(author, "condition") as recording:
        borne = [(sheet, _named(sheet, name)) for sheet in Table(author.campaign).chosen(keys)]
        lifted = [(sheet, condition) for sheet, condition in borne if condition]
        if not lifted:
            raise Refusal(gettext_noop("There is no condition “%(name)s” to lift."), name=name)
        for _, condition in lifted:
            condition.delete()
        _report(
            recording, [sheet for sheet, _ in lifted], {"given": False, "name": lifted[0][1].name, "reason": reason}
        )
    return recording.entry


def verify(name: str, modifier: int, rounds: int | None) -> None:
    if not 1 <= len(name) <= limits.NAME:
        raise Refusal(gettext_noop("A name takes from 1 to %(limit)s characters."), limit=limits.NAME)
    if abs(modifier) > limits.MODIFIER:
        raise Refusal(gettext_noop("A modifier goes from −%(limit)s to +%(limit)s."), limit=limits.MODIFIER)
    if rounds is not None and not 1 <= rounds <= limits.CONDITION_ROUNDS:
        raise Refusal(gettext_noop("A condition lasts from 1 to %(limit)s rounds."), limit=limits.CONDITION_ROUNDS)


def _named(sheet: Sheet, name: str) -> Condition | None:
    return next((condition for condition in sheet.conditions if fold(condition.name) == fold(name)), None)


def _report(recording: journal.Recording, sheets: list[Sheet], facts: Facts) -> None:
    recording.facts = facts | {"bearers": [secrecy.who(sheet) for sheet in sheets]}
    if seen := secrecy.visible(sheets):
        recording.tell(facts | {"bearers": [secrecy.who(sheet) for sheet in seen]})
