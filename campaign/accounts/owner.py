"""A one-time link creates the first account. Its token is a file, so every worker knows it."""

from pathlib import Path

from django.conf import settings
from django.contrib.auth.models import User
from django.contrib.contenttypes.models import ContentType
from django.db import transaction
from django.utils.crypto import constant_time_compare

from campaign.hosting.folders import read_or_make_secret


def exists() -> bool:
    return User.objects.filter(is_superuser=True).exists()


def issue_token() -> str | None:
    """Return the same token at each start, until there is an owner."""
    if exists():
        token_file().unlink(missing_ok=True)
        return None
    return read_or_make_secret(token_file(), size=18)


def accepts(token: str) -> bool:
    try:
        expected = token_file().read_text().strip()
    except FileNotFoundError:
        return False
    return constant_time_compare(token, expected) and not exists()


def crown(user: User, token: str) -> bool:
    """Save `user` as the owner and spend the token, unless someone else just did."""
    with transaction.atomic():
        # There is no user to lock yet, so two requests queue on a row that always exists.
        ContentType.objects.select_for_update().get(app_label="auth", model="user")
        if not accepts(token):
            return False
        user.is_staff = user.is_superuser = True
        user.save()
    token_file().unlink(missing_ok=True)
    return True


def token_file() -> Path:
    return settings.DATA_DIR / "owner-token"
