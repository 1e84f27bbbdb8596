"""A campaign stores each picture once, and lets go of those that can no longer be shown."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db.models import ManyToOneRel, Q, QuerySet
from django.utils import timezone

from campaign import limits
from campaign.journal.recorder import write_lock
from campaign.models import Campaign, Change, Picture, PictureFile
from campaign.models.journalled import Journalled
from campaign.pictures.encoding import Encoded, encode
from campaign.refusal import Refusal, gettext_noop

# A picture waits this long for the draft that holds its key to be saved.
GRACE = timedelta(days=30)


def add_picture(campaign: Campaign, data: bytes, *, is_map: bool = False) -> Picture:
    return add_encoded(campaign, encode(data, is_map))


def add_encoded(campaign: Campaign, encoded: Encoded) -> Picture:
    """Nobody sees it until a row links to it, so it needs no entry. Sent twice, it is stored once."""
    with write_lock(campaign):
        if not campaign.pictures.filter(key=encoded.key).update(sent=timezone.now()):
            _make_room(campaign)
        return store(campaign, encoded)


def store(campaign: Campaign, encoded: Encoded) -> Picture:
    size = {"width": encoded.width, "height": encoded.height}
    picture, is_new = campaign.pictures.get_or_create(key=encoded.key, defaults=size)
    if is_new:
        PictureFile.objects.create(picture=picture, content=encoded.content)
    return picture


def content_of(picture: Picture) -> bytes | None:
    """Return none if the picture has been deleted since it was read."""
    file = PictureFile.objects.filter(picture=picture).first()
    return bytes(file.content) if file else None


def in_use(campaign: Campaign) -> QuerySet[Picture]:
    linked = Q()
    for link in _links():
        linked |= Q(pk__in=link.model._base_manager.filter(**{f"{link.name}__campaign": campaign}).values(link.name))
    return campaign.pictures.filter(linked)


def _links() -> Iterator[Any]:
    """Yield every field by which a row shows a picture."""
    for relation in Picture._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel) and issubclass(relation.field.model, Journalled):
            yield relation.field


def _spare(campaign: Campaign) -> list[Picture]:
    """Return the pictures that nothing shows and that no undo can bring back, oldest first."""
    unused = list(campaign.pictures.exclude(pk__in=in_use(campaign)).order_by("sent", "pk"))
    standing = Change.objects.filter(entry__campaign=campaign, entry__undoable=True, entry__undone_by=None)
    awaited = {
        pk
        for link in (_links() if unused else ())
        for pk in standing.filter(model=link.model._meta.label_lower).values_list(f"before__{link.attname}", flat=True)
    }
    return [picture for picture in unused if picture.pk not in awaited]


def _make_room(campaign: Campaign) -> None:
    spare, excess = _spare(campaign), campaign.pictures.count() + 1 - limits.PICTURES
    if excess > len(spare):
        message = gettext_noop("A campaign holds at most %(limit)s pictures, counting those that Undo can bring back.")
        raise Refusal(message, limit=limits.PICTURES)
    expiry = timezone.now() - GRACE
    gone = [picture.pk for place, picture in enumerate(spare) if place < excess or picture.sent < expiry]
    campaign.pictures.filter(pk__in=gone).delete()
