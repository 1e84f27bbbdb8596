from django.http import HttpRequest

from campaign.access import author_of, gm_view
from campaign.journal.undo import undo
from campaign.models import Campaign
from campaign.views.responses import action


@gm_view
@action
def undo_entry(request: HttpRequest, campaign: Campaign, key: str) -> None:
    undo(author_of(request, campaign), key, frozenset(request.POST.get("along_with", "").split()))
