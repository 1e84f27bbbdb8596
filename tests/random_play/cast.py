"""The table that a run starts from, and how it picks among whatever is there now."""

from campaign.models import Line, SavedSpell
from campaign.sheets.new_campaign import found_campaign
from campaign.sheets.services import create_sheet
from campaign.text.links import link_to
from rolls.house_rules.services import change_settings
from tests.scenes import prepare_clue, prepare_scene
from tests.tables import by_gm

# Written only where no player may ever read.
HUSH = "hushhush"
SEATED = ("Ann", "Ben")
_NPC = {"is_player": False, "gm_notes": HUSH}
_CAST = {
    "Ann": {"entelechie": 3, "open_to_player": True},
    "Ben": {},
    "Cyd": {"entelechie": 1},
    "Orc": _NPC,
    "Witch": _NPC | {"entelechie": 3},
    "Ghost": _NPC | {"entelechie": 2, "hidden": True},
}


def few_traits(campaign, *kinds):
    """The first of each kind and the newest, so that acts often bear on the same one."""
    of_each = (list(campaign.traits.filter(kind=kind).order_by("pk")) for kind in kinds)
    return [trait for traits in of_each for trait in traits[:3] + traits[3:][-1:]]


def set_table(gm, system, chance):
    campaign = found_campaign(gm, "Meeting", system)
    weapons = list(campaign.gear.filter(kind="weapon").order_by("pk")[1:4])
    for name, details in _CAST.items():
        values = {"name": name, "max_vitality": 12, "vitality": 12, f"gear.{chance.choice(weapons).key}": "readied"}
        for trait in few_traits(campaign, "attribute", "skill", "sphere", "gauge"):
            if trait.kind != "gauge":
                values[f"value.{trait.key}"] = min(trait.maximum, trait.minimum + chance.randint(1, 3))
            elif trait.key in ("paradox", "quintessence", "experience"):
                values[f"current.{trait.key}"] = 6
        create_sheet(by_gm(campaign), values | details)
    change_settings(by_gm(campaign), {"players_roll": True})
    for title, npc in (("Docks", "Orc"), ("Crypt", "Ghost")):
        titles = (f"{title} {HUSH}", title) if npc == "Ghost" else (title, "")
        texts = {"gm_text": HUSH, "players_text": "Fog", "players_title": titles[1]}
        scene = prepare_scene(campaign, titles[0], npc, "Witch", **texts)
        prepare_clue(campaign, scene, f"Trace {title}", few_traits(campaign, "attribute")[0].key, needed=1)
    return campaign


class NothingThere(Exception):
    """The move needs something that the table does not have now."""


class Picker:
    """Rows are picked in the order of their ids: their keys are random, and a seed must replay."""

    def __init__(self, campaign, chance):
        self.campaign, self.chance, self._count = campaign, chance, 0

    def one(self, among):
        if not (among := list(among.order_by("pk") if hasattr(among, "order_by") else among)):
            raise NothingThere
        return self.chance.choice(among)

    def either(self, *choices):
        return self.chance.choice(choices)

    def maybe(self, words=True, odds=0.3):
        return words if self.chance.random() < odds else type(words)()

    def fresh(self, word):
        self._count += 1
        return f"{word}{self._count}x"

    def who(self, **like):
        return self.one(self.campaign.characters.filter(**{"archived": False} | like))

    def name(self, **like):
        return f'"{self.who(**like).name}"'

    def names(self):
        return self.either(self.name(), self.name(), f"{self.name(is_player=True)},{self.name(is_player=False)}", "all")

    def trait(self, *kinds):
        return self.one(trait for trait in few_traits(self.campaign, *kinds) if not trait.retired)

    def traits(self):
        """Of one roll."""
        if self.campaign.system == "d10":
            return [self.trait("attribute"), self.trait("skill")]
        return [self.trait("attribute")]

    def sum(self):
        return "+".join(f'"{trait.name_en}"' for trait in self.traits())

    def line(self, **like):
        return self.one(Line.objects.filter(character__campaign=self.campaign, character__archived=False, **like))

    def spell(self, **like):
        return self.one(SavedSpell.objects.filter(character__campaign=self.campaign, character__archived=False, **like))

    def link(self):
        campaign = self.campaign
        rows = self.either(campaign.pages, campaign.pages, campaign.scenes, campaign.clues, campaign.characters)
        # Typing a title tells it, and some are secrets.
        return link_to(self.one([title for row in rows.order_by("pk") if HUSH not in (title := str(row))] or ["Docks"]))

    def lore(self):
        """A text with a link in the open, and another in a secret passage."""
        return f"{self.fresh('Lore ')} {self.link()} %%{HUSH} {self.link()}%%"

    def entry(self, **like):
        """A recent one, most often."""
        return self.one(list(self.campaign.entries.filter(**like).order_by("-pk")[: self.either(1, 3, 6, 20)]))
