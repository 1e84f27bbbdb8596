"""The page that closes the evening."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from campaign import limits
from campaign.access.gms import gm_view
from campaign.hosting.backups import automatic
from campaign.hosting.backups.snapshots import Sort
from campaign.journal import AlreadyDone
from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.responses import show_refusal, valid
from rolls.evening import closing, recap
from rolls.evening.forms import ClosingForm, RestForm
from rolls.play import acts
from rolls.play.calls import Call, gm_dialog, gm_page
from rolls.play.drawing import noting_refusal
from rolls.play.table import Table
from rolls.rules.adjustments import Rest


@gm_view
def page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    last, after = recap.newest(campaign), closing.last_key(campaign)
    evening = recap.Evening(table := Table(campaign))
    form = ClosingForm(table, posted(request), initial={"recap": evening.draft(), "after": after})
    closed = gettext("The evening is closed.")
    if form.is_valid():
        try:
            with suppress(AlreadyDone):
                closing.close(form_author(request, campaign), form.closing)
                transaction.on_commit(lambda: automatic.back_up_meanwhile(Sort.EVENING))
        except Refusal as refusal:
            show_refusal(form, refusal)
            form.data = request.POST.dict() | {"after": after}
        else:
            messages.success(request, closed)
            return redirect("close_evening", campaign.key)
    context = {"campaign": campaign, "form": form, "last": last, "unshared": evening.known_to_some(), "table": table}
    context["just_closed"] = not form.is_bound and closed in map(str, messages.get_messages(request))
    return render(request, "evening/closing.html", context, status=status_of(form))


@gm_page
def preview(call: Call) -> HttpResponse:
    table = call.table
    context: dict[str, Any] = {}
    with noting_refusal(context):
        plans = valid(ClosingForm(table, call.request.GET)).closing.plans
        context["previews"] = [acts.preview(table, plan) for plan in plans]
    return call.render("evening/closing.html#effects", **context)


def _plan(form: RestForm) -> Rest:
    return Rest(tuple(valid(form).cleaned_data["among"]), form.cleaned_data["days"])


@gm_dialog
def rest(call: Call) -> HttpResponse | None:
    if call.posted is not None:
        acts.perform(call.author, _plan(RestForm(call.posted)), shown=call.shown)
        return None
    table, asked = call.table, call.request.GET.copy()
    if "days" not in asked:
        asked["days"] = "1"
        asked.setlist("among", [one.key for one in (table.party + table.companions)[: limits.PARTICIPANTS]])
    context: dict[str, Any] = {"form": (form := RestForm(asked)), "among": asked.getlist("among")}
    context["players"] = table.players + table.companions
    with noting_refusal(context):
        context["preview"] = acts.preview(table, _plan(form))
    return call.render("evening/rest.html", **context)
