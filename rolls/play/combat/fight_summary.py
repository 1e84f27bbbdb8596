"""The end of a fight, and its summary."""

from collections import Counter

from campaign import journal
from campaign.journal.recorder import Facts
from campaign.models import Entry
from rolls.models import Fight, Request
from rolls.play import secrecy
from rolls.play.battle import Battle, health_of
from rolls.play.combat.fights import RUNNING
from rolls.play.table import Table
from rolls.rules.initiative import Order


def end(author: journal.Author) -> Entry:
    with journal.record(author, "fight") as recording:
        battle = Table(author.campaign).running_battle()
        recording.claim(RUNNING)
        dealt, taken = _damage_since_start(battle.fight)
        rows, told = [], []
        for sheet in battle.sheets.values():
            health = health_of(sheet, battle).replace("dying", "dead")
            row: Facts = {"who": secrecy.who(sheet), "fell": health if health in ("dead", "out") else ""}
            rows.append(row | {"dealt": dealt[sheet.key], "taken": taken[sheet.key]})
            if not sheet.character.hidden:
                # What the party dealt, beside the dice they saw, would give the foes' armour away.
                told.append(row | ({"taken": taken[sheet.key]} if secrecy.vitality_is_known(sheet) else {}))
        recording.facts = {"did": "end", "name": battle.fight.name, "rounds": _rounds(battle.order), "summary": rows}
        if told:
            recording.tell({"did": "end", "rounds": _rounds(battle.players_order()), "summary": told})
        _clear_away(battle)
    return recording.entry


def _damage_since_start(fight: Fight) -> tuple[Counter[str], Counter[str]]:
    """Read from the journal: a tally kept in the fight would make every wound wait for the turn to be undone."""
    entries = fight.campaign.entries
    start = entries.filter(key=fight.started_by).values_list("pk", flat=True).first() or 0
    standing = entries.filter(pk__gt=start, undone_by=None, kind__in=("attack", "roll", "vitality"))
    dealt: Counter[str] = Counter()
    taken: Counter[str] = Counter()
    for facts in standing.order_by("pk").values_list("facts", flat=True):
        for blow in facts.get("blows", ()):
            if "damage" in blow:
                dealt[blow["by"]] += blow["before"] - blow["after"]
                taken[blow["who"]["key"]] += blow["before"] - blow["after"]
    return dealt, taken


def _rounds(order: Order) -> int:
    """The last blow often opens a round in which nobody then acts."""
    played = any(fighter.spent or fighter.passed for fighter in order.present)
    return order.round if played else max(1, order.round - 1)


def _clear_away(battle: Battle) -> None:
    battle.end_held_back_beats()
    battle.fight.status = Fight.Status.ENDED
    battle.fight.save(update_fields=["status"])
    Request.objects.filter(campaign=battle.fight.campaign, plan__has_key="attacker").delete()
    for sheet in battle.sheets.values():
        if sheet.character.copy_of_id:
            sheet.character.archived = True
            sheet.character.save(update_fields=["archived"])
