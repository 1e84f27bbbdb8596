from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from campaign.accounts.access import author_of, gm_view
from campaign.forms.journal import RevealForm
from campaign.journal.reveals import reveal
from campaign.journal.undo import undo
from campaign.models import Campaign
from campaign.names import sort_key
from campaign.views.responses import action, refusable, valid


@gm_view
@action
def undo_entry(request: HttpRequest, campaign: Campaign, key: str) -> None:
    undo(author_of(request, campaign), key, frozenset(request.POST.get("along_with", "").split()))


@gm_view
@refusable
def reveal_entry(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse | None:
    if request.method == "POST":
        reveal(author_of(request, campaign), key, valid(RevealForm(request.POST)).cleaned_data["to"])
        return None
    entry = get_object_or_404(campaign.entries, key=key, told__isnull=False)
    players = sorted(campaign.characters.filter(is_player=True, archived=False), key=lambda one: sort_key(one.name))
    return render(request, "journal/reveal.html", {"campaign": campaign, "entry": entry, "players": players})
