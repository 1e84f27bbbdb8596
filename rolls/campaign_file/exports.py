"""A campaign as a file."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import partial
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.text import slugify

from campaign.models import Campaign, Carried, Condition, Rating
from campaign.models.named import Named
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file import entries, layout, parser
from rolls.models import Fight, HouseRules, Pin

Part = dict[str, Any]
_compact = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))


class Export(NamedTuple):
    content: bytes
    filename: str
    # Why the import would refuse this file, if it would.
    obstacle: Refusal | None


def export_campaign(campaign: Campaign) -> Export:
    content = b"".join(piece.encode(errors="backslashreplace") for piece in _pieces(campaign))
    filename = f"{slugify(campaign.name) or 'campaign'}-{timezone.localdate()}.paravent.json"
    try:
        parser.read(content)
    except Refusal as obstacle:
        return Export(content, filename, obstacle)
    return Export(content, filename, None)


def _pieces(campaign: Campaign) -> Iterator[str]:
    """One line for each trait, item, character, fight and entry."""
    # Play waits only while the table is read: the journal up to that moment can no longer change.
    with transaction.atomic():
        locked = Campaign.objects.select_for_update().filter(pk=campaign.pk).first()
        if locked is None:
            raise Refusal(gettext_noop("This campaign no longer exists."))
        table = _table(locked)
        newest = locked.entries.aggregate(newest=Max("pk"))["newest"] or 0
    members = layout.CAMPAIGN.trim(table) | {"journal": _journal(locked, newest)}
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
    traits, rules = list(campaign.traits.all()), HouseRules.of(campaign)
    trait_keys: dict[int | None, str] = {trait.pk: trait.key for trait in traits}
    pair = {name: trait_keys.get(getattr(rules, f"{name}_id")) for name in layout.INITIATIVE}
    return {
        "paravent": "campaign",
        "format": layout.FORMAT,
        "name": campaign.name,
        "system": campaign.system,
        "house_rules": _fields(rules, layout.RULES_FIELDS) | pair,
        "traits": [_naming(trait) | _fields(trait, layout.TRAIT_FIELDS) for trait in traits],
        "gear": [
            _naming(item) | _fields(item, layout.GEAR_FIELDS) | {"skill": trait_keys.get(item.skill_id)}
            for item in campaign.gear.order_by("pk")
        ],
        "characters": _characters(campaign),
        "fights": [_fight(fight) for fight in Fight.objects.filter(campaign=campaign).order_by("pk")],
    }


def _fields(row: object, names: Iterable[str]) -> Part:
    return {name: getattr(row, name) for name in names}


def _naming(row: Named) -> Part:
    return {"key": row.key, "name": row.names, "retired": row.retired}


def _characters(campaign: Campaign) -> list[Part]:
    def by_character(rows: QuerySet[Any], own: Iterable[str], linked: str = "") -> dict[int, list[Part]]:
        columns = ({linked: f"{linked}__key"} if linked else {}) | {name: name for name in own}
        found = defaultdict(list)
        chosen = rows.filter(character__campaign=campaign).order_by("pk")
        for character, *values in chosen.values_list("character", *columns.values()):
            found[character].append(dict(zip(columns, values, strict=True)))
        return found

    ratings = by_character(Rating.objects.all(), layout.RATING_FIELDS, "trait")
    carried = by_character(Carried.objects.all(), ["readied"], "gear")
    conditions = by_character(Condition.objects.all(), layout.CONDITION_FIELDS)
    pins = by_character(Pin.objects.all(), ["side"])
    characters = list(campaign.characters.order_by("pk"))
    keys: dict[int | None, str] = {each.pk: each.key for each in characters}
    return [
        _fields(each, layout.CHARACTER_FIELDS)
        | {
            "copy_of": keys.get(each.copy_of_id),
            "ratings": ratings[each.pk],
            "carried": carried[each.pk],
            "conditions": conditions[each.pk],
            "pins": [{name: value for name, value in pin["side"].items() if name != "who"} for pin in pins[each.pk]],
        }
        for each in characters
    ]


def _fight(fight: Fight) -> Part:
    order = fight.order
    written = asdict(order) | {"fighters": [asdict(fighter) for fighter in order.fighters]}
    return _fields(fight, ("key", "name", "status", "roster")) | {
        "order": written if fight.state else None,
        "started_by": fight.started_by or None,
    }


def _journal(campaign: Campaign, newest: int) -> Iterator[Part]:
    past = campaign.entries.filter(pk__lte=newest).order_by("pk")
    undos: dict[int | None, str] = dict(past.filter(kind="undo").values_list("pk", "key"))
    # The name of an account is half of a login.
    accounts = set(User.objects.values_list("username", flat=True))
    for row in past.values(
        "key", "kind", "format", "created", "actor", "audience", "undone_by", "facts", "told"
    ).iterator():
        yield entries.written(
            {
                "key": row["key"],
                "kind": row["kind"],
                "format": row["format"],
                "at": row["created"],
                "by": "" if row["actor"] in accounts else row["actor"],
                "audience": row["audience"],
                "undone_by": undos.get(row["undone_by"]),
                "facts": row["facts"],
                "told": row["told"],
            }
        )
