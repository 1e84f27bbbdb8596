"""The thread, for the GM and for a seat, and the acts of both."""

from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.text import slugify
from django.utils.translation import gettext_lazy as _
from django.views.decorators.gzip import gzip_page

from campaign.codex.drawing import embedded_in
from campaign.codex.viewers import Viewer
from campaign.journal_pages.entry_views import correction_dialog
from campaign.models import Entry, Member, Seat
from campaign.pictures.views import serve
from campaign.web.downloads import attachment
from rolls.play import life_cycle
from rolls.play.calls import Call, gm_action, gm_page, gm_service, seat_action, seat_dialog, seat_page
from rolls.play.forms import flag_field, key_field
from rolls.post import services
from rolls.post.entries import Narration, Post
from rolls.post.take_home import take_home
from rolls.post.thread import Thread, thread_of
from rolls.requests.forms import AskForm, LinesField
from rolls.requests.views import plan_asked
from rolls.rules.combat.attacks import WishToParry


def _thread(call: Call) -> tuple[Thread, Member | Seat]:
    """Return it with the row that keeps this reader's place."""
    if not call.visit:
        return thread_of(Viewer.gm(call.campaign)), call.campaign.members.get(user=call.request.user.pk)
    return thread_of(Viewer(call.campaign, call.player.key, call.visit.seat.key)), call.visit.seat


def _stretch(call: Call) -> HttpResponse:
    (thread, reader), asked, unread = _thread(call), call.request.GET, ""
    try:
        if "before" in asked:
            stretch = thread.before(thread.position(asked["before"]))
        elif "from" in asked:
            stretch = thread.starting_at(thread.position(asked["from"]) if asked["from"] else 0)
        else:
            # Where a player has read up to is not the GM's to know.
            read = 0 if call.visit and call.visit.preview else reader.read_through
            stretch = thread.opening(read)
            shown = (each.entry for item in stretch.items for each in (item, *item.outcomes))
            unread = next((entry.key for entry in shown if 0 < read < entry.pk and entry.actor != call.author.name), "")
    except Entry.DoesNotExist:
        raise Http404 from None
    return call.render("post/stretch.html", stretch=stretch, unread=unread, viewer=thread.viewer)


def _mark_read(call: Call) -> None:
    """It changes nothing that anyone else sees, so it takes no lock and wakes no page."""
    thread, reader = _thread(call)
    if entry := thread.entries.filter(key=call.request.POST.get("through", "")).first():
        type(reader).objects.filter(pk=reader.pk, read_through__lt=entry.pk).update(read_through=entry.pk)


stretch, seat_stretch = gm_page(_stretch), gzip_page(seat_page(_stretch))
mark_read, seat_mark_read = gm_action(_mark_read), seat_action(_mark_read)


@gm_page
def tab(call: Call) -> HttpResponse:
    if not call.table.rules.by_post:
        raise Http404
    return call.render("post/tab.html", voices=services.voices(call.table))


narrate = gm_service(services.narrate, text=LinesField(_("Text")), voice=key_field(), out_of_character=flag_field())


@seat_action
def post(call: Call) -> None:
    """`private` may name a hero, after an @. One field says both, so that words for two are never taken as for all."""
    options = call.read(out_of_character=flag_field(), private=flag_field(), orders=flag_field())
    if to := call.request.POST.get("private", "").partition("@")[2]:
        text = call.read(AskForm)["reason"]
        services.confide(call.author, call.player.key, to, text, out_of_character=options["out_of_character"])
        return
    plan = plan_asked(call)
    if options.pop("orders") and not isinstance(plan, WishToParry):
        services.leave_orders(call.author, plan, private=options["private"])
    else:
        services.post(call.author, plan, **options)


@seat_dialog
def correct(call: Call, key: str) -> HttpResponse | None:
    life_cycle.refuse_repeat(call.author)
    facts = get_object_or_404(_thread(call)[0].entries, key=key).for_players
    if not (isinstance(facts, Post) and facts.who.key == call.player.key):
        raise Http404
    if call.posted and ("withdraw" in call.posted or (facts.text and not call.posted.get("text", "").strip())):
        services.withdraw(call.author, key)
        return None
    return correction_dialog(call.request, call.author, key)


@seat_page
def picture(call: Call, key: str, picture: str) -> HttpResponseBase:
    """A player sees it through the post that embeds it, so no other picture needs the thread to be searched."""
    entry = get_object_or_404(_thread(call)[0].entries, key=key, kind=Narration.KIND)
    shown = embedded_in(entry.for_gm.words or "", call.campaign)
    return serve(call.request, next((each for each in shown if each.key == picture), None))


@gzip_page
@seat_page
def take_it_home(call: Call) -> HttpResponseBase:
    assert call.visit
    html = take_home(call.request, call.visit, call.table.sheet(call.player.key))
    name = slugify(f"{call.campaign.name} {call.player.name}", allow_unicode=True) or "paravent"
    return attachment(HttpResponse(html), f"{name}.html", "text/html; charset=utf-8")
