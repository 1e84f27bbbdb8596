"""Meetings are noted as play goes, and notebooks are drawn again only when something that they show has changed."""

from django.db.models import QuerySet
from django.utils import timezone

from campaign.codex.sections import story_changed
from campaign.journal.followers import Touched, follower
from campaign.models import (
    Attachment,
    Campaign,
    Character,
    Clue,
    Knowledge,
    Meeting,
    Page,
    PageKnowledge,
    PartyPage,
    Scene,
    Seat,
)
from campaign.pictures.access import SHOWN

# Nobody remembers every face of a greater crowd, and no seat is shown them all.
MOST_KNOWERS, MOST_MET_AT_ONCE = 30, 60

follower(
    {
        Page: "title aliases text kind picture closed origin",
        Character: "name known_as aliases description shows_description is_player picture",
        Scene: "title players_title aliases players_text picture status",
        Clue: "title text picture scene",
        Attachment: "name picture",
        PartyPage: "text",
        Knowledge: "clue knower",
        PageKnowledge: "page knower",
        Meeting: "character knower",
    }
)(lambda touched: story_changed(touched.campaign))


@follower({Character: "in_scene hidden copy_of", Scene: "status"})
def note_meetings(touched: Touched) -> None:
    """The party meets whoever comes into view, and whoever is there when a scene or a hero comes on.

    It is part of the entry that caused it, so Undo takes it back.
    """
    if not touched.by_act:
        return
    campaign = touched.campaign
    in_view = campaign.characters.filter(in_scene=True, hidden=False, archived=False, copy_of=None).order_by("pk")
    scene = campaign.scenes.filter(status=Scene.Status.PLAYING).only("key", "title", "players_title", "campaign")
    if touched.model is Character and not in_view.filter(key__in=touched.keys).exists():
        return
    playing, place = next(((one.key, one.told_title) for one in scene), ("", ""))
    if touched.model is Scene and playing not in touched.keys:
        return
    # With no scene and nobody invited, the GM is still preparing, and may not have hidden the villain yet.
    if not playing and not campaign.seats.exists():
        return
    here = list(in_view.values_list("pk", "key", "is_player"))
    came = {pk for pk, key, _ in here if touched.model is Scene or key in touched.keys}
    party = [pk for pk, _, is_player in here if is_player][:MOST_KNOWERS]
    npcs = sorted((pk for pk, _, is_player in here if not is_player), key=lambda pk: pk not in came)[:MOST_MET_AT_ONCE]
    met = set(Meeting.objects.filter(knower__in=party, character__in=npcs).values_list("knower", "character"))
    date, day = Campaign.objects.values_list("date", flat=True).get(pk=campaign.pk), timezone.localdate().toordinal()
    Meeting.objects.bulk_create(
        Meeting(campaign=campaign, knower_id=hero, character_id=npc, place=place, date=date, day=day)
        for npc in npcs
        for hero in party
        if (hero, npc) not in met and (hero in came or npc in came)
    )


@SHOWN.append
def _people_met(seat: Seat) -> QuerySet[Character]:
    return Character.objects.filter(meetings__knower__seat=seat, known_as="")
