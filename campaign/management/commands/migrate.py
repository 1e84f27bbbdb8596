from typing import Any

from django.core.management import CommandError, CommandParser
from django.core.management.commands import migrate
from django.db import connection

from campaign.hosting.backups import automatic, guard, snapshots


class Command(migrate.Command):
    help = "Back the database up, then update its schema."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--no-backup", action="store_true", help="make no backup first: you have your own")

    def execute(self, *args: Any, **options: Any) -> Any:
        # `handle` would be too late: the system checks come before it, and they open the database.
        if not is_test_database() and guard.claim_database() and will_change(options) and not options["no_backup"]:
            self.back_up(options["verbosity"])
        return super().execute(*args, **options)

    def back_up(self, verbosity: int) -> None:
        try:
            path = automatic.back_up(snapshots.Sort.MIGRATION)
        except CommandError as error:
            advice = "Mend that, or make a backup of your own and then run the command `migrate --no-backup`."
            raise CommandError(f"{error} Nothing was migrated. {advice}") from error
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
