from collections.abc import Iterable, Iterator

from campaign import limits
from campaign.journal.invariants import Breach, Scope, invariant, reliances, too_many
from campaign.models import Change, Character, Entry
from campaign.refusal import gettext_noop
from rolls.models import Fight


@invariant({Fight: "status"})
def prepared_fights_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    prepared = scope.all(Fight).filter(status=Fight.Status.PREPARED)
    if prepared.count() > limits.PREPARED_FIGHTS:
        message = gettext_noop("A campaign holds at most %(limit)s prepared fights.")
        yield too_many(prepared.order_by("-pk"), message, limits.PREPARED_FIGHTS)


@reliances.append
def later_comings_and_goings(entry: Entry) -> Iterable[int]:
    """The end of a fight takes a mob's sheet out of the scene under another `ref` than the sheet's own."""
    moves = Change.objects.filter(model=Character._meta.label_lower, before__has_key="in_scene")
    moved = moves.filter(entry=entry).values("row")
    later = moves.filter(entry__in=entry.campaign.entries.filter(pk__gt=entry.pk, undone_by=None), row__in=moved)
    return later.values_list("entry", flat=True)
