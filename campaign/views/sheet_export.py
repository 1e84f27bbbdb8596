"""The cast as a spreadsheet, and one sheet as forum text."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from campaign.accounts.access import gm_view
from campaign.models import Campaign
from campaign.names import fold, sort_key
from campaign.sheet_files import cast_csv, forum
from campaign.sheets.catalog import Catalog
from campaign.sheets.sheet import Sheet, sheets_of


@gm_view
def cast(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    stored = campaign.characters.filter(archived=False, copy_of=None)
    listed = sorted(stored, key=lambda character: (not character.is_player, sort_key(character.name)))
    catalog = Catalog(campaign)
    filename = f"{slugify(fold(campaign.name)) or 'paravent'}.csv"
    return HttpResponse(
        cast_csv.write(sheets_of(listed, catalog), catalog),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, filename)},
    )


@gm_view
def forum_text(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    sheet = Sheet(get_object_or_404(campaign.characters, key=key), Catalog(campaign))
    return render(request, "sheets/forum.html", {"text": forum.write(sheet)})
