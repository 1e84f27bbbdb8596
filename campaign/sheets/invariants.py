"""These must hold of a campaign's sheets. The plain functions also judge the unsaved rows of an import's preview."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from django.db.models import Count, F, Q, QuerySet

from campaign import limits
from campaign.journal.invariants import Breach, Problem, Row, Scope, invariant, too_many
from campaign.models import Carried, Character, Condition, Gear, Rating, Trait
from campaign.names import fold
from campaign.refusal import NAME_TAKEN, Refusal, gettext_noop


def contradictions(character: Character) -> Iterator[Breach]:
    if character.vitality > character.max_vitality:
        message = gettext_noop("Vitality cannot be above its maximum, %(maximum)s.")
        yield [Problem(character, "vitality", Refusal(message, maximum=character.max_vitality), strict=True)]
    elif character.track.lethal < 0:
        message = gettext_noop("There are more marks than boxes lost.")
        yield [Problem(character, "bashing" if character.bashing else "aggravated", Refusal(message), strict=True)]
    if character.killed and character.vitality:
        yield [Problem(character, "killed", Refusal(gettext_noop("The dead have no vitality left.")), strict=True)]
    if character.is_player and character.hidden:
        message = gettext_noop("A player character cannot be hidden.")
        yield [Problem(character, "hidden", Refusal(message), strict=True)]


def out_of_range(rating: Rating) -> Iterator[Breach]:
    trait = rating.trait
    if not trait.minimum <= rating.value <= trait.maximum:
        on_sheet = gettext_noop("%(trait)s goes from %(minimum)s to %(maximum)s.")
        on_trait = gettext_noop("%(name)s has %(value)s in this trait. Change that sheet first.")
        bound = "minimum" if rating.value < trait.minimum else "maximum"
        yield [
            Problem(rating, "value", Refusal(on_sheet, trait=trait, minimum=trait.minimum, maximum=trait.maximum)),
            Problem(trait, bound, Refusal(on_trait, name=rating.character.name, value=rating.value)),
        ]


def excess_points(rating: Rating) -> Iterator[Breach]:
    trait = rating.trait
    if rating.current and not trait.is_gauge:
        message = gettext_noop("%(trait)s is not a gauge, so it has no points.")
        yield [Problem(rating, "current", Refusal(message, trait=trait))]
    elif rating.current > rating.value:
        message = gettext_noop("%(trait)s cannot be above its maximum, %(maximum)s.")
        yield [Problem(rating, "current", Refusal(message, trait=trait, maximum=rating.value), strict=True)]


def full_hands(readied: Iterable[Carried]) -> Iterator[Breach]:
    """`readied` is what one character wears and holds."""
    if len(weapons := [row for row in readied if row.gear.is_weapon]) > 1:
        yield [Problem(row, "readied", Refusal(gettext_noop("Only one weapon can be in hand."))) for row in weapons]


@invariant({Character: "vitality max_vitality bashing aggravated killed is_player hidden"})
def characters_make_sense(scope: Scope) -> Iterator[Breach]:
    for character in scope.rows(Character):
        yield from contradictions(character)


@invariant({Character: "name archived"})
def characters_have_their_own_names(scope: Scope) -> Iterator[Breach]:
    """`hidden` is not watched: a foe whose name a player has taken, unknowingly, must still be able to show itself."""
    bearers = defaultdict(list)
    for pk, name in scope.all(Character).filter(archived=False).values_list("pk", "name"):
        bearers[fold(name)].append(pk)
    for pks in bearers.values():
        if len(pks) > 1:
            namesakes = scope.all(Character).filter(pk__in=pks).order_by("-pk")
            secret = sum(not each.hidden for each in namesakes) < 2
            yield [Problem(each, "name", Refusal(NAME_TAKEN, name=each.name), secret=secret) for each in namesakes]


@invariant({Character: "archived"})
def characters_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    """Spent copies of a foe do not count: a long campaign would run out of room."""
    counted = scope.all(Character).exclude(archived=True, copy_of__isnull=False)
    if counted.count() > limits.CHARACTERS:
        message = gettext_noop("A campaign holds at most %(limit)s characters.")
        yield too_many(counted.filter(archived=False).order_by("-pk"), message, limits.CHARACTERS)


@invariant({Rating: "value", Trait: "minimum maximum"})
def ratings_are_in_range(scope: Scope) -> Iterator[Breach]:
    for rating in _ratings(scope, Q(value__lt=F("trait__minimum")) | Q(value__gt=F("trait__maximum"))):
        yield from out_of_range(rating)


@invariant({Rating: "value current"})
def points_fit_in_a_gauge(scope: Scope) -> Iterator[Breach]:
    for rating in _ratings(scope, Q(current__gt=0) & (Q(current__gt=F("value")) | ~Q(trait__kind=Trait.Kind.GAUGE))):
        yield from excess_points(rating)


@invariant({Rating: "speciality"})
def only_skills_have_specialities(scope: Scope) -> Iterator[Breach]:
    for rating in _ratings(scope, ~Q(speciality="") & ~Q(trait__kind=Trait.Kind.SKILL)):
        message = gettext_noop("%(trait)s is not a skill, so it has no speciality.")
        yield [Problem(rating, "speciality", Refusal(message, trait=rating.trait))]


@invariant({Carried: "readied"})
def one_weapon_is_in_hand(scope: Scope) -> Iterator[Breach]:
    in_hand = scope.on_sheets(Carried).filter(readied=True, gear__kind=Gear.Kind.WEAPON)
    for rows in sheets_with_more_than(1, in_hand.select_related("gear")):
        yield from full_hands(rows)


@invariant({Condition: "character"})
def conditions_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    for rows in sheets_with_more_than(limits.CONDITIONS, scope.on_sheets(Condition)):
        yield too_many(rows, gettext_noop("A character has at most %(limit)s conditions."), limits.CONDITIONS)


def _ratings(scope: Scope, suspect: Q) -> QuerySet[Rating]:
    """The database picks out the suspect ratings, since a large campaign has a hundred thousand."""
    return scope.on_sheets(Rating).filter(suspect).select_related("trait", "character").order_by("pk")


def sheets_with_more_than(limit: int, rows: QuerySet[Row]) -> Iterator[Iterator[Row]]:
    crowded = rows.values("character").annotate(count=Count("pk")).filter(count__gt=limit).values("character")
    found = rows.filter(character__in=crowded).select_related("character").order_by("character", "pk")
    return (group for _, group in groupby(found, attrgetter("character_id")))
