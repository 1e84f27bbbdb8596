"""The heavy jobs run to their end, on bytes."""

from io import BytesIO
from typing import NamedTuple

from campaign.refusal import Refusal
from rolls.campaign_file import entries
from rolls.campaign_file.coherence import verify
from rolls.campaign_file.deletion import erasing, withdraw
from rolls.campaign_file.exports import exporting
from rolls.campaign_file.imports import importing
from rolls.campaign_file.parser import FileReader
from rolls.campaign_file.steps import finish


class Export(NamedTuple):
    content: bytes
    obstacle: Refusal | None


def export_campaign(campaign):
    obstacle = finish(exporting(campaign, output := BytesIO()))
    return Export(output.getvalue(), obstacle)


def import_campaign(owner, data, **options):
    return finish(importing(owner, BytesIO(data), **options))


def delete_campaign(campaign):
    withdraw(campaign)
    finish(erasing(campaign))


def read(data):
    return read_from(BytesIO(data))


def read_from(file):
    """The table, after those checks of the journal that need no database."""
    reader = FileReader(file)
    table = finish(reader.table())
    links = verify(table)
    for place, written in filter(None, reader.rows("journal")):
        links.see(place, entries.read(written, "journal", place).line)
    links.require_all_met()
    return table
