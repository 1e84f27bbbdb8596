"""One file that a player reads with no server. It holds only what their seat's pages would draw for them."""

import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit

from django.contrib.staticfiles import finders
from django.http import Http404, HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.urls import resolve
from django.utils import timezone
from django.utils.html import format_html
from django.utils.translation import gettext

from campaign import limits
from campaign.access.seats import Visit
from campaign.batches import batches
from campaign.codex.drawing import own_description
from campaign.codex.reading import Reading
from campaign.codex.sections import SECTIONS
from campaign.codex.viewers import Viewer
from campaign.hosting.bundles import joined
from campaign.journal.notes import Chapter
from campaign.models import Jotting
from campaign.models.facts import Group, kinds_in
from campaign.sheets.sheet import Sheet
from rolls.post.thread import Thread, ThreadItem, thread_of

_STYLES = ("base", "top", "text", "journal", "sheet", "thread", "take_home")
# These sections of the notebook only list rows of a sort, which the file holds whole.
_SORTS = {"clues": "clue", "pages": "page", "people": "character"}
_BATCH = 500
# What people type has its quotation marks escaped, so these match only Paravent's own markup.
_FOR_THE_SERVER = re.compile(r' hx-[\w-]+="[^"]*"')
_OWN_LINK = re.compile(r' href="/(?:[^"]*/codex/([\w-]+)/|[^"]*)"')
_IMAGE = re.compile(r'(<img\b[^<>]*? src=")(/[^"]*)("[^<>]*>)')


def take_home(request: HttpRequest, visit: Visit, sheet: Sheet) -> str:
    viewer = Viewer.at(visit.seat).as_of_now()
    story, is_abridged = _story(thread_of(viewer))
    context = {
        "seat": visit.seat,
        "read_only": True,
        "today": timezone.localdate(),
        "styles": joined(Path(str(finders.find(f"css/{name}.css"))) for name in _STYLES).decode(),
        "sheet": sheet,
        "description": own_description(visit.seat, sheet.character),
        "sections": list(_notebook(visit, viewer)),
        "story": story,
        "is_abridged": is_abridged,
    }
    html = _FOR_THE_SERVER.sub("", render_to_string("post/take_home.html", context))
    return _with_pictures(_OWN_LINK.sub(lambda link: f' href="#{link[1]}"' if link[1] else "", html), request)


def _notebook(visit: Visit, viewer: Viewer) -> Iterator[tuple[object, list[str]]]:
    own = Jotting.objects.none() if visit.preview else visit.seat.jottings.all()
    jottings = {f"{each.sort}-{each.key}": each.text for each in own}

    def readings(sort: str) -> list[str]:
        rows = viewer.known(sort).exclude(key=viewer.character).order_by("pk")
        rows = rows.prefetch_related("meetings__knower") if sort == "character" else rows
        read = (Reading(viewer, row) for row in rows.iterator(_BATCH))
        return [
            render_to_string("post/take_home.html#reading", {"read": one, "jotting": jottings.get(one.ref)})
            for one in read
        ]

    for section in SECTIONS:
        if section.name == "party_page" and not visit.campaign.party_pages.exclude(text="").exists():
            continue
        sort = _SORTS.get(section.name)
        yield section.title, readings(sort) if sort else [html for _, html in section.parts(visit, slice(0, None))]
    yield gettext("Scenes"), readings("scene")


def _story(thread: Thread) -> tuple[list[ThreadItem], bool]:
    """Return it, and whether it is abridged: before the newest entries, only what was written is kept."""
    ids, most = thread.entries.values_list("pk", flat=True), limits.ENTRIES_TAKEN_HOME
    kept = list(ids[:most])
    is_abridged = len(kept) == most and ids.filter(pk__lt=kept[-1]).exists()
    if is_abridged:
        kept += ids.filter(pk__lt=kept[-1], kind__in=[Chapter.KIND, *kinds_in(Group.NOTES)])[:most]
    stretches = (list(thread.entries.filter(pk__in=some).reverse()) for some in batches(kept[::-1], _BATCH))
    return [item for entries in stretches for item in thread.items(entries)], is_abridged


def _with_pictures(html: str, request: HttpRequest) -> str:
    """Each is asked of its own view, which decides as ever whether this seat may see it."""
    room = limits.PICTURES_TAKEN_HOME_MB * 2**20

    @cache
    def fetched(address: str) -> HttpResponse | None:
        with suppress(Http404):
            route = resolve(urlsplit(unescape(address)).path)
            answer: HttpResponse = route.func(request, **route.kwargs)
            return answer
        return None

    def embedded(image: re.Match[str]) -> str:
        nonlocal room
        if room <= 0:
            return format_html('<span class="tag">{}</span>', gettext("picture left out: the file is full"))
        if (answer := fetched(image[2])) is None:
            return ""
        room -= len(answer.content)
        return f"{image[1]}data:{answer['Content-Type']};base64,{b64encode(answer.content).decode()}{image[3]}"

    return _IMAGE.sub(embedded, html)
