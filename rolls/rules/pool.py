"""The D10 pool: count the dice at or above the difficulty; a 1 removes one, a 10 adds a die."""

from dataclasses import dataclass, replace
from fractions import Fraction
from math import gcd
from typing import Any, Self

from campaign import limits
from campaign.dice import Faces
from campaign.refusal import Refusal, gettext_noop
from rolls.rules.dice import pool_odds, task_odds
from rolls.rules.dice.system import Bar, Check, Die, Gains, OddsTable, Outcome, Result, System

TENS = ("chain", "once", "off")
ONES = ("all", "first", "off")
BOTCH = ("off", "no-success", "net-negative")
DEGREES = ("barely", "decently", "smoothly", "exceptional", "phenomenal")
WIDEST = range(2, 11)


@dataclass(frozen=True)
class PoolRules:
    tens: str = "chain"
    ones: str = "all"
    botch: str = "off"

    def __post_init__(self) -> None:
        for name, allowed in (("tens", TENS), ("ones", ONES), ("botch", BOTCH)):
            if getattr(self, name) not in allowed:
                raise ValueError(f"{name} is one of {', '.join(allowed)}, not {getattr(self, name)!r}")


def chance(dice: int, difficulty: int, needed: int = 1, rules: PoolRules = PoolRules()) -> Fraction:
    """Return the exact chance of at least `needed` successes."""
    pool = Pool(rules, WIDEST)
    check = Check(dice, difficulty, needed)
    pool.verify(check)
    return pool.chance(check)


def chance_within(dice: int, difficulty: int, needed: int, rolls: int, rules: PoolRules = PoolRules()) -> Fraction:
    """Return the exact chance that at most so many `rolls` add up to `needed` successes, before any botch."""
    pool = Pool(rules, WIDEST)
    check = Check(dice, difficulty)
    pool.verify(check)
    task_odds.verify(needed, rolls)
    return task_odds.exactly(pool.gains(check, needed), needed, rolls)


@dataclass(frozen=True)
class Pool(System):
    rules: PoolRules = PoolRules()
    difficulties: range = range(5, 10)

    name = "pool"
    sides = 10
    degrees = DEGREES
    usual_difficulty = 6
    counts_successes = True
    # Anyone who sees the dice can count them, so only the traits behind them are kept back.
    public = ("difficulty", "needed", "hits", "cancelled", "bought", "score", "degree")

    @classmethod
    def under(cls, house_rules: Any) -> Self:
        rules = PoolRules(house_rules.tens, house_rules.ones, house_rules.botch)
        return cls(rules, WIDEST) if house_rules.wide_difficulty else cls(rules)

    def verify(self, check: Check) -> None:
        if check.difficulty not in self.difficulties:
            message = gettext_noop("The difficulty goes from %(lowest)s to %(highest)s.")
            if check.difficulty in WIDEST:
                message = gettext_noop(
                    "The difficulty goes from %(lowest)s to %(highest)s. "
                    "The house rule “D10 difficulties go from 2 to 10”, in the settings, allows this one."
                )
            raise Refusal(message, lowest=self.difficulties[0], highest=self.difficulties[-1])
        if check.rating > limits.DICE:
            raise Refusal(gettext_noop("A roll takes at most %(limit)s dice."), limit=limits.DICE)
        if not 1 <= check.needed <= limits.SUCCESSES_NEEDED:
            raise Refusal(gettext_noop("An action needs from 1 to %(limit)s successes."), limit=limits.SUCCESSES_NEEDED)

    def size(self, check: Check) -> int:
        return max(0, check.rating)

    def roll(self, check: Check, faces: Faces) -> Result:
        dice = self._throw(check, faces)
        if not dice:
            return Result((), 0, "failure")
        hits = sum(_ten(check) if die.face == 10 else die.face >= check.difficulty for die in dice)
        cancelled = sum(die.mark == "cancel" for die in dice)
        score = max(0, hits - cancelled) + check.bought
        if score >= check.needed:
            return Result(dice, score, "success", DEGREES[min(score, len(DEGREES)) - 1], hits, cancelled)
        botched = {
            "off": False,
            "no-success": hits == 0 and any(die.face == 1 for die in dice),
            "net-negative": hits < cancelled,
        }[self.rules.botch]
        outcome: Outcome = "botch" if botched and not check.bought else "failure"
        return Result(dice, score, outcome, "", hits, cancelled)

    def chance(self, check: Check) -> Fraction:
        if check.rating <= 0:
            return Fraction(0)
        missing = check.needed - check.bought
        return self._at_least(check, missing) if missing > 0 else Fraction(1)

    def botch_chance(self, check: Check) -> Fraction:
        if check.rating <= 0 or check.bought or self.rules.botch == "off":
            return Fraction(0)
        if self.rules.botch == "net-negative":
            return 1 - self._at_least(check, 0)
        misses = check.difficulty - 1
        return Fraction(misses**check.rating - (misses - 1) ** check.rating, 10**check.rating)

    def standings(self, check: Check) -> dict[int, Fraction]:
        if check.rating <= 0:
            return {}
        rolled = pool_odds.floored_totals(check.rating, check.difficulty, *self._switches(check))
        return {total + check.bought: odds for total, odds in enumerate(rolled) if total + check.bought >= check.needed}

    def gains(self, check: Check, total: int) -> Gains:
        if check.rating <= 0:
            return Gains((1,), 1)
        ways, out_of = pool_odds.floored_ways(check.rating, check.difficulty, total, *self._switches(check))
        botches = int(self.botch_chance(check) * out_of)
        ways[0] -= botches
        ways = [0] * check.bought + [each * 10**check.bought for each in ways]
        common = gcd(out_of, botches, *ways)
        return Gains(tuple(each // common for each in ways[:total]), out_of // common, 10, botches // common)

    def chart(self, check: Check) -> list[Bar]:
        first = max(1, check.needed - 4)
        return [Bar(f"{n}+", self.chance(replace(check, needed=n)), n == check.needed) for n in range(first, first + 5)]

    def odds_tables(self) -> list[OddsTable]:
        dice = gettext_noop("Dice"), range(1, 13)
        tables = [
            OddsTable("pool", gettext_noop("Pool: at least 1 success"), *dice, self.chance),
            OddsTable("three", gettext_noop("Pool: at least 3 successes"), *dice, self.chance, needed=3),
            OddsTable("botch", gettext_noop("Pool: botch"), *dice, self.botch_chance),
        ]
        return tables[:2] if self.rules.botch == "off" else tables

    def _at_least(self, check: Check, total: int) -> Fraction:
        return pool_odds.at_least(check.rating, check.difficulty, total, *self._switches(check))

    def _switches(self, check: Check) -> tuple[str, str, int]:
        return self.rules.tens, self.rules.ones, _ten(check)

    def _throw(self, check: Check, faces: Faces) -> tuple[Die, ...]:
        dice: list[Die] = []
        owed = pool = self.size(check)
        while len(dice) < owed:
            added = len(dice) >= pool
            face = faces.draw(10)
            if face == 10 and _applies(self.rules.tens, added) and owed - pool < limits.ADDED_DICE:
                owed += 1
                dice.append(Die(face, "again", added))
            elif face == 1 and _applies(self.rules.ones, added):
                dice.append(Die(face, "cancel", added))
            else:
                dice.append(Die(face, "hit" if face >= check.difficulty else "", added))
        return tuple(dice)


def _ten(check: Check) -> int:
    return 1 + check.doubles


def _applies(switch: str, added: bool) -> bool:
    return switch in ("chain", "all") or (switch != "off" and not added)
