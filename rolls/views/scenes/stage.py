"""What the GM screen does with scenes: choose one, play it, search it, put it away."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.accounts.access import author_of, gm_view
from campaign.journal.recorder import write_lock
from campaign.models import Campaign, Scene
from campaign.refusal import Refusal, gettext_noop
from campaign.views.responses import action
from rolls.play import acts
from rolls.play.scenes import search, stage
from rolls.play.table import Table
from rolls.views.screen.asking import cup_of
from rolls.views.screen.scene import name_of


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
