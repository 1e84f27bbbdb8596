"""Rest, loot and the end of the evening."""
