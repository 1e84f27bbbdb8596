"""An attack, from the roll to the next fighter's turn, as one entry."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from campaign import dice, journal
from campaign.models import Entry, Gear
from campaign.models.gear import BARE_HANDS
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Sheet
from rolls.models import Request
from rolls.play import blows, scene, secrecy
from rolls.play.battle import health_of
from rolls.play.checks.attempts import Attempt, attempt
from rolls.play.overruling import turn_overruled
from rolls.play.table import Table
from rolls.rules import attack as attack_rules
from rolls.rules import damage
from rolls.rules.faces import Cup
from rolls.rules.plans import Attack, Side, as_json


@dataclass(frozen=True)
class ReadyAttack:
    """A plan that the rules or the GM allow, with its odds."""

    plan: Attack
    attacker: Sheet
    target: Sheet
    weapon: Gear
    strike: Attempt
    parry: Attempt | None
    overruled: list[str]

    @property
    def notation(self) -> dice.Notation:
        return dice.parse(self.weapon.dice)

    @cached_property
    def hit_chance(self) -> Fraction:
        return attack_rules.hit_chance(self.strike.system, self.strike.check, self.parry.check if self.parry else None)

    @cached_property
    def odds(self) -> damage.DamageOdds:
        return damage.odds(self.notation, self.target.character.vitality, self.target.protection, self.hit_chance)


def weapon_traits(table: Table, weapon: Gear) -> tuple[str, ...]:
    skill = [table.catalog.trait_by_id[weapon.skill_id].key] if weapon.skill_id else []
    return tuple(dict.fromkeys([*table.catalog.starter.attack, *skill]))


def parry_obstacle(table: Table, target: Sheet, weapon: Gear) -> Refusal | None:
    if weapon.unparriable:
        return Refusal(gettext_noop("%(weapon)s cannot be parried."), weapon=weapon.name)
    if table.battle and not table.battle.may_parry(target.key):
        return Refusal(gettext_noop("%(name)s has no action left to parry with."), name=target.name)
    return None


def forget_wish_to_parry(sheet: Sheet) -> None:
    Request.objects.filter(character=sheet.character, plan__attacker="").delete()


def prepare(table: Table, plan: Attack) -> ReadyAttack:
    if not plan.target:
        raise Refusal(gettext_noop("Choose a target."))
    if plan.attacker == plan.target:
        raise Refusal(gettext_noop("A fighter cannot attack itself."))
    battle = table.battle
    attacker, target = table.sheets([plan.attacker, plan.target])
    overruled, _ = turn_overruled(battle, attacker)
    if overruled and plan.in_turn:
        raise Refusal(gettext_noop("It is no longer the turn of %(name)s."), name=attacker.name)
    if health_of(target, battle) == "dead":
        raise Refusal(gettext_noop("%(name)s is already dead."), name=target.name)
    weapon = next((each for each in attacker.weapons if each.key == (plan.weapon or attacker.weapon.key)), None)
    if weapon is None:
        raise Refusal(gettext_noop("%(name)s does not carry that weapon."), name=attacker.name)
    if weapon.key not in (attacker.weapon.key, BARE_HANDS):
        overruled.append("weapon")
    strike = Side(
        attacker.key,
        weapon_traits(table, weapon),
        difficulty=plan.difficulty,
        needed=plan.needed,
        bonus=plan.bonus,
        willpower=plan.willpower,
    )
    parry = None
    if plan.parry:
        if obstacle := parry_obstacle(table, target, weapon):
            if not plan.force:
                raise obstacle
            overruled.append("parry")
        parry = attempt(table, Side(target.key, plan.parry_traits or weapon_traits(table, target.weapon)))
    return ReadyAttack(plan, attacker, target, weapon, attempt(table, strike), parry, overruled)


def attack(author: journal.Author, plan: Attack, cup: Cup) -> Entry:
    with journal.record(author, "attack") as recording:
        table = Table(author.campaign)
        ready = prepare(table, plan)
        attacker, target, battle = ready.attacker, ready.target, table.battle
        secret = plan.secret or target.character.hidden
        if not secret:
            scene.set_hidden(attacker, hidden=False)
        in_gm_eyes, in_players_eyes = turn_overruled(battle, attacker)
        recording.use(ready.weapon, target.character)

        strike, strike_facts = ready.strike.roll("attack", cup, recording)
        parry, parry_facts = ready.parry.roll("parry", cup, recording) if ready.parry else (None, None)
        hit = attack_rules.hits(strike, parry)
        thrown = blows.throw(ready.notation, cup, attacker.key) if hit else None
        cup.finish(0 if hit else len(ready.notation.dice))

        aftermath = blows.Aftermath(recording, battle)
        if thrown:
            aftermath.wound(target, thrown["total"], armoured=True, by=attacker.key, knock_out=plan.knock_out)
        if battle:
            battle.spend(attacker.key)
            if parry:
                battle.spend(target.key)
                forget_wish_to_parry(target)
        facts, told = aftermath.close()

        common = {
            "weapon": ready.weapon.names,
            "outcome": "success" if hit else "botch" if strike.outcome == "botch" else "failure",
            "parried": bool(parry and not hit and strike.outcome == "success"),
            "dodge": bool(parry and plan.parry_traits),
            "knock_out": plan.knock_out,
            "throw": thrown,
            "reason": plan.reason,
        }
        recording.facts = (
            common
            | facts
            | {"target": secrecy.who(target), "strike": strike_facts, "parry": parry_facts, "score": strike.score}
            | {"overruled": ready.overruled, "plan": as_json(plan)}
        )
        told |= {
            "target": secrecy.who_told(target),
            "strike": secrecy.side_told(strike_facts, attacker),
            "parry": secrecy.side_told(parry_facts, target) if parry_facts else None,
            "overruled": in_players_eyes + ready.overruled[len(in_gm_eyes) :],
        }
        if "score" in told["strike"]:
            told["score"] = strike.score
        recording.tell(common | told, secret=secret)
    return recording.entry
