"""Logging in, passwords, the owner's first visit, and the health check."""

import logging
from typing import Any

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse_lazy
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from campaign.accounts import owner, services
from campaign.accounts.forms import AccountForm, NewPasswordForm
from campaign.explain import explain
from campaign.models import Invitation
from campaign.refusal import Refusal
from campaign.web.outages import disk_is_full
from campaign.web.page_forms import posted, status_of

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
    # A login form of its own, since a link to the login page would carry the token in its address.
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
