from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from django.db import models
from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.models import Campaign, Trait
from campaign.models.campaigns import LEVELS_IN_FORCE, founded
from campaign.models.declarations import Declaration, InAdmin, InFile, declarations, declare
from campaign.models.journalled import Journalled
from campaign.models.traits import ROLLED
from campaign.models.validators import between
from campaign.starters import EXPERIENCE
from rolls.rules.dice.prices import Prices
from rolls.rules.dice.system import System
from rolls.rules.magic.casting import PARADOX
from rolls.rules.pool import Pool
from rolls.systems import SYSTEMS


@dataclass(frozen=True)
class SettingsCard:
    """It is a card of the settings page."""

    title: object
    column: int
    note: object = ""
    # In these action systems it goes by another title, which is given with each.
    retitled: tuple[tuple[str, object], ...] = ()


CAMPAIGN = SettingsCard(_("Campaign"), column=1)
D20_ACTIONS = SettingsCard(_("D20 actions"), column=1)
POOLS = SettingsCard(_("Magic"), column=2, retitled=(("d10", _("Actions and magic")),))
WOUNDS = SettingsCard(_("Wounds"), column=1)
TURNS = SettingsCard(
    _("Initiative"), column=2, note=_("Fighters act in descending order of the sum of these two traits.")
)
PRICES = SettingsCard(
    _("Price of a dot"), column=1, note=_("The next dot costs the present rating times its factor, in experience.")
)


@dataclass(frozen=True)
class Rule:
    """It makes a field a house rule. Journals and files keep its name and its choices, so never rename one."""

    section: SettingsCard
    # Only these action systems' settings pages show it. With none, all do.
    systems: Collection[str] = ()
    # Without the gauge of this key it means nothing, and is not shown.
    gauge: str = ""
    # The journal calls it this, or else uses its label.
    title: object = ""
    # The journal can state these choices without naming the rule.
    self_evident: Collection[str] = ()
    # Health levels replace it, so it is not shown while they are in force.
    for_points: bool = False


class Mortal(Protocol):
    @property
    def is_player(self) -> bool: ...
    @property
    def killed(self) -> bool: ...
    @property
    def vitality(self) -> int: ...


def _choice(label: Any, usual: models.TextChoices, rule: Rule) -> "models.CharField[str, str]":
    return declare(models.CharField(label, max_length=12, choices=type(usual), default=usual.value), rule)


def _switch(label: Any, rule: Rule) -> "models.BooleanField[bool, bool]":
    return declare(models.BooleanField(label, default=False), rule)


def _price(label: Any) -> "models.PositiveSmallIntegerField[int | None, int | None]":
    """If it is empty, the action system's price holds."""
    field: models.PositiveSmallIntegerField[int | None, int | None] = models.PositiveSmallIntegerField(
        label, null=True, blank=True, validators=between(0, limits.RATING)
    )
    return declare(field, Rule(PRICES, gauge=EXPERIENCE))


def price_rule(name: str) -> str:
    """Return the name of the house rule behind one of the `Prices`."""
    return f"price_{name}"


