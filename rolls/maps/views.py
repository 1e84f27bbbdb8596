from collections.abc import Iterator

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase

from campaign.access.seats import held_seats
from campaign.codex.sights import DIGEST_LENGTH, Sight, maps_in, maps_seen, table_sight
from campaign.models import Campaign, Page, Picture
from campaign.pictures.views import MASKED, serve_content
from rolls.maps import services
from rolls.maps.forms import RoomForm
from rolls.models import Showing
from rolls.play.calls import Call, gm_dialog


def picture(request: HttpRequest, key: str, sight: str) -> HttpResponseBase:
    """The address holds a digest of what its reader sees, so it stops working as soon as that changes."""
    digest, character = sight[:DIGEST_LENGTH], sight[DIGEST_LENGTH:]
    for page in _maps_open_to(request, key, character):
        if (seen := Sight(page, character)).digest == digest:
            return serve_content(request, digest, seen.content)
    raise Http404


@MASKED.append
def _masked(request: HttpRequest, whole: Picture) -> HttpResponseBase:
    if (seen := table_sight(whole)) is None:
        raise Http404
    return serve_content(request, seen.digest, seen.content)


def _maps_open_to(request: HttpRequest, key: str, character: str) -> Iterator[Page]:
    """An imported campaign has the keys of its original, so there may be several."""
    for seat in held_seats(request):
        if (seat.character.key if seat.character else "") == character:
            is_on_tv = not character and Showing.objects.filter(campaign=seat.campaign, kind="map", subject=key)
            yield from (maps_in(seat.campaign) if is_on_tv else maps_seen(seat.campaign, character)).filter(key=key)
    if request.user.is_authenticated:
        for campaign in Campaign.objects.filter(members__user=request.user, pages__key=key):
            yield from maps_in(campaign).filter(key=key)


@gm_dialog
def edit(call: Call, key: str = "", page: str = "") -> HttpResponse | None:
    room = services.find_room(call.campaign, key) if key else services.blank_room(call.campaign, page)
    form = RoomForm(room, call.posted)
    if not key:
        form.initial["outline"] = call.request.GET.get("outline", "")
    return call.edit(form, lambda edit: services.save_room(call.author, edit, key, page), "maps/editor.html", room=room)


@gm_dialog
def show(call: Call, key: str) -> HttpResponse | None:
    if call.posted is not None:
        services.show_room(call.author, key, call.posted.getlist("to"), on="hide" not in call.posted)
        return None
    room = services.find_room(call.campaign, key)
    return call.render("maps/show.html", room=room, players=call.players_knowing(room))
