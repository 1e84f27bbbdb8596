"""What a fighter does with its turn other than attack or cast, and Next."""

from campaign import journal
from campaign.journal.recorder import Facts
from campaign.models import Entry
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.sheet import Sheet
from rolls.play import blows, secrecy
from rolls.play.battle import Battle
from rolls.play.combat import fights
from rolls.play.overruling import turn_overruled
from rolls.play.table import Table
from rolls.rules import initiative


def beat_name(battle: Battle) -> str:
    return f"{battle.order.round}.{battle.order.beat}"


def end_beat(author: journal.Author, expected: str = "") -> Entry:
    """`expected` is the `beat_name` that the GM was looking at, so that two tabs do not skip two beats."""
    with journal.record(author, "turn") as recording:
        battle = Table(author.campaign).running_battle()
        if expected and expected != beat_name(battle):
            raise Refusal(gettext_noop("The turn has already moved on."))
        battle.order = initiative.end_beat(battle.order)
        facts, told = blows.Aftermath(recording, battle).close()
        up_next = [secrecy.who(battle.sheets[fighter.key]) for fighter in initiative.acting(battle.order)]
        recording.facts = facts | {"did": "next", "round": battle.order.round, "fighters": up_next}
        # Players see the turn move by itself. An entry for each Next would count the hidden foes' beats.
        if told["died"]:
            recording.tell(told | {"did": "died"})
        recording.discard_if_unchanged()
    return recording.entry


def pass_turn(author: journal.Author, key: str, *, secret: bool = False, reason: str = "") -> Entry:
    with journal.record(author, "turn") as recording:
        table = Table(author.campaign)
        battle, sheet = table.running_battle(), table.sheet(key)
        if not battle.is_acting(key):
            raise Refusal(gettext_noop("It is not the turn of %(name)s."), name=sheet.name)
        battle.order = initiative.pass_turn(battle.order, key)
        _report(recording, battle, sheet, {"did": "pass", "reason": reason}, secret=secret)
    return recording.entry


def act_briefly(author: journal.Author, key: str, *, secret: bool = False, reason: str = "") -> Entry:
    with journal.record(author, "turn") as recording:
        table = Table(author.campaign)
        battle, sheet = table.running_battle(), table.sheet(key)
        fights.require_fighter(battle, sheet)
        _report(recording, battle, sheet, {"did": "brief", "reason": reason}, secret=secret, spends=True)
    return recording.entry


def draw(author: journal.Author, key: str, weapon_key: str, *, secret: bool = False, reason: str = "") -> Entry:
    """In a fight, a change of weapon is the fighter's action."""
    with journal.record(author, "turn") as recording:
        table = Table(author.campaign)
        battle, sheet = table.battle, table.sheet(key)
        weapon = next((each for each in sheet.weapons if each.key == weapon_key), None)
        if weapon is None:
            raise Refusal(gettext_noop("%(name)s does not carry that weapon."), name=sheet.name)
        if weapon == sheet.weapon:
            raise Refusal(gettext_noop("%(name)s already has that in hand."), name=sheet.name)
        for carried in sheet.character.carried.filter(gear__kind=weapon.kind):
            carried.readied = carried.gear_id == weapon.pk
            carried.save(update_fields=["readied"])
        spends = bool(battle and battle.order.fighter(key))
        deed = {"did": "draw", "weapon": weapon.names, "reason": reason}
        _report(recording, battle, sheet, deed, secret=secret, spends=spends)
    return recording.entry


def _report(
    recording: journal.Recording,
    battle: Battle | None,
    sheet: Sheet,
    deed: Facts,
    *,
    secret: bool,
    spends: bool = False,
) -> None:
    overruled, overruled_told = turn_overruled(battle, sheet) if spends else ([], [])
    if battle and spends:
        battle.spend(sheet.key)
    facts, told = blows.Aftermath(recording, battle).close()
    recording.use(sheet.character)
    recording.facts = deed | facts | {"who": secrecy.who(sheet), "overruled": overruled}
    told |= {"who": secrecy.who_told(sheet), "overruled": overruled_told}
    recording.tell(deed | told, secret=secret or sheet.character.hidden)
