from collections.abc import Iterator

from campaign import limits
from campaign.journal.invariants import Breach, Scope, invariant, too_many
from campaign.refusal import gettext_noop
from rolls.models import Fight


@invariant({Fight: "status"})
def prepared_fights_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    prepared = scope.all(Fight).filter(status=Fight.Status.PREPARED)
    if prepared.count() > limits.PREPARED_FIGHTS:
        message = gettext_noop("A campaign holds at most %(limit)s prepared fights.")
        yield too_many(prepared.order_by("-pk"), message, limits.PREPARED_FIGHTS)
