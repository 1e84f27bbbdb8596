from collections.abc import Iterator

from django.db.models import Count

from campaign import limits
from campaign.journal.invariants import Breach, Problem, Scope, invariant, too_many
from campaign.models import Page, Room
from campaign.refusal import Refusal, gettext_noop


@invariant({Room: "page"})
def maps_are_within_the_limit(scope: Scope) -> Iterator[Breach]:
    rooms, message = scope.all(Room), gettext_noop("A map holds at most %(limit)s rooms.")
    for crowded in rooms.order_by().values("page").annotate(count=Count("pk")).filter(count__gt=limits.ROOMS):
        yield too_many(rooms.filter(page=crowded["page"]).reverse(), message, limits.ROOMS, strict=True)


@invariant({Page: "kind", Room: "page"})
def only_maps_have_rooms(scope: Scope) -> Iterator[Breach]:
    for room in scope.all(Room).exclude(page__kind=Page.Kind.MAP).select_related("page"):
        refusal = Refusal(gettext_noop("Only a map can have rooms."))
        yield [Problem(room.page, "kind", refusal, strict=True), Problem(room, "page", refusal, strict=True)]
