from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from campaign.accounts.access import gm_view
from campaign.models import Campaign
from campaign.sheets.catalog import Catalog
from campaign.sheets.printout import print_layout
from campaign.sheets.sheet import Sheet


@gm_view
def print_page(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    sheet = Sheet(get_object_or_404(campaign.characters, key=key), Catalog(campaign))
    return render(request, "sheets/print.html", {"campaign": campaign, "sheet": sheet} | print_layout(sheet))
