"""The server's owner invites GMs, and a campaign's owner invites co-GMs."""

from datetime import timedelta

from django.contrib.auth.models import Permission, User
from django.db import IntegrityError, transaction
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from campaign import journal, limits
from campaign.models import Campaign, Invitation, Member
from campaign.refusal import Refusal, gettext_noop


def usable() -> QuerySet[Invitation]:
    """A link is worth no more than its issuer's present rights."""
    owns_server = Q(campaign=None, issuer__is_superuser=True)
    owns_campaign = Q(campaign__members__user=F("issuer"), campaign__members__role=Member.Role.OWNER)
    fresh = Invitation.objects.filter(expires__gt=timezone.now(), issuer__is_active=True)
    return fresh.filter(owns_server | owns_campaign).distinct().order_by("pk")


@transaction.atomic
def issue(issuer: User, campaign: Campaign | None) -> Invitation:
    now = timezone.now()
    Invitation.objects.filter(expires__lte=now).delete()
    if usable().filter(campaign=campaign).count() >= limits.INVITATIONS:
        raise Refusal(gettext_noop("At most %(limit)s links can wait at once."), limit=limits.INVITATIONS)
    expires = now + timedelta(days=limits.INVITATION_DAYS)
    return Invitation.objects.create(issuer=issuer, campaign=campaign, expires=expires)


def withdraw(campaign: Campaign | None, key: str) -> None:
    Invitation.objects.filter(campaign=campaign, key=key).delete()


def accept(invitation: Invitation, user: User) -> None:
    """Spends the link. A `user` who is not saved yet gets an account."""
    campaign = invitation.campaign
    with journal.locked(campaign) if campaign else transaction.atomic():
        # Of two people who race, only one deletes the row.
        if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
            raise Refusal(gettext_noop("This link has just been used or withdrawn."))
        if user.pk is None:
            try:
                user.save()
            except IntegrityError:
                raise Refusal(gettext_noop("The name “%(name)s” is already in use."), name=user.username) from None
        if campaign:
            Member.objects.get_or_create(campaign=campaign, user=user, defaults={"role": Member.Role.CO_GM})


def newcomers_permission() -> Permission:
    return Permission.objects.get(content_type__app_label="campaign", codename="bring_newcomers")
