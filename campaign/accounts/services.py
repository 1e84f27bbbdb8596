"""The server's owner invites GMs, and a campaign's owner invites and removes co-GMs."""

from contextlib import suppress
from datetime import timedelta

from axes.utils import reset
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import Permission, User
from django.contrib.sessions.models import Session
from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext

from campaign import journal, limits
from campaign.models import Campaign, Invitation, Member
from campaign.names import fold
from campaign.refusal import NAME_TAKEN, Refusal, gettext_noop


def usable_invitations() -> QuerySet[Invitation]:
    """A link is worth no more than its issuer's present rights."""
    owns_server = Q(campaign=None, issuer__is_superuser=True)
    owns_campaign = Q(campaign__members__user=F("issuer"), campaign__members__role=Member.Role.OWNER)
    fresh = Invitation.objects.filter(expires__gt=timezone.now(), issuer__is_active=True)
    return fresh.filter(owns_server | owns_campaign).distinct().order_by("pk")


@transaction.atomic
def issue_invitation(issuer: User, campaign: Campaign | None) -> Invitation:
    now = timezone.now()
    Invitation.objects.filter(expires__lte=now).delete()
    if usable_invitations().filter(campaign=campaign).count() >= limits.INVITATIONS:
        raise Refusal(gettext_noop("At most %(limit)s links can wait at once."), limit=limits.INVITATIONS)
    expires = now + timedelta(days=limits.INVITATION_DAYS)
    return Invitation.objects.create(issuer=issuer, campaign=campaign, expires=expires)


def withdraw_invitation(campaign: Campaign | None, key: str) -> None:
    Invitation.objects.filter(campaign=campaign, key=key).delete()


def accept_invitation(invitation: Invitation, user: User) -> None:
    """Spend the link. A `user` who is not saved yet gets an account."""
    campaign = invitation.campaign
    with journal.locked(campaign) if campaign else transaction.atomic():
        # Of two people who race, only one deletes the row.
        if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
            raise Refusal(gettext_noop("This link has just been used or withdrawn."))
        if user.pk is None:
            try:
                user.save()
            except IntegrityError:
                raise Refusal(NAME_TAKEN, name=user.username) from None
        if campaign:
            Member.objects.get_or_create(campaign=campaign, user=user, defaults={"role": Member.Role.CO_GM})


def newcomers_permission() -> Permission:
    return Permission.objects.get(content_type__app_label="campaign", codename="bring_newcomers")


def is_owner(user: User, campaign: Campaign) -> bool:
    return campaign.members.filter(user=user, role=Member.Role.OWNER).exists()


def remove_co_gm(campaign: Campaign, username: str) -> None:
    """The lock wakes the open streams, and theirs find that they may no longer follow."""
    with journal.locked(campaign):
        campaign.members.filter(user__username=username, role=Member.Role.CO_GM).delete()


def username_clash(username: str, account: User | None = None) -> str:
    """Say why `account`, or a new one, cannot take this name. SQLite would take “élodie” and “Élodie” for two."""
    others = User.objects.exclude(pk__in=[account.pk] if account else []).values_list("username", flat=True)
    twin = next((other for other in others if fold(other) == fold(username)), None)
    if twin is None or (account and account.username == username):
        return ""
    message = gettext("An account named “%(name)s” already exists. Capitals and accents do not tell names apart.")
    return message % {"name": twin}


class FreshStart:
    """A new password ends the account's logins. This is a validator because Django tells those of every change."""

    def validate(self, password: str, user: User | None = None) -> None:
        """Any password will do."""

    def get_help_text(self) -> str:
        return gettext("A new password logs the account out on its other devices.")

    def password_changed(self, password: str, user: User) -> None:
        reset(username=user.username)
        # Django would refuse these sessions at their next request, but an open stream makes none.
        sessions = Session.objects.all()
        theirs = [each.pk for each in sessions if each.get_decoded().get(SESSION_KEY) == str(user.pk)]
        sessions.filter(pk__in=theirs).delete()
        for campaign in Campaign.objects.filter(members__user=user):
            with suppress(Refusal), journal.locked(campaign):
                pass  # Taking the lock wakes the streams.
