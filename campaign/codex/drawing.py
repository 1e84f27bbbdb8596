"""One function draws every long text, for one viewer."""

import re
from collections.abc import Callable
from urllib.parse import urlencode

from django.urls import reverse
from django.utils.html import conditional_escape, escape, format_html
from django.utils.safestring import SafeString
from django.utils.translation import gettext

from campaign import limits
from campaign.codex.links import Found, pictures_named, resolve, with_names_linked
from campaign.codex.viewers import SORTS, Viewer
from campaign.models import Campaign, Character, Picture, Seat
from campaign.models.pages import TEXTS, unspoilt
from campaign.pictures.access import with_rooms
from campaign.text.excerpts import excerpt
from campaign.text.links import names_a_picture, parts_of, title_in
from campaign.text.markdown import Placeholder, Secrets, pieces
from campaign.text.secrets import is_secret_mark

MOST_EXCERPTS = 8
_END_OF_BLOCK = re.compile(r"</(?:p|h\d)>|(?=</(?:li|td|th)>)")


def draw(
    text: str,
    viewer: Viewer,
    *,
    by_player: bool = False,
    embeds: bool = True,
    author: Viewer | None = None,
    picture_at: Callable[[Picture], str] | None = None,
    excerpts: int = MOST_EXCERPTS,
) -> SafeString:
    """A player gets no secret passage, and a link to what they do not know is its label as plain words.

    Pass `by_player` for a player's own words: nothing is cut from them. Turn `embeds` off for a text that a player
    and the GM both write. Neither embeds a picture or links by an alias, since a player could guess at those.
    A link leads only to what its `author` knows too. The GM alone reads an embedded note, below the link to it.
    """
    secrets: Secrets = "ignored" if by_player else "marked" if viewer.is_gm else "cut"
    by_gm_alone = embeds and not by_player
    text = viewer.spoilers.cut_from(text) if by_gm_alone and not viewer.is_gm else text
    parts = pieces(text, secrets) if text else ()
    slots = [part for part in parts if isinstance(part, Placeholder)]
    targets = [slot.target for slot in slots if not slot.is_picture]
    found = resolve(viewer, targets, by_alias=by_gm_alone) if targets else {}
    if author and found:
        found = {target: each for target, each in resolve(author, found).items() if found[target] == each}
    embedded = [slot.target for slot in slots if slot.is_picture and by_gm_alone]
    pictures = pictures_named(viewer.campaign, embedded) if embedded else {}
    if pictures and not viewer.is_gm:
        masked = with_rooms(pictures.values())
        pictures = {target: picture for target, picture in pictures.items() if picture.pk not in masked}

    def filled(slot: Placeholder) -> str:
        if slot.is_picture:
            return _picture(slot, pictures.get(slot.target), viewer, picture_at)
        if slot.target in found:
            return link(viewer, found[slot.target], slot.label)
        return _offer(slot, viewer) if viewer.is_gm and not author else escape(slot.label)

    notes = [slot for slot in slots if slot.is_embedded_note and slot.target in found and viewer.is_gm and by_gm_alone]
    unread, html, below = list(dict.fromkeys(notes))[:excerpts], [], ""
    for part in parts:
        if isinstance(part, Placeholder):
            html.append(filled(part))
            if part in unread:
                unread.remove(part)
                below += _excerpt(viewer, found[part.target], part.target)
        elif below and (end := _END_OF_BLOCK.search(part)):
            html += [part[: end.end()], below, part[end.end() :]]
            below = ""
        else:
            html.append(part)
    return SafeString("".join(html))


def _excerpt(viewer: Viewer, found: Found, target: str) -> str:
    """It is framed as a secret, since it may stand in words that the players read without it."""
    row = SORTS[found.sort].objects.filter(campaign=viewer.campaign, key=found.key).values_list(*TEXTS[found.sort])
    texts, parts = row.first() or (), parts_of(target)
    anchor = "" if parts_of(found.title).whole in (parts.whole, parts.anchor) else parts.anchor
    if found.sort == "character" and is_secret_mark(anchor):
        texts, anchor = texts[1:], ""  # An import has made the GM's notes of what stood under that heading.
    html = "".join(draw(excerpt(text, anchor), viewer, excerpts=0) for text in texts)
    return html and f'<div class="secret-passage" data-excerpt>{html}</div>'


def embedded_in(text: str, campaign: Campaign) -> list[Picture]:
    """Return the pictures that the text shows outside its secret passages."""
    targets = [part.target for part in pieces(text, "cut") if isinstance(part, Placeholder) and part.is_picture]
    return list(pictures_named(campaign, targets).values())


def with_links(text: str, viewer: Viewer, entry: str) -> SafeString:
    """Draw a text, such as a recap, with a link on all that it names and the viewer knows."""
    return draw(with_names_linked(viewer, text, entry), viewer)


def own_description(seat: Seat, character: Character) -> SafeString:
    return draw(unspoilt(character.description, character.campaign_id), Viewer.at(seat), embeds=False)


def link(viewer: Viewer, found: Found, label: str = "") -> SafeString:
    """On the GM screen it opens as a tab, and on a phone in a dialog."""
    if found.sort in ("scene", "character") and not (label or viewer.is_gm):
        label = "".join(map(viewer.title_of, viewer.known(found.sort).filter(key=found.key)))
    address, label = viewer.address(found.sort, found.key), label or found.title
    if not address:
        return conditional_escape(label)
    if not viewer.is_gm:
        return format_html('<a class="link" href="{0}" hx-get="{0}" hx-target="#dialog">{1}</a>', address, label)
    tab = '<a class="link" href="{0}" data-tab="{1}-{2}" data-tab-url="{0}?tab" data-tab-title="{3}">{4}</a>'
    return format_html(tab, address, found.sort, found.key, found.title, label)


def _offer(slot: Placeholder, viewer: Viewer) -> SafeString:
    title = title_in(slot.target)[: limits.NAME]
    if not title or names_a_picture(title):
        return escape(slot.label)
    address = f"{reverse('new_page', args=[viewer.campaign.key])}?{urlencode({'title': title})}"
    offer = '<a class="link missing" href="#" hx-get="{}" hx-target="#dialog" title="{}">{}</a>'
    return format_html(offer, address, gettext("Make this page"), slot.label or title)


def _picture(
    slot: Placeholder, picture: Picture | None, viewer: Viewer, at: Callable[[Picture], str] | None
) -> SafeString:
    """A file's name can give a secret away, so a player never receives it."""
    if picture is None:
        return format_html('<span class="missing">{}</span>', slot.target) if viewer.is_gm else escape(slot.label)
    width = int(slot.width or 0) or picture.width
    height = max(1, round(picture.height * width / picture.width))
    image = '<img src="{}" alt="{}" width="{}" height="{}" loading="lazy">'
    return format_html(image, at(picture) if at else picture.url, slot.label, width, height)
