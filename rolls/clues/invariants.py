from collections.abc import Iterator

from django.db.models import Count, F

from campaign import limits
from campaign.journal.invariants import Breach, Problem, Scope, invariant, too_many
from campaign.models import Clue, Trait
from campaign.models.scenes import CLUE_TRAITS
from campaign.refusal import Refusal, gettext_noop

_TRAITS = " ".join(CLUE_TRAITS)


@invariant({Clue: "scene"})
def clues_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    of_scene = gettext_noop("A scene holds at most %(limit)s clues."), limits.CLUES
    loose = gettext_noop("A campaign holds at most %(limit)s clues outside its scenes."), limits.HANDOUTS
    for scene, count in scope.all(Clue).order_by().values_list("scene").annotate(Count("pk")):
        message, limit = of_scene if scene else loose
        if count > limit:
            yield too_many(scope.all(Clue).filter(scene=scene).reverse(), message, limit, strict=True)


@invariant({Clue: _TRAITS})
def a_clue_names_each_trait_once(scope: Scope) -> Iterator[Breach]:
    for place, name in enumerate(CLUE_TRAITS):
        for earlier in CLUE_TRAITS[:place]:
            for clue in scope.all(Clue).filter(**{name: F(earlier)}):
                yield [Problem(clue, name, Refusal(gettext_noop("Choose two different traits.")), strict=True)]


@invariant({Clue: _TRAITS, Trait: "kind retired"})
def clues_use_traits_that_can_be_rolled(scope: Scope) -> Iterator[Breach]:
    rolled = (Trait.Kind.ATTRIBUTE, Trait.Kind.SKILL)
    unfit = scope.all(Trait).exclude(kind__in=rolled, retired=False)
    for name in CLUE_TRAITS:
        for clue in scope.all(Clue).filter(**{f"{name}__in": unfit}).select_related(name):
            trait = getattr(clue, name)
            used = Refusal(gettext_noop("The clue “%(clue)s” uses this trait. Change its roll first."), clue=clue)
            if trait.kind in rolled:
                retired = gettext_noop("%(trait)s is retired. Restore that trait, or choose another one.")
                yield [Problem(clue, name, Refusal(retired, trait=trait)), Problem(trait, "retired", used)]
            else:
                wrong = Refusal(gettext_noop("Choose an attribute or a skill that is in use."))
                yield [Problem(clue, name, wrong, strict=True), Problem(trait, "kind", used, strict=True)]
