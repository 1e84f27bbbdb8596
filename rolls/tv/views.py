from django.http import HttpResponse

from campaign.pictures.forms import PictureField
from rolls.play.calls import Call, gm_page


@gm_page
def choose(call: Call) -> HttpResponse:
    field = PictureField(call.campaign)
    return call.render("tv/choose.html", field=field.widget.render("subject", "", {"id": "tv-picture"}))
