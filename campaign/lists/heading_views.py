"""The page where a GM names the lists of the campaign's sheets."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.access.gms import author_of, gm_view
from campaign.lists import headings
from campaign.lists.forms import HeadingForm
from campaign.models import Campaign
from campaign.web.responses import action, refusable, valid


@gm_view
def page(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    return _listed(request, campaign, "lists/headings.html")


@gm_view
@action
def add(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    headings.add_heading(author_of(request, campaign), valid(HeadingForm(request.POST)).cleaned_data["name"])
    return _listed(request, campaign)


@gm_view
@refusable
def rename(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse:
    if request.method != "POST":
        heading = headings.find_heading(campaign, key)
        form = HeadingForm(initial={"name": heading.name, "players_count": heading.players_count})
        context = {"campaign": campaign, "heading": heading, "form": form}
        return render(request, "lists/rename.html", context)
    headings.edit_heading(author_of(request, campaign), key, **valid(HeadingForm(request.POST)).cleaned_data)
    return _listed(request, campaign)


@gm_view
@action
def move(request: HttpRequest, campaign: Campaign, key: str, up: bool) -> HttpResponse:
    headings.move_heading(author_of(request, campaign), key, up=up)
    return _listed(request, campaign)


@gm_view
@action
def retire(request: HttpRequest, campaign: Campaign, key: str, retired: bool) -> HttpResponse:
    headings.retire_heading(author_of(request, campaign), key, retired=retired)
    return _listed(request, campaign)


def _listed(request: HttpRequest, campaign: Campaign, template: str = "lists/headings.html#list") -> HttpResponse:
    stored = list(campaign.headings.all())
    in_use, retired = [each for each in stored if not each.retired], [each for each in stored if each.retired]
    return render(request, template, {"campaign": campaign, "in_use": in_use, "retired": retired})
