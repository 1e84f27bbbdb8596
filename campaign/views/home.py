from typing import cast

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from campaign.forms.campaigns import CampaignForm
from campaign.models import Campaign
from campaign.names import sort_key
from campaign.sheets.founding import found_campaign


@login_required
def home(request: HttpRequest) -> HttpResponse:
    listed = Q(characters__archived=False, characters__copy_of=None)
    campaigns = Campaign.objects.filter(members__user=request.user.pk).annotate(
        sheets=Count("characters", filter=listed)
    )
    return render(request, "home.html", {"campaigns": sorted(campaigns, key=lambda each: sort_key(each.name))})


@login_required
def new_campaign(request: HttpRequest) -> HttpResponse:
    form = CampaignForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "sheets/new_campaign.html", {"form": form})
    return redirect(found_campaign(cast("User", request.user), **form.cleaned_data))
