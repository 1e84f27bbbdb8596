"""What any request from the GM screen may carry, whichever control sent it."""

from django.http import HttpRequest

from campaign.access.gms import is_secret
from campaign.models import Campaign
from campaign.web.responses import valid
from rolls.play.fields import DiceForm
from rolls.play.table import Table
from rolls.rules.dice.faces import Cup, cup_for


def table_of(request: HttpRequest, campaign: Campaign) -> Table:
    return Table(campaign, secret=is_secret(request))


def cup_of(request: HttpRequest) -> Cup:
    """The dice that the GM typed in the panel, or else the server's."""
    return cup_for(valid(DiceForm(request.POST)).cleaned_data["typed"])
