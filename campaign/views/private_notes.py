from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.forms.private_notes import NotesForm
from campaign.seats.access import Visit, seat_view
from campaign.seats.notes import save_notes, version_of
from campaign.views.page_forms import mark_saved
from campaign.views.responses import CONFLICT, refusable, valid


@seat_view
@refusable
def notes(request: HttpRequest, visit: Visit) -> HttpResponse:
    seat, in_conflict = visit.seat, False
    if visit.preview or not seat.character:
        raise Http404
    if request.method == "POST":
        written = valid(NotesForm(request.POST)).cleaned_data
        in_conflict = not save_notes(seat, written["notes"], written["seen"].split())
    context = {"notes": seat.notes, "seen": version_of(seat.notes), "in_conflict": in_conflict}
    if in_conflict:
        return render(request, "seats/notes.html", context, status=CONFLICT)
    return mark_saved(request, render(request, "seats/notes.html", context))
