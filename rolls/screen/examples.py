"""A campaign's own names, as they would be typed, for the box's hint and its help."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property

from django.utils.translation import gettext

from campaign.models import Trait
from campaign.names import fold
from campaign.refusal import Refusal
from campaign.sheets.sheet import Sheet
from rolls.combat import prepared as prepared_fights
from rolls.commands import lookup
from rolls.commands.line import TypedLine, cut
from rolls.commands.parser import parse
from rolls.play.table import Listed, Table
from rolls.rules.magic.casting import spheres_of

SHORTEST_TRAIT = 3


class Examples:
    """Each spelling is tried on the parser first. What the campaign lacks is shown as a ‹blank› to fill in."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.pools = table.rules.actions.counts_successes
        self.has_levels = table.rules.has_levels
        self._hero = self._best(lambda one: one.is_player) or self._best(lambda one: True)

    @property
    def hint(self) -> str:
        line = f"{self.hero} {self.action} {'@7' if self.pools else '@-2'}"
        return line if "‹" not in line else f"2d6+1 · {'5d @7' if self.pools else 'c14'}"

    @cached_property
    def hero(self) -> str:
        return self._name(self._hero) or gettext("‹name›")

    @property
    def foe(self) -> str:
        foe = self._best(lambda one: not one.is_player and one != self._hero)
        return self._name(foe) or gettext("‹foe›")

    @property
    def mage(self) -> str:
        mages = set(self.table.campaign.characters.filter(entelechie__gt=0).values_list("key", flat=True))
        return self._name(self._best(lambda one: one.key in mages)) or gettext("‹mage›")

    @cached_property
    def sphere(self) -> str:
        """Return a caster, `magic` and one of their spheres, or nothing where nobody has any."""
        keys = self.table.campaign.characters.filter(entelechie__gt=0, archived=False).values_list("key", flat=True)
        casters = self.table.state(keys).actors
        spheres = {key: spheres_of(self.table.game, actor) for key, actor in casters.items()}
        if one := self._best(lambda one: bool(spheres.get(one.key))):
            trait, rating = spheres[one.key][0]
            word = lookup.compact(self.table.catalog.traits[trait.key].name)
            words = {"mage": self._name(one) or gettext("‹mage›"), "sphere": f"{word}{rating}"}
            return gettext("%(mage)s magic %(sphere)s") % words
        return ""

    @property
    def party(self) -> str:
        return gettext("all") if self.table.able_party else self.hero

    @cached_property
    def action(self) -> str:
        """Return the traits that the hero is best at."""
        catalog = self.table.catalog
        attributes = catalog.traits_of(Trait.Kind.ATTRIBUTE)
        choices = [[trait for trait in attributes if group in ("", trait.group)] for group in catalog.starter.action]
        if self.pools:
            choices.append(catalog.traits_of(Trait.Kind.SKILL))
        sheet = self._sheet
        best = [max(each, key=lambda trait: sheet.score(trait).value if sheet else 0) for each in choices if each]
        return self._traits(best, SHORTEST_TRAIT) or gettext("‹trait›")

    @property
    def gauge(self) -> str:
        sheet = self._sheet
        held = [
            trait for trait in self.table.catalog.traits_of(Trait.Kind.GAUGE) if sheet and sheet.score(trait).current
        ]
        return self._traits(held[:1]) or gettext("‹gauge›")

    @property
    def weapon(self) -> str:
        if sheet := self._sheet:
            for spare in sheet.weapons:
                if spare != sheet.weapon:
                    return _first(_ways(spare.name), lambda line: lookup.weapon(line, sheet), spare) or gettext(
                        "‹weapon›"
                    )
        return gettext("‹weapon›")

    @property
    def prepared(self) -> str:
        fights = prepared_fights.prepared(self.table.campaign)[:1]
        ways = (way for fight in fights for way in _ways(fight.name))
        found = fights and _first(ways, lambda line: self._about(line, "text"), fights[0].name, "fight {}")
        return found or gettext("‹prepared fight›")

    @property
    def _sheet(self) -> Sheet | None:
        return self.table.sheet(self._hero.key) if self._hero else None

    def _best(self, fits: Callable[[Listed], bool]) -> Listed | None:
        """Return one of the living who fits. Those at hand come first, which mostly spares reading the whole cast."""
        fighters = self.table.fighter_keys
        living = [one for one in self.table.at_hand if one.vitality and fits(one)]
        living = living or [one for one in self.table.cast if one.vitality and fits(one)]
        return min(living, key=lambda one: (one.key not in fighters, not one.in_scene, one.hidden), default=None)

    def _about(self, line: TypedLine, name: str) -> object:
        return parse(line, self.table).about.get(name)

    def _name(self, one: Listed | None) -> str:
        return _first(_ways(one.name), lambda line: self._about(line, "people"), [one.who], "{} -1") if one else ""

    def _traits(self, traits: list[Trait], letters: int | None = None) -> str:
        ways = ["+".join(lookup.compact(trait.name)[:length] for trait in traits) for length in (letters, None)]
        return _first(ways, lambda line: lookup.traits(line, self.table), traits)


def _ways(name: str) -> list[str]:
    return [fold(name).partition(" ")[0], lookup.compact(name), f'"{name}"']


def _first(ways: Iterable[str], find: Callable[[TypedLine], object], meant: object, within: str = "{}") -> str:
    """Return the first of these ways to write something that is read as what is `meant`."""
    for way in ways:
        with suppress(Refusal):
            line = cut(within.format(way))
            if find(line) == meant and line.finished:
                return way
    return ""
