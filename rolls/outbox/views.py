"""A player or a GM says how to be reached. A link in a mail only shows a button, since mail filters open links."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from campaign.access.gms import gm_view
from campaign.access.seats import Visit, seat_view
from campaign.hosting import lan
from campaign.models import Campaign, Member, Seat
from campaign.web.page_forms import posted, status_of
from rolls.models.outbox import Contact
from rolls.outbox import services
from rolls.outbox.forms import ContactForm


@gm_view
def of_gm(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return _notifications(request, get_object_or_404(campaign.members, user=request.user))


@seat_view
def of_seat(request: HttpRequest, visit: Visit) -> HttpResponse:
    if visit.preview or not visit.seat.character:
        raise Http404
    return _notifications(request, visit.seat)


def _notifications(request: HttpRequest, who: Seat | Member) -> HttpResponse:
    contact = services.contact_of(who)
    form = ContactForm(contact, posted(request))
    if form.is_valid():
        said, (site, _) = form.cleaned_data, lan.public_address(request)
        services.set_contact(who, site, address=said.get("email"), discord_id=said.get("discord_id"))
        messages.success(request, gettext("The settings are saved."))
        return redirect(request.path)
    return render(request, "outbox/notifications.html", {"contact": contact, "form": form}, status=status_of(form))


@never_cache
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    contact = get_object_or_404(Contact.objects.exclude(address=""), token=token)
    if request.method == "POST":
        services.confirm(contact)
        return redirect(request.path)
    return render(request, "outbox/link.html", {"contact": contact, "confirms": True})


@never_cache
@csrf_exempt  # A mail program's own button posts here, and the token is proof enough.
def stop(request: HttpRequest, token: str) -> HttpResponse:
    contact = get_object_or_404(Contact, token=token)
    if request.method == "POST":
        services.stop(contact)
        contact.refresh_from_db()
    return render(request, "outbox/link.html", {"contact": contact})
