"""These views handle logins, passwords, invitations, the lists of GMs and the health check."""

import logging
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_required
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from campaign import limits
from campaign.access.gms import gm_view
from campaign.accounts import owner, services
from campaign.accounts.forms import AccountForm, NewPasswordForm
from campaign.explain import explain
from campaign.hosting.lan import public_address
from campaign.models import Campaign, Invitation
from campaign.names import sort_key
from campaign.refusal import Refusal
from campaign.web.outages import disk_is_full
from campaign.web.page_forms import posted, status_of
from campaign.web.responses import REFUSED

BACKEND = "campaign.accounts.sessions.Backend"

logger = logging.getLogger(__name__)


class Login(LoginView):
    template_name = "accounts/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(has_accounts=User.objects.exists(), **kwargs)


class ChangePassword(PasswordChangeView):
    template_name = "accounts/password.html"
    form_class = NewPasswordForm
    success_url = reverse_lazy("home")

    def form_valid(self, form: Any) -> HttpResponse:
        response = super().form_valid(form)
        messages.success(self.request, gettext("Your password is changed."))
        return response


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def welcome(request: HttpRequest, token: str) -> HttpResponse:
    if not owner.accepts(token):
        return spent_link(request)
    form = AccountForm(posted(request))
    if not form.is_valid():
        return render(request, "accounts/welcome.html", {"form": form})
    user = form.save(commit=False)
    if not owner.crown(user, token):
        return spent_link(request)
    login(request, user, backend=BACKEND)
    return redirect("home")


def spent_link(request: HttpRequest) -> HttpResponse:
    if request.user.is_authenticated:
        messages.info(request, gettext("That link no longer works."))
        return redirect("home")
    return render(request, "accounts/spent_link.html", status=404)


@never_cache
@require_safe
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        User.objects.exists()
    except DatabaseError:
        logger.exception("The health check could not read the database")
        return HttpResponse("database unavailable\n", content_type="text/plain", status=503)
    if disk_is_full():
        return HttpResponse("disk full\n", content_type="text/plain", status=503)
    return HttpResponse("ok\n", content_type="text/plain")


@never_cache
def follow(request: HttpRequest, token: str) -> HttpResponse:
    invitation = services.usable_invitations().filter(secret=token).first()
    if invitation is None:
        return spent_link(request)
    if isinstance(request.user, User):
        return _with_account(request, invitation, request.user)
    form = AccountForm(posted(request)) if invitation.opens_account else None
    if form and form.is_valid():
        user = form.save(commit=False)
        try:
            services.accept_invitation(invitation, user)
        except Refusal as refusal:
            form.add_error(None, explain(refusal))
        else:
            login(request, user, backend=BACKEND)
            return redirect(invitation.campaign or "home")
    # The page has its own login form, since a link to the login page would carry the token in its address.
    login_form = AuthenticationForm(auto_id="login_%s")
    login_form.fields["username"].widget.attrs["autofocus"] = form is None
    context = {"invitation": invitation, "form": form, "login_form": login_form}
    return render(request, "accounts/invitation.html", context, status=status_of(form) if form else 200)


def _with_account(request: HttpRequest, invitation: Invitation, user: User) -> HttpResponse:
    campaign = invitation.campaign
    if campaign is None or campaign.members.filter(user=user).exists():
        messages.info(request, gettext("You do not need this link. It still works for someone else."))
        return redirect("home")
    if request.method != "POST":
        return render(request, "accounts/invitation.html", {"invitation": invitation})
    try:
        services.accept_invitation(invitation, user)
    except Refusal:
        return spent_link(request)
    return redirect(campaign)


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
    """Issue or withdraw an invitation. Return the reason if that is refused."""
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
