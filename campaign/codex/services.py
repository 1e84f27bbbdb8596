"""The functions that take a `Recording` do it in bulk, inside a caller's entry."""

import re
from collections.abc import Sequence

from campaign import journal, limits
from campaign.codex.entries import Action, PageEdit, PageGiven
from campaign.codex.links import resolve
from campaign.codex.viewers import Viewer
from campaign.journal import Author, Recording
from campaign.journal.recorder import require_open
from campaign.journal.revisions import Revision
from campaign.models import Attachment, Campaign, Character, Entry, Page, PageKnowledge, Picture
from campaign.refusal import NAME_TAKEN, Refusal, gettext_noop, or_refuse

NEVER_GIVEN = gettext_noop("A conclusion is never given. To hand it over as an epilogue, edit it and change its kind.")


def find_page(campaign: Campaign, key: str) -> Page:
    return or_refuse(campaign.pages.filter(key=key).first(), gettext_noop("This page no longer exists."))


def new_title(campaign: Campaign, title: str) -> str:
    """Refuse a title that would not do for a page made in one line, as when that line is sent again."""
    if not title:
        raise Refusal(gettext_noop("The title of a page is missing."))
    if len(title) > limits.NAME:
        raise Refusal(gettext_noop("A page's title holds at most %(limit)s characters."), limit=limits.NAME)
    if (found := resolve(Viewer.gm(campaign), [title]).get(title)) and found.sort == "page" and "#" not in title:
        raise Refusal(NAME_TAKEN, name=found.title)
    return title


def add_page(author: Author, title: str, **fields: object) -> Page:
    return save_page(author, Revision({"title": title, **fields}))


def save_page(author: Author, edit: Revision, key: str = "") -> Page:
    with journal.record(author) as recording:
        page = find_page(author.campaign, key) if key else Page(campaign=author.campaign)
        edit.apply(page)
        page.save()
        action: Action = "edited" if key else "created"
        if key and edit.changes.keys() == {"closed"}:
            action = "closed" if page.closed else "reopened"
        _note(recording, page, action)
    return page


def close_thread(author: Author, key: str, *, on: bool) -> None:
    save_page(author, Revision({"closed": on}), key)


def delete_page(author: Author, key: str) -> None:
    with journal.record(author) as recording:
        page = find_page(author.campaign, key)
        page.delete()
        _note(recording, page, "deleted")


def attach(recording: Recording, name: str, picture: Picture) -> Attachment:
    """Let texts embed the picture by this file name or path, in place of any that had it."""
    campaign = recording.author.campaign
    attachment = campaign.attachments.filter(name=name).first() or Attachment(campaign=campaign, name=name)
    attachment.picture = picture
    attachment.save()
    return attachment


def add_attachment(author: Author, name: str, picture: Picture) -> Attachment:
    """Its name takes part of the picture's key, so that a second `image.png` never replaces the first in a text."""
    stem = re.sub(r"[\W_]+", " ", name.rpartition(".")[0] or name)[:50].strip()
    with journal.record(author) as recording:
        attachment = attach(recording, f"{stem} {picture.key[:8]}.webp".strip(), picture)
        recording.facts = PageEdit(action="attached", key=attachment.key, title=attachment.name)
        recording.discard_if_unchanged()
    return attachment


def receivers(page: Page, keys: Sequence[str]) -> list[Character]:
    """Return those of these players who would learn it. With no key, it goes to everyone, and the list is empty."""
    if page.kind == Page.Kind.CONCLUSION:
        raise Refusal(NEVER_GIVEN)
    players = list(page.campaign.characters.filter(key__in=keys, is_player=True, archived=False).order_by("pk"))
    if len(players) < len(set(keys)):
        raise Refusal(gettext_noop("Only a player character can be given a page."))
    knowers = set(page.knowledge.values_list("knower", flat=True))
    if None in knowers:
        raise Refusal(gettext_noop("Everyone already has this page."))
    learners = [one for one in players if one.pk not in knowers]
    if players and not learners:
        raise Refusal(gettext_noop("%(name)s already has this page."), name=players[0].name)
    return learners


def give(author: Author, key: str, to: Sequence[str] = ()) -> Entry:
    """`to` holds the keys of characters. With none, the page goes to everyone."""
    with journal.record(author) as recording:
        page = find_page(author.campaign, key)
        learners = receivers(page, to)
        for learner in learners:
            teach(recording, page, learner)
        recording.facts = facts = PageGiven(title=page.title, to=tuple(one.who for one in learners))
        if not learners:
            require_open(author.secret)
            teach(recording, page, None)
            recording.tell(facts)
    return recording.entry


def teach(recording: Recording, page: Page, knower: Character | None) -> None:
    recording.rely_on_wording(page)
    PageKnowledge.objects.create(campaign=page.campaign, page=page, knower=knower, learnt_in=recording.entry.key)


def _note(recording: Recording, page: Page, action: Action) -> None:
    recording.facts = PageEdit(action=action, key=page.key, title=page.title)
    recording.discard_if_unchanged()
