"""Following a GM's invitation. Opening it changes nothing, because chat apps open links to preview them."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache

from campaign.accounts import invitations
from campaign.explain import explain
from campaign.forms.accounts import AccountForm
from campaign.models import Invitation
from campaign.refusal import Refusal
from campaign.views.accounts import BACKEND, spent_link
from campaign.views.page_forms import posted, status_of


@never_cache
def follow(request: HttpRequest, token: str) -> HttpResponse:
    invitation = invitations.usable().filter(secret=token).first()
    if invitation is None:
        return spent_link(request)
    if isinstance(request.user, User):
        return _with_account(request, invitation, request.user)
    form = AccountForm(posted(request)) if invitation.opens_account else None
    if form and form.is_valid():
        user = form.save(commit=False)
        try:
            invitations.accept(invitation, user)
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
        invitations.accept(invitation, user)
    except Refusal:
        return spent_link(request)
    return redirect(campaign)
