"""The GM's pages: the link and those who came by it, and the budget."""

from contextlib import suppress

from django.contrib import messages
from django.forms import CharField
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext

from campaign.access.gms import still_gm
from campaign.hosting import lan
from campaign.journal import AlreadyDone
from campaign.live.regions import Moment, Regions, Subscription
from campaign.live.response import stream_response
from campaign.models import Character
from campaign.seats.views import qr_code
from campaign.sheets.values import blank_sheet
from campaign.web.fields import form_field
from campaign.web.page_forms import form_author, status_of
from rolls.models import Budget, Newcomer, OpenLink
from rolls.play.calls import Call, gm_dialog, gm_page, gm_service
from rolls.play.drawing import draw
from rolls.play.table import Table
from rolls.session_zero import services
from rolls.session_zero.forms import BudgetForm
from rolls.session_zero.making import Making
from rolls.session_zero.parts import making_of


def _regions(table: Table, address: str) -> Regions:
    campaign = table.campaign
    about: dict[str, object] = {"campaign": campaign}
    if link := OpenLink.objects.filter(campaign=campaign).first():
        url = address + link.get_absolute_url()
        about |= {"link": url, "code": qr_code(url), "places": services.places_left(link)}
    cards = [
        draw(each.key, "session_zero/page.html#newcomer", about | {"newcomer": each, "making": Making.of(each, table)})
        for each in services.newcomers_of(campaign)
    ]
    return {
        "link": [draw("link", "session_zero/page.html#link", about)],
        "newcomers": cards or [draw("nobody", "session_zero/page.html#nobody", about)],
    }


@gm_page
def page(call: Call) -> HttpResponse:
    address, reachable = lan.public_address(call.request)
    regions, budget = _regions(call.table, address), Budget.of(call.campaign)
    return call.render("session_zero/page.html", regions=regions, reachable=reachable, budget=budget)


@gm_page
def stream(call: Call) -> HttpResponse:
    request = call.request
    check_access, language, (address, _) = still_gm(request), request.LANGUAGE_CODE, lan.public_address(request)

    def regions(moment: Moment) -> Regions:
        check_access(moment)
        key = ("session zero", address, language)
        return moment.while_unchanged(key, lambda: _regions(Table(moment.campaign), address))

    subscription = Subscription(call.campaign.pk, language, regions, served_last=True)
    return stream_response(request, call.campaign, subscription)


approve = gm_service(
    services.approve,
    shown=CharField(),
    name=form_field(Character, "name", required=False),
    max_vitality=form_field(Character, "max_vitality", required=False),
)
send_back = gm_service(services.send_back, shown=CharField(), word=form_field(Newcomer, "word", required=True))


@gm_dialog
def budget(call: Call) -> HttpResponse:
    stored, sorts = Budget.of(call.campaign), {each.sort for each in Making(call.table, {}).rated}
    form = BudgetForm(stored or Budget.usual(call.campaign), set(sorts), call.posted)
    removing = "remove" in call.request.POST
    if not (removing or form.is_valid()):
        return call.render("session_zero/budget.html", status_of(form), form=form, stored=stored)
    author = form_author(call.request, call.campaign)
    with suppress(AlreadyDone):
        if removing:
            services.remove_budget(author)
        else:
            services.save_budget(author, form.changes)
    messages.success(call.request, gettext("The budget is removed.") if removing else gettext("The budget is saved."))
    return redirect("budget", call.campaign.key)


def tally(call: Call) -> HttpResponse:
    """Count the ratings that the editor of one of the campaign's sheets now holds."""
    key = call.player.key if call.visit else call.request.GET.get("who")
    sheet = call.table.sheet(key) if key else blank_sheet(call.campaign)
    typed = {name: int(text) for name, text in call.request.GET.dict().items() if text.isdecimal() and len(text) < 4}
    return call.render("session_zero/tally.html#of-a-sheet", making=making_of(sheet, typed))
