"""Playing a scene reveals its rooms, and notebooks follow their maps."""

from campaign.codex.sections import story_changed
from campaign.journal.followers import Touched, follower
from campaign.models import Character, Room, RoomKnowledge, Scene
from rolls.play.table import Table

follower({Room: "name outline scene", RoomKnowledge: "room knower"})(lambda touched: story_changed(touched.campaign))


@follower({Scene: "status", Character: "in_scene"})
def reveal_where_the_party_is(touched: Touched) -> None:
    """Only the heroes who are there see the room. It is part of the entry that brought them, so Undo takes it back."""
    campaign, by_scene = touched.campaign, touched.model is Scene
    moved = {"status": Scene.Status.PLAYING} if by_scene else {"is_player": True, "in_scene": True}
    if not (touched.rely_on_wording and touched.rows.filter(**moved).exists() and campaign.rooms.exists()):
        return
    table = Table(campaign)
    here = {one.pk for one in table.party}
    elsewhere = bool(table.absent)
    before = set() if by_scene else {one.pk for one in table.party if one.key not in touched.keys}
    for room in campaign.rooms.filter(scene__status=Scene.Status.PLAYING):
        knowers = set(room.knowledge.values_list("knower", flat=True))
        # A latecomer does not uncover what the GM has hidden from those who were there.
        if None not in knowers and before <= knowers:
            touched.rely_on_wording(room, room.page)
            for knower in sorted(here - knowers) if elsewhere else (None,):
                RoomKnowledge.objects.create(campaign=campaign, room=room, knower_id=knower)
