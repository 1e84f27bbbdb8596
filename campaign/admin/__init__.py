"""The admin site. Importing a module registers the pages that need more than their model's declaration."""

from campaign import features
from campaign.admin import campaigns, clues, entries, pictures, sheets, users
from campaign.admin.pages import register_the_rest

__all__ = ["campaigns", "clues", "entries", "pictures", "sheets", "users"]

features.load("admin")
register_the_rest()
