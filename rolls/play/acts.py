"""For callers that hold a plan and need not know which sort it is."""

from campaign import journal
from campaign.models import Entry
from rolls.play import loose  # noqa: F401
from rolls.play.checks import actions
from rolls.play.combat import attacks
from rolls.play.table import Table
from rolls.rules.faces import Cup
from rolls.rules.plans import Attack, Plan

Ready = actions.ReadyRoll | attacks.ReadyAttack


def prepare(table: Table, plan: Plan) -> Ready:
    return attacks.prepare(table, plan) if isinstance(plan, Attack) else actions.prepare(table, plan)


def settle(author: journal.Author, plan: Plan, cup: Cup) -> Entry:
    return attacks.attack(author, plan, cup) if isinstance(plan, Attack) else actions.roll(author, plan, cup)
