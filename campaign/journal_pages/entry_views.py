from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from campaign.access.gms import author_of, gm_view, is_secret
from campaign.explain import explain
from campaign.journal import Author, corrections
from campaign.journal.notes import open_chapter, write_note
from campaign.journal.readers import GM, TABLE
from campaign.journal.redo import redo
from campaign.journal.reveals import reveal, reveals_of
from campaign.journal.undo import undo
from campaign.journal_pages.excerpts import excerpt_of
from campaign.journal_pages.forms import (
    FORMATS,
    ChapterForm,
    CopiedForm,
    CopyForm,
    CorrectionForm,
    NoteForm,
    RevealForm,
)
from campaign.journal_pages.markup import MARKUPS
from campaign.journal_pages.pages import ReadableJournal
from campaign.models import Campaign, Entry
from campaign.names import sort_key
from campaign.web.responses import REFUSED, action, refusable, valid


@gm_view
@action
def undo_entry(request: HttpRequest, campaign: Campaign, key: str) -> None:
    undo(author_of(request, campaign), key, frozenset(request.POST.get("along_with", "").split()))


@gm_view
@action
def redo_entry(request: HttpRequest, campaign: Campaign, key: str) -> None:
    redo(author_of(request, campaign), key, frozenset(request.POST.get("along_with", "").split()))


@gm_view
@refusable
def reveal_entry(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse | None:
    if request.method == "POST":
        reveal(author_of(request, campaign), key, valid(RevealForm(request.POST)).cleaned_data["to"])
        return None
    entry = get_object_or_404(campaign.entries, key=key, told__isnull=False)
    players = sorted(campaign.characters.filter(is_player=True, archived=False), key=lambda one: sort_key(one.name))
    return render(request, "journal_pages/reveal.html", {"campaign": campaign, "entry": entry, "players": players})


@gm_view
@refusable
def correct_entry(request: HttpRequest, campaign: Campaign, key: str) -> HttpResponse | None:
    return correction_dialog(request, author_of(request, campaign), key)


def correction_dialog(request: HttpRequest, author: Author, key: str) -> HttpResponse | None:
    """The caller has made sure that this author may correct the entry."""
    campaign = author.campaign
    if request.method == "POST":
        try:
            corrections.correct(author, key, **valid(CorrectionForm(request.POST)).cleaned_data)
        except corrections.Overtaken as theirs:
            alert = {"message": explain(theirs), "words": theirs.words, "seen": corrections.fingerprint(theirs.words)}
            return render(request, "journal_pages/correct.html#overtaken", alert, status=REFUSED)
        return None
    entry, words = corrections.correctable(campaign, get_object_or_404(campaign.entries, key=key).key)
    context = {
        "campaign": campaign,
        "entry": entry,
        "by_player": author.is_player,
        "form": CorrectionForm(initial={"text": words}, auto_id=False),
        "seen": corrections.fingerprint(words),
        "is_told": corrections.players_have_the_words(entry) and (not entry.is_secret or reveals_of(entry)),
    }
    return render(request, "journal_pages/correct.html", context)


@gm_view
@refusable
def note(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    if request.method != "POST":
        context = {"campaign": campaign, "form": NoteForm(auto_id=False), "secret": is_secret(request)}
        return render(request, "journal_pages/write_note.html", context)
    write_note(author_of(request, campaign), valid(NoteForm(request.POST)).cleaned_data["text"])
    return None


@gm_view
@refusable
def chapter(request: HttpRequest, campaign: Campaign) -> HttpResponse | None:
    if request.method != "POST":
        context = {"campaign": campaign, "form": ChapterForm(auto_id=False)}
        return render(request, "journal_pages/open_chapter.html", context)
    open_chapter(author_of(request, campaign), **valid(ChapterForm(request.POST)).cleaned_data)
    return None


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
            entries = readable.entries.filter(pk__gt=0 if asked["whole"] else member.copied_through)
        if asked["after"]:
            entries = entries.filter(pk__gt=position(asked["after"]))
    except Entry.DoesNotExist:
        raise Http404 from None
    excerpt = excerpt_of(entries, readable.reader, MARKUPS[asked["format"]], asked["piece"] or 1)
    context = {"asked": asked, "excerpt": excerpt, "formats": FORMATS}
    return render(request, "journal_pages/copy.html", context | {"campaign": campaign})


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
