"""What must hold after every step, worked out apart from the product's own invariants."""

from campaign.models import Carried, Rating
from rolls.models import HouseRules


def faults(campaign):
    """Gives the names of the rules that are broken."""
    names = list(campaign.characters.filter(archived=False).values_list("name", flat=True))
    traits = list(campaign.traits.filter(retired=False).values_list("name_en", flat=True))
    in_hand = Carried.objects.filter(character__campaign=campaign, readied=True, gear__kind="weapon")
    holders = list(in_hand.values_list("character", flat=True))
    ratings = Rating.objects.filter(character__campaign=campaign)
    figures = ratings.values_list("trait__minimum", "value", "trait__maximum")
    found = {
        "ranges": any(not lowest <= value <= highest for lowest, value, highest in figures),
        "weapons": len(set(holders)) < len(holders),
        "names": len(set(names)) < len(names),
        "trait_names": len(set(traits)) < len(traits),
        "skills_in_use": campaign.gear.filter(retired=False, skill__retired=True).exists(),
        "initiative": HouseRules.objects.filter(campaign=campaign, initiative_second__retired=True).exists(),
    }
    return {topic for topic, is_found in found.items() if is_found}
