"""After any run of edits, play and undos, the rules hold and the export imports."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from campaign.catalog.services import save_gear, save_trait
from campaign.journal.invariants import Writes, problems_of
from campaign.journal.undo import Blocked, undo
from campaign.models import Carried, Rating
from campaign.refusal import Invalid, Refusal
from campaign.sheet_files.arrivals import Source
from campaign.sheet_files.imports import import_sheets
from campaign.sheets.services import create_sheet, duplicate_sheet, edit_sheet, set_archived
from rolls.house_rules.services import change_settings
from rolls.models import HouseRules
from tests.rolls.campaign_file.evening import attempt
from tests.rolls.campaign_file.whole import export_campaign, import_campaign
from tests.tables import by_gm

PLAY = ["{a} -3", "{a} +1", "{a} {gauge}", "{a} is dazed -1 1r", "fight all,2x {foe}", "next", "end"]
STEPS = 40


class Run:
    """Each topic is a few edits that bear on one rule, so that a short run meets their bad orders."""

    def __init__(self, campaign, seed):
        self.campaign, self.gm, self.chance = campaign, by_gm(campaign), Random(seed)
        self.bob = campaign.characters.get(name="Bob").key
        self.npcs = [create_sheet(self.gm, {"name": name, "is_player": False}).key for name in ("Ada", "Cyd")]
        self.skills = [save_trait(self.gm, None, {"name": name, "kind": "skill"}).key for name in ("Luck", "Lore")]
        self.start = campaign.entries.latest("pk").pk
        self.done = Counter()

    def either(self, *choices):
        return self.chance.choice(choices)

    def ranges(self):
        top = self.campaign.traits.get(key="strength").maximum
        value = self.either(3, top, top)
        return self.either(
            lambda: save_trait(self.gm, "strength", {"maximum": self.either(5, top + 1, top + 2)}),
            lambda: save_trait(self.gm, "strength", {"maximum": top + 1, "start": self.either(0, 2)}),
            lambda: edit_sheet(self.gm, self.bob, {"value.strength": value}),
            lambda: import_sheets(self.gm, Source(f"Nom;Force\nAda;{value}".encode())),
        )

    def weapons(self):
        weapon = self.either("knife", "sword", "club", "pistol")
        return self.either(
            lambda: edit_sheet(self.gm, self.npcs[0], {f"gear.{weapon}": self.either("readied", "readied", "none")}),
            lambda: attempt(self.campaign, "ada draw bare"),
        )

    def names(self):
        key = self.either(*self.npcs)
        return self.either(
            lambda: edit_sheet(self.gm, key, {"name": self.either("Ada", "Cyd", "Eve")}),
            lambda: set_archived(self.gm, key, self.either(True, False)),
        )

    def trait_names(self):
        changes = self.either({"name": self.either("Luck", "Lore", "Wit")}, {"retired": self.either(True, False)})
        return lambda: save_trait(self.gm, self.either(*self.skills), changes)

    def skills_in_use(self):
        return self.either(self.retirement, lambda: save_gear(self.gm, "knife", {"skill": self.either(*self.skills)}))

    def initiative(self):
        def choose():
            change_settings(self.gm, {"initiative_second": self.either(*self.skills)})

        return self.either(self.retirement, choose)

    def retirement(self):
        save_trait(self.gm, self.either(*self.skills), {"retired": self.either(True, True, False)})

    def step(self, topic):
        what = self.chance.choices(["edit", "undo", "play", "copy"], [25, 11, 3, 1])[0]
        if what == "play":
            attempt(self.campaign, self.either(*PLAY))
        elif what == "copy":
            duplicate_sheet(self.gm, self.bob)
        elif what == "undo":
            self.undo_one()
        else:
            self.edit(topic)

    def edit(self, topic):
        """Tries again while the edit is refused or changes nothing."""
        before = self.campaign.entries.count()
        for _ in range(4):
            with suppress(Invalid):
                getattr(self, topic)()()
            if self.campaign.entries.count() > before:
                self.done["edit"] += 1
                return

    def undo_one(self):
        standing = self.campaign.entries.filter(pk__gt=self.start, undoable=True, undone_by=None).order_by("-pk")
        if len(recent := list(standing[:4])) < 3:
            return
        # Undoing the newest entry is the one case that is always safe.
        key = self.chance.choices(recent, [1, 6, 2, 1][: len(recent)])[0].key
        try:
            undo(self.gm, key)
        except Blocked as blocked:
            # What is offered works.
            undo(self.gm, key, frozenset(each.key for each in blocked.blockers))
        except Refusal as refusal:
            if "would break a rule" not in str(refusal):
                raise
            return
        self.done["undo"] += 1


def faults(campaign):
    """Worked out apart from the product's own check."""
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


# The last test shows that each of these runs meets its fault.
TOPICS = pytest.mark.parametrize(
    ("topic", "seed"),
    [("ranges", 0), ("weapons", 0), ("names", 4), ("trait_names", 2), ("skills_in_use", 0), ("initiative", 5)],
)


@TOPICS
def test_the_rules_hold_and_the_export_imports(d10, gm, topic, seed):
    run = Run(d10, seed)
    for _ in range(STEPS):
        run.step(topic)
        assert faults(d10) == set()
    assert run.done["edit"] >= 5
    assert run.done["undo"] >= 3
    export = export_campaign(d10)
    assert export.obstacle is None
    assert problems_of(d10) == problems_of(import_campaign(gm, export.content)) == []


@TOPICS
def test_the_same_runs_break_each_rule_if_undo_is_not_checked(d10, monkeypatch, topic, seed):
    run = Run(d10, seed)
    checked_undo = run.undo_one

    def unchecked_undo():
        with monkeypatch.context() as patched:
            patched.setattr(Writes, "check", lambda _: None)
            checked_undo()

    run.undo_one = unchecked_undo
    for _ in range(STEPS):
        run.step(topic)
        if topic in faults(d10):
            break
    assert topic in faults(d10)
    assert problems_of(d10)
