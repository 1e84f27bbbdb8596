"""One module for each action system. Campaigns store the keys below."""

from campaign.starters import PRESETS, STARTERS, Preset
from rolls.systems import d10, d20

SYSTEMS = {"d10": d10.SYSTEM, "d20": d20.SYSTEM}

STARTERS.update({key: system.starter for key, system in SYSTEMS.items()})
PRESETS.update({key: Preset(starter.title, starter.pitch, key, {}) for key, starter in STARTERS.items()}, mage=d10.MAGE)
