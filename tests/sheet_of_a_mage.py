from campaign.sheets.services import create_sheet
from rolls.magic.services import save_spell
from tests.tables import by_gm

BOLT = {"name": "Bolt", "note": "<b>Loud", "spheres": {"forces": 3, "prime": 2}, "manner": "vulgar", "quintessence": 1}
BOLT |= {"effect": "wound", "dice": "1D6", "per_success": True}


def mage_with_a_bolt(campaign):
    sheet = {"name": "Iris", "is_player": False, "entelechie": 3, "value.forces": 3, "value.prime": 2}
    return save_spell(by_gm(campaign), create_sheet(by_gm(campaign), sheet).key, BOLT)
