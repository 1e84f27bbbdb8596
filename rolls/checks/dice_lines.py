"""Lines that start with dice, written as here or as dice bots take them."""

import re

from django.utils.translation import gettext

from campaign import dice
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.commands import lookup
from rolls.commands.line import Token, TypedLine
from rolls.commands.options import HAND_OVER, MAGIC, VERSUS, WILLPOWER, at_bare, at_difficulty
from rolls.commands.parser import TypedCommand, planned
from rolls.commands.suggestions import closest, refuse_secret
from rolls.play.table import Table
from rolls.rules.checks import FreeRoll

# Alone after the dice, these ask for something that a sum does not do. The last few are dice bots' options.
_OPTIONS = (*MAGIC, *WILLPOWER, *HAND_OVER, *VERSUS, "secret", "adv", "dis", "advantage")
_NEARLY = 0.8
# Bots read codes such as x5, kh3 or ! as multiply, keep the highest and explode.
_CODE = re.compile(r"[a-z×]{1,2}[0-9]+|!+")
# These match Dice Maiden's short form of a World of Darkness pool, and any dice with options glued to them.
_WOD = re.compile(r"([0-9]+)wod([0-9]+)")
_GLUED = re.compile(r"([0-9]*d[0-9]+)([a-z!<].*)")
_POOL_OPTION = re.compile(r"t[0-9]+|f1|ie10")


def at_dice(line: TypedLine, ahead: int) -> bool:
    return line.peek(ahead).kind == "dice" or bool(_glued(line.peek(ahead)))


def _glued(word: Token) -> re.Match[str] | None:
    return _GLUED.fullmatch(_WOD.sub(r"\1d10t\2", fold(word.text))) if word.kind == "word" else None


def spell_out(line: TypedLine, table: Table) -> bool:
    """Read `4wod8` as `4d10 t8`, and `4d10t8f1` as three words. Return whether the line now starts with dice."""
    word = line.peek()
    if not (glued := _glued(word)) or lookup.starts_a_name(word.text, table):
        return False
    thrown, codes = glued.groups()
    if _POOL_OPTION.sub("", codes):
        message = gettext_noop(
            "“%(text)s” is not dice notation here: dice are added up, as in 2D6-1, or counted, as in 6d10 @7."
        )
        raise Refusal(message, text=word.text)
    parts = [word._replace(text=option) for option in _POOL_OPTION.findall(codes)]
    line.tokens[line.place : line.place + 1] = [word._replace(kind="dice", text=thrown), *parts]
    return True


def skip_house_rules(line: TypedLine, table: Table) -> None:
    """Bots have to be told that ones cancel and that tens add dice. In a spell, f1 may be Forces 1."""
    if any(line.at(*MAGIC, ahead=ahead) for ahead in range(len(line.tokens))):
        return
    holds = {"f1": table.rules.ones != "off", "ie10": table.rules.tens == "chain"}
    for token in [each for each in line.tokens if each.kind == "word" and fold(each.text) in holds]:
        if not holds[fold(token.text)]:
            raise Refusal(gettext_noop("“%(words)s” goes against this campaign's house rules."), words=token.text)
        line.tokens.remove(token)


def at_pool(line: TypedLine) -> bool:
    """D10s with a difficulty or an opponent are a pool. Any other dice are added up."""
    difficulty = any(at_difficulty(line, ahead) for ahead in range(len(line.tokens)))
    return at_bare(line) and (difficulty or (line.at(*VERSUS, ahead=1) and at_bare(line, 2)))


def free_roll(line: TypedLine, table: Table) -> TypedCommand:
    tens = at_bare(line)
    notation = dice.parse(line.notation(counts_successes=tens))
    if at_difficulty(line) or line.at(">"):
        raise Refusal(gettext_noop("To count successes, roll a pool of D10s, as in 6d10 @7 or 6d10>=7."))
    _take_reason(line)
    if tens and len(notation.terms) == notation.times == 1 and table.rules.actions.counts_successes:
        _offer_pool(line, len(notation.dice))
    return planned(line, table, "dice", FreeRoll(str(notation)), "=#")


def _take_reason(line: TypedLine) -> None:
    """Only plain words are a reason: what may have been meant to change the roll must not pass for one."""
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


def _is_notation(line: TypedLine, ahead: int) -> bool:
    token = line.peek(ahead)
    if token.kind == "sign":
        return token.text != "," and not (line.at_hyphen(ahead) and line.peek(ahead + 1).kind == "word")
    return token.kind == "dice" or bool(_CODE.fullmatch(fold(token.text)))


def _offer_pool(line: TypedLine, count: int) -> None:
    typed, reason = line.typed and f" = {line.typed}", line.reason and f" # {line.reason}"
    label = gettext("Count successes instead: %(pool)s") % {"pool": f"{count}d"}
    line.completions[label] = f"{'!' * line.secret}{count}d{typed}{reason}"
