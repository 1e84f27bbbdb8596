"""What must hold of saved spells. A retired sphere, or one above its caster's rating, is refused only at casting."""

from collections import defaultdict
from collections.abc import Container, Iterator

from campaign import dice, limits
from campaign.journal.invariants import Breach, Problem, Scope, invariant, too_many
from campaign.models import SavedSpell, Trait
from campaign.names import fold
from campaign.refusal import NAME_TAKEN, Refusal, gettext_noop
from campaign.sheets.invariants import sheets_with_more_than


@invariant({SavedSpell: "character"})
def spells_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    message = gettext_noop("A sheet holds at most %(limit)s spells.")
    for rows in sheets_with_more_than(limits.SPELLS, scope.on_sheets(SavedSpell)):
        yield too_many(rows, message, limits.SPELLS, strict=True)


@invariant({SavedSpell: "name"})
def spells_have_their_own_names(scope: Scope) -> Iterator[Breach]:
    bearers = defaultdict(list)
    for spell in scope.on_sheets(SavedSpell).only("name", "character").order_by("-pk"):
        bearers[spell.character_id, fold(spell.name)].append(spell)
    for namesakes in bearers.values():
        if len(namesakes) > 1:
            yield [Problem(each, "name", Refusal(NAME_TAKEN, name=each.name), strict=True) for each in namesakes]


@invariant({SavedSpell: "spheres manner quintessence effect dice condition"})
def spells_make_sense(scope: Scope) -> Iterator[Breach]:
    spheres = set(scope.all(Trait).filter(kind=Trait.Kind.SPHERE).values_list("key", flat=True))
    for spell in scope.rows(SavedSpell):
        for field, refusal in (*_of_spheres(spell, spheres), *_of_effect(spell)):
            yield [Problem(spell, field, refusal, strict=True)]


def _of_spheres(spell: SavedSpell, known: Container[str]) -> Iterator[tuple[str, Refusal]]:
    for key, level in spell.spheres.items():
        if key not in known:
            yield "spheres", Refusal(gettext_noop("“%(key)s” is not one of this campaign's spheres."), key=key)
        elif type(level) is not int or not 1 <= level <= limits.RATING:
            yield "spheres", Refusal(gettext_noop("A sphere's level goes from 1 to %(limit)s."), limit=limits.RATING)
    if not spell.spheres and (spell.quintessence or spell.manner != SavedSpell.Manner.COINCIDENTAL):
        yield "spheres", Refusal(gettext_noop("Name a sphere that the effect uses."))


def _of_effect(spell: SavedSpell) -> Iterator[tuple[str, Refusal]]:
    if not spell.effect:
        if spell.dice or spell.condition:
            yield "effect", Refusal(gettext_noop("Say what the spell does, or leave its dice and condition empty."))
    elif spell.effect == SavedSpell.Effect.CONDITION:
        if not spell.condition.strip():
            yield "condition", Refusal(gettext_noop("Name the condition that the spell gives."))
    elif not spell.dice:
        yield "dice", Refusal(gettext_noop("A spell that wounds or heals needs dice, such as 2D6."))
    try:
        if spell.dice:
            dice.parse(spell.dice)
    except Refusal as refusal:
        yield "dice", refusal
