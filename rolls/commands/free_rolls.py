"""Lines that start with dice, written as here or as dice bots take them."""

import re

from django.utils.translation import gettext

from campaign import dice
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.commands import checks
from rolls.commands.command import Command, planned
from rolls.commands.line import Line
from rolls.commands.suggestions import closest, refuse_secret
from rolls.play.table import Table
from rolls.rules.checks import FreeRoll

# Alone after the dice, these ask for something that a sum does not do. The last few are dice bots' options.
_OPTIONS = (*checks.MAGIC, *checks.WILLPOWER, *checks.HAND_OVER, *checks.VERSUS, "secret", "adv", "dis", "advantage")
_NEARLY = 0.8
# Such as x5, kh3 or !, which bots read as multiply, keep the highest and explode.
_CODE = re.compile(r"[a-z×]{1,2}[0-9]+|!+")


def sum_or_pool(line: Line, table: Table) -> Command:
    """D10s with a difficulty or an opponent are a pool. Any other dice are added up."""
    tens = checks.at_bare(line)
    difficulty = any(checks.at_difficulty(line, ahead) for ahead in range(len(line.tokens)))
    if tens and (difficulty or (line.at(*checks.VERSUS, ahead=1) and checks.at_bare(line, 2))):
        return checks.roll(line, table, [])
    notation = dice.parse(line.notation(counts_successes=tens))
    if checks.at_difficulty(line) or line.at(">"):
        raise Refusal(gettext_noop("To count successes, roll a pool of D10s, as in 6d10 @7 or 6d10>=7."))
    _take_reason(line)
    if tens and len(notation.terms) == notation.times == 1 and table.rules.actions.counts_successes:
        _offer_pool(line, len(notation.dice))
    return planned(line, table, "dice", FreeRoll(str(notation)), "!=#")


def _take_reason(line: Line) -> None:
    """Plain words only: what may have been meant to change the roll must not pass for its reason."""
    count = len(line.tokens) - line.place
    if not count:
        return
    words = line.span(count).text
    if count == 1:
        refuse_secret(words)
    is_option = count == 1 and (line.at(*_OPTIONS) or closest(words, _OPTIONS, _NEARLY))
    if is_option or not words[:1].isalpha() or any(_is_notation(line, ahead) for ahead in range(count)):
        message = gettext_noop("“%(words)s” does nothing to these dice. If it is the reason, put # before it.")
        raise Refusal(message, words=words)
    line.place += count
    line.reason = " #".join(filter(None, (words, line.reason)))


def _is_notation(line: Line, ahead: int) -> bool:
    token = line.peek(ahead)
    if token.kind == "sign":
        return token.text != "," and not (line.at_hyphen(ahead) and line.peek(ahead + 1).kind == "word")
    return token.kind == "dice" or bool(_CODE.fullmatch(fold(token.text)))


def _offer_pool(line: Line, count: int) -> None:
    typed, reason = line.typed and f" = {line.typed}", line.reason and f" # {line.reason}"
    label = gettext("Count successes instead: %(pool)s") % {"pool": f"{count}d"}
    line.completions[label] = f"{'!' * line.secret}{count}d{typed}{reason}"
