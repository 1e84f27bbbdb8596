"""One side of a roll, read against its sheet: the sum, the odds, then the dice."""

from dataclasses import dataclass
from fractions import Fraction

from campaign import limits
from campaign.journal.recorder import Facts, Recording
from campaign.models import Trait
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Score, Sheet
from rolls.play import secrecy
from rolls.play.checks import gauges
from rolls.play.table import Table
from rolls.rules.faces import Cup
from rolls.rules.plans import Side
from rolls.rules.system import Bar, Check, Result, System

WILLPOWER = "willpower"
MOST_TRAITS = 3
ENTELECHIE = {"fr": "Entéléchie", "en": "Arete"}


@dataclass(frozen=True)
class Attempt:
    side: Side
    sheet: Sheet | None
    system: System
    check: Check
    traits: tuple[Trait, ...]
    terms: tuple[Facts, ...]

    @property
    def chance(self) -> Fraction:
        return self.system.chance(self.check)

    @property
    def botch_chance(self) -> Fraction:
        return self.system.botch_chance(self.check)

    @property
    def chart(self) -> list[Bar]:
        return self.system.chart(self.check)

    @property
    def facts(self) -> Facts:
        """All that is known before the dice fall."""
        conditions = self.sheet.conditions if self.sheet else []
        return {
            "who": secrecy.who(self.sheet) if self.sheet else None,
            "system": self.system.name,
            "magic": self.side.magic,
            "terms": list(self.terms),
            "conditions": [{"name": each.name, "value": each.modifier} for each in conditions if each.modifier],
            "bonus": self.side.bonus,
            "size": self.system.size(self.check),
            "difficulty": self.check.difficulty,
            "needed": self.check.needed,
            "bought": self.check.bought,
        }

    def roll(self, part: str, cup: Cup, recording: Recording) -> tuple[Result, Facts]:
        typed = cup.begin(part, self.side.who)
        result = self.system.roll(self.check, cup)
        recording.use(*self.traits)
        if self.sheet:
            recording.use(self.sheet.character)
            if self.check.bought:
                gauges.move_points(self.sheet, self.sheet.catalog.traits[WILLPOWER], -1)
        return result, self.facts | vars(result) | {"dice": [vars(die) for die in result.dice], "typed": typed}


def attempt(table: Table, side: Side) -> Attempt:
    sheet = table.sheet(side.who) if side.who else None
    system = table.rules.system_for(magic=side.magic)
    traits = tuple(map(table.trait, side.traits))
    terms = _terms(side, sheet, traits)
    if abs(side.bonus) > limits.MODIFIER:
        raise Refusal(gettext_noop("A modifier goes from −%(limit)s to +%(limit)s."), limit=limits.MODIFIER)
    modifier = side.bonus + sum(condition.modifier for condition in (sheet.conditions if sheet else ()))
    check = Check(
        rating=sum(term["value"] for term in terms) + modifier,
        difficulty=system.usual_difficulty if side.difficulty is None else side.difficulty,
        needed=side.needed,
        bought=int(side.willpower),
    )
    system.verify(check)
    if side.willpower:
        _require_willpower(sheet, check)
    return Attempt(side, sheet, system, check, traits, terms)


def willpower_of(sheet: Sheet | None) -> Score | None:
    """None in a campaign that has no such gauge, or has retired it."""
    gauge = sheet.catalog.traits.get(WILLPOWER) if sheet else None
    return sheet.score(gauge) if sheet and gauge and not gauge.retired else None


def _terms(side: Side, sheet: Sheet | None, traits: tuple[Trait, ...]) -> tuple[Facts, ...]:
    if side.bare is not None:
        if not 0 <= side.bare <= limits.RATING:
            raise Refusal(gettext_noop("Bare dice or chances go from 0 to %(limit)s."), limit=limits.RATING)
        return ({"name": "", "value": side.bare},)
    if sheet is None:
        raise Refusal(gettext_noop("Give a number of dice or chances, or choose a character."))
    if side.magic:
        if not sheet.character.entelechie:
            raise Refusal(gettext_noop("%(name)s has no Arete, and cannot cast."), name=sheet.name)
        return ({"name": ENTELECHIE, "value": sheet.character.entelechie},)
    if not traits:
        raise Refusal(gettext_noop("Choose at least one trait."))
    if len(traits) > MOST_TRAITS:
        raise Refusal(gettext_noop("A roll adds at most %(limit)s traits."), limit=MOST_TRAITS)
    for trait in traits:
        if trait.kind == Trait.Kind.SPHERE:
            raise Refusal(gettext_noop("%(name)s is a sphere: it is never added to a roll."), name=trait.name)
        if traits.count(trait) > 1:
            raise Refusal(gettext_noop("%(name)s counts only once in a roll."), name=trait.name)
    return tuple({"name": trait.names, "value": sheet.score(trait).value} for trait in traits)


def _require_willpower(sheet: Sheet | None, check: Check) -> None:
    willpower = willpower_of(sheet)
    if not (willpower and willpower.current):
        raise Refusal(gettext_noop("There is no point of Willpower to spend."))
    if check.rating <= 0:
        raise Refusal(gettext_noop("With no dice left to roll, Willpower cannot help."))
