"""What a file of an older format lacks, given as the migrations give it to a database."""

from campaign.models import Campaign
from campaign.sheets.new_campaign import starter_headings, starter_traits
from rolls.campaign_file.rows import Part

_OF_A_GAUGE = ("players_spend", "players_raise", "refills")


def upgrade(file: Part) -> None:
    """For a file that has the right shape."""
    if file["format"] > 1:
        return
    campaign = Campaign(system=file["system"])
    starters = [
        {"key": each.key, "name": each.names, "retired": False, "players_count": each.players_count}
        for each in starter_headings(campaign)
    ]
    file["headings"] = file["headings"] or starters
    usual = {trait.key: trait for trait in starter_traits(campaign) if trait.is_gauge}
    for part in file["traits"]:
        if (gauge := usual.get(part["key"])) and part["kind"] == gauge.kind:
            part.update({name: getattr(gauge, name) for name in _OF_A_GAUGE})
