"""The dialogs of a sheet's lists serve both the GM and the sheet's own player."""

from collections.abc import Callable
from typing import Any, Concatenate

from django import forms
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.access.gms import author_of, gm_view
from campaign.access.seats import Visit, seat_view
from campaign.journal import Author
from campaign.lists import services
from campaign.models import Campaign, Line
from campaign.sheets.services import find_character
from campaign.sheets.tags import value_word
from campaign.web.editor import Editor, save_dialog
from campaign.web.fields import form_field
from campaign.web.page_forms import posted
from campaign.web.responses import action, refusable, valid

View = Callable[..., HttpResponseBase]
# After the request come who acts, and the key of the character.
SheetView = Callable[Concatenate[HttpRequest, Author, str, ...], HttpResponseBase]


class LineForm(Editor):
    name = form_field(Line, "name", label=_("Name"))
    number = form_field(Line, "number", label=_("Number"))
    note = form_field(Line, "note", label=_("Note"))

    def __init__(self, line: Line, data: QueryDict | None, *, for_player: bool) -> None:
        self.headings, self.for_player = line.character.campaign.headings.filter(retired=False), for_player
        super().__init__(line, data)
        self.initial["heading"] = line.heading if line.pk else None

    def more_fields(self) -> dict[str, forms.Field]:
        gone = {"invalid_choice": gettext(services.RETIRED)}
        heading = forms.ModelChoiceField(
            self.headings, label=_("List"), to_field_name="key", empty_label=None, error_messages=gone
        )
        secret = {} if self.for_player else {"gm_only": form_field(Line, "gm_only", label=_("For the GM alone"))}
        return {"heading": heading, **secret}

    def worded(self, name: str, value: Any) -> str:
        return str(self.headings.filter(pk=value).first() or "") if name == "heading" else value_word(value)


class CountForm(forms.Form):
    amount = forms.IntegerField(label=_("Amount"), min_value=1, max_value=limits.LINE_NUMBER)
    takes = forms.BooleanField(required=False)

    @property
    def points(self) -> int:
        amount: int = self.cleaned_data["amount"]
        return -amount if self.cleaned_data["takes"] else amount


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
        return render(request, "lists/count.html", {"line": stored, "by_player": author.is_player})
    services.count_line(author, key, line, valid(CountForm(request.POST)).points)
    return None


@action
def delete(request: HttpRequest, author: Author, key: str, line: str) -> None:
    services.delete_line(author, key, line)
