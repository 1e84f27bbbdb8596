"""The list of scenes, and the editor of one."""

from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django_htmx.http import HttpResponseClientRedirect

from campaign.accounts.access import author_of, gm_view
from campaign.forms.refusals import show_refusal
from campaign.journal import AlreadyDone
from campaign.journal.revisions import Conflict
from campaign.models import Campaign, Scene
from campaign.refusal import Refusal
from campaign.scenes import edits
from campaign.views.page_forms import form_author, posted, status_of
from campaign.views.responses import CONFLICT, action, valid
from rolls.forms.scenes import NewSceneForm, SceneForm
from rolls.play.combat import prepared_fights
from rolls.play.scenes import search
from rolls.play.table import Table
from rolls.views.screen.scene import worded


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
