"""The whole journal, for the GM or for a seat. Older entries are fetched; newer and undone ones come by the stream."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import format_html
from django.views.decorators.csrf import ensure_csrf_cookie

from campaign.accounts.access import gm_view, still_gm
from campaign.forms.journal import BrowseForm, kind_choices
from campaign.journal.pages import PAGE, ReadableJournal, page_of
from campaign.journal.readers import GM, EntryHead, Reader, listed, render_entries
from campaign.live.regions import Moment, Part, Regions, Subscription
from campaign.live.response import stream_response
from campaign.models import Campaign, Entry
from campaign.seats.access import Visit, count_as_present, seat_view, still_seated
from campaign.templatetags.paravent import joined
from campaign.views.responses import refusable, valid

MOST_FOLLOWED = 300
FILTERS = ("q", "kind", "character", "chapter")


class JournalPage:
    def __init__(self, request: HttpRequest, readable: ReadableJournal, address: str) -> None:
        self.readable = readable
        self.asked = asked = valid(BrowseForm(request.GET)).cleaned_data
        self.filters = {name: asked[name] for name in FILTERS if asked[name]}
        self.context = {
            "campaign": readable.campaign,
            "is_gm": readable.reader.is_gm,
            "address": address,
            "asked": asked,
        }
        try:
            self.at, self.since = (readable.position(asked[name]) if asked[name] else 0 for name in ("at", "since"))
            self.entries = self._matching()
        except Entry.DoesNotExist:
            raise Http404 from None

    def older(self) -> dict[str, Any]:
        rows, following = page_of(self.entries.filter(pk__lte=self.at) if self.at else self.entries)
        return self.context | {"rows": self._rows(rows), "older": following and self._link(at=following)}

    def whole(self, stream: str) -> dict[str, Any]:
        newest, since = self.readable.entries.values_list("pk", "key").first() or (0, "")
        # What is written from now on is the stream's to bring.
        self.entries = self.entries.filter(pk__lte=newest)
        above = listed(self.entries.filter(pk__gt=self.at).order_by("pk")[: PAGE // 2]) if self.at else []
        return self.older() | {
            "stream": f"{stream}?{urlencode(self.filters | {'at': self.asked['at'], 'since': since})}",
            "newer": above and self._link(at=above[-1].key),
            "newest": self._link(),
            "filtered": bool(self.filters),
            "kinds": kind_choices(is_gm=self.readable.reader.is_gm),
            "characters": self.readable.characters(),
            "chapter_list": joined(self._chapters()),
        }

    def subscription(self, language: str, check_access: Callable[[Moment], None]) -> Subscription:
        def regions(moment: Moment) -> Regions:
            check_access(moment)
            return {"newer": [] if self.at else self._newer(), "undone": self._undone(), "chapters": self._chapters()}

        return Subscription(self.readable.campaign.pk, language, regions)

    def _matching(self) -> QuerySet[Entry]:
        kinds = self.asked["kind"].split(",") if self.asked["kind"] else []
        return self.readable.matching(self.asked["chapter"], self.asked["character"], kinds, self.asked["q"])

    def _link(self, **cursor: str) -> str:
        return f"{self.context['address']}?{urlencode(self.filters | cursor)}"

    def _rows(self, rows: list[EntryHead]) -> list[Part]:
        drawn = render_entries(rows, self.readable.campaign, self.readable.reader)
        return [(key, self._part("row", key=key, drawn=html)) for key, html in drawn]

    def _newer(self) -> list[Part]:
        rows, beyond = page_of(self._matching().filter(pk__gt=self.since).order_by("pk"), MOST_FOLLOWED)
        notice = [("more", self._part("more-above", newest=self._link()))] if beyond else []
        return notice + self._rows(rows[::-1])

    def _undone(self) -> list[Part]:
        undone = self.readable.entries.filter(undone_by__gt=self.since).order_by("-undone_by_id", "-pk")
        rows = self._rows(listed(undone[:MOST_FOLLOWED]))
        return [(key, format_html('<template data-part="{}">{}</template>', key, html)) for key, html in rows]

    def _chapters(self) -> list[Part]:
        return [("chapters", self._part("chapters", chapters=self.readable.chapters()))]

    def _part(self, name: str, **context: object) -> str:
        return render_to_string(f"journal/page_parts.html#{name}", self.context | context)


def _of_gm(request: HttpRequest, campaign: Campaign) -> JournalPage:
    return JournalPage(request, ReadableJournal(campaign, GM), reverse("journal", args=[campaign.key]))


def _of_seat(request: HttpRequest, visit: Visit) -> JournalPage:
    readable = ReadableJournal(visit.seat.campaign, Reader(character=visit.character_key))
    return JournalPage(request, readable, reverse("seat_journal", args=[visit.seat.key]))


@gm_view
@refusable
@ensure_csrf_cookie
def journal(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    page = _of_gm(request, campaign)
    if "HX-Request" in request.headers:
        return render(request, "journal/older.html", page.older())
    return render(request, "journal/gm_page.html", page.whole(reverse("journal_stream", args=[campaign.key])))


@gm_view
@refusable
def stream(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    subscription = _of_gm(request, campaign).subscription(request.LANGUAGE_CODE, still_gm(request))
    return stream_response(request, campaign, subscription)


@seat_view
@refusable
def seat_journal(request: HttpRequest, visit: Visit) -> HttpResponse:
    page = _of_seat(request, visit)
    if "HX-Request" in request.headers:
        return render(request, "journal/older.html", page.older())
    context = page.whole(reverse("seat_journal_stream", args=[visit.seat.key]))
    return render(request, "journal/seat_page.html", context | {"seat": visit.seat, "read_only": visit.preview})


@seat_view
@refusable
def seat_stream(request: HttpRequest, visit: Visit) -> HttpResponse:
    subscription = _of_seat(request, visit).subscription(request.LANGUAGE_CODE, still_seated(request, visit))
    count_as_present(request, visit, subscription)
    return stream_response(request, visit.seat.campaign, subscription)
