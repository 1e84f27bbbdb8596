"""Importing a file of sheets: it is read with no lock held, and written as one journal entry."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db import connection
from django.db.models import Max, Q
from django.template import engines
from django.urls import reverse
from django.utils.translation import gettext

from campaign import journal
from campaign.batches import by_weight
from campaign.hosting.sharing import leaving_a_gap
from campaign.journal import Author, Recording
from campaign.journal.recorder import Interrupted, extend, refuse_repeat
from campaign.models import Campaign, Carried, Change, Character, Entry, Gear, Heading, Line, Rating, SavedSpell, Trait
from campaign.models.facts import Facts, Group, kinds_in
from campaign.models.keys import new_key
from campaign.sheet_files.importing.planner import Arrival
from campaign.sheet_files.importing.plans import ImportPlan, SheetFile, plan_import
from campaign.sheet_files.importing.preview import digest_of
from campaign.sheets.catalog import Catalog
from campaign.sheets.rows import RATING_FIELDS
from campaign.sheets.values import Hold, Values
from campaign.stored import Count, Flag, Who

_BATCH = 500
# Writing is weighed in new ratings. A sheet's own row, with its change and its index, takes as long as twenty.
_SHEET_WEIGHT, _STEP, _AT_ONCE = 20, 1000, 6000
_NAMED_IN_JOURNAL = 8
_LINE_FIELDS = ("number", "note", "gm_only")
# A row, and what its fields held before.
_Changed = tuple[Any, Values]


class Import(Facts):
    KIND, GROUP = "import", Group.UPKEEP

    created: Count
    updated: Count
    traits: Count
    # The first few are named, and the others counted.
    characters: tuple[Who, ...]
    others: Count
    unfinished: Flag = False


class StalePreview(Exception):
    """The import would not do what its preview showed."""


def import_sheets(author: Author, source: SheetFile, previewed: str | None = None) -> ImportPlan:
    """`previewed` is the digest of the plan that the GM saw. A long import is written in steps.

    After each one, its entry says what is written so far, and can undo it.
    """
    refuse_repeat(author)
    watch = _Watch(author.campaign)
    plan = plan_import(author.campaign, source)
    if previewed is not None and previewed != digest_of(plan):
        raise StalePreview
    # Writing needs the routes and the templates, and a new process would load them under the lock, for 150 ms.
    reverse("home")
    engines.all()
    steps, written, entry = _steps(plan), list[Arrival](), None
    for step in steps:
        written += step
        # Only a whole import uses up the token, or one that was cut short would pass for done when it is sent again.
        writer = author if step is steps[-1] else replace(author, token=new_key())
        facts = _facts(replace(plan, arrivals=written)).model_copy(update={"unfinished": step is not steps[-1]})
        part = replace(plan, new_traits=[], new_headings=[], new_gear=[]) if entry else plan
        try:
            with leaving_a_gap(), extend(writer, entry) if entry else journal.record(writer) as recording:
                watch.require_calm(entry)
                write_sheets(recording, replace(part, arrivals=step))
                recording.facts = facts
                recording.discard_if_unchanged()
        except StalePreview:
            if entry:
                raise Interrupted(gettext("Something was edited or undone meanwhile.")) from None
            # Nothing is written yet, so the file is planned again against the campaign as it now is.
            return import_sheets(author, source, previewed)
        entry = recording.entry
    return plan


class _Watch:
    """A plan holds only as long as nobody else changes the campaign's own rows, or undoes anything."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign
        self._entry = campaign.entries.aggregate(last=Max("pk", default=0))["last"]
        # Another long import adds changes to an entry that is older.
        recent = campaign.entries.filter(kind=Import.KIND).order_by("-pk")[:1]
        self._imported = Change.objects.filter(entry__in=list(recent.values_list("pk", flat=True)))
        self._changes = self._imported.count()

    def require_calm(self, own: Entry | None = None) -> None:
        later = self._campaign.entries.filter(pk__gt=own.pk if own else self._entry)
        meddling = later.filter(Q(changes__model__startswith="campaign.") | Q(kind__in=kinds_in(Group.UNDOS)))
        if meddling.exists() or (not own and self._imported.count() != self._changes):
            raise StalePreview


def _steps(plan: ImportPlan) -> list[list[Arrival]]:
    changing = [*plan.created, *plan.updated]
    weights = [
        _SHEET_WEIGHT + len(each.ratings) * (1 if each.is_new else 10) + 3 * len(each.lines) for each in changing
    ]
    return by_weight(changing, weights, step=_STEP, at_once=_AT_ONCE) or [[]]


def _facts(plan: ImportPlan) -> Import:
    created, updated = plan.created, plan.updated
    named = tuple(arrival.character.who for arrival in (created + updated)[:_NAMED_IN_JOURNAL])
    others = len(created) + len(updated) - len(named)
    return Import(
        created=len(created), updated=len(updated), traits=len(plan.new_traits), characters=named, others=others
    )


