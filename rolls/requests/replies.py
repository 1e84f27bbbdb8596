"""The GM's words on a request that dice answer."""

from dataclasses import dataclass, replace

from campaign import journal, limits
from rolls.models import Request
from rolls.play import acts, life_cycle
from rolls.play.table import Table
from rolls.requests import asks
from rolls.rules.grants import SureHit, outcome_of
from rolls.rules.plans import Plan


@dataclass(frozen=True)
class Reply:
    text: str = ""
    private: bool = False


NO_REPLY = Reply()


def before_roll(table: Table, author: journal.Author, request: Request, plan: Plan, reply: Reply) -> Plan:
    """Write the reply, and return the plan as the table may hear it.

    Call it under the lock, so that a refused roll takes the reply back. The reply has an entry of its own, since it may
    have another audience than the dice.
    """
    question, reply = request.planned.reason, replace(reply, private=reply.private or request.private)
    if reply.private and question and plan.reason not in ("", question):
        # The GM may have made this reason out of the question, so it goes with the reply.
        text = f"{reply.text}\n{plan.reason}".strip()[: limits.NOTES]
        plan, reply = replace(plan, reason=""), replace(reply, text=text)
    is_due = bool((reply.private and question) or question not in plan.reason) and not asks.stands_quoted(request)
    if request.is_asked and (reply.text or is_due):
        private = reply.private or not reply.text or acts.preview(table, plan, request.key).is_secret
        quoted = "" if (plan.reason == question and not private) or asks.stands_quoted(request) else question
        # The token is the roll's.
        asks.write_answer(replace(author, token=""), table, request, reason=quoted, text=reply.text, private=private)
    return replace(plan, reason="") if reply.private and plan.reason == question else plan


def grant(author: journal.Author, key: str, reply: Reply, *, shown: str = "") -> None:
    """What an attack or a spell then does to its target is an entry of its own, which private words do not hide."""
    with journal.locked(author.campaign):
        table = Table.of(author)
        request = life_cycle.find_open(table, author, key)
        outcome = outcome_of(request.planned.aimed(table.now), table.now) if request.is_asked else None
        private = reply.private or author.secret
        if not outcome:
            asks.answer(author, key, granted=True, reason=reply.text, private=private)
            return
        acts.require_as_shown(acts.preview(table, request.planned.as_of(table.now), key), shown)
        # The entry of a hit says that it was granted, if the player may read it.
        granted = None if isinstance(outcome, SureHit) and not acts.preview(table, outcome).is_secret else True
        life_cycle.close(table, [request], life_cycle.Status.SETTLED, leave_card=False)
        if granted or reply.text or (request.planned.reason and not asks.stands_quoted(request)):
            said = {"granted": granted, "text": reply.text, "private": private}
            asks.write_answer(replace(author, token=""), table, request, **said)
        life_cycle.credit_end(request, acts.perform(author, outcome, under=request.post, audience=request.audience))


def as_reason(request: Request) -> str:
    """Return the player's words, as the one line that the roll panel holds."""
    line = " ".join(request.planned.reason.split())
    return line if len(line) <= limits.COMMAND else f"{line[: limits.COMMAND - 1]}…"
