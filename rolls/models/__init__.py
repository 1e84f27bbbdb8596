from rolls.models.fights import Fight
from rolls.models.house_rules import HouseRules
from rolls.models.requests import Pin, Request

__all__ = ["Fight", "HouseRules", "Pin", "Request"]
