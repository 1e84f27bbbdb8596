from typing import Any

from django.core.management import BaseCommand

from campaign.management import catalogue


class Command(BaseCommand):
    help = "Update the French catalogue from the source, compile it, and list what is left to translate."
    requires_system_checks = []

    def handle(self, *args: str, **options: Any) -> None:
        entries = catalogue.update(catalogue.PO_FILE, catalogue.extract())
        missing = [entry for entry in entries if not entry.translated()]
        for entry in missing:
            self.stdout.write(f"[{entry.msgctxt}] {entry.msgid}" if entry.msgctxt else entry.msgid)
        self.stdout.write(f"{len(missing)} of {len(entries)} messages left to translate in {catalogue.PO_FILE}")
