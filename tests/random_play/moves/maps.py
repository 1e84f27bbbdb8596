"""Maps, their rooms and who sees them."""

from campaign.codex.services import save_page
from campaign.journal.revisions import Revision
from rolls.maps import services
from tests.pictures import picture_in
from tests.random_play.run import EVERY_SEAT


def draw_a_room(run):
    maps = run.campaign.pages.filter(kind="map")
    if not maps.exists():
        values = {"title": run.fresh("Plan"), "kind": "map", "picture_id": picture_in(run.campaign, "tan").pk}
        run.calls(save_page, Revision(values), unseen_by=EVERY_SEAT)
    scene = run.either(None, *run.campaign.scenes.values_list("pk", flat=True))
    values = {"name": run.fresh("Hall"), "outline": run.either("0,0 50,0 0,50", "9,9 99,9 99,99"), "scene_id": scene}
    return run.calls(services.save_room, Revision(values), "", run.one(maps).key)


def _room(run):
    if not run.campaign.rooms.exists():
        draw_a_room(run)
    return run.one(run.campaign.rooms)


def reveal_or_hide_a_room(run):
    room, who = _room(run), run.who(is_player=True)
    on = not (room.knowledge.exists() and run.maybe())
    if run.maybe():
        return run.calls(lambda by: services.show_room(by, room.key, on=on))
    unseen_by = set(EVERY_SEAT) - {who.name}
    return run.calls(lambda by: services.show_room(by, room.key, [who.key], on=on), unseen_by=unseen_by)


def edit_a_room(run):
    act = run.either((services.delete_room,), (services.save_room, Revision({"name": run.fresh("Cell")})))
    return run.calls(*act, _room(run).key)
