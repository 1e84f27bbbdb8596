"""What a player is shown of their own spells and of their rolls into tasks, before the dice."""

from dataclasses import replace
from typing import Any, NamedTuple

from campaign import limits
from campaign.explain import explain
from campaign.models import SavedSpell
from campaign.refusal import Refusal
from campaign.sheets.sheet import Sheet
from rolls.magic import buttons as spell_buttons
from rolls.requests.forms import asked_plan
from rolls.rules import engine as combat
from rolls.rules.checks import ReadyRoll
from rolls.rules.events import Event, GaugeMoved
from rolls.rules.magic.casting import PARADOX, PLAIN, QUINTESSENCE, Casting, Spell, proposal, spheres_of
from rolls.rules.plans import Attempt, Plan, Ready
from rolls.rules.state import Actor, State
from rolls.rules.tasks import Effort


class Stakes(NamedTuple):
    """One player's share of a preview. It holds no target, nobody else's spell or costs, and no secret task."""

    attempt: Attempt
    costs: list[GaugeMoved]
    casting: Casting | None = None
    effort: Effort | None = None


class AtHand(NamedTuple):
    spell: SavedSpell
    stakes: Stakes | None
    problem: str = ""


def stakes_of(ready: Ready, events: list[Event], attempt: Attempt) -> Stakes:
    player = attempt.roller
    costs = [each for each in events if isinstance(each, GaugeMoved) and each.move.who.key == player]
    if not isinstance(ready, ReadyRoll):
        return Stakes(attempt, costs)
    casting = ready.casting if ready.casting and ready.casting.cast.by == player else None
    # The odds of a whole party would count the dice of its NPCs.
    effort = replace(ready.effort, attempts=(attempt,)) if ready.effort and not ready.effort.task.secret else None
    return Stakes(attempt, costs, casting, effort)


def foreseen(seen: State, plan: Plan) -> Stakes:
    """Of a roll that a player would ask for. Refuses what the request would."""
    ready, draft = combat.foresee(seen, plan)
    assert isinstance(ready, ReadyRoll)
    return stakes_of(ready, draft.events, ready.attempts[0])


def usable(seen: State, caster: Actor, spell: Spell) -> Spell:
    """Without the levels that the sheet no longer has."""
    ratings = {trait.key: rating for trait, rating in spheres_of(seen.game, caster)}
    spheres = tuple((key, level) for key, level in spell.spheres if level <= ratings.get(key, 0))
    return replace(spell, spheres=spheres) if spheres else PLAIN


def at_hand(seen: State, sheet: Sheet, choices: dict[str, Any]) -> dict[str, Any]:
    """The saved spells, each as its button would ask for it, and whom they may be aimed at."""
    caster, spells = seen.actor(sheet.key), sheet.spells
    own, aims = seen.fighter(sheet.key), []
    if seen.order and own and any(spell.effect for spell in spells):
        foes_first = sorted(seen.order.present, key=lambda one: one.side == own.side)
        aims = [seen.actors[one.key] for one in foes_first if seen.health(one.key) != "dead"]
    aim = choices["aim"] if choices["aim"] in [one.key for one in aims] else ""
    found = []
    for spell in spells:
        try:
            found.append(AtHand(spell, foreseen(seen, asked_plan(choices | {"saved": spell.key, "aim": aim}, sheet))))
        except Refusal as refusal:
            found.append(AtHand(spell, None, explain(refusal)))
    gauges = filter(None, map(seen.game.gauge, (QUINTESSENCE, PARADOX) if spheres_of(seen.game, caster) else ()))
    held = [(gauge.names, caster.gauges[gauge.key].points) for gauge in gauges]
    return {"saved_spells": found, "aims": aims, "aim": aim, "held": held}


def composing(seen: State, caster: Actor, spell: Spell, attempt: Attempt | None) -> dict[str, Any]:
    """The buttons of an improvised effect, and what more Quintessence would do for it."""
    context: dict[str, Any] = {"casting": spell_buttons.choices(seen.game, caster, spell)}
    if not (attempt and spell.spheres and seen.game.gauge(QUINTESSENCE)):
        return context
    now, held = proposal(seen.game, spell), caster.gauges[QUINTESSENCE].points
    offers = range(spell.quintessence + 1, min(held, limits.QUINTESSENCE) + 1)
    # Above the highest difficulty, one point may buy nothing where two do.
    for better in (proposal(seen.game, replace(spell, quintessence=points)) for points in offers):
        if better.difficulty < now.difficulty:
            chance = attempt.system.chance(replace(attempt.check, difficulty=better.difficulty))
            more = {"points": better.paid - spell.quintessence, "difficulty": better.difficulty, "chance": chance}
            return context | {"more": more}
    return context | {
        "no_more": "none" if held <= now.paid else "most" if now.paid == limits.QUINTESSENCE else "useless"
    }
