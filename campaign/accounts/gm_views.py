"""The two pages that list GMs and make links: the server's, and a campaign's."""

from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from campaign import limits
from campaign.access.gms import gm_view
from campaign.accounts import services
from campaign.explain import explain
from campaign.models import Campaign
from campaign.names import sort_key
from campaign.refusal import Refusal
from campaign.seats.views import public_address
from campaign.web.responses import REFUSED


@login_required
@never_cache
def of_server(request: HttpRequest) -> HttpResponse:
    if not request.user.is_superuser:
        raise Http404
    permission, problem = services.newcomers_permission(), ""
    if request.method == "POST":
        permission.user_set.add(*User.objects.filter(username=_sent(request, "allow")))
        permission.user_set.remove(*User.objects.filter(username=_sent(request, "forbid")))
        if not (problem := _change_links(request, None)):
            return redirect("server_gms")
    accounts = sorted(User.objects.filter(is_active=True), key=lambda account: sort_key(account.username))
    context = {"accounts": accounts, "allowed": set(permission.user_set.all())}
    return _page(request, "accounts/server_gms.html", None, problem, context)


@gm_view
@never_cache
def of_campaign(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    user = cast("User", request.user)
    is_owner, problem = services.is_owner(user, campaign), ""
    if request.method == "POST":
        leaving = _sent(request, "remove")
        if not is_owner:
            if leaving != user.username:
                return render(request, "403.html", status=403)
            services.remove_co_gm(campaign, leaving)
            return redirect("home")
        if leaving:
            services.remove_co_gm(campaign, leaving)
            messages.success(request, gettext("A co-GM has seen the players' links. Renew them if that matters."))
        if not (problem := _change_links(request, campaign)):
            return redirect("campaign_gms", campaign.key)
    context = {
        "members": campaign.members.select_related("user").order_by("pk"),
        "is_owner": is_owner,
        "brings_newcomers": user.has_perm("campaign.bring_newcomers"),
    }
    return _page(request, "accounts/campaign_gms.html", campaign, problem, context)


def _sent(request: HttpRequest, name: str) -> str:
    return request.POST.get(name, "").replace("\0", "")  # PostgreSQL cannot look for it.


def _change_links(request: HttpRequest, campaign: Campaign | None) -> str:
    """Gives the reason for a refusal."""
    if key := _sent(request, "withdraw"):
        services.withdraw_invitation(campaign, key)
    elif "invite" in request.POST:
        try:
            services.issue_invitation(cast("User", request.user), campaign)
        except Refusal as refusal:
            return explain(refusal)
    return ""


def _page(
    request: HttpRequest, template: str, campaign: Campaign | None, problem: str, context: dict[str, Any]
) -> HttpResponse:
    address, reachable = public_address(request)
    context |= {
        "campaign": campaign,
        "problem": problem,
        "invitations": services.usable_invitations().filter(campaign=campaign),
        "address": address,
        "reachable": reachable,
        "days": limits.INVITATION_DAYS,
    }
    return render(request, template, context, status=REFUSED if problem else 200)
