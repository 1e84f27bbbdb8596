"""The GM screen: one page that never reloads."""

from functools import partial

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.translation import get_language
from django.views.decorators.csrf import ensure_csrf_cookie

from campaign.access import presence
from campaign.access.gms import gm_view, is_secret, still_gm
from campaign.journal.readers import gm_window
from campaign.live.regions import Moment, Regions, Subscription
from campaign.live.response import stream_response
from campaign.models import Campaign
from rolls.panel.parts import Panel
from rolls.play.drawing import gathered, pulse, shared_table
from rolls.play.table import Table
from rolls.post.parts import waiting_region
from rolls.screen.examples import Examples

# static/js/secret.js sets it for one campaign's address. It only says how the screen opens: each act says for itself.
SECRET_COOKIE = "paravent_secret"  # noqa: S105  It is the name of a switch.


def screen_regions(moment: Moment, secret: bool) -> Regions:
    of_table = moment.while_unchanged(("gm", get_language(), secret), lambda: _of_table(shared_table(moment, secret)))
    entries = gm_window(moment)
    return (
        of_table
        | waiting_region(moment, is_gm=True)
        | {
            "journal": entries
            or [("hint", render_to_string("screen/screen.html#no-entries", {"campaign": moment.campaign}))]
        }
    )


def _of_table(table: Table) -> Regions:
    campaign = table.campaign
    seated = {"campaign": campaign, "seats": presence.connected(campaign)}
    return gathered("for_gm", table) | {
        "presence": [("presence", render_to_string("screen/screen.html#presence", seated))],
        **pulse(campaign),
    }


@gm_view
@ensure_csrf_cookie
def screen(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    moment, secret = Moment(campaign), request.COOKIES.get(SECRET_COOKIE) == "on"
    context = {
        "campaign": campaign,
        "secret": secret,
        "regions": screen_regions(moment, secret),
        "examples": Examples(shared_table(moment, secret)),
        "panel": Panel(shared_table(moment, secret), request.GET),
    }
    return render(request, "screen/screen.html", context)


@gm_view
def stream(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    check_access, secret = still_gm(request), is_secret(request)

    def regions(moment: Moment) -> Regions:
        check_access(moment)
        return screen_regions(moment, secret)

    subscription = Subscription(campaign.pk, request.LANGUAGE_CODE, regions, served_last=True)
    subscription.on_heartbeat = subscription.on_poll = partial(presence.forget_lapsed, campaign)
    return stream_response(request, campaign, subscription)
