"""Rest, loot, and closing the evening."""
