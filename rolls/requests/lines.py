"""Lines that write to a player, or leave the dice to one."""

from dataclasses import replace

from django.utils.translation import gettext

from campaign.refusal import Refusal, gettext_noop
from rolls.commands import lookup, options
from rolls.commands.line import TypedLine
from rolls.commands.parser import About, TypedCommand, opens, planned
from rolls.play import acts
from rolls.play.table import Table
from rolls.requests import messages, player_dice
from rolls.rules.plans import Plan

PLACE_IN_HELP = 90


@opens("tell", "dire")
def _tell(line: TypedLine, table: Table) -> TypedCommand:
    keys = [lookup.character(line, table).key]
    # After a comma and a space, the first word of the message could pass for a name.
    while line.glued(1) and line.skip(","):
        keys.append(lookup.character(line, table).key)
    to = [messages.addressee(table, key) for key in dict.fromkeys(keys)]
    if line.at(",") or not (words := line.rest()):
        raise Refusal(gettext_noop("Name the player characters, with no space after a comma, then write the message."))
    return TypedCommand("tell", lambda by: messages.write_to_each(by, to, words), {"text": words, "to": to})


def rolled_or_handed_over(line: TypedLine, table: Table, plan: Plan) -> TypedCommand:
    if not line.skip(*options.HAND_OVER):
        return planned(line, table, "roll", plan, "=#")
    plan = replace(plan, secret=line.secret, reason=line.reason)

    def foresee() -> About:
        preview = acts.preview(table, plan)
        if obstacle := player_dice.obstacle_to_handing(table, preview):
            raise obstacle
        return {"preview": preview}

    about = {"tag": gettext("Let the player roll")}
    return TypedCommand("roll", lambda by: player_dice.hand_to_players(by, plan), about, "#", foresee)
