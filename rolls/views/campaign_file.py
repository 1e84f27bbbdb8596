"""Exporting, importing and deleting a whole campaign."""

from contextlib import suppress
from typing import cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext
from django.views.decorators.http import require_safe

from campaign import limits
from campaign.accounts.access import gm_view
from campaign.accounts.members import is_owner
from campaign.explain import explain
from campaign.invariants import to_mend
from campaign.journal import AlreadyDone
from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.sheets.new_campaign import founding_key
from campaign.views.page_forms import posted, status_of
from rolls.campaign_file.deletion import delete_campaign
from rolls.campaign_file.exports import export_campaign
from rolls.campaign_file.imports import import_campaign
from rolls.campaign_file.parser import require_size
from rolls.forms.campaign_file import CampaignFileForm, DeletionForm


@gm_view
@require_safe
def download(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    try:
        export = export_campaign(campaign)
    except Refusal:
        raise Http404 from None
    if export.obstacle and "anyway" not in request.GET:
        return render(
            request, "campaign_file/obstacle.html", {"campaign": campaign, "obstacle": explain(export.obstacle)}
        )
    headers = {"Content-Disposition": content_disposition_header(True, export.filename), "Cache-Control": "no-store"}
    return HttpResponse(export.content, content_type="application/json", headers=headers)


@login_required
def upload(request: HttpRequest) -> HttpResponse:
    form = CampaignFileForm(posted(request), request.FILES or None)
    if form.is_valid():
        file, owner = form.cleaned_data["file"], cast("User", request.user)
        try:
            require_size(file.size)
            data = file.read()
            key = founding_key(owner, request.POST.get("token", ""), data)
            with suppress(AlreadyDone):
                import_campaign(owner, data, key=key)
        except Refusal as refusal:
            form.add_error("file", explain(refusal))
        else:
            messages.success(request, gettext("The campaign is imported. Its players need new invitations."))
            if to_mend(Campaign.objects.get(key=key)):
                messages.warning(request, gettext("Some of it breaks a rule. The Sheets page lists what to mend."))
            return redirect("screen", key)
    context = {"form": form, "limit": limits.CAMPAIGN_FILE_MB}
    return render(request, "campaign_file/import.html", context, status=status_of(form))


@gm_view
def delete(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    if not is_owner(cast("User", request.user), campaign):
        return render(request, "campaign_file/delete.html", {"campaign": campaign}, status=403)
    form = DeletionForm(campaign, posted(request))
    if not form.is_valid():
        return render(
            request, "campaign_file/delete.html", {"campaign": campaign, "form": form}, status=status_of(form)
        )
    with suppress(Refusal):  # Sent twice: it is already gone.
        delete_campaign(campaign)
    messages.success(request, gettext("“%(name)s” is deleted.") % {"name": campaign.name})
    return redirect("home")
