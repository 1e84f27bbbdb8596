"""What must always hold of a campaign's house rules, fights and long tasks."""

from collections.abc import Iterator

from django.db.models import Max

from campaign import limits
from campaign.catalog.invariants import RELIED_ON
from campaign.journal.invariants import Breach, Problem, Scope, foreign_links, invariant, reliances, too_many
from campaign.models import Change, Character, Entry, Trait
from campaign.refusal import Refusal, gettext_noop
from campaign.starters import STARTERS
from rolls.models import Fight, HouseRules, Task

_PAIR = ("initiative_first", "initiative_second")


@invariant({HouseRules: " ".join(_PAIR), Trait: "kind retired"})
def initiative_adds_two_traits_in_use(scope: Scope) -> Iterator[Breach]:
    for rules in scope.all(HouseRules).select_related("campaign", *_PAIR):
        keys = set()
        for field, usual in zip(_PAIR, STARTERS[scope.campaign.system].initiative, strict=True):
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
            yield [Problem(rules, _PAIR[1], Refusal(gettext_noop("Choose two different traits.")))]


@invariant({Fight: "scene"})
def fights_keep_to_their_campaign(scope: Scope) -> Iterator[Breach]:
    return foreign_links(scope, scope.all(Fight), "scene")


@invariant({Fight: "status"})
def prepared_fights_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    prepared = scope.all(Fight).filter(status=Fight.Status.PREPARED)
    if prepared.count() > limits.PREPARED_FIGHTS:
        message = gettext_noop("A campaign holds at most %(limit)s prepared fights.")
        yield too_many(prepared.order_by("-pk"), message, limits.PREPARED_FIGHTS)


@invariant({Task: "total most_rolls progress rolls botched put_away"})
def open_tasks_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    shown = scope.all(Task).filter(put_away=False).defer("last_roll").order_by("-pk")
    if len(under_way := [task for task in shown if task.figures.state == "open"]) > limits.OPEN_TASKS:
        message = gettext_noop("At most %(limit)s tasks are open at once.")
        yield too_many(under_way, message, limits.OPEN_TASKS, strict=True)


@reliances.append
def blows_that_left_heroes_down(entry: Entry) -> Iterator[int]:
    """Undoing the house rule without them would kill those heroes."""
    if entry.changes.filter(model=HouseRules._meta.label_lower, after__heroes_down=True).exists():
        down = entry.campaign.characters.filter(is_player=True, vitality=0).values("pk")
        standing = Change.objects.filter(entry__campaign=entry.campaign, entry__undone_by=None, entry__gt=entry)
        blows = standing.filter(model=Character._meta.label_lower, row__in=down, after__vitality=0)
        yield from blows.order_by().values("row").annotate(last=Max("entry")).values_list("last", flat=True)
