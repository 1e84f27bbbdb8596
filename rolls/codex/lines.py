"""Lines that open, give and make pages, and the one that sets the date in the game."""

from django.http import HttpResponse

from campaign.codex import calendar, services
from campaign.codex.viewers import Viewer
from campaign.journal.recorder import require_open
from campaign.models import Page
from campaign.refusal import gettext_noop
from campaign.web.responses import opening_tab
from rolls.commands import groups, lookup
from rolls.commands.line import NEW, TypedLine, unquoted
from rolls.commands.parser import TypedCommand, opens
from rolls.play.table import Table

PLACE_IN_HELP = 77
_NEW_KINDS = {
    "page": Page.Kind.OTHER,
    "thread": Page.Kind.THREAD,
    "intrigue": Page.Kind.THREAD,
    "place": Page.Kind.PLACE,
    "lieu": Page.Kind.PLACE,
}


def tab_of(page: Page) -> HttpResponse:
    """Answer that the GM screen should open this page."""
    return opening_tab(f"page-{page.key}", f"{Viewer.gm(page.campaign).address('page', page.key)}?tab", page.title)


@opens("page")
def _page(line: TypedLine, table: Table) -> TypedCommand:
    unknown, missing = gettext_noop("No page is called “%(name)s”."), gettext_noop("The title of a page is missing.")
    page = lookup.row(line, table.campaign.pages.all(), unknown, missing)
    if not line.skip(">"):
        return TypedCommand("open-page", lambda by: tab_of(page), {"text": page.title})
    keys = [] if line.skip(*groups.EVERYONE) else list(groups.characters(line, table))
    require_open(line.secret and not keys)
    about = {"text": page.title, "receivers": [one.who for one in services.receivers(page, keys)]}
    return TypedCommand("give-page", lambda by: services.give(by, page.key, keys), about)


@opens(reserved=NEW)
def _new(line: TypedLine, table: Table) -> TypedCommand | None:
    if not line.skip(*_NEW_KINDS):
        return None
    kind = _NEW_KINDS[line.keyword]
    title = services.new_title(table.campaign, unquoted(line.rest()))
    about = {"text": title, "kind": kind.value}
    return TypedCommand("new-page", lambda by: tab_of(services.add_page(by, title, kind=kind.value)), about)


@opens("date")
def _date(line: TypedLine, table: Table) -> TypedCommand:
    """A dash alone takes the date away."""
    if line.finished:
        raise line.unexpected(gettext_noop("Write the date after it, in any words."))
    date = calendar.foresee(table.campaign, "" if (words := line.rest()) == "-" else words, secret=line.secret)
    return TypedCommand("date", lambda by: calendar.set_date(by, date), {"text": date})
