"""What a new campaign starts with, by action system."""

from campaign.starters.d10 import D10
from campaign.starters.d20 import D20

STARTERS = {"d10": D10, "d20": D20}
