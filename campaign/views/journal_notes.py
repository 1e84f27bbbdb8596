from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from campaign.accounts.access import author_of, gm_view, is_secret
from campaign.forms.journal import ChapterForm, NoteForm
from campaign.journal.notes import open_chapter, write_note
from campaign.models import Campaign
from campaign.views.responses import refusable, valid


@gm_view
@refusable
def note(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    if request.method != "POST":
        context = {"campaign": campaign, "form": NoteForm(auto_id=False), "secret": is_secret(request)}
        return render(request, "journal/write_note.html", context)
    write_note(author_of(request, campaign), valid(NoteForm(request.POST)).cleaned_data["text"])
    return None


@gm_view
@refusable
def chapter(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    if request.method != "POST":
        return render(request, "journal/open_chapter.html", {"campaign": campaign, "form": ChapterForm(auto_id=False)})
    open_chapter(author_of(request, campaign), **valid(ChapterForm(request.POST)).cleaned_data)
    return None
