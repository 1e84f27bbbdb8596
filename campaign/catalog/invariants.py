from collections import defaultdict
from collections.abc import Iterable, Iterator

from campaign import limits
from campaign.journal.invariants import Breach, Problem, Scope, invariant, too_many
from campaign.models import Gear, Heading, Trait
from campaign.models.gear import BARE_HANDS
from campaign.models.named import Named
from campaign.names import fold
from campaign.refusal import NAME_TAKEN, Refusal, gettext_noop
from campaign.sheets.catalog import TOO_MUCH_GEAR
from campaign.sheets.new_campaign import starter_traits
from campaign.starters import STARTERS

RELIED_ON = gettext_noop("Attacks, dodges or initiative rely on %(trait)s.")
_NEEDED = gettext_noop("The rules need “%(key)s”, in use and as in the starter set.")


def name_clashes(rows: Iterable[Named]) -> Iterator[Breach]:
    """Names match in either language, so they must differ in both."""
    bearers = defaultdict(list)
    for row in rows:
        for code, name in row.names.items():
            if not row.retired:
                bearers[fold(name)].append(Problem(row, f"name_{code}", Refusal(NAME_TAKEN, name=name)))
    return (found[::-1] for found in bearers.values() if found[0].row is not found[-1].row)


@invariant(dict.fromkeys((Trait, Gear, Heading), "name_fr name_en retired"))
def rows_have_their_own_names(scope: Scope) -> Iterator[Breach]:
    for rows in (scope.all(Trait), scope.all(Gear).order_by("pk"), scope.all(Heading)):
        yield from name_clashes(rows)


@invariant(dict.fromkeys((Trait, Gear, Heading), "campaign"))
def rows_are_within_their_limits(scope: Scope) -> Iterator[Breach]:
    for rows, message, limit in (
        (scope.all(Trait), gettext_noop("A campaign holds at most %(limit)s traits."), limits.TRAITS),
        (scope.all(Gear), TOO_MUCH_GEAR, limits.GEAR),
        (scope.all(Heading).reverse(), gettext_noop("A campaign holds at most %(limit)s lists."), limits.HEADINGS),
    ):
        if rows.count() > limit:
            yield too_many(rows, message, limit, strict=True)


@invariant({Trait: "minimum maximum start"})
def ranges_make_sense(scope: Scope) -> Iterator[Breach]:
    for trait in scope.rows(Trait):
        if trait.minimum > trait.maximum:
            message = gettext_noop("The maximum cannot be under the minimum.")
            yield [Problem(trait, "maximum", Refusal(message), strict=True)]
        # A start of 0 stands for the minimum.
        elif trait.start and not trait.minimum <= trait.start <= trait.maximum:
            message = gettext_noop("The value on a new sheet must be between the minimum and the maximum.")
            yield [Problem(trait, "start", Refusal(message), strict=True)]


@invariant({Trait: "kind group retired"})
def the_traits_of_combat_stay(scope: Scope) -> Iterator[Breach]:
    starter = STARTERS[scope.campaign.system]
    keys = {*starter.initiative, *starter.attack, *starter.dodge}
    stored = {trait.key: trait for trait in scope.all(Trait).filter(key__in=keys)}
    for usual in (trait for trait in starter_traits(scope.campaign) if trait.key in keys):
        if (trait := stored.get(usual.key)) is None:
            yield [Problem(scope.campaign, "traits", Refusal(_NEEDED, key=usual.key), strict=True)]
            continue
        for field in ("retired", "kind", *(["group"] if usual.group in starter.action else [])):
            if getattr(trait, field) != getattr(usual, field):
                yield [Problem(trait, field, Refusal(RELIED_ON, trait=trait), strict=True)]


@invariant({Gear: "kind retired"})
def everyone_has_bare_hands(scope: Scope) -> Iterator[Breach]:
    hands = scope.all(Gear).filter(key=BARE_HANDS, kind=Gear.Kind.WEAPON).first()
    if hands is None:
        yield [Problem(scope.campaign, "gear", Refusal(_NEEDED, key=BARE_HANDS), strict=True)]
    elif hands.retired:
        message = gettext_noop("Everyone has bare hands: they cannot be retired.")
        yield [Problem(hands, "retired", Refusal(message), strict=True)]


@invariant({Gear: "kind dice"})
def weapons_have_dice(scope: Scope) -> Iterator[Breach]:
    for gear in scope.rows(Gear):
        if gear.is_weapon and not gear.dice.strip():
            message = gettext_noop("A weapon needs damage dice, such as 2D6-1.")
            yield [Problem(gear, "dice", Refusal(message), strict=True)]


@invariant({Gear: "skill retired", Trait: "kind retired"})
def weapons_use_a_skill_in_use(scope: Scope) -> Iterator[Breach]:
    for gear in scope.all(Gear).select_related("skill"):
        if (skill := gear.skill) is None:
            continue
        if skill.campaign_id != gear.campaign_id or skill.kind != Trait.Kind.SKILL:
            yield [Problem(gear, "skill", Refusal(gettext_noop("Choose one of this campaign's skills.")), strict=True)]
        elif skill.retired and not gear.retired:
            retired = gettext_noop("%(trait)s is retired. Restore that trait, or choose another one.")
            used = gettext_noop("%(weapon)s uses this skill. Give that weapon another one first.")
            yield [
                Problem(gear, "skill", Refusal(retired, trait=skill)),
                Problem(skill, "retired", Refusal(used, weapon=gear)),
            ]
