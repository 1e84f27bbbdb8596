from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.forms.private_notes import NotesForm
from campaign.seats import links
from campaign.seats.access import Visit, seat_view
from campaign.views.responses import action, valid


@seat_view
@action
def notes(request: HttpRequest, visit: Visit) -> HttpResponse:
    if not visit.seat.character:
        raise Http404
    written = valid(NotesForm(request.POST)).cleaned_data
    links.save_notes(visit.seat, written["notes"], written["seen"])
    return render(request, "player/page.html#notes-state", {"seen": links.fingerprint(written["notes"]), "saved": True})
