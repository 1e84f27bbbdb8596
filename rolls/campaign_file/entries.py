"""A journal entry as the file holds it. The players' version is written as its difference from the GM's."""

from datetime import UTC, datetime
from functools import cache, partial
from typing import Annotated, Any, NamedTuple, get_args

from pydantic import BeforeValidator, Field, StrictInt, StrictStr, ValidationInfo, field_validator

from campaign.models.facts import Facts, kinds, one_of, read_facts
from campaign.models.journal import GM_ONLY
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Json, Key, Stored, text
from rolls.campaign_file.faults import MISSING, FileFault, Step, checked
from rolls.checks.entries import RollEntry
from rolls.rules.events import Blow, Rolled

_YEARS = range(1970, 9000)
# Only the players' version may lack these: a fight's summary, the statistics and "Roll again" read the GM's.
_PRIVATE: dict[type, tuple[str, ...]] = {RollEntry: ("plan",), Rolled: ("score",), Blow: ("who", "before", "after")}
_NEVER_TOLD = gettext_noop("The players are never told of this kind of entry.")


def _instant(written: Any) -> datetime:
    try:
        instant = datetime.fromisoformat(written) if len(written) <= 40 else None
    except (ValueError, TypeError):
        instant = None
    if instant is None or instant.tzinfo is None or instant.year not in _YEARS:
        raise ValueError(gettext_noop("A date and time such as 2026-03-14T20:30:00+00:00 is expected here."))
    return instant.astimezone(UTC)


Instant = Annotated[datetime, BeforeValidator(_instant)]


class Difference(Stored):
    omits: Annotated[list[Annotated[StrictStr, text(40)]], Field(max_length=40)] = []
    replaces: Json = {}


class FileEntry(Stored):
    """Its `facts` are checked afterwards, by the model of their kind."""

    key: Key
    kind: str
    format: StrictInt = 1
    at: Instant
    by: Annotated[StrictStr, text(150)] = ""
    audience: Key
    undone_by: Key | None = None
    facts: Json
    told: Difference | None = None

    @field_validator("kind", mode="plain")
    @classmethod
    def _known_kind(cls, kind: object) -> object:
        return one_of(kind, kinds())

    @field_validator("format")
    @classmethod
    def _known_format(cls, written: int, before: ValidationInfo) -> object:
        kind = kinds().get(before.data.get("kind", ""))
        return one_of(written, range(1, kind.FORMAT + 1)) if kind else written


_DEFAULTS = {name: field.default for name, field in FileEntry.model_fields.items() if not field.is_required()}
REQUIRED = FileEntry.model_fields.keys() - _DEFAULTS.keys()


class CheckedEntry(NamedTuple):
    line: FileEntry
    facts: Facts
    told: Facts | None


def read(written: object, *path: Step) -> CheckedEntry:
    line = checked(FileEntry.model_validate, written, *path)
    if line.told and not kinds()[line.kind].TOLD:
        raise FileFault(Refusal(_NEVER_TOLD), *path, "told")
    secret = line.audience == GM_ONLY
    if (not line.told and not secret) or (line.kind == "reveal" and secret):
        mismatch = Refusal(gettext_noop("The audience does not match what the players were told."))
        raise FileFault(mismatch, *path, "audience")
    version = partial(read_facts, line.kind, line.format)
    facts = checked(version, line.facts, *path, "facts")
    _require_whole(facts, *path, "facts")
    if not line.told:
        return CheckedEntry(line, facts, None)
    if not (line.told.omits or line.told.replaces):
        return CheckedEntry(line, facts, facts)
    kept = {name: value for name, value in line.facts.items() if name not in line.told.omits}
    return CheckedEntry(line, facts, checked(version, kept | line.told.replaces, *path, "told"))


def _require_whole(part: Stored, *path: Step) -> None:
    for name in _PRIVATE.get(type(part), ()):
        if getattr(part, name) is None:
            raise FileFault(Refusal(MISSING), *path, name)
    for name in _leading_to_private(type(part)):
        if type(value := getattr(part, name)) is tuple:
            for place, each in enumerate(value):
                _require_whole(each, *path, name, place)
        elif value:
            _require_whole(value, *path, name)


@cache
def _leading_to_private(kind: Any) -> list[str]:
    """Return the fields that may hold a private one. Looking into all of them took a ninth of an export."""

    def leads(hint: Any) -> bool:
        if isinstance(hint, type):
            return hint is Facts or hint in _PRIVATE or bool(_leading_to_private(hint))
        return any(map(leads, get_args(hint)))

    return [name for name, field in getattr(kind, "model_fields", {}).items() if leads(field.annotation)]


def written(stored: Json, *path: Step) -> tuple[Json, FileEntry | FileFault]:
    """Return a stored entry in the present format, and as it reads. `stored` holds both versions whole.

    One that the import would refuse comes back as it is, with the reason: an export drops nothing.
    """
    line = _as_line(stored)
    try:
        sound, facts, told = read(line, *path)
    except FileFault as fault:
        return line, fault
    if sound.format == facts.FORMAT:
        return line, sound
    present = {"format": facts.FORMAT, "facts": facts.as_json(), "told": told and told.as_json()}
    return _as_line(stored | present), sound


def _as_line(entry: Json) -> Json:
    line = entry | {"told": None if entry["told"] is None else _difference(entry["facts"], entry["told"])}
    return {name: value for name, value in line.items() if value != _DEFAULTS.get(name, ...)}


def _difference(facts: Any, told: Any) -> Json:
    if not (isinstance(facts, dict) and isinstance(told, dict)):
        return {"replaces": told}
    omits = sorted(facts.keys() - told.keys())
    replaces = {name: value for name, value in told.items() if facts.get(name, ...) != value}
    return {name: value for name, value in (("omits", omits), ("replaces", replaces)) if value}
