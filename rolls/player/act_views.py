"""What a player may do. The character is always the seat's own, never one named in the request."""

from django.http import Http404, HttpRequest

from campaign.access.gms import author_of
from campaign.access.seats import Visit, seat_view
from campaign.journal import Author
from campaign.journal.recorder import write_lock
from campaign.sheets.experience import obstacle_to_moving
from campaign.web.responses import action, valid
from rolls.cast.forms import GaugeForm
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.requests import asks, player_dice
from rolls.requests.forms import AskForm, OwnDiceForm, asked_plan
from rolls.rules.adjustments import MoveGauge
from rolls.rules.dice.faces import cup_for


def _player(request: HttpRequest, visit: Visit) -> Author:
    if not visit.seat.character:
        raise Http404  # The shared screen only watches.
    return author_of(request, visit.seat.campaign, visit.seat.character.name)


@seat_view
@action
def ask(request: HttpRequest, visit: Visit) -> None:
    author, asked = _player(request, visit), valid(AskForm(request.POST)).cleaned_data
    asks.ask(author, asked_plan(asked, Table(author.campaign).sheet(visit.character_key)))


@seat_view
@action
def withdraw(request: HttpRequest, visit: Visit, key: str) -> None:
    asks.withdraw(_player(request, visit), visit.character_key, key)


@seat_view
@action
def roll(request: HttpRequest, visit: Visit, key: str) -> None:
    author, said = _player(request, visit), valid(OwnDiceForm(request.POST)).cleaned_data
    player_dice.roll_own_part(author, key, visit.character_key, said["part"], cup_for(said["typed"]))


@seat_view
@action
def move_gauge(request: HttpRequest, visit: Visit) -> None:
    author, asked = _player(request, visit), valid(GaugeForm(request.POST)).cleaned_data
    with write_lock(author.campaign):
        table = Table(author.campaign)
        gauge = table.catalog.traits.get(asked["gauge"])
        if gauge and (obstacle := obstacle_to_moving(gauge, asked["points"])):
            raise obstacle
        perform(author, MoveGauge((visit.character_key,), **asked), table=table)
