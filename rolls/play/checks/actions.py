"""Actions and magic, alone, as a party or opposed."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from campaign import dice, journal, limits
from campaign.journal.recorder import Facts
from campaign.models import Entry
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Sheet
from rolls.play import blows, scene, secrecy
from rolls.play.checks.attempts import Attempt, attempt
from rolls.play.overruling import require_alive, turn_overruled
from rolls.play.table import Table
from rolls.rules import damage, opposition
from rolls.rules.damage import DamageOdds
from rolls.rules.faces import Cup
from rolls.rules.plans import Roll, as_json
from rolls.rules.system import Result


@dataclass(frozen=True)
class ReadyRoll:
    """A plan that the rules allow, with its odds."""

    plan: Roll
    attempts: list[Attempt]
    damage: dice.Notation | None
    targets: list[Sheet]

    @cached_property
    def opposed_odds(self) -> opposition.OpposedOdds:
        return opposition.odds([each.system.standings(each.check) for each in self.attempts])

    @property
    def chances(self) -> list[tuple[Attempt, Fraction]]:
        """Each side's chance to succeed or, when they are opposed, to win."""
        chances = self.opposed_odds.wins if self.plan.opposed else [each.chance for each in self.attempts]
        return list(zip(self.attempts, chances, strict=True))

    @property
    def damage_odds(self) -> list[tuple[Sheet, DamageOdds]]:
        lands = self.attempts[0].chance
        return [
            (target, damage.odds(self.damage, target.character.vitality, target.protection, lands))
            for target in self.targets
            if self.damage
        ]


def prepare(table: Table, plan: Roll) -> ReadyRoll:
    if not 1 <= len(plan.sides) <= limits.PARTICIPANTS or len(plan.targets) > limits.PARTICIPANTS:
        raise Refusal(gettext_noop("Choose from 1 to %(limit)s characters."), limit=limits.PARTICIPANTS)
    rollers = [side.who for side in plan.sides if side.who]
    if len(set(rollers)) < len(rollers):
        raise Refusal(gettext_noop("The same character cannot roll twice in one roll."))
    table.sheets([*rollers, *plan.targets])
    attempts = [attempt(table, side) for side in plan.sides]
    if plan.opposed and len(attempts) < 2:
        raise Refusal(gettext_noop("Choose an opponent."))
    if plan.opposed and len({each.system.name for each in attempts}) > 1:
        raise Refusal(gettext_noop("A pool cannot be opposed to a D20."))
    if bool(plan.damage) != bool(plan.targets):
        raise Refusal(gettext_noop("A spell that wounds needs both damage dice and a target."))
    if plan.damage and not (len(plan.sides) == 1 and plan.sides[0].magic):
        raise Refusal(gettext_noop("Only one caster's spell can be given damage."))
    return ReadyRoll(plan, attempts, dice.parse(plan.damage) if plan.damage else None, table.sheets(plan.targets))


def roll(author: journal.Author, plan: Roll, cup: Cup) -> Entry:
    with journal.record(author, "roll") as recording:
        table = Table(author.campaign)
        ready = prepare(table, plan)
        rolled = [each.roll(f"side-{place}", cup, recording) for place, each in enumerate(ready.attempts)]
        results = [result for result, _ in rolled]
        spell_facts, spell_told = _cast(table, ready, results[0], cup, recording)
        cup.finish(len(ready.damage.dice) if ready.damage and results[0].outcome != "success" else 0)

        leaders = opposition.leaders(results) if plan.opposed else ()
        places = range(len(rolled))
        ranked = sorted(places, key=lambda place: (results[place].outcome != "success", -results[place].score))
        sides = [(ready.attempts[p].sheet, rolled[p][1], {"leads": p in leaders}) for p in ranked]
        common = {"opposed": plan.opposed, "leaders": len(leaders), "reason": plan.reason}
        recording.facts = _entry(common, [side | lead for _, side, lead in sides]) | spell_facts
        recording.facts["plan"] = as_json(plan)

        in_view = [each for each in sides if not (each[0] and each[0].character.hidden)]
        # A party roll can simply leave the hidden out. An opposed one makes no sense without them.
        withheld = not in_view or (plan.opposed and len(in_view) < len(sides))
        told = [secrecy.side_told(side, sheet) | lead for sheet, side, lead in (sides if withheld else in_view)]
        recording.tell(_entry(common, told) | spell_told, secret=plan.secret or withheld)
    return recording.entry


def roll_freely(author: journal.Author, notation: str, cup: Cup, *, secret: bool = False, reason: str = "") -> Entry:
    with journal.record(author, "dice") as recording:
        recording.facts = {"throw": blows.throw(dice.parse(notation), cup, part="dice"), "reason": reason}
        cup.finish()
        recording.tell(recording.facts, secret=secret)
    return recording.entry


def _entry(common: Facts, sides: list[Facts]) -> Facts:
    alone = {name: sides[0][name] for name in ("outcome", "score") if name in sides[0] and len(sides) == 1}
    return common | alone | {"sides": sides}


def _cast(
    table: Table, ready: ReadyRoll, result: Result, cup: Cup, recording: journal.Recording
) -> tuple[Facts, Facts]:
    """A spell is its caster's action when it is cast on their turn, or when it wounds."""
    if not (ready.plan.sides[0].magic and (ready.plan.opposed or len(ready.attempts) == 1)):
        return {}, {}
    # An improvised caster has no sheet and no place in the order, but its spell wounds all the same.
    caster, key = ready.attempts[0].sheet, ready.plan.sides[0].who
    battle = table.battle
    if not (ready.damage or (battle and battle.is_acting(key))):
        return {}, {}
    targets = secrecy.visible(ready.targets)
    if caster and targets and not ready.plan.secret:
        scene.set_hidden(caster, hidden=False)
    overruled, overruled_told = turn_overruled(battle, caster) if battle and caster else ([], [])
    if caster and not battle:
        require_alive(None, caster)
    aftermath = blows.Aftermath(recording, battle)
    thrown = blows.throw(ready.damage, cup, key) if ready.damage and result.outcome == "success" else None
    if thrown:
        for target in ready.targets:
            aftermath.wound(target, thrown["total"], armoured=bool(thrown["dice"]), by=key)
    if battle:
        battle.spend(key)
    facts, told = aftermath.close()
    told |= {"throw": thrown if targets else None, "overruled": overruled_told}
    return facts | {"throw": thrown, "overruled": overruled}, told
