from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from campaign.accounts.access import author_of, gm_view
from campaign.explain import explain
from campaign.forms.journal import CorrectionForm, RevealForm
from campaign.journal import corrections
from campaign.journal.reveals import reveal, reveals_of
from campaign.journal.undo import undo
from campaign.models import Campaign
from campaign.names import sort_key
from campaign.views.responses import REFUSED, action, refusable, valid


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


@gm_view
@refusable
def correct_entry(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse | None:
    if request.method == "POST":
        try:
            corrections.correct(author_of(request, campaign), key, **valid(CorrectionForm(request.POST)).cleaned_data)
        except corrections.Overtaken as theirs:
            alert = {"message": explain(theirs), "words": theirs.words, "seen": corrections.fingerprint(theirs.words)}
            return render(request, "journal/correct.html#overtaken", alert, status=REFUSED)
        return None
    entry, words = corrections.correctable(campaign, get_object_or_404(campaign.entries, key=key).key)
    context = {
        "campaign": campaign,
        "entry": entry,
        "form": CorrectionForm(initial={"text": words}, auto_id=False),
        "seen": corrections.fingerprint(words),
        "is_told": corrections.players_have_the_words(entry) and (not entry.is_secret or reveals_of(entry)),
    }
    return render(request, "journal/correct.html", context)
