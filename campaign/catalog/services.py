"""A GM adds, changes, reorders and retires traits, gear and the headings of lists, each as one journal entry."""

from copy import copy
from functools import partial
from typing import Any, Literal, TypeVar, cast

from django.db.models import Max
from django.dispatch import receiver

from campaign import dice, journal
from campaign.journal import Author, invariants
from campaign.journal.restoration import restoring
from campaign.models import Campaign, Gear, Heading, Rating, Trait
from campaign.models.facts import Facts, Group
from campaign.models.named import Named
from campaign.models.order import move
from campaign.refusal import Invalid, Refusal, gettext_noop, or_refuse
from campaign.sheets import validation
from campaign.sheets.values import FieldChange, Values
from campaign.stored import Key, Names

Row = TypeVar("Row", bound=Trait | Gear | Heading)


class CatalogEdit(Facts):
    GROUP = Group.UPKEEP

    action: Literal["added", "edited", "moved", "retired", "restored"]
    key: Key
    name: Names
    changes: tuple[FieldChange, ...] = ()


class TraitEdit(CatalogEdit):
    KIND = "trait"


class GearEdit(CatalogEdit):
    KIND = "gear"


class HeadingEdit(CatalogEdit):
    KIND = "heading"


_EDITS: dict[type[Named], type[CatalogEdit]] = {Trait: TraitEdit, Gear: GearEdit, Heading: HeadingEdit}


def find_row(model: type[Row], campaign: Campaign, key: str) -> Row:
    gone = gettext_noop("This trait or item no longer exists.")
    row: Any = model.objects.filter(campaign=campaign, key=key).first()
    return cast("Row", or_refuse(row, gettext_noop("This list no longer exists.") if model is Heading else gone))


def save_row(model: type[Row], author: Author, key: str | None, changes: Values) -> Row:
    """Change the row with this key, or add one if there is no key.

    `changes` holds the model's fields. Its `name` replaces those of both languages, and its `skill` is a trait's key.
    """
    campaign = author.campaign
    with journal.record(author) as recording:
        row = find_row(model, campaign, key) if key else model(campaign=campaign)
        if not key and not isinstance(row, Gear):
            row.order = model.objects.filter(campaign=campaign).aggregate(last=Max("order", default=0))["last"] + 1
        if "skill" in changes:
            changes = changes | {"skill": find_row(Trait, campaign, changes["skill"]) if changes["skill"] else None}
        if changes.get("dice"):
            changes = changes | {"dice": str(dice.parse(changes["dice"]))}
        before = copy(row)
        recording.facts = _change(row, changes)
        row.save()
        if isinstance(before, Trait) and isinstance(row, Trait):
            keep_on_existing_sheets(before, row)
        recording.discard_if_unchanged()
    return row


def move_row(model: type[Trait | Heading], author: Author, key: str, *, up: bool) -> None:
    """Swap the row with its neighbour among those in use. A trait stays within its kind and group."""
    with journal.record(author) as recording:
        row = find_row(model, author.campaign, key)
        alike = {"kind": row.kind, "group": row.group} if isinstance(row, Trait) else {}
        if row in (siblings := list(model.objects.filter(campaign=author.campaign, retired=False, **alike))):
            move(siblings, row, up=up)
        recording.facts = _EDITS[model](action="moved", key=row.key, name=Names(**row.names))
        recording.discard_if_unchanged()


save_trait, move_trait = partial(save_row, Trait), partial(move_row, Trait)
save_heading, move_heading = partial(save_row, Heading), partial(move_row, Heading)
save_gear = partial(save_row, Gear)


def _change(row: Named, changes: Values) -> CatalogEdit:
    if row.pk and "kind" in changes and changes["kind"] != _as_fact(row, "kind"):
        raise Invalid({"kind": Refusal(gettext_noop("The kind cannot change: retire this one and add another."))})
    described = []
    for field, value in changes.items():
        before = _as_fact(row, field)
        if field != "name":
            setattr(row, field, value)
        elif value != row.name:
            row.name_fr = row.name_en = value
        if (after := _as_fact(row, field)) != before:
            described.append({"field": field, "before": before, "after": after})
    if row.pk is None:
        action, described = "added", []
    elif [change["field"] for change in described] == ["retired"]:
        action, described = "retired" if row.retired else "restored", []
    else:
        action = "edited"
    validation.require(validation.field_problems(row))
    return _EDITS[type(row)].model_validate({"action": action, "key": row.key, "name": row.names, "changes": described})


def _as_fact(row: Named, field: str) -> Any:
    value = row if field == "name" else getattr(row, field)
    return value.names if isinstance(value, Named) else value


def keep_on_existing_sheets(before: Trait, trait: Trait) -> None:
    """Write the trait's old default on the sheets that do not rate it, so that a new default leaves them as they are.

    If the range no longer allows the old one, that is refused like any other rating.
    """
    value, current = _unrated_score(before)
    if before.pk and (value, current) != _unrated_score(trait):
        # Spent copies of a foe are on no list, so the GM could not change theirs.
        sheets = trait.campaign.characters.exclude(archived=True, copy_of__isnull=False)
        unrated = sheets.exclude(ratings__trait=trait).values_list("pk", flat=True)
        kept = [Rating(character_id=pk, trait=trait, value=value, current=current) for pk in unrated]
        Rating.objects.bulk_create(kept)
        # The trait answers for them: its form is the one that shows the refusal.
        invariants.excuse(kept)


@receiver(restoring, sender=Trait)
def _keep_through_undo(row: int, values: Values, **_: Any) -> None:
    """Keep the default on the sheets made since the undone edit. Older ones have the ratings that it gave them."""
    for before in Trait.objects.filter(pk=row):
        restored = copy(before)
        vars(restored).update(values)
        keep_on_existing_sheets(before, restored)


def _unrated_score(trait: Trait) -> tuple[int, int]:
    return trait.default, trait.default if trait.is_gauge and trait.starts_full else 0
