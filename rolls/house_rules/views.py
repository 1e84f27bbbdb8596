from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from campaign.access.gms import gm_view
from campaign.explain import explain
from campaign.journal import AlreadyDone
from campaign.models import Campaign
from campaign.names import sort_key
from campaign.refusal import Refusal
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.responses import first_error, show_refusal
from rolls.house_rules.forms import PoolsForm, SettingsForm
from rolls.house_rules.services import change_settings, track_to_come
from rolls.outbox.forms import WebhookForm
from rolls.outbox.services import send_test

MOST_SHEETS_SHOWN = 60


@gm_view
def settings(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form, outbox = SettingsForm(campaign, posted(request)), WebhookForm(campaign, posted(request))
    if outbox.errors:
        form.add_error(None, first_error(outbox))
    if "test_webhook" in request.POST and not outbox.errors:
        # The other settings come back as they were typed, and unsaved.
        outbox.save()
        outbox = WebhookForm(campaign, None)
        _test_webhook(request, campaign)
    elif form.is_valid():
        pools = {}
        if form.turns_levels_on:
            weapons = PoolsForm(campaign, request.POST if "confirmed" in request.POST else None)
            if not weapons.is_valid():
                return _what_levels_change(request, campaign, weapons)
            pools = weapons.pools
        try:
            with suppress(AlreadyDone):
                change_settings(form_author(request, campaign), form.changes, pools)
            outbox.save()
        except Refusal as refusal:
            show_refusal(form, refusal)
        else:
            messages.success(request, gettext("The settings are saved."))
            return redirect("settings", campaign.key)
    context = {"campaign": campaign, "form": form, "outbox": outbox}
    return render(request, "house_rules/settings.html", context, status=status_of(form))


def _test_webhook(request: HttpRequest, campaign: Campaign) -> None:
    try:
        send_test(campaign)
    except Refusal as refusal:
        messages.error(request, explain(refusal))
    else:
        messages.success(request, gettext("The test has arrived on Discord."))


def _what_levels_change(request: HttpRequest, campaign: Campaign, weapons: PoolsForm) -> HttpResponse:
    """The page sends the settings again, as they came, with the GM's confirmation."""
    sheets = campaign.characters.filter(archived=False).only(
        "name", "campaign", "is_player", "vitality", "max_vitality"
    )
    listed = sorted(sheets, key=lambda one: (not one.is_player, one.vitality == one.max_vitality, sort_key(one.name)))
    context = {
        "campaign": campaign,
        "form": weapons,
        "sheets": [(one, track_to_come(one)) for one in listed[:MOST_SHEETS_SHOWN]],
        "unlisted": len(listed[MOST_SHEETS_SHOWN:]),
        "sent": [(name, request.POST[name]) for name in request.POST if name not in ("confirmed", *weapons.fields)],
    }
    return render(request, "house_rules/levels.html", context, status=status_of(weapons))