def write_sheets(recording: Recording, plan: ImportPlan) -> None:
    catalog, created, updated = plan.catalog, plan.created, plan.updated
    Trait.objects.bulk_create(plan.new_traits)
    Gear.objects.bulk_create(plan.new_gear)
    _create(recording, created, catalog)
    _update(recording, updated, catalog)
    _write_lines(recording, plan)
    spells = [
        SavedSpell(character_id=arrival.character.pk, name=name, spheres=spheres)
        for arrival in plan.arrivals
        for name, spheres in arrival.spells.items()
    ]
    SavedSpell.objects.bulk_create(spells, batch_size=_BATCH)


def _create(recording: Recording, arrivals: list[Arrival], catalog: Catalog) -> None:
    Character.objects.bulk_create([arrival.character for arrival in arrivals], batch_size=_BATCH)
    # Undoing a character's creation takes these rows with it, so the journal need not keep each one.
    with journal.unrecorded():
        _insert_ratings(arrivals, catalog)
        carried = [
            Carried(character=arrival.character, gear=catalog.gear[key], readied=hold == Hold.READIED)
            for arrival in arrivals
            for key, hold in _holds(arrival).items()
        ]
        Carried.objects.bulk_create(carried, batch_size=_BATCH)
    recording.use(*(catalog.traits[key] for key in {key for arrival in arrivals for key in arrival.ratings}))
    recording.use(*(catalog.gear[key] for key in {key for arrival in arrivals for key in _holds(arrival)}))


def _insert_ratings(arrivals: list[Arrival], catalog: Catalog) -> None:
    """In plain SQL: a large file has 100,000 of them, and the campaign is locked meanwhile."""
    columns = ", ".join(map(connection.ops.quote_name, ("character_id", "trait_id", *RATING_FIELDS)))
    statement = f"INSERT INTO {Rating._meta.db_table} ({columns}) VALUES (%s, %s, %s, %s, %s)"  # noqa: S608
    rows = [
        (arrival.character.pk, catalog.traits[key].pk, *figures)
        for arrival in arrivals
        for key, figures in arrival.ratings.items()
    ]
    with connection.cursor() as cursor:
        cursor.executemany(statement, rows)


def _save(recording: Recording, changed: Sequence[_Changed]) -> None:
    """One query for each field saves them all."""
    by_field = defaultdict(list)
    for row, before in changed:
        recording.saw(row, before, {name: getattr(row, name) for name in before})
        for name in (each for each in before if before[each] != getattr(row, each)):
            by_field[name].append(row)
    with journal.unrecorded():
        for name, rows in by_field.items():
            type(rows[0]).objects.bulk_update(rows, [name], batch_size=_BATCH)


def _set(row: Rating | Line, names: Sequence[str], values: Sequence[object]) -> _Changed:
    before = {name: getattr(row, name) for name in names}
    vars(row).update(zip(names, values, strict=True))
    return row, before


def _update(recording: Recording, arrivals: list[Arrival], catalog: Catalog) -> None:
    rows = Rating.objects.filter(character__in=[arrival.character for arrival in arrivals])
    stored = {(row.character_id, row.trait_id): row for row in rows}
    characters, ratings, missing = [], list[_Changed](), list[_Changed]()
    for arrival in arrivals:
        character = arrival.character
        before = {name: arrival.before[name] for name in arrival.changed if "." not in name}
        characters.append((character, before | {"version": character.version}))
        character.version = new_key()
        for key, figures in arrival.ratings.items():
            recording.use(trait := catalog.traits[key])
            row = stored.get((character.pk, trait.pk)) or Rating(character_id=character.pk, trait_id=trait.pk)
            (ratings if row.pk else missing).append(_set(row, RATING_FIELDS, figures))
    _save(recording, characters)
    Rating.objects.bulk_create(row for row, _ in missing)
    _save(recording, ratings)
    _update_carried(arrivals, catalog)


def _update_carried(arrivals: list[Arrival], catalog: Catalog) -> None:
    rows = Carried.objects.filter(character__in=[arrival.character for arrival in arrivals])
    stored = {(row.character_id, row.gear_id): row for row in rows}
    missing = []
    for arrival in arrivals:
        for key, hold in _holds(arrival).items():
            gear, readied = catalog.gear[key], hold == Hold.READIED
            row = stored.get((arrival.character.pk, gear.pk))
            if row is None:
                missing.append(Carried(character=arrival.character, gear=gear, readied=readied))
            elif hold == Hold.NONE:
                row.delete()
            else:
                row.readied = readied
                row.save()
    Carried.objects.bulk_create(missing)


def _write_lines(recording: Recording, plan: ImportPlan) -> None:
    Heading.objects.bulk_create(plan.new_headings)
    first: list[Line] = []
    added: list[Line] = []
    changed = []
    for arrival in plan.arrivals:
        for line, row in arrival.lines:
            if row is None:
                fields = line._asdict() | {"heading": plan.headings[line.heading]}
                (first if arrival.is_new else added).append(Line(character_id=arrival.character.pk, **fields))
            else:
                changed.append(_set(row, _LINE_FIELDS, line[2:]))
    _save(recording, changed)
    Line.objects.bulk_create(added, batch_size=_BATCH)
    # A new character's lines go with its creation.
    with journal.unrecorded():
        Line.objects.bulk_create(first, batch_size=_BATCH)
    recording.use(*{row.heading for row in first})


def _holds(arrival: Arrival) -> dict[str, str]:
    return {name.removeprefix("gear."): hold for name, hold in arrival.changed.items() if name.startswith("gear.")}
