from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from campaign.accounts.access import gm_view
from campaign.forms.journal import FORMATS, CopiedForm, CopyForm
from campaign.journal.excerpts import excerpt_of
from campaign.journal.markup import MARKUPS
from campaign.journal.pages import ReadableJournal
from campaign.journal.readers import GM, TABLE
from campaign.models import Campaign, Entry
from campaign.views.responses import action, refusable, valid


@gm_view
@refusable
def copy(request: HttpRequest, campaign: Campaign) -> HttpResponse:
    asked = valid(CopyForm(request.GET)).cleaned_data
    member = campaign.members.get(user=request.user.pk)
    asked["format"] = asked["format"] or member.copied_as
    readable = ReadableJournal(campaign, GM if asked["secrets"] else TABLE)
    position = ReadableJournal(campaign, GM).position
    try:
        if asked["entry"]:
            entries = readable.entries.filter(pk=position(asked["entry"]))
        elif asked["chapter"]:
            entries = readable.chapter(asked["chapter"])
        else:
            entries = readable.entries.filter(pk__gt=member.copied_through)
        if asked["after"]:
            entries = entries.filter(pk__gt=position(asked["after"]))
    except Entry.DoesNotExist:
        raise Http404 from None
    excerpt = excerpt_of(entries, readable.reader, MARKUPS[asked["format"]], asked["piece"] or 1)
    context = {"asked": asked, "excerpt": excerpt, "formats": FORMATS}
    return render(request, "journal/copy.html", context | {"campaign": campaign})


@gm_view
@action
def copied(request: HttpRequest, campaign: Campaign) -> None:
    """The page sends this once the text is on the clipboard, naming the last entry that the text holds."""
    said = valid(CopiedForm(request.POST)).cleaned_data
    member = campaign.members.filter(user=request.user.pk)
    if said["through"]:
        last = get_object_or_404(campaign.entries, key=said["through"]).pk
        member.filter(copied_through__lt=last).update(copied_through=last)
    member.update(copied_as=said["format"])
