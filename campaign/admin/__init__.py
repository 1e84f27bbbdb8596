"""Importing a module registers the pages that need more than their model's declaration."""

from campaign import features
from campaign.admin import campaigns, clues, read_only, sheets
from campaign.admin.pages import register_the_rest

__all__ = ["campaigns", "clues", "read_only", "sheets"]

features.load("admin")
register_the_rest()
