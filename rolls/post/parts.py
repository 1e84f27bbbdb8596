"""Whom the table waits on, wherever that is shown. At the table, none of it is."""

from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import get_language

from campaign.access.seats import Visit
from campaign.live.regions import Moment, Regions
from campaign.models import Campaign, Seat
from campaign.sheets.sheet import Sheet
from rolls.models import HouseRules
from rolls.play.drawing import draw, register, shared_table
from rolls.play.table import Table
from rolls.post.services import confidants
from rolls.post.waiting import Awaited, awaited, spoken_for_their_turn


def waiting_region(moment: Moment, *, is_gm: bool) -> Regions:
    """It reads the journal, so unlike the regions that are gathered it cannot be kept while the table is unchanged."""
    table = shared_table(moment)
    if not moment.while_unchanged("by_post", lambda: table.rules.by_post):
        return {"waiting": []}

    def drawn() -> Regions:
        people = moment.once("awaited", lambda: awaited(table))
        # A thread is drawn again when these change: an answer that it may not read ends their wait too.
        posts = [each.post for each in table.open_requests if each.is_posted]
        context = _for_the_gm(table, people) if is_gm else {"awaited": people, "posts": posts}
        return {"waiting": [draw("waiting", "post/waiting.html", context)]}

    return moment.once(("waiting", is_gm, get_language()), drawn)


def for_player(table: Table, _visit: Visit, sheet: Sheet) -> Regions:
    heroes = confidants(table, sheet.key) if table.rules.by_post else []
    return {"confidants": [draw(one.key, "post/thread.html#confidant", {"one": one}) for one in heroes]}


def _for_the_gm(table: Table, people: list[Awaited]) -> dict[str, object]:
    """The GM is also awaited for the requests that the table does not know of."""
    unknown = next((each for each in table.open_requests if each.is_asked and not each.is_orders), None)
    if unknown and all(each.who for each in people):
        people = [*people, Awaited(None, unknown.created, unknown.key)]
    spoken = spoken_for_their_turn(table)
    away = [one for one in table.players if one.away]
    return {"awaited": people, "away": away, "spoken": spoken, "campaign": table.campaign, "is_gm": True}


@register.simple_tag
def waiting_for_gm(table: Table) -> SafeString | str:
    return render_to_string("post/waiting.html", _for_the_gm(table, awaited(table))) if table.rules.by_post else ""


@register.simple_tag
def awaited_in(campaigns: list[Campaign]) -> dict[int, list[Awaited]]:
    """Return them by the campaign's id. Those that play at the table cost one query in all."""
    by_post = HouseRules.objects.filter(campaign__in=campaigns, pace=HouseRules.Pace.POST).select_related("campaign")
    return {rules.campaign.pk: awaited(Table(rules.campaign)) for rules in by_post}


@register.simple_tag
def waiting_line(by_campaign: dict[int, list[Awaited]], campaign: Campaign) -> SafeString | str:
    people = by_campaign.get(campaign.pk)
    return render_to_string("post/waiting.html#line", {"awaited": people}) if people else ""


@register.filter
def their_campaigns(seats: list[Seat]) -> list[Campaign]:
    return [seat.campaign for seat in seats]
