"""A refusal is the one error that users are meant to read. It needs no Django, so the rules can raise it."""

from typing import TypeVar

Value = TypeVar("Value")


def gettext_noop(message: str) -> str:
    """Mark a message for the catalogue; it is translated when it is shown."""
    return message


NAME_TAKEN = gettext_noop("The name “%(name)s” is already in use.")


class Refusal(Exception):
    """What was asked cannot be done. `message` is English, with `%(name)s` places for `details`."""

    def __init__(self, message: str, **details: object) -> None:
        super().__init__(message % details if details else message)
        self.message = message
        self.details = details


def or_refuse(found: Value | None, message: str) -> Value:
    """Return what a search has found, or refuse if it has found nothing."""
    if found is None:
        raise Refusal(message)
    return found


# Problems go by the name of the field at fault.
Problems = dict[str, Refusal]


class Invalid(Refusal):
    """It reads as its first problem, and a form shows each one beside its field."""

    def __init__(self, problems: Problems) -> None:
        first = next(iter(problems.values()))
        super().__init__(first.message, **first.details)
        self.problems = problems
