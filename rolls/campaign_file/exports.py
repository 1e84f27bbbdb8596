"""A campaign as a file."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.text import slugify
from pydantic import TypeAdapter, ValidationError

from campaign.journal.invariants import problems_of
from campaign.models import Campaign, Knowledge, Role
from campaign.pictures.store import in_use
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file import coherence, entries, layout, parser, pictures
from rolls.campaign_file.faults import Misfit, checked
from rolls.campaign_file.rows import Part, Rows
from rolls.models import Fight, HouseRules, Pin, Task
from rolls.rules.checks import Roll
from rolls.rules.initiative import Order
from rolls.rules.plans import Recruit, Side

_PIN, _ROSTER, _ORDER = TypeAdapter(Side), TypeAdapter(list[Recruit]), TypeAdapter(Order)
_ROLL = TypeAdapter(Roll)
_compact = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


class Export(NamedTuple):
    content: bytes
    filename: str
    # Why the import would refuse this file, if it would.
    obstacle: Refusal | None


def export_campaign(campaign: Campaign) -> Export:
    # Play waits only while the table is read: pictures never change, and the journal so far only by a correction.
    with transaction.atomic():
        locked = Campaign.objects.select_for_update().filter(pk=campaign.pk).first()
        if locked is None:
            raise Refusal(gettext_noop("This campaign no longer exists."))
        table, problems = _table(locked), problems_of(locked)
        shown = list(in_use(locked).order_by("pk"))
        newest = locked.entries.aggregate(newest=Max("pk"))["newest"] or 0
    ties: list[Part] = []
    misfits: list[Misfit] = []

    def journal() -> Iterator[Part]:
        for place, stored in enumerate(_journal(locked, newest)):
            line, misfit = entries.written(stored, "journal", place)
            ties.append(entries.tie(line))
            if misfit and not misfits:
                misfits.append(misfit)
            yield line

    content = _joined(table | ({"pictures": pictures.written(shown)} if shown else {}) | {"journal": journal()})
    if locked.entries.filter(pk__lte=newest, revised_by__gt=newest).exists():
        return export_campaign(campaign)  # An entry was corrected while the journal was being read.
    filename = f"{slugify(campaign.name) or 'campaign'}-{timezone.localdate()}.paravent.json"
    try:
        parser.require_size(len(content))
        outline = {"pictures": [{"key": picture.key, "content": ""} for picture in shown], "journal": ties}
        file = checked(layout.CAMPAIGN.validate_python, table | outline)
        if misfits:
            raise misfits[0]
        coherence.verify(file)
        coherence.refuse_damage(problems, file)
    except Refusal as obstacle:
        return Export(content, filename, obstacle)
    return Export(content, filename, None)


def _joined(members: Part) -> bytes:
    """Piece by piece, since `join` would hold the pictures twice."""
    file = BytesIO()
    file.writelines(piece.encode(errors="backslashreplace") for piece in _pieces(members))
    return file.getvalue()


def _pieces(members: Part) -> Iterator[str]:
    """One line for each row of each list."""
    for rank, (name, value) in enumerate(members.items()):
        yield f'{"," if rank else "{"}\n"{name}": '
        if isinstance(value, list | Iterator):
            yield "["
            yield from (f"{',' if place else ''}\n{_compact(row)}" for place, row in enumerate(value))
            yield "\n]"
        else:
            yield _compact(value)
    yield "\n}\n"


def _table(campaign: Campaign) -> Part:
    return {
        "paravent": "campaign",
        "format": layout.FORMAT,
        "name": campaign.name,
        "system": campaign.system,
        "house_rules": layout.HOUSE_RULES.written_one(HouseRules.of(campaign)),
        "traits": _named(layout.TRAITS, campaign.traits.all()),
        "gear": _named(layout.GEAR, campaign.gear.order_by("pk")),
        "headings": _named(layout.HEADINGS, campaign.headings.all()),
        "characters": _characters(campaign),
        "fights": _fights(campaign),
        **_adventure(campaign),
    }


def _adventure(campaign: Campaign) -> Part:
    """Only the lists that hold something: a campaign with no scene or task has as short a file as ever."""
    casts: defaultdict[int, Part] = defaultdict(dict)
    roles = Role.objects.filter(scene__campaign=campaign).order_by("pk")
    for scene, character in roles.values_list("scene", "character__key"):
        casts[scene].setdefault("cast", []).append(character)
    lists = {
        "scenes": [part | casts[pk] for part, pk in layout.SCENES.written(campaign.scenes.all(), "pk")],
        "clues": [part for (part,) in layout.CLUES.written(campaign.clues.all())],
        "knowledge": [part for (part,) in layout.KNOWLEDGE.written(Knowledge.objects.filter(campaign=campaign))],
        "tasks": _tasks(campaign),
    }
    return {name: rows for name, rows in lists.items() if rows}


def _named(rows: Rows, stored: QuerySet[Any]) -> list[Part]:
    return [
        {"key": part["key"], "name": {"fr": french, "en": english}} | part
        for part, french, english in rows.written(stored, "name_fr", "name_en")
    ]


def _characters(campaign: Campaign) -> list[Part]:
    lists: defaultdict[int, defaultdict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for name, (rows, _, _) in layout.SHEET_LISTS.items():
        stored = rows.model.objects.filter(character__campaign=campaign).order_by("pk")
        for part, character in rows.written(stored, "character"):
            lists[character][name].append(part)
    for character, side in Pin.objects.filter(character__campaign=campaign).values_list("character", "side"):
        lists[character]["pins"].append(_rewritten(_PIN, _without("who", side)))
    return [part | lists[pk] for part, pk in layout.CHARACTERS.written(campaign.characters.order_by("pk"), "pk")]


def _fights(campaign: Campaign) -> list[Part]:
    fights, stored = [], Fight.objects.filter(campaign=campaign).order_by("pk")
    for part, roster, state, started_by in layout.FIGHTS.written(stored, "roster", "state", "started_by"):
        order = state and _rewritten(_ORDER, _without("format", state), whole=True)
        more = {"roster": _rewritten(_ROSTER, roster), "order": order, "started_by": started_by}
        fights.append(part | {name: value for name, value in more.items() if value})
    return fights


def _tasks(campaign: Campaign) -> list[Part]:
    return [
        part | ({"last_roll": _rewritten(_ROLL, _without("task", roll))} if roll else {})
        for part, roll in layout.TASKS.written(Task.objects.filter(campaign=campaign), "last_roll")
    ]


def _without(member: str, stored: Part) -> Part:
    return {name: value for name, value in stored.items() if name != member}


def _rewritten(shape: TypeAdapter[Any], stored: object, *, whole: bool = False) -> Any:
    """Stored JSON as this version writes it. What does not fit is left as it is: an export drops nothing."""
    try:
        return shape.dump_python(shape.validate_python(stored, extra="forbid"), mode="json", exclude_defaults=not whole)
    except ValidationError:
        return stored


def _journal(campaign: Campaign, newest: int) -> Iterator[Part]:
    past = campaign.entries.filter(pk__lte=newest).order_by("pk")
    undos: dict[int | None, str] = dict(past.filter(kind="undo").values_list("pk", "key"))
    # The name of an account is half of a login.
    accounts = set(User.objects.values_list("username", flat=True))
    columns = ("key", "kind", "format", "created", "actor", "audience", "undone_by", "facts", "told")
    for key, kind, stored_format, at, by, audience, undo, facts, told in past.values_list(*columns).iterator():
        entry = {"key": key, "kind": kind, "format": stored_format, "at": at.isoformat()}
        entry |= {"by": "" if by in accounts else by, "audience": audience, "undone_by": undos.get(undo)}
        yield entry | {"facts": facts, "told": told}
