"""What players ask for, and the GM's answers."""

from campaign import journal, limits
from campaign.journal.recorder import refuse_repeat
from campaign.models import Campaign, Entry
from campaign.refusal import Refusal, gettext_noop
from rolls.models import Request
from rolls.play import acts, secrecy
from rolls.play.table import Table
from rolls.rules import initiative
from rolls.rules.faces import Cup
from rolls.rules.plans import Attack, Plan, Roll, as_json, plan_from_json


def ask(author: journal.Author, asker: str, plan: Plan) -> None:
    """An attack with no attacker asks to parry the next one."""
    with journal.locked(author.campaign):
        table = Table(author.campaign)
        sheet = table.sheet(asker)
        refuse_repeated_request(author)
        pending = list(Request.objects.filter(character=sheet.character, from_player=True))
        if any(each.plan == as_json(plan) for each in pending):
            raise journal.AlreadyDone
        if len(pending) >= limits.PENDING_REQUESTS:
            raise Refusal(
                gettext_noop("You already have %(limit)s requests waiting. Withdraw one, or wait for the GM."),
                limit=limits.PENDING_REQUESTS,
            )
        if isinstance(plan, Roll):
            acts.prepare(table, plan)
        elif plan.attacker and plan.target not in [each.key for each in secrecy.visible(table.found([plan.target]))]:
            raise Refusal(gettext_noop("Choose a target."))
        Request.objects.create(
            campaign=table.campaign, character=sheet.character, from_player=True, plan=as_json(plan), token=author.token
        )


def withdraw(author: journal.Author, asker: str, key: str) -> None:
    with journal.locked(author.campaign):
        Request.objects.filter(campaign=author.campaign, key=key, character__key=asker, from_player=True).delete()


def pending(campaign: Campaign) -> list[Request]:
    return list(Request.objects.filter(campaign=campaign, character__archived=False).select_related("character"))


def is_parry_of(request: Request, key: str) -> bool:
    return request.plan.get("attacker") == "" and bool(request.plan["target"] == key)


def plan_of(table: Table, request: Request) -> Plan:
    """A wish to parry becomes an attack once a foe's turn has come."""
    plan = plan_from_json(request.plan)
    if not isinstance(plan, Attack) or plan.attacker:
        return plan
    parrier = table.battle.order.fighter(plan.target) if table.battle else None
    foes = (
        [f for f in initiative.acting(table.battle.order) if f.side != parrier.side] if table.battle and parrier else []
    )
    if not foes:
        raise Refusal(gettext_noop("Waiting for a foe to attack."))
    return Attack(foes[0].key, plan.target, parry=True, in_turn=True, reason=plan.reason)


def waiting(author: journal.Author, key: str) -> Request:
    """Call it under the campaign's lock: whoever comes second finds the request gone."""
    request = Request.objects.filter(campaign=author.campaign, key=key).select_related("character").first()
    if request:
        return request
    refuse_repeat(author)
    refuse_repeated_request(author)
    raise Refusal(gettext_noop("That request has already been answered or withdrawn."))


def refuse_repeated_request(author: journal.Author) -> None:
    """A request writes no entry, so it keeps its own token for as long as it waits."""
    if author.token and Request.objects.filter(campaign=author.campaign, token=author.token).exists():
        raise journal.AlreadyDone


def roll_adjusted(author: journal.Author, key: str, plan: Plan, cup: Cup) -> Entry:
    with journal.locked(author.campaign):
        waiting(author, key).delete()
        return acts.settle(author, plan, cup)


def answer(author: journal.Author, key: str, *, granted: bool, reason: str = "") -> None:
    """What is granted needs no roll, and the table hears of it. A no is for the asker alone."""
    with journal.locked(author.campaign):
        request = waiting(author, key)
        request.delete()
        if not request.from_player:
            return
        with journal.record(author, "answer") as recording:
            table, plan = Table(author.campaign), plan_from_json(request.plan)
            sheet = table.sheet(request.character.key)
            recording.use(sheet.character)
            recording.facts = {"who": secrecy.who(sheet), "granted": granted, "text": reason, "reason": plan.reason}
            recording.facts |= _subject(table, plan)
            if granted:
                recording.tell(recording.facts)
            else:
                recording.tell(recording.facts, audience=sheet.key)


def _subject(table: Table, plan: Plan) -> dict[str, object]:
    if isinstance(plan, Attack):
        return {"asked": "attack" if plan.attacker else "parry"}
    side = plan.sides[0]
    traits = [table.catalog.traits[key].names for key in side.traits if key in table.catalog.traits]
    return {"asked": "magic" if side.magic else "action", "traits": traits}
