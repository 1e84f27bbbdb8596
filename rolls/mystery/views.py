"""What a clue's form would do to the conclusions, before it is saved."""

from dataclasses import replace

from django.http import HttpResponse

from campaign.models import Clue
from campaign.models.scenes import CLUE_TRAITS
from rolls.clues.forms import ClueForm
from rolls.mystery.outlook import Hidden, Mystery, Outlook, Trail
from rolls.play.calls import Call, gm_page

_ROLL = ("scene", "difficulty", "needed", *CLUE_TRAITS)


@gm_page
def foresee_clue(call: Call) -> HttpResponse:
    clue = call.campaign.clues.filter(key=call.request.GET.get("clue", "")).first() or Clue(campaign=call.campaign)
    form, mystery = ClueForm(call.table, clue, call.request.GET), Mystery(call.table)
    if not form.errors.keys().isdisjoint(_ROLL):
        return call.render("mystery/foreseen.html")
    for name in _ROLL:
        setattr(clue, form.columns[name], form.cleaned_data[name])
    trail = mystery.trails([Hidden.of(clue)])[clue.key]
    changes = [
        (now, _with(now, trail, is_tied=now.key in form.ticked))
        for now in mystery.outlooks({*form.ticked, *form.ties.cut})
    ]
    return call.render("mystery/foreseen.html", trail=trail, changes=changes)


def _with(outlook: Outlook, trail: Trail, *, is_tied: bool) -> Outlook:
    others = [each for each in outlook.trails if each.lead.key != trail.lead.key]
    return replace(outlook, trails=[*others, trail] if is_tied else others)
