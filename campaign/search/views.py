from typing import Any

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.access.gms import gm_view
from campaign.access.seats import Visit, seat_view
from campaign.models import Campaign, Seat
from campaign.search.services import SearchQuery
from campaign.web.responses import refusable, valid

PAGE = 15
# The journal's own page has the older ones, with its filters.
NEWEST_ENTRIES = 4


class SearchForm(forms.Form):
    q = forms.CharField(label=_("Search"), required=False, max_length=limits.NAME)
    start = forms.IntegerField(required=False, min_value=0, max_value=10**9)


def _answer(request: HttpRequest, page: str, campaign: Campaign, seat: Seat | None, **context: Any) -> HttpResponse:
    asked = valid(SearchForm(request.GET)).cleaned_data
    question, start = SearchQuery(campaign, asked["q"], seat), asked["start"] or 0
    matches, count = question.rows(PAGE, start)
    entries, has_older = ([], False) if start else question.entries(NEWEST_ENTRIES)
    context |= {"campaign": campaign, "seat": seat, "q": asked["q"], "start": start, "count": count}
    context |= {"matches": matches, "entries": entries, "has_older": has_older}
    context["following"] = start + PAGE if start + PAGE < count else 0
    if "HX-Request" in request.headers:
        page = "search/results.html#more" if start else "search/results.html"
    return render(request, page, context)


@gm_view
@refusable
def search(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return _answer(request, "search/gm_page.html", campaign, None, journal=reverse("journal", args=[campaign.key]))


@seat_view
@refusable
def seat_search(request: HttpRequest, visit: Visit) -> HttpResponse:
    context = {"journal": reverse("seat_journal", args=[visit.seat.key]), "read_only": visit.preview}
    return _answer(request, "search/seat_page.html", visit.campaign, visit.seat, **context)
