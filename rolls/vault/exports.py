"""A campaign as a vault, in the form that an import reads. Files come one at a time, so none is held for long."""

import posixpath
from collections.abc import Callable, Iterator
from itertools import count, starmap

from django.utils.translation import gettext

from campaign.batches import batches
from campaign.codex.links import resolve
from campaign.codex.viewers import Viewer
from campaign.journal.notes import Chapter
from campaign.journal.readers import GM
from campaign.journal_pages.excerpts import written_out
from campaign.journal_pages.markup import MARKUPS
from campaign.models import Campaign, Link, Picture
from campaign.names import fold
from campaign.pictures.store import content_of
from campaign.text.links import link_to, names_a_picture, retargeted, title_in
from rolls.campaign_file.steps import Steps
from rolls.vault.entries import memory_of
from rolls.vault.files import without_ending
from rolls.vault.notes import digest_of, file_name, write_note
from rolls.vault.shapes.base import Attachments, Context, picture_name
from rolls.vault.shapes.kinds import JOURNAL, KINDS, SHAPES, kind_of

_BATCH = 100


def exporting(campaign: Campaign, keep: Callable[[str, bytes], object]) -> Steps[None]:
    """`keep` is given each file's path and content."""
    context, taken = Context(campaign), set[str]()
    models = [shape.model for shape in SHAPES]
    total = campaign.entries.count() + sum(model.objects.filter(campaign=campaign).count() for model in models)
    for done, file in enumerate(_files(context)):
        if file:
            keep(_free_path(file[0], taken), file[1])
        yield min(1, done / (total + 1))


def _files(context: Context) -> Iterator[tuple[str, bytes] | None]:
    """It yields None after work that ends no file."""
    moves, seen = _for_obsidian(context.campaign), memory_of(context.campaign).seen
    attachments = {_safe(each.name): each.picture for each in Attachments(context).rows()}
    context.picture_paths = {
        picture.key: path for path, picture in attachments.items() if names_a_picture(path) and path in link_to(path)
    }
    for shape in (each(context) for each in SHAPES if each is not Attachments):
        for ids in batches(list(shape.rows().values_list("pk", flat=True)), _BATCH):
            rows = list(shape.rows().filter(pk__in=ids))
            for row, held in zip(rows, shape.held(rows), strict=True):
                kind, (properties, body) = kind_of(row, shape), shape.write(row, held)
                # A note goes back to its folder, so that the export can be unpacked over the vault.
                origin = seen[row.ref].path if row.ref in seen else getattr(row, "origin", "")
                folder = _safe(posixpath.dirname(origin)) if origin else str(KINDS[kind].words)
                note = write_note({"type": kind, **properties}, retargeted(body, moves), f"{digest_of(held)}-{row.key}")
                yield posixpath.join(folder, f"{file_name(str(row))}.md"), note
    yield from starmap(_picture, attachments.items())
    for picture in context.campaign.pictures.order_by("key"):
        if picture.key in context.named_pictures:
            yield _picture(f"{gettext('Pictures')}/{picture_name(picture.key)}", picture)
    yield from _chapters(context.campaign)


def _for_obsidian(campaign: Campaign) -> dict[str, str]:
    """Obsidian follows a link only by a file's name. Return such a target for each alias, clue or other spelling."""
    targets = Link.objects.filter(campaign=campaign).values_list("target", flat=True).distinct()
    scenes = dict(campaign.clues.exclude(scene=None).values_list("key", "scene__title"))
    moves = {}
    for target, (sort, key, title) in resolve(Viewer.gm(campaign), targets).items():
        path, mark, anchor = target.partition("#")
        note, place = (scenes[key], f"#{title}") if sort == "clue" and key in scenes else (title, mark + anchor)
        # Only a page is found by its folder.
        written = title_in(path) if sort == "page" else without_ending(path)
        if note.casefold() not in (written.casefold(), target.casefold()):
            moves[target] = note + place
    return moves


def _picture(path: str, picture: Picture) -> tuple[str, bytes] | None:
    content = content_of(picture)
    return (path, content) if content and path else None


def _chapters(campaign: Campaign) -> Iterator[tuple[str, bytes] | None]:
    numbers, title, texts, last = count(1), gettext("Journal"), list[str](), 0

    def chapter() -> tuple[str, bytes]:
        path = f"{gettext('Journal')}/{next(numbers):03} {file_name(title)}.md"
        return path, write_note({"type": JOURNAL}, "\n\n".join(texts))

    standing = campaign.entries.filter(undone_by=None).order_by("pk")
    while entries := list(standing.filter(pk__gt=last)[:_BATCH]):
        for entry in entries:
            if entry.kind == Chapter.KIND and isinstance(facts := entry.for_gm, Chapter):
                yield chapter() if texts else None
                title, texts = facts.name, []
            texts += written_out(entry, GM, MARKUPS["markdown"])
            yield None
        last = entries[-1].pk
    yield chapter() if texts else None


def _safe(path: str) -> str:
    """A campaign file can bring any text as a path."""
    return "/".join(file_name(step) for step in path.split("/") if step.strip(". "))


def _free_path(path: str, taken: set[str]) -> str:
    """A note's title is its file's name, so a namesake goes into a numbered folder."""
    folder, name = posixpath.split(path)
    numbered = (posixpath.join(folder, str(number), name) for number in count(2))
    while fold(path) in taken:
        path = next(numbered)
    taken.add(fold(path))
    return path
