"""Lines that count money and things, or pass them on."""

from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.belongings import services
from rolls.belongings.services import Move
from rolls.commands import groups, lookup, options
from rolls.commands.line import DAMAGE_KINDS, TypedLine
from rolls.commands.parser import TypedCommand, follows, opens
from rolls.commands.suggestions import LIKELY, SURE, closest
from rolls.play.table import Table

PLACE_IN_HELP = 65
_TO = (">", "to", "a", "au")
_POINTS = ("hp", "pv", "xp", "points", "damage", "degats")
# After a signed number these are a wound, a cure or a roll gone wrong, and never the name of a thing.
_NO_THINGS = (
    *(*_POINTS, "x", "×", "secret"),
    *(word for kind, words in DAMAGE_KINDS.items() for word in (kind, *words)),
    *(*options.MAGIC, *options.VERSUS, *options.WILLPOWER, *options.HAND_OVER, *options.INTO, *options.SPECIALITY),
)


@opens("give", "donne", "donner")
@follows("gets", "get", "gains", "gagne", "gagnent", "recoit", "recoivent")
def _gain(line: TypedLine, table: Table, keys: tuple[str, ...] = ()) -> TypedCommand:
    keys = keys or groups.characters(line, table)
    gauges = (fold(name) for gauge in table.catalog.gauges for name in gauge.names.values())
    if _left(line) == 2 and line.peek().kind == "number" and line.at(*_POINTS, *gauges, ahead=1):
        message = gettext_noop("“%(word)s” is no thing to own. Count it with a sign after the name, as in +3.")
        raise Refusal(message, word=line.peek(1).text)
    return _command(table, Move(*_thing(line), receivers=keys))


@follows("loses", "lose", "pays", "pay", "perd", "perdent", "paie", "paient")
def _lose(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    return _command(table, Move(*_thing(line), givers=keys))


@follows("gives", "give", "donne")
def _give(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    """The last "to" counts, since a thing's name may hold one."""
    to = max((ahead for ahead in range(_left(line)) if line.at(*_TO, ahead=ahead)), default=None)
    name, amount = _thing(line, to)
    if not line.skip(*_TO):
        raise line.unexpected(gettext_noop("Say who gets it, after a >."))
    return _command(table, Move(name, amount, keys, groups.characters(line, table)))


@follows("buys", "buy", "achete")
def _buy(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    return _trade(line, table, (), keys)


@follows("sells", "sell", "vend")
def _sell(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    return _trade(line, table, keys, ())


def _trade(line: TypedLine, table: Table, sellers: tuple[str, ...], buyers: tuple[str, ...]) -> TypedCommand:
    """The price starts at a "for" with a number after it, since a thing's name may hold the word."""
    for ahead in range(1, _left(line) - 1):
        if line.at(*_TO, "from", ahead=ahead) and lookup.starts_a_name(line.peek(ahead + 1).text, table):
            raise Refusal(gettext_noop("Between two characters, use “gives”. If this is a thing's name, quote it."))
    for ahead in range(_left(line)):
        if line.at("for", "pour", ahead=ahead) and line.peek(ahead + 1).kind == "number":
            goods = _thing(line, ahead)
            line.place += 1
            return _command(table, Move(*goods, sellers, buyers, Move(*_thing(line), buyers, sellers)))
    raise Refusal(gettext_noop("End with the price, as in “for 3 gold”."))


def after_sign(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand | None:
    """Read the `30 gold` of `bob +30 gold`, or nothing if it could be a wound or a cure."""
    if line.peek().kind != "number" or not _is_thing(line, table, keys, 1, _left(line)):
        return None
    gains, (name, amount) = line.keyword == "+", _thing(line)
    return _command(table, Move(name, amount, receivers=keys) if gains else Move(name, amount, givers=keys))


@follows()
def _before_sign(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand | None:
    """Read the `gold -3` of `bob gold -3`, or nothing if it could be a roll."""
    count = _left(line) - 2
    if count < 1 or not line.at("+", "-", ahead=count) or line.peek(count + 1).kind != "number":
        return None
    if options.at_bare(line) or options.at_difficulty(line) or lookup.starts_a_trait(line.peek().text, table):
        return None
    if not _is_thing(line, table, keys, 0, count):
        return None
    name, points = _thing(line, count)[0], line.number()
    return _command(table, Move(name, points, receivers=keys) if points > 0 else Move(name, -points, givers=keys))


def _is_thing(line: TypedLine, table: Table, keys: tuple[str, ...], start: int, end: int) -> bool:
    """A word that looks like a trait or a keyword is more likely a slip, unless it is quoted or already owned."""
    words = [line.peek(ahead) for ahead in range(start, end)]
    if not words or any(word.kind not in ("word", "quoted") for word in words):
        return False
    name = " ".join(word.text for word in words)
    if words[0].kind == "quoted" or any(services.lines_named(sheet, name) for sheet in table.sheets(keys)):
        return True
    known = [*_NO_THINGS, *(each for trait in table.catalog.traits.values() for each in trait.names.values())]
    is_keyword = line.at(*_NO_THINGS, ahead=start) or line.at_multiplier(start)
    # Where a roll has its trait, a looser likeness is enough.
    return not (is_keyword or lookup.starts_a_trait(name, table) or closest(name, known, SURE if start else LIKELY))


def _left(line: TypedLine) -> int:
    return len(line.tokens) - line.place


def _thing(line: TypedLine, count: int | None = None) -> tuple[str, int | None]:
    """Read an amount, if there is one, and a name: `count` tokens in all, or the rest."""
    end = line.place + (_left(line) if count is None else count)
    amount = line.number() if line.peek().kind == "number" else None
    if line.place >= end or line.peek().kind not in ("word", "quoted"):
        raise line.unexpected(gettext_noop("The name of the thing is missing."))
    name = line.span(end - line.place).text
    line.place = end
    return name, amount


def _command(table: Table, move: Move) -> TypedCommand:
    facts, kept, *_ = services.foresee(table, move)
    totals = [
        (line.name if move.price else line.character.name, line.number) for line in kept if line.number is not None
    ]
    about = {"facts": facts, "totals": totals}
    return TypedCommand("belongings", lambda by: services.perform(by, move), about, template="belongings/lines.html")
