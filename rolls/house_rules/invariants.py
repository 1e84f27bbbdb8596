from collections.abc import Iterator

from django.db.models import Max, Q, QuerySet

from campaign.catalog.invariants import RELIED_ON
from campaign.journal.invariants import Breach, Problem, Scope, invariant, reliances
from campaign.models import Change, Character, Entry, Trait
from campaign.refusal import Refusal, gettext_noop
from campaign.starters import STARTERS
from rolls.house_rules.services import INITIATIVE
from rolls.models.house_rules import RULES, HouseRules

_RULES = HouseRules._meta.label_lower


@invariant({HouseRules: " ".join(INITIATIVE), Trait: "kind retired"})
def initiative_adds_two_traits_in_use(scope: Scope) -> Iterator[Breach]:
    for rules in scope.all(HouseRules).select_related("campaign", *INITIATIVE):
        keys = set()
        for field, usual in zip(INITIATIVE, STARTERS[scope.campaign.system].initiative, strict=True):
            trait = getattr(rules, field)
            keys.add(trait.key if trait else usual)
            if trait and trait.kind not in (Trait.Kind.ATTRIBUTE, Trait.Kind.SKILL):
                message = gettext_noop("Choose an attribute or a skill that is in use.")
                yield [Problem(rules, field, Refusal(message), strict=True)]
            elif trait and trait.retired:
                retired = gettext_noop("Initiative uses %(trait)s, which is retired.")
                yield [
                    Problem(rules, field, Refusal(retired, trait=trait)),
                    Problem(trait, "retired", Refusal(RELIED_ON, trait=trait)),
                ]
        if len(keys) == 1:
            yield [Problem(rules, INITIATIVE[1], Refusal(gettext_noop("Choose two different traits.")))]


@invariant({HouseRules: "wounds initiative"})
def the_rules_of_mage_are_for_pools(scope: Scope) -> Iterator[Breach]:
    for rules in scope.rows(HouseRules):
        for name in ("wounds", "initiative"):
            if scope.campaign.system not in RULES[name].systems and getattr(rules, name) != getattr(HouseRules(), name):
                yield [
                    Problem(rules, name, Refusal(gettext_noop("This house rule is for D10 campaigns.")), strict=True)
                ]


@reliances.append
def blows_that_left_characters_down(entry: Entry) -> Iterator[int]:
    """Undoing the house rule without them would kill those characters."""
    changes = entry.changes.filter(model=_RULES)
    spares_all = changes.filter(after__wounds=HouseRules.Wounds.LEVELS).exists()
    if spares_all or changes.filter(after__heroes_down=True).exists():
        down = entry.campaign.characters.filter(Q() if spares_all else Q(is_player=True), vitality=0).values("pk")
        blows = _later_changes_to_characters(entry).filter(row__in=down, after__vitality=0)
        yield from blows.order_by().values("row").annotate(last=Max("entry")).values_list("last", flat=True)


@reliances.append
def sheets_made_since_wounds_changed(entry: Entry) -> Iterator[int]:
    """The change converted every sheet but these, which would keep their boxes as points, or their points as boxes."""
    levels = HouseRules.Wounds.LEVELS
    if entry.changes.filter(Q(before__wounds=levels) | Q(after__wounds=levels), model=_RULES).exists():
        yield from _later_changes_to_characters(entry).filter(before__isnull=True).values_list("entry", flat=True)


def _later_changes_to_characters(entry: Entry) -> QuerySet[Change]:
    standing = Change.objects.filter(entry__campaign=entry.campaign, entry__undone_by=None, entry__gt=entry)
    return standing.filter(model=Character._meta.label_lower)
