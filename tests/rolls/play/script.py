"""A small cast that plays alike in both systems, so that one test serves for the two."""

from contextlib import contextmanager

import pytest

from campaign import journal
from campaign.journal.undo import undo
from campaign.models import Carried, Character, Condition, Gear, Rating
from campaign.refusal import Refusal
from rolls.checks import repeats
from rolls.combat import services as fights
from rolls.models import Fight
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.rules.adjustments import ChangeVitality
from rolls.rules.checks import Roll
from rolls.rules.combat.attacks import Attack
from rolls.rules.combat.strikes import Strike
from rolls.rules.combat.turns import EndBeat, Leave
from rolls.rules.dice.faces import TypedCup
from rolls.rules.plans import Recruit, Side
from tests.tables import by_gm, named

FACES = {"d10": {"good": "7 7", "poor": "7 2", "miss": "2 2"}, "d20": {"good": "1", "poor": "6", "miss": "20"}}
STEADY = {"d10": ("dexterity", 2), "d20": ("finesse", 5)}
SPEED = {"d10": "wits", "d20": "physique"}


def state_of(campaign):
    """Every row that play changes."""
    own = [model.objects.filter(campaign=campaign) for model in (Character, Fight)]
    borne = [model.objects.filter(character__campaign=campaign) for model in (Rating, Carried, Condition)]
    return [list(rows.order_by("pk").values()) for rows in own + borne]


@contextmanager
def refused(campaign, cause):
    before = state_of(campaign), campaign.entries.count()
    with pytest.raises(Refusal, match=cause):
        yield
    assert (state_of(campaign), campaign.entries.count()) == before


def key_of(campaign, name):
    return named(campaign, name).key


def roll(campaign, faces, *sides, **options):
    return perform(by_gm(campaign), Roll(sides, **options), TypedCup(faces))


def attack_plan(attacker, target, **options):
    """One attacker on one target."""
    whole = {name: options.pop(name) for name in ("force", "in_turn", "secret", "reason") if name in options}
    return Attack((Strike(attacker, (target,), **options),), **whole)


def roll_again(campaign, key):
    return perform(by_gm(campaign), repeats.plan_to_repeat(Table(campaign), key))


class Scene:
    """Each character's key is its name. All have 12 vitality, 2 in Arete and a staff that does 1D10."""

    def __init__(self, campaign):
        self.campaign, self.gm = campaign, by_gm(campaign)
        self.staff = self.gear("staff", kind="weapon", dice="1D10")

    def gear(self, key, **fields):
        with journal.unrecorded():
            return Gear.objects.create(campaign=self.campaign, key=key, name_fr=key, name_en=key, **fields)

    def give(self, name, gear, readied=True):
        with journal.unrecorded():
            Carried.objects.create(character=self[name], gear=gear, readied=readied)

    def add(self, **speeds):
        for name, speed in speeds.items():
            with journal.unrecorded():
                Character.objects.create(
                    campaign=self.campaign, key=name, name=name, vitality=12, max_vitality=12, entelechie=2
                )
            self.rate(name, *STEADY[self.campaign.system])
            self.set_speed(name, speed)
            self.give(name, self.staff)

    def rate(self, name, trait, value, **more):
        trait = self.campaign.traits.get(key=trait)
        with journal.unrecorded():
            Rating.objects.update_or_create(character=self[name], trait=trait, defaults={"value": value, **more})

    def set_speed(self, name, speed):
        self.rate(name, SPEED[self.campaign.system], speed)

    def start(self, **speeds):
        self.add(**speeds)
        return fights.start(self.gm, [Recruit(name) for name in speeds])

    def attack(self, attacker, target, damage="", strike="good", parry="", **options):
        faces = FACES[self.campaign.system]
        cup = TypedCup(f"{faces[strike]} {faces.get(parry, '')} {damage}")
        return perform(self.gm, attack_plan(attacker, target, parry=bool(parry), **options), cup)

    def cast(self, caster, faces, **options):
        return roll(self.campaign, faces, Side(caster, magic=True), **options)

    def wound(self, name, amount, faces="", heals=False):
        return perform(self.gm, ChangeVitality((name,), str(amount), heals=heals), TypedCup(faces))

    def heal(self, name, amount):
        return self.wound(name, amount, heals=True)

    def next(self):
        return perform(self.gm, EndBeat())

    def join(self, name, **options):
        return fights.join(self.gm, [Recruit(name, **options)])

    def leave(self, *names):
        return perform(self.gm, Leave(names))

    def undo(self, entry):
        return undo(self.gm, entry.key)

    def __getitem__(self, name):
        return named(self.campaign, name)

    def health(self, name):
        return Table(self.campaign).state([name]).health(name)

    @property
    def now(self):
        return Table(self.campaign).now

    @property
    def turn(self):
        """The round, and the names of those whom it waits for."""
        now = self.now
        return now.order.round, " ".join(now.actors[key].name for key in now.acting)
