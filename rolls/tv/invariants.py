from collections.abc import Iterator

from campaign.journal.invariants import Breach, Scope, foreign_links, invariant
from rolls.models import Showing


@invariant({Showing: "picture"})
def the_tv_keeps_to_its_campaign(scope: Scope) -> Iterator[Breach]:
    return foreign_links(scope, scope.all(Showing), "picture")
