"""The list of scenes, and the editor of one."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django_htmx.http import HttpResponseClientRedirect

from campaign.access.gms import gm_view
from campaign.journal import AlreadyDone
from campaign.journal.revisions import Conflict
from campaign.models import Campaign, Scene
from campaign.refusal import Refusal
from campaign.web.page_forms import form_author, posted, status_of
from campaign.web.paging import paged
from campaign.web.responses import CONFLICT, show_refusal
from rolls.play.calls import Call, gm_action, gm_page
from rolls.play.table import Table
from rolls.scenes import services, stage
from rolls.scenes.forms import NewSceneForm, SceneForm


@gm_page
def scenes(call: Call) -> HttpResponse:
    """The list opens where play has reached."""
    order = list(call.campaign.scenes.order_by("order", "pk").values_list("pk", "status"))
    reached = next((n for n, (_, status) in enumerate(order) if status != Scene.Status.PLAYED), len(order))
    shown = paged(call.request, [pk for pk, _ in order], at=reached)
    listed = (
        call.campaign.scenes.filter(pk__in=list(shown.rows))
        .defer("gm_text", "players_text")
        .annotate(clue_count=Count("clues"))
        .order_by("order", "pk")
    )
    handouts = call.campaign.clues.filter(scene=None).prefetch_related("knowledge__knower")
    context = {
        "form": NewSceneForm(),
        "scenes": listed.prefetch_related("roles__character"),
        "paged": shown,
        "handouts": paged(call.request, handouts, name="handouts"),
    }
    return call.render("scenes/list.html", **context)


@gm_action
def add(call: Call) -> HttpResponse:
    scene = services.add_scene(call.author, call.read(NewSceneForm)["title"])
    return HttpResponseClientRedirect(scene.get_absolute_url())


@gm_view
def edit(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    table, scene = Table(campaign), get_object_or_404(campaign.scenes, key=key)
    form = SceneForm(table, scene, posted(request), request.GET if "find" in request.GET else None)
    context: dict[str, Any] = {"campaign": campaign, "table": table, "scene": scene, "form": form}
    if form.is_valid():
        try:
            with suppress(AlreadyDone):
                services.edit_scene(form_author(request, campaign), key, form.edit, *form.cast_changes)
        except Conflict as conflict:
            context |= {"conflict": conflict, "contested": form.contested(conflict)}
        except Refusal as refusal:
            show_refusal(form, refusal)
        else:
            messages.success(request, gettext("The scene is saved."))
            return redirect(campaign if scene.status == Scene.Status.PLAYING else scene)
    context["pools"] = table.rules.actions.counts_successes
    return render(request, "scenes/editor.html", context, status=CONFLICT if "conflict" in context else status_of(form))


@gm_page
def choose(call: Call) -> HttpResponse:
    """Those still to play come first."""
    table, scenes = call.table, call.campaign.scenes.exclude(status=Scene.Status.PLAYING)
    others = scenes.alias(played=Q(status=Scene.Status.PLAYED)).order_by("played", "order", "pk")
    shown = paged(call.request, others.defer("gm_text", "players_text").prefetch_related("roles"))
    context = {"swaps": [stage.swap_for(table, scene) for scene in shown.rows], "paged": shown}
    heroes = table.players if table.absent else ()
    return call.render("scenes/choose.html", playing=table.scene, heroes=heroes, **context)
