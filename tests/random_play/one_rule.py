"""A bout of edits that all bear on one rule, so that a short run meets their bad orders."""

from collections import Counter
from random import Random

from campaign.catalog.services import save_gear, save_trait
from campaign.refusal import Invalid
from campaign.sheet_files.importing.plans import SheetFile
from campaign.sheet_files.importing.services import import_sheets
from campaign.sheets.services import create_sheet, duplicate_sheet, edit_sheet, set_archived
from rolls.house_rules.services import change_settings
from tests.random_play.run import Run, undo_with_what_is_offered
from tests.rolls.campaign_file.evening import CAST, OUT_OF_ORDER
from tests.rolls.commands.box import reading
from tests.tables import by_gm

PLAY = ["{a} -3", "{a} +1", "{a} {gauge}", "{a} is dazed -1 1r", "fight all,2x {foe}", "next", "end"]
# By rule, a seed whose bout would break that rule if undo were not checked.
SEEDS = {"ranges": 0, "weapons": 0, "names": 0, "trait_names": 2, "skills_in_use": 0, "initiative": 0}
STEPS = 40


def _type(author, line):
    reading(author.campaign, line.format(**CAST["d10"])).run(author)


class OneRule:
    """The method that is named after a rule draws an edit, as a service and its arguments."""

    def __init__(self, gm, campaign, rule):
        self.campaign, self.rule, self.chance, self.done = campaign, rule, Random(SEEDS[rule]), Counter()
        author = by_gm(campaign)
        self.bob = campaign.characters.get(name="Bob").key
        self.npcs = [create_sheet(author, {"name": name, "is_player": False}).key for name in ("Ada", "Cyd")]
        self.skills = [save_trait(author, None, {"name": name, "kind": "skill"}).key for name in ("Luck", "Lore")]
        self.run = Run(gm, campaign, Random(rule))

    def either(self, *choices):
        return self.chance.choice(choices)

    def ranges(self):
        top = self.campaign.traits.get(key="strength").maximum
        value = self.either(3, top, top)
        return self.either(
            (save_trait, "strength", {"maximum": self.either(5, top + 1, top + 2)}),
            (save_trait, "strength", {"maximum": top + 1, "start": self.either(0, 2)}),
            (edit_sheet, self.bob, {"value.strength": value}),
            (import_sheets, SheetFile(f"Nom;Force\nAda;{value}".encode())),
        )

    def weapons(self):
        weapon = self.either("knife", "sword", "club", "pistol")
        return self.either(
            (edit_sheet, self.npcs[0], {f"gear.{weapon}": self.either("readied", "readied", "none")}),
            (_type, "ada draw bare"),
        )

    def names(self):
        key = self.either(*self.npcs)
        return self.either(
            (edit_sheet, key, {"name": self.either("Ada", "Cyd", "Eve")}),
            (set_archived, key, self.either(True, False)),
        )

    def trait_names(self):
        changes = self.either({"name": self.either("Luck", "Lore", "Wit")}, {"retired": self.either(True, False)})
        return save_trait, self.either(*self.skills), changes

    def skills_in_use(self):
        return self.either(self._retirement(), (save_gear, "knife", {"skill": self.either(*self.skills)}))

    def initiative(self):
        return self.either(self._retirement(), (change_settings, {"initiative_second": self.either(*self.skills)}))

    def _retirement(self):
        return save_trait, self.either(*self.skills), {"retired": self.either(True, True, False)}

    def play(self):
        for _ in range(STEPS):
            self.run.expects = lambda refusal: isinstance(refusal, Invalid) or OUT_OF_ORDER.search(str(refusal))
            what = self.chance.choices(["edit", "undo", "play", "copy"], [25, 11, 3, 1])[0]
            if what == "play":
                self.run.calls(_type, self.either(*PLAY))
            elif what == "copy":
                assert self.run.calls(duplicate_sheet, self.bob)
            elif what == "undo":
                self.undo_one()
            else:
                self._edit()

    def _edit(self):
        """Tries again while the edit is refused or changes nothing."""
        for _ in range(4):
            if (step := self.run.calls(*getattr(self, self.rule)())) and step.entries:
                self.done["edit"] += 1
                return

    def undo_one(self):
        standing = self.campaign.entries.filter(pk__gt=self.run.start, undoable=True, undone_by=None).order_by("-pk")
        if len(recent := list(standing[:4])) < 3:
            return
        # Undoing the newest entry is the one case that is always safe.
        key = self.chance.choices(recent, [1, 6, 2, 1][: len(recent)])[0].key
        self.run.expects = lambda refusal: "would break a rule" in str(refusal)
        self.done["undo"] += bool(self.run.calls(undo_with_what_is_offered, key))
