"""A journal entry as the file holds it. The players' version is written as its difference from the GM's."""

import json
from datetime import UTC, datetime
from typing import Any

from campaign.models.journal import GM_ONLY
from campaign.refusal import gettext_noop
from rolls.campaign_file import kinds
from rolls.campaign_file.parts import KEY, listing, or_null
from rolls.campaign_file.shapes import Default, Misfit, Record, Shape, Text, Word

_YEARS = range(1970, 9000)


class _Unchecked(Shape):
    """An object that is checked later, when its kind is known."""

    def read(self, value: Any) -> Any:
        if type(value) is not dict:
            raise Misfit(gettext_noop("An object is expected here."))
        return value


class _Instant(Shape):
    def read(self, value: Any) -> Any:
        try:
            instant = datetime.fromisoformat(Text(40).read(value))
        except ValueError:
            instant = None
        if instant is None or instant.tzinfo is None or instant.year not in _YEARS:
            raise Misfit(gettext_noop("A date and time such as 2026-03-14T20:30:00+00:00 is expected here."))
        return instant.astimezone(UTC)


def _read_versions(entry: dict[str, Any]) -> None:
    kind, difference = entry["kind"], entry["told"]
    if difference is not None and kind not in kinds.TOLD:
        raise Misfit(gettext_noop("The players are never told of this kind of entry.")).at("told")
    if (difference is None and entry["audience"] != GM_ONLY) or (kind == "reveal" and entry["audience"] == GM_ONLY):
        raise Misfit(gettext_noop("The audience does not match what the players were told.")).at("audience")
    if difference is not None:
        omitted = set(difference["omits"])
        # Reading fills values in, in place: the two versions must share none.
        kept = json.dumps({name: value for name, value in entry["facts"].items() if name not in omitted})
    _read_version(entry, "facts", kinds.FACTS[kind])
    if difference is not None:
        entry["told"] = json.loads(kept) | difference["replaces"]
        _read_version(entry, "told", kinds.TOLD[kind])


def _read_version(entry: dict[str, Any], name: str, shape: Shape) -> None:
    try:
        shape.read(entry[name])
    except Misfit as misfit:
        raise misfit.at(name) from None


ENTRY = Record(
    {
        "key": KEY,
        "kind": Word(*kinds.FACTS),
        "format": Default(kinds.ENTRY_FORMAT, 1),
        "at": _Instant(),
        "by": Default(Text(150), ""),
        "audience": KEY,
        "undone_by": or_null(KEY),
        "facts": _Unchecked(),
        "told": or_null(Record({"omits": listing(Text(40), 40), "replaces": Default(_Unchecked(), {})})),
    },
    [_read_versions],
)


def written(entry: dict[str, Any]) -> Any:
    """`entry` has the members of ENTRY, with both versions whole."""
    kind, facts, told = entry["kind"], entry["facts"], entry["told"]
    facts = kinds.FACTS.get(kind, Shape()).trim(facts)
    if told is not None:
        told = kinds.TOLD.get(kind, Shape()).trim(told)
        told = {
            "omits": sorted(facts.keys() - told.keys()),
            "replaces": {name: value for name, value in told.items() if name not in facts or facts[name] != value},
        }
    return ENTRY.trim(entry | {"at": entry["at"].isoformat(), "facts": facts, "told": told})