class HouseRules(Journalled):
    """A campaign that has never changed a switch has no row: see `of`."""

    class Tens(models.TextChoices):
        CHAIN = "chain", _("A 10 adds a die, and so does a 10 on that die")
        ONCE = "once", _("A 10 adds a die, which adds no more")
        OFF = "off", _("A 10 adds no die")

    class Ones(models.TextChoices):
        ALL = "all", _("Every 1 removes a success")
        FIRST = "first", _("A 1 on an added die is harmless")
        OFF = "off", _("A 1 removes nothing")

    class Botch(models.TextChoices):
        OFF = "off", _("There is no botch")
        NO_SUCCESS = "no-success", _("A 1, and no die reached the difficulty")
        NET_NEGATIVE = "net-negative", _("The total is under 0")

    class Paradox(models.TextChoices):
        TWENTIETH = "20th", _("A vulgar effect, witnessed or not, earns 1 Paradox if it succeeds")
        REVISED = "revised", _("A vulgar effect earns its level in Paradox, and 1 more before witnesses")

    class Wounds(models.TextChoices):
        POINTS = "points", _("Points of vitality")
        LEVELS = "levels", _("Health levels, with damage and soak pools")

    class Initiative(models.TextChoices):
        SCORE = "score", _("The score alone")
        ROLLED = "rolled", _("The score + 1D10, rolled on joining the fight")

    class Pace(models.TextChoices):
        TABLE = "table", _("We play at the table")
        POST = "post", _("We play by post")

    campaign = models.OneToOneField(Campaign, models.CASCADE, related_name="+", verbose_name=_("campaign"))
    tens = _choice(_("tens"), Tens.CHAIN, Rule(POOLS, self_evident=Tens.values))
    ones = _choice(_("ones"), Ones.ALL, Rule(POOLS, self_evident=Ones.values))
    botch = _choice(_("botch"), Botch.OFF, Rule(POOLS, self_evident=[Botch.OFF]))
    wide_difficulty = _switch(_("D10 difficulties go from 2 to 10, not 5 to 9"), Rule(POOLS))
    paradox = _choice(_("Paradox"), Paradox.TWENTIETH, Rule(POOLS, gauge=PARADOX, self_evident=Paradox.values))
    strictly_under = _switch(_("a D20 must fall strictly under the chances"), Rule(D20_ACTIONS, ["d20"]))
    naturals = _switch(_("on a D20, a 1 always succeeds and a 20 always fails"), Rule(D20_ACTIONS, ["d20"]))
    pace = _choice(_("pace"), Pace.TABLE, Rule(CAMPAIGN, self_evident=Pace.values))
    players_roll = _switch(_("players may roll what the GM asks of them"), Rule(CAMPAIGN))
    players_see_odds = declare(models.BooleanField(_("players see the odds"), default=True), Rule(CAMPAIGN))
    wounds = _choice(_("wounds"), Wounds.POINTS, Rule(WOUNDS, ["d10"]))
    heroes_down = _switch(
        _("at 0 vitality, player characters are down rather than dead"), Rule(WOUNDS, for_points=True)
    )
    wound_penalties = _switch(_("wounds weigh on every roll but magic"), Rule(WOUNDS, for_points=True))
    good_hits = _switch(_("good hits hurt more"), Rule(WOUNDS, for_points=True))
    rest_vitality = declare(
        models.PositiveSmallIntegerField(
            _("vitality that a day of rest gives back"), default=1, validators=between(0, limits.VITALITY)
        ),
        Rule(WOUNDS),
    )
    initiative = _choice(_("initiative"), Initiative.SCORE, Rule(TURNS, ["d10"]))
    # If they are empty, the starter set's pair holds.
    initiative_first = declare(
        models.ForeignKey(
            Trait, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("initiative: first trait")
        ),
        Rule(TURNS, title=TURNS.title),
    )
    initiative_second = declare(
        models.ForeignKey(
            Trait, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("initiative: second trait")
        ),
        Rule(TURNS, title=TURNS.title),
    )
    price_attribute = _price(_("factor of an attribute"))
    price_skill = _price(_("factor of a skill"))
    price_first_skill = _price(_("first dot of a skill"))
    price_sphere = _price(_("factor of a sphere"))
    price_first_sphere = _price(_("first dot of a sphere"))
    price_arete = _price(_("factor of Arete"))
    price_willpower = _price(_("factor of Willpower"))

    renews_stamp = True

    declared = Declaration(
        file=InFile(
            "house_rules",
            always=(
                "tens",
                "ones",
                "botch",
                "wide_difficulty",
                "strictly_under",
                "naturals",
                "players_roll",
                "players_see_odds",
            ),
            usual=lambda campaign: HouseRules.of(campaign),  # noqa: PLW0108
        ),
        admin=InAdmin(
            ("campaign", "tens", "ones", "botch", "players_roll"),
            offers={"initiative_first": ROLLED, "initiative_second": ROLLED},
        ),
    )

    class Meta:
        verbose_name = _("house rules")
        verbose_name_plural = _("house rules")

    def __str__(self) -> str:
        return str(self.campaign)

    def get_absolute_url(self) -> str:
        return reverse("settings", args=[self.campaign.key])

    @classmethod
    def of(cls, campaign: Campaign) -> "HouseRules":
        try:
            rules = HouseRules.objects.get(campaign=campaign)
        except cls.DoesNotExist:
            rules = cls(players_roll=SYSTEMS[campaign.system].players_roll)
        rules.campaign = campaign
        return rules

    @property
    def ref(self) -> str:
        return "houserules"

    @property
    def has_levels(self) -> bool:
        return self.wounds == self.Wounds.LEVELS

    def spares(self, character: Mortal) -> bool:
        """Return whether this character is alive at 0 vitality."""
        return not character.killed if self.has_levels else self.heroes_down and character.is_player

    def is_alive(self, character: Mortal) -> bool:
        return bool(character.vitality) or self.spares(character)

    @property
    def by_post(self) -> bool:
        return self.pace == self.Pace.POST

    @property
    def prices(self) -> Prices:
        chosen = {name: getattr(self, price_rule(name)) for name in Prices._fields}
        usual = SYSTEMS[self.campaign.system].prices
        return usual._replace(**{name: price for name, price in chosen.items() if price is not None})

    @property
    def magic(self) -> Pool:
        return Pool.under(self)

    @property
    def actions(self) -> System:
        return SYSTEMS[self.campaign.system].rules.under(self)


RULES = declarations(HouseRules, Rule)
LEVELS_IN_FORCE.append(lambda campaign: HouseRules.of(campaign).has_levels)


@receiver(founded)
def _follow_preset(campaign: Campaign, house_rules: Mapping[str, object], **_signal: Any) -> None:
    if house_rules:
        rules = HouseRules.of(campaign)
        vars(rules).update(house_rules)
        rules.save()
