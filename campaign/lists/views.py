"""The dialogs of a sheet's lists serve both the GM and the sheet's own player."""

from collections.abc import Callable
from typing import Concatenate

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from campaign.access.gms import author_of, gm_view
from campaign.access.seats import Visit, seat_view
from campaign.journal import Author
from campaign.lists import services
from campaign.lists.forms import CountForm, LineForm
from campaign.models import Campaign, Line
from campaign.sheets.services import find_character
from campaign.web.editor import save_dialog
from campaign.web.page_forms import posted
from campaign.web.responses import action, refusable, valid

View = Callable[..., HttpResponseBase]
# After the request come who acts, and the key of the character.
SheetView = Callable[Concatenate[HttpRequest, Author, str, ...], HttpResponseBase]


def for_gm(view: SheetView) -> View:
    def as_gm(request: HttpRequest, campaign: Campaign, key: str, **more: str) -> HttpResponseBase:
        return view(request, author_of(request, campaign), key, **more)

    return gm_view(as_gm)


def for_seat(view: SheetView) -> View:
    def as_player(request: HttpRequest, visit: Visit, **more: str) -> HttpResponseBase:
        if not (character := visit.seat.character):
            raise Http404
        return view(request, author_of(request, visit.seat.campaign, character.name), character.key, **more)

    return seat_view(as_player)


@action
def add(request: HttpRequest, author: Author, key: str) -> None:
    form = LineForm(Line(character=services.editable_sheet(author, key)), request.POST, for_player=author.is_player)
    services.revise_line(author, key, valid(form).edit)


@refusable
def edit(request: HttpRequest, author: Author, key: str, line: str) -> HttpResponse | None:
    stored = services.find_line(author, services.editable_sheet(author, key), line)
    form = LineForm(stored, posted(request), for_player=author.is_player)
    if not form.is_bound:
        return render(request, "lists/line_editor.html", {"line": stored, "form": form})
    return save_dialog(request, form, lambda typed: services.revise_line(author, key, typed, line))


@refusable
def count(request: HttpRequest, author: Author, key: str, line: str) -> HttpResponse | None:
    if request.method != "POST":
        stored = services.find_line(author, find_character(author.campaign, key), line)
        return render(request, "lists/count.html", {"line": stored})
    services.count_line(author, key, line, valid(CountForm(request.POST)).points)
    return None


@action
def delete(request: HttpRequest, author: Author, key: str, line: str) -> None:
    services.delete_line(author, key, line)
