"""Starting a fight, and who comes and goes."""

from collections.abc import Sequence
from dataclasses import dataclass

from campaign import journal, limits
from campaign.journal.recorder import Facts
from campaign.models import Entry
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.copies import copy_character
from campaign.sheets.sheet import Sheet
from rolls.models import Fight
from rolls.play import blows, scene, secrecy
from rolls.play.battle import Battle
from rolls.play.table import Table
from rolls.rules import initiative

PARTY, FOES = 0, 1
# Claimed at each start and end, so that no undo can leave two fights running.
RUNNING = "the running fight"


@dataclass(frozen=True)
class Recruit:
    """A character, or `copies` copies of it. Unless told, the party is on one side and NPCs on another."""

    key: str
    copies: int = 0
    side: int | None = None
    hidden: bool = False


def usual_side(is_player: bool) -> int:
    return PARTY if is_player else FOES


def everyone_in_scene(table: Table) -> list[Recruit]:
    return [Recruit(one.key) for one in table.cast if one.in_scene and one.vitality]


def start(author: journal.Author, recruits: Sequence[Recruit], name: str = "") -> Entry:
    with journal.record(author, "fight") as recording:
        table = Table(author.campaign)
        if table.battle:
            raise Refusal(gettext_noop("A fight is already running. End it first."))
        recording.claim(RUNNING)
        fight = Fight.objects.create(
            campaign=table.campaign, name=name, status=Fight.Status.RUNNING, started_by=recording.entry.key
        )
        battle = table.battle_of(fight)
        _enlist(table, battle, recruits, recording)
        battle.save()

        def beats(order: initiative.Order) -> list[Facts]:
            return [
                {"score": score, "fighters": [secrecy.who(battle.sheets[fighter.key]) for fighter in fighters]}
                for score, fighters in order.beats
            ]

        recording.facts = {"did": "start", "name": name, "beats": beats(battle.order)}
        # A score is the sum of an NPC's traits, and the fight's name may be a spoiler.
        if told := [{"fighters": beat["fighters"]} for beat in beats(battle.players_order())]:
            recording.tell({"did": "start", "beats": told})
    return recording.entry


def join(author: journal.Author, recruits: Sequence[Recruit]) -> Entry:
    with journal.record(author, "fight") as recording:
        table = Table(author.campaign)
        battle = table.running_battle()
        _announce(recording, "join", _enlist(table, battle, recruits, recording), battle)
    return recording.entry


def leave(author: journal.Author, keys: Sequence[str]) -> Entry:
    with journal.record(author, "fight") as recording:
        table = Table(author.campaign)
        battle = table.running_battle()
        sheets = table.chosen(keys)
        for sheet in sheets:
            require_fighter(battle, sheet)
            battle.order = initiative.leave(battle.order, sheet.key)
        _announce(recording, "leave", sheets, battle)
    return recording.entry


def require_fighter(battle: Battle, sheet: Sheet) -> None:
    if not battle.order.fighter(sheet.key):
        raise Refusal(gettext_noop("%(name)s is not in the fight."), name=sheet.name)


def verify_roster(recruits: Sequence[Recruit], already: int = 0) -> None:
    if not recruits:
        raise Refusal(gettext_noop("Choose at least one fighter."))
    if already + sum(recruit.copies or 1 for recruit in recruits) > limits.FIGHTERS:
        raise Refusal(gettext_noop("A fight holds at most %(limit)s fighters."), limit=limits.FIGHTERS)
    if any(not 0 <= (recruit.side or 0) < limits.SIDES for recruit in recruits):
        raise Refusal(gettext_noop("A fight has at most %(limit)s sides."), limit=limits.SIDES)


def _enlist(table: Table, battle: Battle, recruits: Sequence[Recruit], recording: journal.Recording) -> list[Sheet]:
    returning = {recruit.key for recruit in recruits if not recruit.copies}
    verify_roster(recruits, already=sum(fighter.key not in returning for fighter in battle.order.present))
    table.sheets(recruit.key for recruit in recruits)
    joined = []
    for recruit in recruits:
        sheet = table.sheet(recruit.key)
        side = usual_side(sheet.character.is_player) if recruit.side is None else recruit.side
        for newcomer in _copies(table, sheet, recruit) if recruit.copies else [sheet]:
            if recruit.hidden:
                scene.set_hidden(newcomer, hidden=True)
            battle.join(newcomer, side)
            recording.use(newcomer.character)
            joined.append(newcomer)
    return joined


def _copies(table: Table, sheet: Sheet, recruit: Recruit) -> list[Sheet]:
    original = sheet.character.copy_of or sheet.character
    copies = [
        copy_character(
            sheet.character,
            scene.copy_name(original, hidden=recruit.hidden),
            copy_of=original,
            is_player=False,
            hidden=recruit.hidden,
        )
        for _ in range(recruit.copies)
    ]
    return table.sheets(copy.key for copy in copies)


def _announce(recording: journal.Recording, did: str, sheets: list[Sheet], battle: Battle) -> None:
    facts, told = blows.Aftermath(recording, battle).close()
    recording.facts = facts | {"did": did, "fighters": [secrecy.who(sheet) for sheet in sheets]}
    if seen := secrecy.visible(sheets):
        recording.tell(told | {"did": did, "fighters": [secrecy.who(sheet) for sheet in seen]})
