"""Adding, changing, reordering and retiring a campaign's traits and gear, each as one journal entry."""

from copy import copy
from typing import Any, Literal, TypeVar

from django.db.models import Max
from django.dispatch import receiver

from campaign import dice, journal
from campaign.journal import Author, Recording, invariants
from campaign.journal.restoration import restoring
from campaign.models import Campaign, Gear, Rating, Trait
from campaign.models.facts import Facts, Group
from campaign.models.order import move
from campaign.refusal import Invalid, Refusal, gettext_noop
from campaign.sheets import validation
from campaign.sheets.values import FieldChange, Values
from campaign.stored import Key, Names

Row = TypeVar("Row", Trait, Gear)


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


def save_trait(author: Author, key: str | None, changes: Values) -> Trait:
    """With no key, a new trait. `changes` holds the model's fields, or `name` for both languages."""
    campaign = author.campaign
    with journal.record(author) as recording:
        if key:
            trait = _stored(Trait, campaign, key)
        else:
            last = campaign.traits.aggregate(last=Max("order"))["last"] or 0
            trait = Trait(campaign=campaign, order=last + 1)
        before = copy(trait)
        _change(recording, trait, changes)
        trait.save()
        keep_on_existing_sheets(before, trait)
        recording.discard_if_unchanged()
    return trait


def save_gear(author: Author, key: str | None, changes: Values) -> Gear:
    """As `save_trait`; `skill` is a trait's key, or empty."""
    campaign = author.campaign
    with journal.record(author) as recording:
        gear = _stored(Gear, campaign, key) if key else Gear(campaign=campaign)
        if "skill" in changes:
            changes = changes | {"skill": _stored(Trait, campaign, changes["skill"]) if changes["skill"] else None}
        if changes.get("dice"):
            changes = changes | {"dice": str(dice.parse(changes["dice"]))}
        _change(recording, gear, changes)
        gear.save()
        recording.discard_if_unchanged()
    return gear


def move_trait(author: Author, key: str, *, up: bool) -> None:
    """Swap it with its neighbour among the traits in use of its kind and group."""
    with journal.record(author) as recording:
        trait = _stored(Trait, author.campaign, key)
        siblings = list(author.campaign.traits.filter(kind=trait.kind, group=trait.group, retired=False))
        if trait in siblings:
            move(siblings, trait, up=up)
        recording.facts = TraitEdit(action="moved", key=trait.key, name=Names(**trait.names))
        recording.discard_if_unchanged()


def _change(recording: Recording, row: Trait | Gear, changes: Values) -> None:
    if row.pk and changes.get("kind", row.kind) != row.kind:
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
    kind = TraitEdit if isinstance(row, Trait) else GearEdit
    recording.facts = kind.model_validate({"action": action, "key": row.key, "name": row.names, "changes": described})


def _as_fact(row: Trait | Gear, field: str) -> Any:
    value = row if field == "name" else getattr(row, field)
    return value.names if isinstance(value, Trait | Gear) else value


def _stored(model: type[Row], campaign: Campaign, key: str) -> Row:
    row = model.objects.filter(campaign=campaign, key=key).first()
    if row is None:
        raise Refusal(gettext_noop("This trait or item no longer exists."))
    return row


def keep_on_existing_sheets(before: Trait, trait: Trait) -> None:
    """Writes the old default on them. If the range no longer allows it, that is refused like any other rating."""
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
    """For the sheets made since the edit. Older ones still have the ratings that the edit gave them."""
    for before in Trait.objects.filter(pk=row):
        restored = copy(before)
        vars(restored).update(values)
        keep_on_existing_sheets(before, restored)


def _unrated_score(trait: Trait) -> tuple[int, int]:
    return trait.default, trait.default if trait.is_gauge and trait.starts_full else 0
