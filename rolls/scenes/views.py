"""The list of scenes, and the editor of one."""

from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django_htmx.http import HttpResponseClientRedirect

from campaign.access.gms import author_of, gm_view
from campaign.journal import AlreadyDone
from campaign.journal.recorder import write_lock
from campaign.journal.revisions import Conflict
from campaign.models import Campaign, Scene
from campaign.refusal import Refusal, gettext_noop
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.responses import CONFLICT, action, show_refusal, valid
from rolls.clues import search
from rolls.combat import prepared as prepared_fights
from rolls.play import acts
from rolls.play.asking import cup_of
from rolls.play.table import Table
from rolls.scenes import services as edits
from rolls.scenes import stage
from rolls.scenes.forms import NewSceneForm, SceneForm
from rolls.scenes.parts import name_of, worded


@gm_view
def scenes(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    listed = (
        campaign.scenes.defer("gm_text", "players_text").annotate(clue_count=Count("clues")).order_by("order", "pk")
    )
    context = {
        "campaign": campaign,
        "form": NewSceneForm(),
        "scenes": listed.prefetch_related("roles__character"),
        "handouts": campaign.clues.filter(scene=None).prefetch_related("knowledge__knower"),
    }
    return render(request, "scenes/list.html", context)


@gm_view
@action
def add(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    scene = edits.add_scene(author_of(request, campaign), valid(NewSceneForm(request.POST)).cleaned_data["title"])
    return HttpResponseClientRedirect(scene.get_absolute_url())


@gm_view
def edit(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    table, scene = Table(campaign), get_object_or_404(campaign.scenes, key=key)
    form = SceneForm(table, scene, posted(request))
    context: dict[str, Any] = {"campaign": campaign, "scene": scene, "form": form}
    if form.is_valid():
        try:
            edits.edit_scene(form_author(request, campaign), key, form.edit, *form.cast_changes)
        except AlreadyDone:
            return _saved(request, scene)
        except Conflict as conflict:
            context |= {"conflict": conflict, "contested": form.contested(conflict)}
        except Refusal as refusal:
            show_refusal(form, refusal)
        else:
            return _saved(request, scene)
    context["rolls"] = [(worded(table, roll), clues) for roll, clues in search.clues_by_roll(table, scene).items()]
    context["pools"] = table.rules.actions.counts_successes
    context["fights"] = [fight for fight in prepared_fights.prepared(campaign) if fight.scene_id == scene.pk]
    return render(request, "scenes/editor.html", context, status=CONFLICT if "conflict" in context else status_of(form))


def _saved(request: HttpRequest, scene: Scene) -> HttpResponse:
    messages.success(request, gettext("The scene is saved."))
    return redirect(scene.campaign if scene.status == Scene.Status.PLAYING else scene)


@gm_view
@action
def move(request: HttpRequest, campaign: Campaign, key: str, up: bool) -> None:
    edits.move_scene(author_of(request, campaign), key, up=up)


@gm_view
@action
def delete(request: HttpRequest, campaign: Campaign, key: str) -> None:
    edits.delete_scene(author_of(request, campaign), key)


@gm_view
def choose(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    """Those still to play come first."""
    table, scenes = Table(campaign), list(campaign.scenes.defer("gm_text", "players_text").prefetch_related("roles"))
    others = sorted(
        (one for one in scenes if one.status != Scene.Status.PLAYING), key=lambda one: one.status == Scene.Status.PLAYED
    )
    context = {"campaign": campaign, "swaps": [stage.swap_for(table, scene) for scene in others]}
    return render(request, "scenes/choose.html", context | {"playing": table.scene})


@gm_view
@action
def play(request: HttpRequest, campaign: Campaign, key: str) -> None:
    stage.play(author_of(request, campaign), key, request.POST.get("shown", ""))


@gm_view
@action
def end(request: HttpRequest, campaign: Campaign, key: str) -> None:
    stage.end(author_of(request, campaign), key)


@gm_view
@action
def search_scene(request: HttpRequest, campaign: Campaign, key: str) -> None:
    author = author_of(request, campaign)
    with write_lock(campaign):
        table = Table.of(author)
        if table.scene is None or table.scene.key != key:
            raise Refusal(gettext_noop("This scene is no longer playing."))
        rolls = search.clues_by_roll(table, table.scene)
        roll = next((each for each in rolls if name_of(each) == request.POST.get("roll")), None)
        if roll is None:
            raise Refusal(gettext_noop("No clue of this scene is found by that roll any more."))
        plan = search.plan_for(table, roll, rolls[roll], search.searchers(table))
        acts.require_as_shown(acts.preview(table, plan), request.POST.get("shown", ""))
        search.search(author, table, plan, cup_of(request))
