"""The list of sheets, and a character's page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.template.loader import render_to_string
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from campaign.access.gms import author_of, gm_view, still_gm
from campaign.journal.invariants import to_mend
from campaign.live.regions import Dismissed, Moment, Part, Regions, Subscription
from campaign.live.response import stream_response
from campaign.models import Campaign, Character
from campaign.names import fold, sort_key
from campaign.sheets.catalog import Catalog
from campaign.sheets.printout import print_layout
from campaign.sheets.services import duplicate_sheet, set_archived
from campaign.sheets.sheet import Sheet
from campaign.web.responses import action


@gm_view
def characters(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    search = request.GET.get("q", "").strip()
    stored = campaign.characters.filter(copy_of=None).defer("gm_notes")
    found = sorted((each for each in stored if fold(search) in fold(each.name)), key=lambda each: sort_key(each.name))
    context = {
        "campaign": campaign,
        "search": search,
        "party": [each for each in found if each.is_player and not each.archived],
        "npcs": [each for each in found if not each.is_player and not each.archived],
        "archived": [each for each in found if each.archived],
        "to_mend": [] if search else to_mend(campaign),
    }
    return render(request, "sheets/list.html", context)


@gm_view
def character(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    shown = get_object_or_404(campaign.characters, key=key)
    context = {"campaign": campaign, "character": shown, "parts": _parts(campaign, shown)}
    return render(request, "sheets/character.html", context)


@gm_view
def character_stream(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    require_gm = still_gm(request)
    language = request.LANGUAGE_CODE

    def regions(moment: Moment) -> Regions:
        require_gm(moment)
        shown = moment.campaign.characters.filter(key=key).first()
        if shown is None:
            raise Dismissed
        return {"sheet": moment.once(("sheet page", key, language), lambda: _parts(moment.campaign, shown))}

    return stream_response(request, campaign, Subscription(campaign.pk, language, regions))


@gm_view
@action
def duplicate(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    twin = duplicate_sheet(author_of(request, campaign), key)
    return HttpResponseClientRedirect(reverse("edit_character", args=[campaign.key, twin.key]))


@gm_view
@action
def archive(request: HttpRequest, campaign: Campaign, key: str, archived: bool) -> HttpResponse:
    set_archived(author_of(request, campaign), key, archived)
    return HttpResponseClientRefresh()


def _parts(campaign: Campaign, shown: Character) -> list[Part]:
    context = {"campaign": campaign, "character": shown, "sheet": Sheet(shown, Catalog(campaign)), "is_gm": True}
    return [("sheet", render_to_string("sheets/character.html#live", context))]


@gm_view
def print_page(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    sheet = Sheet(get_object_or_404(campaign.characters, key=key), Catalog(campaign))
    return render(request, "sheets/print.html", {"campaign": campaign, "sheet": sheet} | print_layout(sheet))
