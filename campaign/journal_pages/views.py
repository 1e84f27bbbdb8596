"""The GM and the seats browse the whole journal. Older entries are fetched; newer and changed ones are streamed."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.html import escape, format_html
from django.views.decorators.csrf import ensure_csrf_cookie

from campaign.access.gms import gm_view, still_gm
from campaign.access.seats import Visit, count_as_present, seat_view, still_seated
from campaign.journal import folds
from campaign.journal.readers import GM, Reader, listed, render_entries
from campaign.journal_pages.forms import BrowseForm, kind_choices
from campaign.journal_pages.pages import PAGE, ReadableJournal
from campaign.live.regions import Moment, Part, Regions, Subscription
from campaign.live.response import stream_response
from campaign.models import Campaign, Entry
from campaign.models.journal import EntryHead
from campaign.web.responses import refusable, valid
from campaign.web.tags import joined

MOST_FOLLOWED = 300
CHAPTERS = 30
FILTERS = ("q", "kind", "character", "chapter")


class JournalPage:
    def __init__(self, request: HttpRequest, readable: ReadableJournal, address: str) -> None:
        self.readable = readable
        self.asked = asked = valid(BrowseForm(request.GET)).cleaned_data
        self.filters = {name: asked[name] for name in FILTERS if asked[name]}
        self.kinds = asked["kind"].split(",") if asked["kind"] else []
        # A page that shows one chapter lists them all, so that its neighbours are at hand.
        self.lists_all = "chapters" in request.GET or bool(asked["chapter"])
        self._drawn_chapters = lru_cache(1)(self._draw_chapters)
        self.context = {
            "campaign": readable.campaign,
            "is_gm": readable.reader.is_gm,
            "address": address,
            "asked": asked,
        }
        try:
            self.at, self.since = (readable.position(asked[name]) if asked[name] else 0 for name in ("at", "since"))
            self.entries = self._filtered()
        except Entry.DoesNotExist:
            raise Http404 from None

    def older(self, *, on_top: bool = False) -> dict[str, Any]:
        entries = self.entries.filter(pk__lte=self.at) if self.at else self.entries
        rows, following = self.readable.page_of(entries, self.asked["q"])
        return self.context | {
            "rows": self._lines(rows, on_top=on_top),
            "older": following and self._link(at=following),
            "filtered": bool(self.filters),
        }

    def whole(self, stream: str) -> dict[str, Any]:
        newest, since = self.readable.entries.values_list("pk", "key").first() or (0, "")
        # What is written from now on is the stream's to bring.
        self.entries = self.entries.filter(pk__lte=newest)
        newer = self.entries.filter(pk__gt=self.at).order_by("pk")
        above = self.readable.first(newer, self.asked["q"], PAGE) if self.at else []
        followed = self.filters | {"at": self.asked["at"], "since": since}
        return self.older(on_top=True) | {
            "stream": f"{stream}?{urlencode(followed)}{'&chapters' if self.lists_all else ''}",
            "newer": above and self._link(at=above[-1].key),
            "newest": self._link(),
            "kinds": kind_choices(is_gm=self.readable.reader.is_gm),
            "characters": self.readable.characters(),
            "chapter_list": joined(self._chapters()),
        }

    def subscription(self, language: str, check_access: Callable[[Moment], None]) -> Subscription:
        def regions(moment: Moment) -> Regions:
            check_access(moment)
            return {"newer": [] if self.at else self._newer(), "changed": self._changed(), "chapters": self._chapters()}

        return Subscription(self.readable.campaign.pk, language, regions)

    def _filtered(self) -> QuerySet[Entry]:
        return self.readable.filtered(self.asked["chapter"], self.asked["character"], self.kinds)

    def _link(self, **cursor: str) -> str:
        return f"{self.context['address']}?{urlencode(self.filters | cursor)}"

    def _rows(self, rows: list[EntryHead]) -> list[Part]:
        drawn = render_entries(rows, self.readable.campaign, self.readable.reader)
        return [(key, self._part("row", key=key, drawn=html)) for key, html in drawn]

    def _lines(self, rows: list[EntryHead], *, on_top: bool) -> list[Part]:
        """What was searched for is never folded away."""
        if self.asked["q"] or self.kinds:
            return self._rows(rows)
        return folds.drawn(folds.lines_of(rows, on_top=on_top), self._rows(rows), self.readable.campaign)

    def _newer(self) -> list[Part]:
        newer = self._filtered().filter(pk__gt=self.since).order_by("pk")
        rows, beyond = self.readable.page_of(newer, self.asked["q"], MOST_FOLLOWED)
        notice = [("more", self._part("more-above", newest=self._link()))] if beyond else []
        return notice + self._lines(rows[::-1], on_top=True)

    def _changed(self) -> list[Part]:
        """Draw the entries undone or corrected since the page was opened."""
        changed = {
            row
            for by in ("undone_by_id", "revised_by_id")
            for row in listed(
                self.readable.entries.filter(**{f"{by}__gt": self.since}).order_by(f"-{by}", "-pk")[:MOST_FOLLOWED]
            )
        }
        rows = self._rows(sorted(changed))
        # They are sent as text, since a live update would not reach the content of a <template>.
        return [(key, format_html('<div data-part="{}">{}</div>', key, escape(html))) for key, html in rows]

    def _chapters(self) -> list[Part]:
        return self._drawn_chapters(tuple(self.readable.chapters(None if self.lists_all else CHAPTERS + 1)))

    def _draw_chapters(self, chapters: tuple[tuple[str, str], ...]) -> list[Part]:
        shown = chapters if self.lists_all else chapters[:CHAPTERS]
        return [("chapters", self._part("chapters", chapters=shown, has_older=shown != chapters))]

    def _part(self, name: str, **context: object) -> str:
        return render_to_string(f"journal_pages/page_parts.html#{name}", self.context | context)


def _wants_older(request: HttpRequest) -> bool:
    return "HX-Request" in request.headers and "find_character" not in request.GET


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
    if _wants_older(request):
        return render(request, "journal_pages/older.html", page.older())
    return render(request, "journal_pages/gm_page.html", page.whole(reverse("journal_stream", args=[campaign.key])))


@gm_view
@refusable
def stream(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    subscription = _of_gm(request, campaign).subscription(request.LANGUAGE_CODE, still_gm(request))
    return stream_response(request, campaign, subscription)


@seat_view
@refusable
def seat_journal(request: HttpRequest, visit: Visit) -> HttpResponse:
    page = _of_seat(request, visit)
    if _wants_older(request):
        return render(request, "journal_pages/older.html", page.older())
    context = page.whole(reverse("seat_journal_stream", args=[visit.seat.key]))
    return render(request, "journal_pages/seat_page.html", context | {"seat": visit.seat, "read_only": visit.preview})


@seat_view
@refusable
def seat_stream(request: HttpRequest, visit: Visit) -> HttpResponse:
    subscription = _of_seat(request, visit).subscription(request.LANGUAGE_CODE, still_seated(request, visit))
    count_as_present(request, visit, subscription)
    return stream_response(request, visit.seat.campaign, subscription)
