"""The forecast, which static/js/forecast.js fetches apart from the page, the roster or the reading that shows it."""

from fractions import Fraction
from typing import Any

from django.db import connection
from django.http import HttpResponse, QueryDict

from campaign.web.responses import valid
from rolls.combat import prepared
from rolls.combat.forms import RosterForm
from rolls.commands.line import cut
from rolls.commands.parser import parse
from rolls.forecast.forecaster import forecaster
from rolls.forecast.questions import SPELL, Question, Squad
from rolls.play.calls import Call, gm_page
from rolls.play.drawing import noting_refusal
from rolls.play.table import Table
from rolls.rules.forecast.lineup import line_up
from rolls.rules.forecast.outcome import Forecast
from rolls.rules.magic.casting import uses_spheres
from rolls.rules.plans import Recruit
from rolls.rules.state import Actor

BARELY = Fraction(1, 1000)


@gm_page
def forecast(call: Call) -> HttpResponse:
    """Forecast a typed `command`, a `prepared` fight or a roster.

    With `data-pending`, more will come by asking again.
    """
    table, asked = call.table, call.request.GET
    context: dict[str, Any] = {"in_roster": "roster" in asked}
    with noting_refusal(context):
        if question := _question(table, asked):
            mob = None if "line" in asked else question.mob(asked.get("mob", ""))
            context |= _answer(table, question, mob, (call.request.user.pk, asked.get("asker")))
    return call.render(f"forecast/forecast.html#{'line' if 'line' in asked else 'card'}", **context)


def _question(table: Table, asked: QueryDict) -> Question | None:
    if "command" in asked:
        question: Question | None = parse(cut(asked.get("command", "")), table).about.get("question")
        return question
    if "prepared" in asked:
        fight = prepared.find(table.campaign, asked.get("prepared", ""))
        return Question(tuple(prepared.recruits_of(table, fight)))
    form = valid(RosterForm(asked))
    return Question(tuple(form.recruits), "joining" in asked, form.picks)


def _answer(table: Table, question: Question, mob: Recruit | None, asker: object) -> dict[str, Any]:
    state, groups = question.fight(table)
    lineup, actors = line_up(state)
    others = question.other_sizes(table, mob) if mob else {}
    lineups = [lineup, *(line_up(other.fight(table)[0])[0] for other in others.values())]
    arsenals = _arsenals(table, question, groups)
    if not connection.in_atomic_block:
        connection.close()  # A roll may need it during the wait: PostgreSQL's are few.
    first, *rest = forecaster.ask(asker, lineups)
    context: dict[str, Any] = {
        "pending": not (first and all(rest)),
        "arsenals": arsenals,
        "casts": any(actor.volley for actor in actors),
        "costs": uses_spheres(table.game),
    }
    if first:
        fighters = (state.actors[fighter.key] for fighter in state.running_order().present)
        one_fell = any(actor.is_player and not actor.alive for actor in fighters)
        context |= _chances(first) | {"heroes": _heroes(first, actors), "one_fell": one_fell}
    if first and mob and not first.decided:
        sized = {mob.copies: first} | dict(zip(others, rest, strict=True))
        context["chart"] = {
            "mob": mob,
            "name": state.actors[mob.key].name,
            "sizes": [{"size": size} | (_chances(found) if found else {}) for size, found in sorted(sized.items())],
        }
    return context


def _arsenals(table: Table, question: Question, groups: list[Squad]) -> list[tuple[Squad, str, dict[str, Any]]]:
    """Return those who have a choice, with their pick and their spells."""
    arsenals = {}
    for group in groups:
        spells = {SPELL + name: (name, volley.harm) for name, volley in group.spells(table).items()}
        if spells or group.members[0].weapons[1:]:
            arsenals[group.key] = group, question.picks.get(group.key, ""), spells
    return list(arsenals.values())


def _hedged(found: Forecast, share: Fraction) -> Fraction:
    """What never happened in the fights that were played may still happen."""
    return share if found.decided else min(max(share, BARELY), 1 - BARELY)


def _chances(found: Forecast) -> dict[str, Any]:
    shares = {"win": found.win, "fall": found.fall, "stalemate": found.stalemate}
    return {"found": found} | {name: _hedged(found, share) for name, share in shares.items()}


def _heroes(found: Forecast, actors: list[Actor]) -> list[tuple[str, Fraction]]:
    """Return each hero's chance of falling, the most exposed first."""
    chances = [(actors[place].name, _hedged(found, share)) for place, share in found.falls.items()]
    return sorted(chances, key=lambda each: -each[1])
