"""What must always hold in a campaign. Importing a module declares its invariants."""

from campaign.invariants import catalog, sheets

__all__ = ["catalog", "sheets"]
