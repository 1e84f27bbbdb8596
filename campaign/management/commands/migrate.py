from typing import Any

from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connection

from campaign.hosting.backups import automatic, guard, snapshots


class Command(migrate.Command):
    help = "Back the database up, then update its schema."

    def execute(self, *args: Any, **options: Any) -> Any:
        # `handle` would be too late: the system checks come before it, and they open the database.
        if not is_test_database() and guard.claim_database() and will_change(options):
            self.back_up(options["verbosity"])
        return super().execute(*args, **options)

    def back_up(self, verbosity: int) -> None:
        try:
            path = automatic.back_up(snapshots.Sort.MIGRATION)
        except CommandError as error:
            raise CommandError(f"{error} Nothing was migrated.") from error
        if path and verbosity:
            self.stdout.write(f"Backed up to {path}")


def is_test_database() -> bool:
    return bool(connection.settings_dict["NAME"] == connection.settings_dict["TEST"]["NAME"])


def will_change(options: dict[str, Any]) -> bool:
    if options["prune"]:
        return True
    if options["plan"] or options["check_unapplied"]:
        return False
    # A migration that is named may go backwards.
    return bool(options["migration_name"]) or not guard.is_migrated()
