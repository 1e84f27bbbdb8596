"""The shape of each kind of entry. What fits is safe to show, to count and to roll again."""

from campaign import limits
from rolls.campaign_file import parts
from rolls.campaign_file.parts import (
    COUNT,
    FIGURE,
    FLAG,
    KEY,
    NAME,
    NAMES,
    NO,
    PEOPLE,
    PROSE,
    WHO,
    WORDS,
    listing,
    or_null,
)
from rolls.campaign_file.shapes import Default, Many, Maybe, Members, Nullable, Record, Shape, Text, Whole, Word, by

ENTRY_FORMAT = Whole(1, 2)
_CHANGE = Record(
    {"field": Text(limits.NAME), "of": Maybe(NAMES), "before": Maybe(parts.VALUE), "after": Maybe(parts.VALUE)}
)
_CHANGES = Many(_CHANGE, parts.PLENTY)
_RESULT: Members = {"outcome": Maybe(parts.OUTCOME), "score": Maybe(FIGURE)}


def _fight(aftermath: Members) -> Shape:
    beat = Record({"score": Maybe(FIGURE), "fighters": PEOPLE})
    row = Record({"who": WHO, "fell": Word("", "dead", "out"), "dealt": Maybe(FIGURE), "taken": Maybe(FIGURE)})
    deeds: dict[str, Members] = {
        "start": {"name": Maybe(NAME), "beats": Many(beat, limits.FIGHTERS)},
        "end": {"name": Maybe(NAME), "rounds": COUNT, "summary": Many(row, parts.PLENTY)},
        "prepare": {"name": NAME},
        "discard": {"name": NAME},
        "join": {**aftermath, "fighters": PEOPLE},
        "leave": {**aftermath, "fighters": PEOPLE},
    }
    return by("did", {did: Record({"did": Word(did), **members}) for did, members in deeds.items()})


def _turn(aftermath: Members) -> Shape:
    deed: Members = {"who": Nullable(WHO), "reason": PROSE, "overruled": Default(parts.OVERRULED, [])}
    deeds: dict[str, Members] = {
        "next": {"round": COUNT, "fighters": PEOPLE},
        "died": {},
        "pass": deed,
        "brief": deed,
        "draw": {**deed, "weapon": NAMES},
    }
    return by("did", {did: Record({"did": Word(did), **aftermath, **members}) for did, members in deeds.items()})


def _of_play(*, told: bool) -> dict[str, Shape]:
    """The kinds that may have a players' version."""
    blows = parts.blows(told=told)
    aftermath: Members = {"blows": Default(blows, []), "died": Default(PEOPLE, [])}
    spell: Members = {
        "blows": Maybe(blows),
        "died": Maybe(PEOPLE),
        "throw": Maybe(Nullable(parts.THROW)),
        "overruled": Maybe(parts.OVERRULED),
    }
    roll: Members = {
        "sides": Many(parts.side(leads=NO), limits.PARTICIPANTS, least=1),
        "opposed": NO,
        "leaders": Default(COUNT, 0),
        "reason": PROSE,
    }
    attack: Members = {
        "weapon": NAMES,
        "target": Nullable(WHO),
        "strike": parts.side(),
        "parry": or_null(parts.side()),
        "throw": or_null(parts.THROW),
        "overruled": Default(parts.OVERRULED, []),
        **dict.fromkeys(("parried", "dodge", "knock_out"), NO),
        "reason": PROSE,
    }
    answer: Members = {
        "who": WHO,
        "granted": FLAG,
        "asked": Word("action", "magic", "attack", "parry"),
        "traits": Maybe(Many(NAMES, limits.TRAITS)),
        "text": PROSE,
        "reason": PROSE,
    }
    condition: Members = {"given": FLAG, "name": NAME, "modifier": Maybe(FIGURE), "rounds": Maybe(Nullable(COUNT))}
    move = Record({"who": WHO, "before": COUNT, "after": COUNT})
    return {
        "roll": Record({**roll, **_RESULT, **spell, **({} if told else {"plan": parts.ROLL_PLAN})}),
        "attack": Record({**attack, **_RESULT, **aftermath, **({} if told else {"plan": parts.ATTACK_PLAN})}),
        "dice": Record({"throw": parts.THROW, "reason": PROSE}),
        "vitality": Record({"heals": NO, "throw": or_null(parts.THROW), "reason": PROSE, **aftermath}),
        "gauge": Record({"gauge": NAMES, "points": FIGURE, "moves": Many(move, limits.PARTICIPANTS), "reason": PROSE}),
        "condition": Record({**condition, "bearers": PEOPLE, "reason": PROSE}),
        "fight": _fight(aftermath),
        "turn": _turn(aftermath),
        "answer": Record(answer),
        "note": Record({"text": Text(limits.NOTES)}),
        "chapter": Record({"name": NAME}),
    }


def _of_upkeep() -> dict[str, Shape]:
    """The kinds that only the GM reads."""
    listed = Record(
        {
            "action": Word("added", "edited", "moved", "retired", "restored"),
            "key": KEY,
            "name": NAMES,
            "changes": Maybe(_CHANGES),
        }
    )
    sheet: Members = {
        "action": Word("created", "edited", "duplicated", "archived", "restored"),
        "character": WHO,
        "original": Maybe(WHO),
        "changes": Maybe(_CHANGES),
    }
    field = Record({"label": NAMES, "before": Maybe(WORDS), "after": Maybe(WORDS)})
    row = Record({"name": or_null(WORDS), "action": Word("added", "changed", "removed"), "fields": listing(field)})
    switch = Word("in_scene", "hidden", "shows_vitality", "open_to_player")
    return {
        "sheet": Record(sheet),
        "import": Record({**dict.fromkeys(("created", "updated", "traits", "others"), COUNT), "characters": PEOPLE}),
        "trait": listed,
        "gear": listed,
        "settings": Record({"changes": _CHANGES}),
        "scene": Record({"who": WHO, "switch": switch, "on": FLAG}),
        "admin": Record({"subject": Record({"what": NAMES, "name": WORDS, "key": Maybe(KEY)}), "rows": listing(row)}),
    }


def _quoting(kinds: dict[str, Shape], members: Members) -> Shape:
    """An entry that holds a copy of another's facts."""
    quotes = {
        kind: Record({"kind": Word(kind), "format": ENTRY_FORMAT, "of": shape, **members})
        for kind, shape in kinds.items()
    }
    return by("kind", quotes)


def _with_reveal(kinds: dict[str, Shape]) -> dict[str, Shape]:
    return kinds | {"reveal": _quoting(kinds, {"to": or_null(WHO), **_RESULT})}


_UNDOABLE = _with_reveal(_of_play(told=False)) | _of_upkeep()
FACTS = _UNDOABLE | {"undo": _quoting(_UNDOABLE, {"along": Default(COUNT, 0)})}
TOLD = _with_reveal(_of_play(told=True))
