from contextlib import suppress

from axes.utils import reset
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.utils.translation import gettext

from campaign import journal
from campaign.models import Campaign
from campaign.refusal import Refusal


class FreshStart:
    """Listed as a validator, because Django tells those of every new password: in the app, the admin or a terminal."""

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
