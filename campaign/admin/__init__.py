"""The admin site. Importing a module registers its pages."""

from campaign.admin import campaigns, catalog, characters, entries, lists, pictures, scenes, users

__all__ = ["campaigns", "catalog", "characters", "entries", "lists", "pictures", "scenes", "users"]
