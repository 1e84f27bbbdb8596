"""The shapes that entries are made of: names, dice, sides of a roll, blows and plans."""

from typing import Any

from campaign import limits
from campaign.refusal import gettext_noop
from rolls.campaign_file.shapes import (
    Default,
    Either,
    Flag,
    Key,
    Many,
    Maybe,
    Member,
    Members,
    Misfit,
    Nullable,
    Record,
    Shape,
    Text,
    Whole,
    Word,
    by,
    having,
)
from rolls.rules import pool
from rolls.systems import d20

FLAG = Flag()
NO = Default(FLAG, False)
KEY = Key()
NO_KEY = Default(Key(blank=True), "")
NAME = Text(limits.NAME)
PROSE = Default(Text(limits.NOTES), "")
FIGURE = Whole(-(10**9), 10**9)
COUNT = Whole(0, 10**9)
ZERO = Default(FIGURE, 0)
ONE = Default(FIGURE, 1)
# More than play can reach, for lists that have no limit of their own.
PLENTY = 100_000

WHO = Record({"key": KEY, "name": NAME})
PEOPLE = Many(WHO, PLENTY)
NAMES = Record({"fr": Text(limits.COMMAND), "en": Text(limits.COMMAND)})
WORDS = Either(lambda value: NAMES if type(value) is dict else Text(limits.NOTES))
VALUE = Nullable(Either(lambda value: {bool: FLAG, int: FIGURE}.get(type(value), WORDS)))
OUTCOME = Word("success", "failure", "botch")
HEALTH = Word("unhurt", "light", "serious", "critical", "dying", "out", "dead")
OVERRULED = Many(Word("no-fight", "out-of-turn", "second-action", "weapon", "parry"), 5)


def listing(item: Shape, most: int = PLENTY) -> Default:
    return Default(Many(item, most), [])


def or_null(shape: Shape) -> Default:
    return Default(Nullable(shape), None)


def _face_is_on_the_die(die: Any) -> None:
    if die["face"] > die["sides"]:
        raise Misfit(gettext_noop("The die has no such face.")).at("face")


def _success_has_a_degree(side: Any) -> None:
    if side["outcome"] == "success" and not side["degree"]:
        raise Misfit(gettext_noop("This text cannot be empty.")).at("degree")


_SIDES = Whole(1, limits.DIE_SIDES)
_THROWN = Record({"sides": _SIDES, "face": _SIDES, "sign": Default(Whole(-1, 1), 1)}, [_face_is_on_the_die])
THROW = Record(
    {
        "notation": Text(limits.COMMAND),
        "dice": listing(_THROWN, limits.DICE),
        "constant": ZERO,
        "total": FIGURE,
        "times": Maybe(Whole(1, limits.NOTATION_MULTIPLIER)),
        "typed": NO,
    }
)

PLANNED_SIDE: Members = {
    "traits": listing(KEY, limits.TRAITS),
    "magic": NO,
    "bare": or_null(FIGURE),
    "difficulty": or_null(FIGURE),
    "needed": ONE,
    "bonus": ZERO,
    "willpower": NO,
}
ROLL_PLAN = Record(
    {
        "sides": Many(Record({"who": NO_KEY, **PLANNED_SIDE}), limits.PARTICIPANTS, least=1),
        "opposed": NO,
        "damage": Default(Text(limits.COMMAND), ""),
        "targets": listing(KEY, limits.PARTICIPANTS),
        "secret": NO,
        "reason": PROSE,
    }
)
ATTACK_PLAN = Record(
    {
        "attacker": KEY,
        "target": KEY,
        "weapon": NO_KEY,
        "parry_traits": listing(KEY, limits.TRAITS),
        "difficulty": or_null(FIGURE),
        "needed": ONE,
        "bonus": ZERO,
        **dict.fromkeys(("parry", "willpower", "knock_out", "force", "in_turn", "secret"), NO),
        "reason": PROSE,
    }
)


def _dice(sides: int, most: int, least: int) -> Shape:
    mark = Default(Word("", "hit", "again", "cancel"), "")
    return Many(Record({"face": Whole(1, sides), "mark": mark, "added": NO}), most, least)


def side(**more: Member) -> Shape:
    """Whole, or as the players see an NPC's: without its sum."""
    seen: Members = {"who": or_null(WHO), "magic": NO, "outcome": OUTCOME, "typed": NO, **more}
    counted: Members = {"difficulty": FIGURE, "needed": ONE, "hits": ZERO, "cancelled": ZERO, "bought": ZERO}
    term_name = Either(lambda value: Word("") if value == "" else NAMES)
    summed: Members = {
        "terms": Many(Record({"name": term_name, "value": FIGURE}), limits.TRAITS),
        "conditions": listing(Record({"name": NAME, "value": FIGURE})),
        "bonus": ZERO,
        "size": FIGURE,
    }
    of_pool: Members = {
        **seen,
        **counted,
        "system": Word("pool"),
        "dice": _dice(10, limits.DICE + limits.ADDED_DICE, least=0),
        "score": COUNT,
        "degree": Default(Word("", *pool.DEGREES), ""),
    }
    of_d20: Members = {**seen, "system": Word("d20"), "dice": _dice(d20.SIDES, 1, least=1)}
    whole_d20 = Record({**of_d20, **counted, **summed, "score": FIGURE, "degree": Word(*d20.DEGREES.values())})
    checks = [_success_has_a_degree]
    return by(
        "system",
        {
            "pool": having("terms", Record({**of_pool, **summed}, checks), Record(of_pool, checks)),
            "d20": having("terms", whole_d20, Record(of_d20)),
        },
    )


def blows(*, told: bool) -> Shape:
    """A fight's summary adds up the GM's version, which must therefore be whole."""
    if told:
        figures = dict.fromkeys(("before", "after", "damage", "healed", "protection"), Maybe(COUNT))
        return Many(Record({"who": Nullable(WHO), "health": HEALTH, **figures}), limits.PARTICIPANTS)
    vitality = Whole(0, limits.VITALITY)
    landed: Members = {"who": WHO, "health": HEALTH, "before": vitality, "after": vitality}
    wound = Record({**landed, "damage": COUNT, "protection": ZERO, "by": NO_KEY})
    return Many(having("damage", wound, Record({**landed, "healed": COUNT})), limits.PARTICIPANTS)
