"""Where a file is wrong and why, from pydantic's errors to a sentence that can be translated."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, TypeVar

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from campaign.explain import explain
from campaign.models.declarations import TOO_MANY, UNKNOWN
from campaign.refusal import Refusal, gettext_noop

Step = str | int
Place = tuple[Step, ...]
Checked = TypeVar("Checked")

# An error of this type has a message that is already one of ours.
OWN_WORDS = "own_words"
MISSING = gettext_noop("This is missing.")
TOO_NESTED = gettext_noop("The file is nested too deeply to be a campaign file.")
EMPTY = gettext_noop("This text cannot be empty.")
_KEY = gettext_noop("A key is expected here: 1 to %(limit)s unaccented letters, digits, - or _.")
OTHER = gettext_noop("This value cannot stand here.")
_UNWRITABLE = gettext_noop("This text holds a NUL or a broken Unicode character.")
_ERROR_TYPES = {
    MISSING: "missing union_tag_not_found",
    UNKNOWN: "extra_forbidden unexpected_keyword_argument",
    gettext_noop("An object is expected here."): "dict_type model_type model_attributes_type dataclass_type",
    gettext_noop("A list is expected here."): "list_type tuple_type",
    TOO_MANY: "too_long",
    gettext_noop("This list is too short."): "too_short",
    gettext_noop("true or false is expected here."): "bool_type",
    gettext_noop("A whole number is expected here."): "int_type",
    gettext_noop("A whole number of at least %(limit)s is expected here."): "greater_than_equal",
    gettext_noop("A whole number of at most %(limit)s is expected here."): "less_than_equal",
    gettext_noop("A whole number under %(limit)s is expected here."): "less_than",
    gettext_noop("A text is expected here."): "string_type",
    gettext_noop("A text of at most %(limit)s characters is expected here."): "string_too_long",
    EMPTY: "string_too_short",
    _UNWRITABLE: "string_unicode string_pattern_mismatch",
    gettext_noop("One of these is expected here: %(words)s."): "literal_error enum union_tag_invalid",
}
_MESSAGES = {kind: message for message, kinds in _ERROR_TYPES.items() for kind in kinds.split()}
# Listing a million errors, to show one, would fill the memory.
_MOST_ERRORS = 10_000
# Nothing in a sound file lies this deep.
_DEEPEST = 30


class FileFault(Refusal):
    """`cause` is what is wrong, and `path` leads to it from the top of the file."""

    def __init__(self, cause: Refusal, *path: Step) -> None:
        steps = (f"[{step}]" if isinstance(step, int) else f".{ascii(step[:60])[1:-1]}" for step in path)
        message = gettext_noop("The file has a fault at %(place)s. %(cause)s")
        super().__init__(message, place="".join(steps).removeprefix(".") or "{…}", cause=explain(cause))


def checked(read: Callable[[Any], Checked], value: Any, *path: Step) -> Checked:
    """Return what pydantic's `read` makes of the value that stands at `path`."""
    try:
        return read(value)
    except RecursionError:
        raise Refusal(TOO_NESTED) from None
    except ValidationError as invalid:
        if invalid.error_count() > _MOST_ERRORS:
            raise FileFault(Refusal(OTHER), *path) from None
        errors = [(_follow(error, value)[0], error) for error in invalid.errors(include_url=False)]
        # A value that may have several shapes fails once for each. The one that got furthest is the one meant.
        first = errors[0][0]
        _, error = max((each for each in errors if each[0][: len(first)] == first), key=lambda each: len(each[0]))
        raise _fault(error, value, path) from None


def _members(value: Any) -> Collection[Step]:
    return value.keys() if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()


def _follow(error: ErrorDetails, value: Any) -> tuple[list[Step], Any]:
    """pydantic's steps also name the shapes that it tried. Return those that are in the file, and where they lead."""
    place = []
    for step in error["loc"]:
        if step in _members(value):
            place.append(step)
            value = value[step]
    return place + _absent(error), value


def _absent(error: ErrorDetails) -> list[Step]:
    """Return the last step of the place, if pydantic stopped at the object that holds it."""
    if error["type"].startswith("union_tag"):
        return [error["ctx"]["discriminator"].strip("'")]
    return [error["loc"][-1]] if error["type"] == "missing" else []


def _places(wanted: object, value: Any, *path: Step) -> Iterator[list[Step]]:
    if value is wanted:
        yield [*path]
    for step in _members(value) if len(path) < _DEEPEST else ():
        yield from _places(wanted, value[step], *path, step)


def _fault(error: ErrorDetails, value: Any, path: Place) -> FileFault:
    (place, reached), wrong = _follow(error, value), error["input"]
    if error["type"] == "string_unicode" and wrong in _members(reached):
        return FileFault(Refusal(UNKNOWN), *path, *place, wrong)
    if reached is not wrong and reached != wrong and (found := list(_places(wrong, value))):
        # An older format was reshaped before it was checked, so the steps are not the file's: go by the value.
        names = {step for step in error["loc"] if isinstance(step, str)}
        place = max(found, key=lambda each: len(names.intersection(each))) + _absent(error)
    return FileFault(_cause(error), *path, *place)


def _cause(error: ErrorDetails) -> Refusal:
    given = error.get("ctx", {})
    if error["type"] == OWN_WORDS:
        return Refusal(error["msg"], **given)
    if error["type"] == "value_error":
        return Refusal(str(given["error"]))
    if given.get("pattern", "").startswith("^[A-Za-z0-9_-]"):
        return Refusal(_KEY, limit=50)
    words = given.get("expected") or given.get("expected_tags", "")
    limit = next((given[name] for name in ("max_length", "le", "lt", "ge") if name in given), None)
    return Refusal(
        _MESSAGES.get(error["type"], OTHER), limit=limit, words=words.replace(" or ", ", ").replace("'", '"')
    )
