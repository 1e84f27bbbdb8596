from contextlib import suppress

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext

from campaign.access.gms import gm_view
from campaign.journal import AlreadyDone
from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.responses import show_refusal
from rolls.house_rules.forms import SettingsForm
from rolls.house_rules.services import change_settings


@gm_view
def settings(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    form = SettingsForm(campaign, posted(request))
    if form.is_valid():
        try:
            with suppress(AlreadyDone):
                change_settings(form_author(request, campaign), form.changes)
        except Refusal as refusal:
            show_refusal(form, refusal)
        else:
            messages.success(request, gettext("The settings are saved."))
            return redirect("settings", campaign.key)
    return render(request, "house_rules/settings.html", {"campaign": campaign, "form": form}, status=status_of(form))
