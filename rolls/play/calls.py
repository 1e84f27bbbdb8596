"""What the views of play share: who calls, at which table, with what, and how they are answered."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from django.forms import BaseForm, Field, Form
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.access.gms import author_of, gm_view, is_secret
from campaign.access.seats import Visit, seat_view
from campaign.journal import Author
from campaign.journal.revisions import Revision
from campaign.models import Campaign, Character, Clue, Page, Room
from campaign.web.editor import Editor, save_dialog
from campaign.web.page_forms import posted
from campaign.web.responses import action, refusable, valid
from rolls.play.forms import typed_field
from rolls.play.table import Listed, Table
from rolls.rules.dice.faces import Cup, cup_for

View = Callable[..., HttpResponseBase | None]
Route = Callable[..., HttpResponseBase]


@dataclass
class Call:
    """An authorised request from a GM or, with a `visit`, from a seat."""

    request: HttpRequest
    campaign: Campaign
    visit: Visit | None = None

    @property
    def player(self) -> Character:
        """A player always acts as the seat's own character. The shared screen has none, and only watches."""
        if not (self.visit and self.visit.seat.character):
            raise Http404
        return self.visit.seat.character

    @cached_property
    def author(self) -> Author:
        return author_of(self.request, self.campaign, self.player.name if self.visit else "")

    @cached_property
    def table(self) -> Table:
        """It loads what it is first asked for, so ask it nothing before taking a lock that it must be read under."""
        return Table(self.campaign, secret=not self.visit and is_secret(self.request))

    @property
    def posted(self) -> QueryDict | None:
        return posted(self.request)

    @property
    def shown(self) -> str:
        """Return the fingerprint of the preview that the caller saw."""
        return self.request.POST.get("shown", "")

    @property
    def cup(self) -> Cup:
        """Return the dice that the caller typed, or else the server's."""
        return cup_for(self.read(typed=typed_field())["typed"])

    def read(self, form: Callable[[QueryDict], BaseForm] = Form, /, **fields: Field) -> dict[str, Any]:
        """Return what was posted as this form and these fields clean it, or refuse with the first error."""
        bound = form(self.request.POST)
        bound.fields |= fields
        return valid(bound).cleaned_data

    def players_knowing(self, row: Clue | Page | Room) -> list[tuple[Listed, bool]]:
        """Return each player character, with whether it knows this row."""
        knowers = set(row.knowledge.values_list("knower", flat=True))
        return [(one, not knowers.isdisjoint({one.pk, None})) for one in self.table.players]

    def render(self, template: str, status: int = 200, /, **context: Any) -> HttpResponse:
        place = (
            {"seat": self.visit.seat, "read_only": self.visit.preview} if self.visit else {"campaign": self.campaign}
        )
        return render(self.request, template, place | context, status=status)

    def edit(
        self, form: Editor, save: Callable[[Revision], object], template: str, **context: Any
    ) -> HttpResponse | None:
        """Serve an editor's dialog: draw it, or save it unless someone else has changed the same fields."""
        return save_dialog(self.request, form, save) if form.is_bound else self.render(template, form=form, **context)


def _decorator(authorise: Callable[[Route], Route], answer: Callable[..., Route]) -> Callable[[View], Route]:
    def decorate(view: View) -> Route:
        @wraps(view)
        def called(request: HttpRequest, place: Campaign | Visit, **arguments: Any) -> HttpResponseBase | None:
            call = Call(request, place.campaign, place) if isinstance(place, Visit) else Call(request, place)
            return view(call, **arguments)

        return authorise(answer(called))

    return decorate


# A page is only read. A dialog turns a refusal into an alert and None into "done", and an action also needs POST.
gm_page = _decorator(gm_view, require_safe)
gm_dialog = _decorator(gm_view, refusable)
gm_action = _decorator(gm_view, action)
seat_page = _decorator(seat_view, require_safe)
seat_dialog = _decorator(seat_view, refusable)
seat_action = _decorator(seat_view, action)


def gm_service(service: Callable[..., object], form: type[BaseForm] = Form, /, **fields: Field) -> Route:
    """Make an action of a service, which gets the author, the arguments of the address and what `read` returns."""

    def view(call: Call, **arguments: Any) -> None:
        service(call.author, **arguments, **call.read(form, **fields))

    return gm_action(view)
