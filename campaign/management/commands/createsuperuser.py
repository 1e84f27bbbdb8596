from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from campaign.accounts import services


class Command(createsuperuser.Command):
    def _validate_username(self, username: str, *details: Any) -> str | None:
        """Django calls this for a name that is typed and for one that is passed, and shows what it returns."""
        return super()._validate_username(username, *details) or services.username_clash(username) or None  # type: ignore[misc]
