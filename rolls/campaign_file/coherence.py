"""What must hold between the parts of a campaign file, once each has the right shape."""

from collections.abc import Container, Hashable, Iterable
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS

from campaign import dice, limits
from campaign.journal.invariants import Problem
from campaign.models import Character, Picture, Trait
from campaign.models.journal import EVERYONE, GM_ONLY
from campaign.refusal import Refusal, gettext_noop
from rolls.campaign_file import layout
from rolls.campaign_file.faults import TOO_MANY, UNKNOWN, Misfit, Step
from rolls.campaign_file.rows import Part, Rows
from rolls.models import Fight, HouseRules
from rolls.rules.checks import Roll

# Audiences and addresses use these words where a key could stand.
RESERVED = (EVERYONE, GM_ONLY, "new", "import")
Keys = dict[type, Container[str]]


def verify(file: Part) -> None:
    """What must hold for the rows to be saved at all. The campaign's own invariants then judge them."""
    keys: Keys = {rows.model: _unique(file[name], "key", name) for name, rows in layout.LISTS.items()}
    keys[Picture] = _unique(file["pictures"], "key", "pictures")
    originals = {each["key"] for each in file["characters"] if not each["copy_of"]}
    _verify_links(layout.HOUSE_RULES, file["house_rules"], keys, "house_rules")
    for name, rows in layout.LISTS.items():
        for place, part in enumerate(file[name]):
            _verify_links(rows, part, keys, name, place)
    for place, item in enumerate(file["gear"]):
        try:
            if item["dice"]:
                dice.parse(item["dice"])
        except Refusal as refusal:
            raise Misfit(refusal, "gear", place, "dice") from None
    for place, character in enumerate(file["characters"]):
        _refer(character["copy_of"], originals, "characters", place, "copy_of")
        _verify_sheet(character, keys, "characters", place)
    _verify_fights(file["fights"], keys[Character])
    _verify_scenes(file, keys)
    for place, task in enumerate(file["tasks"]):
        if task["last_roll"]:
            _verify_last_roll(task["last_roll"], keys, "tasks", place, "last_roll")


def refuse_damage(problems: Iterable[Problem], file: Part) -> None:
    """Refuses the first problem that no version of Paravent could have stored, at its place in the file."""
    for problem in problems:
        if problem.strict:
            field = [] if problem.field == NON_FIELD_ERRORS else [problem.field]
            raise Misfit(problem.refusal, *_path(problem.row, file), *field)


def key_in_use(key: str, *path: Step) -> Misfit:
    return Misfit(Refusal(gettext_noop("The key “%(key)s” is already in use."), key=key), *path)


def no_such_key(key: str, *path: Step) -> Misfit:
    return Misfit(Refusal(gettext_noop("“%(key)s” is the key of nothing that can stand here."), key=key), *path)


def _path(row: Any, file: Part) -> list[Step]:
    def place(parts: list[Part], member: str) -> int:
        own = getattr(row, member)
        return [part[member] for part in parts].index(getattr(own, "key", own))

    for name, rows in layout.LISTS.items():
        if isinstance(row, rows.model):
            return [name, place(file[name], "key")]
    for name, (rows, member, _) in layout.SHEET_LISTS.items():
        if isinstance(row, rows.model):
            _, owner = _path(row.character, file)
            return ["characters", owner, name, place(file["characters"][owner][name], member)]
    return ["house_rules"] if isinstance(row, HouseRules) else []


def _unique(parts: list[Part], member: str, *path: Step) -> set[str]:
    found = set()
    for place, part in enumerate(parts):
        if (key := part[member]) in found or key in RESERVED:
            raise key_in_use(key, *path, place, member)
        found.add(key)
    return found


def _once(items: Iterable[Hashable], *path: Step) -> None:
    found = set()
    for place, item in enumerate(items):
        if item in found:
            raise Misfit(Refusal(gettext_noop("This is already in the list.")), *path, place)
        found.add(item)


def _refer(key: str | None, known: Container[str], *path: Step) -> None:
    if key is not None and key not in known:
        raise no_such_key(key, *path)


def _verify_links(rows: Rows, part: Part, keys: Keys, *path: Step) -> None:
    for name, model in rows.links.items():
        _refer(part[name], keys[model], *path, name)


def _verify_sheet(character: Part, keys: Keys, *path: Step) -> None:
    for name, (rows, member, _) in layout.SHEET_LISTS.items():
        _unique(character[name], member, *path, name)
        for place, part in enumerate(character[name]):
            _verify_links(rows, part, keys, *path, name, place)
    for place, pin in enumerate(character["pins"]):
        if pin.who:
            raise Misfit(Refusal(UNKNOWN), *path, "pins", place, "who")


def _verify_scenes(file: Part, keys: Keys) -> None:
    for place, scene in enumerate(file["scenes"]):
        _once(scene["cast"], "scenes", place, "cast")
        for rank, key in enumerate(scene["cast"]):
            _refer(key, keys[Character], "scenes", place, "cast", rank)
    _once([(part["clue"], part["knower"]) for part in file["knowledge"]], "knowledge")
    for place, part in enumerate(file["knowledge"]):
        _verify_links(layout.KNOWLEDGE, part, keys, "knowledge", place)


def _verify_last_roll(roll: Roll, keys: Keys, *path: Step) -> None:
    """Whether it can still be rolled is for the rules to say, when the GM continues the task."""
    for member in ("task", "opens", "opposed", "targets"):
        if getattr(roll, member):
            raise Misfit(Refusal(UNKNOWN), *path, member)
    for rank, side in enumerate(roll.sides):
        _refer(side.who or None, keys[Character], *path, "sides", rank, "who")
        for place, key in enumerate(side.traits):
            _refer(key, keys[Trait], *path, "sides", rank, "traits", place)


def _verify_fights(fights: list[Part], characters: Container[str]) -> None:
    running = [place for place, fight in enumerate(fights) if fight["status"] == Fight.Status.RUNNING]
    if len(running) > 1:
        raise Misfit(Refusal(gettext_noop("Only one fight can be running.")), "fights", running[1], "status")
    for place, fight in enumerate(fights):
        for rank, recruit in enumerate(fight["roster"]):
            _refer(recruit.key, characters, "fights", place, "roster", rank, "key")
        path: tuple[Step, ...] = ("fights", place, "order", "fighters")
        fighters = fight["order"].fighters if fight["order"] else ()
        _unique([vars(fighter) for fighter in fighters], "key", *path)
        for rank, fighter in enumerate(fighters):
            _refer(fighter.key, characters, *path, rank, "key")
            if fighter.stood and not fighter.present:
                gone = Refusal(gettext_noop("A fighter who has left cannot hold the turn."))
                raise Misfit(gone, *path, rank, "stood")
        if sum(fighter.present for fighter in fighters) > limits.FIGHTERS:
            raise Misfit(Refusal(TOO_MANY, limit=limits.FIGHTERS), *path)
