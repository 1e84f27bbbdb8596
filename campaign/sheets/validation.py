"""The checks that span fields or rows, shared by the forms, the admin site and the importer.

Each takes a row as it is about to be saved and returns its problems by field name. The bounds of a single field are
the model's own validators.
"""

from collections.abc import Iterable

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db.models import ForeignKey, Model, TextField

from campaign import limits
from campaign.models import Carried, Character, Gear, Rating, Trait
from campaign.models.gear import BARE_HANDS
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.copies import require_room
from campaign.starters import STARTERS

Problems = dict[str, Refusal]

_NAME_TAKEN = gettext_noop("The name “%(name)s” is already in use.")
_FIXED_KIND = gettext_noop("The kind cannot change: retire this one and add another.")


class Invalid(Refusal):
    """Reads as its first problem; a form shows each beside its field."""

    def __init__(self, problems: Problems) -> None:
        first = next(iter(problems.values()))
        super().__init__(first.message, **first.details)
        self.problems = problems


def require(problems: Problems) -> None:
    if problems:
        raise Invalid(problems)


def field_problems(row: Model) -> Problems:
    """What the model's own validators say, for values that came through no form."""
    try:
        row.clean_fields(exclude=[field.name for field in row._meta.fields if field.is_relation])
    except ValidationError as error:
        return {name: Refusal("%(problem)s", problem=found[0]) for name, found in error.message_dict.items()}
    # Django leaves the length of a long text to forms.
    too_long = gettext_noop("A note holds at most %(limit)s characters.")
    return {
        field.name: Refusal(too_long, limit=field.max_length)
        for field in row._meta.fields
        if isinstance(field, TextField) and field.max_length and len(getattr(row, field.name)) > field.max_length
    }


def character_problems(character: Character, *, for_player: bool = False) -> Problems:
    problems: Problems = {}
    others = Character.objects.filter(campaign=character.campaign, archived=False)
    stored_name = others.filter(pk=character.pk).values_list("name", flat=True).first()
    # A name that stays as it was is never refused: a player may have taken a hidden character's without knowing.
    if not character.archived and (stored_name is None or fold(stored_name) != fold(character.name)):
        rivals = others.filter(hidden=False) if for_player else others
        if fold(character.name) in map(fold, rivals.values_list("name", flat=True)):
            problems["name"] = Refusal(_NAME_TAKEN, name=character.name)
    problems |= contradictions(character)
    if character.pk is None:
        try:
            require_room(character.campaign)
        except Refusal as full:
            problems[NON_FIELD_ERRORS] = full
    return problems


def contradictions(character: Character) -> Problems:
    """Between a character's own fields."""
    problems: Problems = {}
    if character.vitality > character.max_vitality:
        problems["vitality"] = Refusal(
            gettext_noop("Vitality cannot be above its maximum, %(maximum)s."), maximum=character.max_vitality
        )
    if character.is_player and character.hidden:
        problems["hidden"] = Refusal(gettext_noop("A player character cannot be hidden."))
    return problems


def rating_problems(rating: Rating) -> Problems:
    trait = rating.trait
    if trait.campaign_id != rating.character.campaign_id:
        return {"trait": Refusal(gettext_noop("This trait belongs to another campaign."))}
    if not trait.minimum <= rating.value <= trait.maximum:
        message = gettext_noop("%(trait)s goes from %(minimum)s to %(maximum)s.")
        return {"value": Refusal(message, trait=trait, minimum=trait.minimum, maximum=trait.maximum)}
    if trait.is_gauge and rating.current > rating.value:
        message = gettext_noop("%(trait)s cannot be above its maximum, %(maximum)s.")
        return {"current": Refusal(message, trait=trait, maximum=rating.value)}
    return {}


def carried_problems(carried: Iterable[Carried]) -> Problems:
    """`carried` is all that one character carries."""
    rows = list(carried)
    if any(row.gear.campaign_id != row.character.campaign_id for row in rows):
        return {"gear": Refusal(gettext_noop("This item belongs to another campaign."))}
    if sum(row.readied and row.gear.is_weapon for row in rows) > 1:
        return {"readied": Refusal(gettext_noop("Only one weapon can be in hand."))}
    return {}


