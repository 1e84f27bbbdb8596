from functools import partial

from django.http import HttpResponse

from campaign.journal.recorder import write_lock
from campaign.models import Clue
from campaign.models.scenes import CLUE_TRAITS
from campaign.refusal import Refusal, gettext_noop, or_refuse
from rolls.clues import search, services
from rolls.clues.forms import ClueForm
from rolls.play import acts
from rolls.play.calls import Call, gm_action, gm_dialog, seat_action
from rolls.play.table import Table
from rolls.scenes.services import find_scene


@gm_dialog
def edit(call: Call, key: str = "") -> HttpResponse | None:
    clue = services.find_clue(call.campaign, key) if key else _blank(call.table, call.request.GET.get("scene", ""))
    form = ClueForm(call.table, clue, call.posted)
    save = partial(services.save_clue, call.author, key=key, ties=form.ties)
    return call.edit(form, save, "clues/clue_editor.html", clue=clue)


def _blank(table: Table, scene_key: str) -> Clue:
    """A scene's clues are mostly found by one roll, so a new one starts with that of the last."""
    scene = find_scene(table.campaign, scene_key) if scene_key else None
    clue = Clue(campaign=table.campaign, scene=scene, needed=int(table.rules.actions.counts_successes))
    if scene and (last := scene.clues.last()):
        traits, clue.difficulty = last.trait_ids, last.difficulty
    else:
        usual = (table.catalog.traits.get(key) for key in table.catalog.starter.search if scene)
        traits = [trait.pk for trait in usual if trait and not trait.retired]
    for name, pk in zip(CLUE_TRAITS, traits, strict=False):
        setattr(clue, f"{name}_id", pk)
    return clue


@gm_dialog
def give(call: Call, key: str) -> HttpResponse | None:
    if call.posted is not None:
        services.give(call.author, key, call.posted.getlist("to"))
        return None
    clue = services.find_clue(call.campaign, key)
    return call.render("clues/give.html", clue=clue, players=call.players_knowing(clue))


@gm_action
def search_scene(call: Call, key: str) -> None:
    with write_lock(call.campaign):
        table = call.table
        if table.scene is None or table.scene.key != key:
            raise Refusal(gettext_noop("This scene is no longer playing."))
        rolls = search.clues_by_roll(table, table.scene)
        named = next((each for each in rolls if search.name_of(each) == call.request.POST.get("roll")), None)
        roll = or_refuse(named, gettext_noop("No clue of this scene is found by that roll any more."))
        plan = search.plan_for(table, roll, rolls[roll], table.able_party)
        acts.perform(call.author, plan, call.cup, shown=call.shown, table=table)


@seat_action
def share(call: Call, key: str) -> None:
    services.share(call.author, key, call.player)
