"""The GM writes to one player."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.accounts.access import author_of, gm_view
from campaign.models import Campaign
from campaign.views.responses import refusable, valid
from rolls.forms.player import MessageForm
from rolls.play.requests import messages
from rolls.play.table import Table


@gm_view
def choose_player(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    players = [one for one in Table(campaign).cast if one.is_player]
    return render(request, "screen/message.html#players", {"campaign": campaign, "players": players})


@gm_view
@refusable
def write(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse | None:
    if request.method != "POST":
        to = messages.addressee(Table(campaign), key)
        context = {"campaign": campaign, "to": to, "form": MessageForm(auto_id=False)}
        return render(request, "screen/message.html", context)
    messages.write_to(author_of(request, campaign), key, **valid(MessageForm(request.POST)).cleaned_data)
    return None
