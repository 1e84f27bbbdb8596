from django import forms
from django.http import Http404, HttpResponse
from django.utils.translation import gettext_lazy as _

from campaign import limits
from campaign.codex.sections import LISTED, SECTIONS
from campaign.codex.viewers import Viewer
from campaign.web.fields import LongText
from campaign.web.responses import valid
from rolls.notebook import services
from rolls.notebook.parts import paged
from rolls.play.calls import Call, gm_dialog, seat_action, seat_dialog


class WritingForm(forms.Form):
    text = LongText(label=_("Text"), required=False, max_length=limits.PARTY_PAGE)
    seen = LongText(required=False, max_length=limits.PARTY_PAGE)


class StretchForm(forms.Form):
    start = forms.IntegerField(min_value=0, max_value=10**9, required=False)


@seat_dialog
def older(call: Call, name: str) -> HttpResponse:
    section = next((each for each in SECTIONS if each.name == name), None)
    if section is None or call.visit is None:
        raise Http404
    start = valid(StretchForm(call.request.GET)).cleaned_data["start"] or 0
    parts = section.parts(call.visit, slice(start, start + LISTED + 1))
    return call.render("notebook/older.html", section=section, parts=paged(call.visit, section, parts, start))


def _party_page(call: Call) -> HttpResponse | None:
    author = call.author  # The shared screen has none.
    if call.posted is None:
        return call.render("notebook/party_page.html", text=services.party_text(call.campaign))
    services.write_party_page(author, **call.read(WritingForm))
    return None


party_page, seat_party_page = gm_dialog(_party_page), seat_dialog(_party_page)


@seat_action
def jot(call: Call, ref: str) -> None:
    row = Viewer.at(seat := call.player.seat).looked_up(ref)
    services.jot(seat, row._meta.model_name, row.key, **call.read(WritingForm))
