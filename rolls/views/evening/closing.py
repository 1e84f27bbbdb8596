"""The page that closes the evening."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from campaign.accounts.access import gm_view
from campaign.explain import explain
from campaign.forms.refusals import show_refusal
from campaign.hosting.backups import automatic
from campaign.hosting.backups.snapshots import Sort
from campaign.journal import AlreadyDone
from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.views.page_forms import form_author, posted, status_of
from campaign.views.responses import valid
from rolls.forms.evening import ClosingForm
from rolls.play import acts
from rolls.play.evening import closing, recap
from rolls.play.table import Table


@gm_view
def page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    last, after = recap.newest(campaign), closing.last_key(campaign)
    form = ClosingForm(Table(campaign), posted(request), initial={"recap": recap.draft(campaign), "after": after})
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
    context = {"campaign": campaign, "form": form, "last": last, "unshared": recap.known_to_some(campaign)}
    context["just_closed"] = not form.is_bound and closed in map(str, messages.get_messages(request))
    return render(request, "evening/closing.html", context, status=status_of(form))


@gm_view
def preview(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    table = Table(campaign)
    context: dict[str, Any] = {}
    try:
        context["previews"] = [
            acts.preview(table, plan) for plan in valid(ClosingForm(table, request.GET)).closing.plans
        ]
    except Refusal as refusal:
        context["problem"] = explain(refusal)
    return render(request, "evening/closing.html#effects", context)
