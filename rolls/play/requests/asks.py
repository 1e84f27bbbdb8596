"""What players ask for, and the GM's answers."""

from typing import Literal

from campaign import journal
from campaign.models.facts import Facts, Group
from campaign.stored import Flag, Names, Prose, Who
from rolls.models import Request
from rolls.play.requests import life_cycle
from rolls.play.requests.life_cycle import Status
from rolls.play.table import Table
from rolls.rules import combat
from rolls.rules.plans import Intent, Plan


class Answer(Facts):
    KIND, GROUP, TOLD = "answer", Group.ANSWERS, True

    who: Who
    granted: Flag
    asked: Literal["action", "magic", "attack", "parry"]
    traits: tuple[Names, ...] = ()
    # The player's words, then the GM's.
    reason: Prose = ""
    text: Prose = ""


def ask(author: journal.Author, plan: Plan) -> None:
    with journal.locked(author.campaign):
        life_cycle.refuse_repeat(author)
        table = Table(author.campaign)
        asker = table.sheet(plan.intents[0].who).character
        if any(request.is_asked and request.planned == plan for request in table.open_requests):
            raise journal.AlreadyDone
        # Tried without the hidden, so that a refusal cannot tell them from the absent.
        seen = table.state(plan.characters).without_hidden()
        combat.foresee(seen, plan.aimed(seen))
        life_cycle.open_request(table, author, plan, [asker], Status.ASKED)


def withdraw(author: journal.Author, player: str, key: str) -> None:
    """A player takes back their own request, or puts away the card of one that has ended."""
    with journal.locked(author.campaign):
        table = Table(author.campaign)
        for request in table.requests:
            if request.key == key and request.is_asked and request.character.key == player:
                life_cycle.close(table, [request], Status.WITHDRAWN, leave_card=False)
            elif request.key == key and not request.is_open:
                life_cycle.put_away(request, {player})


def plan_of(table: Table, request: Request) -> Plan:
    return request.planned.as_of(table.now)


def trait_names(table: Table, intent: Intent) -> tuple[Names, ...]:
    return tuple(table.game.traits[key].names for key in intent.traits if key in table.game.traits)


def answer(author: journal.Author, key: str, *, granted: bool, reason: str = "", secret: bool = False) -> None:
    """What is granted needs no roll, and the table hears of it. A no, or a secret yes, is for the asker alone."""
    with journal.locked(author.campaign):
        if Request.objects.filter(campaign=author.campaign, key=key, status=Status.CALLED_OFF).exists():
            raise journal.AlreadyDone
        table = Table(author.campaign)
        request = life_cycle.find_open(table, author, key)
        if request.is_handed:
            life_cycle.close(table, [request], Status.CALLED_OFF)
            return
        life_cycle.close(table, [request], Status.SETTLED, leave_card=False)
        with journal.record(author) as recording:
            asker, plan = request.character, request.planned
            recording.use(asker)
            recording.facts = facts = Answer(
                who=asker.who,
                granted=granted,
                asked=plan.intents[0].what,
                traits=trait_names(table, plan.intents[0]),
                reason=plan.reason,
                text=reason,
            )
            if granted and not secret:
                recording.tell(facts)
            else:
                recording.tell(facts, audience=asker.key)
