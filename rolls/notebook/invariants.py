from collections.abc import Iterator

from campaign.journal.invariants import Breach, Scope, foreign_links, invariant
from campaign.models import Meeting


@invariant({Meeting: "character knower"})
def meetings_keep_to_their_campaign(scope: Scope) -> Iterator[Breach]:
    return foreign_links(scope, scope.all(Meeting), "character knower")
