"""Playing a scene reveals its rooms, and notebooks follow their maps."""

from campaign.codex.sections import story_changed
from campaign.journal.followers import Touched, follower
from campaign.models import Room, RoomKnowledge, Scene

follower({Room: "name outline scene", RoomKnowledge: "room knower"})(lambda touched: story_changed(touched.campaign))


@follower({Scene: "status"})
def reveal_where_the_party_is(touched: Touched) -> None:
    """It is part of the entry that played the scene, so Undo takes it back."""
    if touched.rely_on_wording:
        for room in touched.campaign.rooms.filter(scene__key__in=touched.keys, scene__status=Scene.Status.PLAYING):
            if not room.is_public:
                touched.rely_on_wording(room, room.page)
                RoomKnowledge.objects.create(campaign=touched.campaign, room=room)
