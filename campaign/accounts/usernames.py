"""Django compares the names of accounts in the database, where SQLite takes “élodie” and “Élodie” for two."""

from django.contrib.auth.models import User
from django.utils.translation import gettext

from campaign.names import fold


def clash(username: str, account: User | None = None) -> str:
    """Why `account`, or a new one, cannot take this name. An account may always keep the name that it has."""
    others = User.objects.exclude(pk__in=[account.pk] if account else []).values_list("username", flat=True)
    twin = next((other for other in others if fold(other) == fold(username)), None)
    if twin is None or (account and account.username == username):
        return ""
    message = gettext("An account named “%(name)s” already exists. Capitals and accents do not tell names apart.")
    return message % {"name": twin}