def trait_problems(trait: Trait) -> Problems:
    traits = list(Trait.objects.filter(campaign=trait.campaign))
    stored = next((other for other in traits if other.pk == trait.pk), None)
    problems = _name_problems(trait, stored, traits) | _range_problems(trait)
    if stored is None:
        if len(traits) >= limits.TRAITS:
            message = gettext_noop("A campaign holds at most %(limit)s traits.")
            problems[NON_FIELD_ERRORS] = Refusal(message, limit=limits.TRAITS)
        return problems
    if trait.kind != stored.kind:
        problems["kind"] = Refusal(_FIXED_KIND)
    starter = STARTERS[trait.campaign.system]
    needed = trait.key in (*starter.initiative, *starter.attack, *starter.dodge)
    relied_on = Refusal(gettext_noop("Attacks, dodges or initiative rely on %(trait)s."), trait=trait)
    if needed and trait.group != stored.group and stored.group in starter.action:
        problems["group"] = relied_on
    if trait.retired and not stored.retired:
        if needed or _is_named_by_rules(trait):
            problems["retired"] = relied_on
        elif weapon := Gear.objects.filter(skill=trait, retired=False).first():
            message = gettext_noop("%(weapon)s uses this skill. Give that weapon another one first.")
            problems["retired"] = Refusal(message, weapon=weapon)
    return problems


def gear_problems(gear: Gear) -> Problems:
    items = list(Gear.objects.filter(campaign=gear.campaign))
    stored = next((other for other in items if other.pk == gear.pk), None)
    problems = _name_problems(gear, stored, items)
    if stored is None and len(items) >= limits.GEAR:
        message = gettext_noop("A campaign holds at most %(limit)s weapons and pieces of armour.")
        problems[NON_FIELD_ERRORS] = Refusal(message, limit=limits.GEAR)
    if stored and gear.kind != stored.kind:
        problems["kind"] = Refusal(_FIXED_KIND)
    if gear.key == BARE_HANDS and gear.retired:
        problems["retired"] = Refusal(gettext_noop("Everyone has bare hands: they cannot be retired."))
    if gear.is_weapon and not gear.dice.strip():
        problems["dice"] = Refusal(gettext_noop("A weapon needs damage dice, such as 2D6-1."))
    if gear.skill and (gear.skill.campaign_id != gear.campaign_id or gear.skill.kind != Trait.Kind.SKILL):
        problems["skill"] = Refusal(gettext_noop("Choose one of this campaign's skills."))
    return problems


def _name_problems(row: Trait | Gear, stored: Trait | Gear | None, everything: Iterable[Trait | Gear]) -> Problems:
    """Names match in either language, so they must differ in both."""
    if row.retired or (stored and not stored.retired and stored.names == row.names):
        return {}
    taken = {
        fold(name) for other in everything if other != stored and not other.retired for name in other.names.values()
    }
    return {f"name_{code}": Refusal(_NAME_TAKEN, name=name) for code, name in row.names.items() if fold(name) in taken}


def _range_problems(trait: Trait) -> Problems:
    if trait.minimum > trait.maximum:
        return {"maximum": Refusal(gettext_noop("The maximum cannot be under the minimum."))}
    # A start of 0 stands for the minimum.
    if trait.start and not trait.minimum <= trait.start <= trait.maximum:
        return {"start": Refusal(gettext_noop("The value on a new sheet must be between the minimum and the maximum."))}
    if trait.pk is None:
        return {}
    ratings = Rating.objects.filter(trait=trait).select_related("character")
    message = gettext_noop("%(name)s has %(value)s in this trait. Change that sheet first.")
    outside = {"minimum": ratings.filter(value__lt=trait.minimum), "maximum": ratings.filter(value__gt=trait.maximum)}
    return {
        bound: Refusal(message, name=rating.character.name, value=rating.value)
        for bound, stranded in outside.items()
        if (rating := stranded.first())
    }


def _is_named_by_rules(trait: Trait) -> bool:
    """Whether a row of another app, such as the house rules' initiative pair, points to this trait."""
    links = (getattr(relation, "field", None) for relation in Trait._meta.get_fields(include_hidden=True))
    return any(
        link.model._base_manager.filter(**{link.name: trait}).exists()
        for link in links
        if isinstance(link, ForeignKey) and link.model._meta.app_label != Trait._meta.app_label
    )
