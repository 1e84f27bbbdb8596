"""The dialogs of a clue: editing it, and giving it."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from campaign.access.gms import author_of, gm_view
from campaign.access.seats import Visit, seat_view
from campaign.journal.revisions import Conflict
from campaign.models import Campaign, Clue
from campaign.models.scenes import CLUE_TRAITS
from campaign.web.page_forms import posted
from campaign.web.responses import REFUSED, action, refusable, valid
from rolls.clues import services as knowledge
from rolls.clues.parts import card
from rolls.play.table import Table
from rolls.scenes import services as edits
from rolls.scenes.forms import ClueForm


@gm_view
@refusable
def edit(request: HttpRequest, campaign: Campaign, key: str = "") -> HttpResponse | None:
    table = Table(campaign)
    clue = edits.find_clue(campaign, key) if key else _blank(table, request.GET.get("scene", ""))
    form = ClueForm(table, clue, posted(request))
    if not form.is_bound:
        return render(request, "clues/clue_editor.html", {"campaign": campaign, "clue": clue, "form": form})
    try:
        edits.save_clue(author_of(request, campaign), valid(form).edit, key)
    except Conflict as conflict:
        context = {"conflict": conflict, "contested": form.contested(conflict)}
        return render(request, "scenes/conflict.html", context, status=REFUSED)
    return None


def _blank(table: Table, scene_key: str) -> Clue:
    """A scene's clues are mostly found by one roll, so a new one starts with that of the last."""
    scene = edits.find_scene(table.campaign, scene_key) if scene_key else None
    clue = Clue(campaign=table.campaign, scene=scene, needed=int(table.rules.actions.counts_successes))
    if scene and (last := scene.clues.last()):
        traits, clue.difficulty = last.trait_ids, last.difficulty
    else:
        usual = (table.catalog.traits.get(key) for key in table.catalog.starter.search if scene)
        traits = [trait.pk for trait in usual if trait and not trait.retired]
    for name, pk in zip(CLUE_TRAITS, traits, strict=False):
        setattr(clue, f"{name}_id", pk)
    return clue


@gm_view
@refusable
def give(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse | None:
    if request.method == "POST":
        knowledge.give(author_of(request, campaign), key, request.POST.getlist("to"))
        return None
    clue = edits.find_clue(campaign, key)
    knowers = {row.knower_id for row in clue.knowledge.all()}
    players = [(one, not knowers.isdisjoint({one.pk, None})) for one in Table(campaign).cast if one.is_player]
    context = {"campaign": campaign, "clue": clue, "players": players}
    return render(request, "clues/give.html", context)


@gm_view
@action
def delete(request: HttpRequest, campaign: Campaign, key: str) -> None:
    edits.delete_clue(author_of(request, campaign), key)


@seat_view
@action
def share(request: HttpRequest, visit: Visit, key: str) -> None:
    if not (character := visit.seat.character):
        raise Http404  # The shared screen only watches.
    knowledge.share(author_of(request, visit.seat.campaign, character.name), key, character)


@seat_view
@require_safe
def read(request: HttpRequest, visit: Visit, key: str) -> HttpResponse:
    for known in knowledge.known_to(Table(visit.seat.campaign).knowledge, visit.character_key):
        if known.clue.key == key:
            return HttpResponse(card(known, visit, whole=True))
    raise Http404
