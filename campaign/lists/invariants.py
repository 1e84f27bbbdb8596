from collections.abc import Iterator

from campaign import limits
from campaign.journal.invariants import Breach, Scope, foreign_links, invariant, too_many
from campaign.models import Line
from campaign.refusal import gettext_noop
from campaign.sheets.invariants import sheets_with_more_than


@invariant({Line: "character gm_only"})
def lines_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    """The GM's own are counted apart, or a player could number them by filling the sheet."""
    messages = {
        False: gettext_noop("A sheet's lists hold at most %(limit)s lines."),
        True: gettext_noop("A sheet's lists hold at most %(limit)s lines for the GM alone."),
    }
    for gm_only, message in messages.items():
        for rows in sheets_with_more_than(limits.LINES, scope.on_sheets(Line).filter(gm_only=gm_only)):
            yield too_many(rows, message, limits.LINES, strict=True)


@invariant({Line: "character heading"})
def lines_keep_to_their_campaign(scope: Scope) -> Iterator[Breach]:
    return foreign_links(scope, scope.on_sheets(Line), "heading")
