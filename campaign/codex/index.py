"""The labels and links of a campaign are derived from its rows here, and links are made to follow a rename."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.signals import post_migrate
from django.dispatch import receiver

from campaign.batches import batches
from campaign.codex.links import PICTURE, Found, naming, pictures_named, resolve
from campaign.codex.viewers import SORTS, Viewer
from campaign.hosting.backups.guard import is_migrated
from campaign.index.texts import index_again
from campaign.journal.followers import Touched, catch_up, follower
from campaign.models import (
    Attachment,
    Campaign,
    Character,
    Clue,
    Label,
    Line,
    Link,
    Page,
    SavedSpell,
    Scene,
    Seat,
    direct,
)
from campaign.models.declarations import rows_of
from campaign.models.keys import new_key
from campaign.models.pages import TEXTS, conclusion_names
from campaign.names import fold
from campaign.pictures.access import SHOWN
from campaign.text.links import mentions, names_a_picture, parts_of, retargeted, title_in
from campaign.text.markdown import public

_BATCH = 100


def is_open(row: Any) -> bool:
    """Say whether those who know the row read its first text. A player's own words open no link and no picture."""
    return not isinstance(row, Character) or (row.shows_description and not row.is_player and not row.known_as)


@follower({Character: "name picture in_scene hidden archived is_player"})
def keep_known_name(touched: Touched) -> None:
    """Until they see an NPC again, players learn neither a name given out of sight nor a hidden one's new face."""
    keys = [key for key in touched.keys if touched.before.get(key)] if touched.by_act else []
    for one in touched.rows.filter(Q(known_as__gt="") | Q(meetings__isnull=False), key__in=keys).distinct():
        before = touched.before[one.key]
        known = one.known_as or before.get("name", one.name)
        # While someone stays hidden, getting a name back must not show a face that may have changed.
        hides_face = one.hidden and ("picture_id" in before or (one.known_as and one.picture_id))
        is_in_view = one.is_player or (one.in_scene and not one.hidden and not one.archived)
        if is_in_view or (_is_respelt(known, one.name) and not hides_face):
            known = ""
        if known != one.known_as:
            one.known_as = known
            one.save(update_fields=["known_as"])


def _is_respelt(old: str, new: str) -> bool:
    """Case and accents aside, one letter may be wrong, missing or out of place, and one more in every ten."""
    old, new = fold(old), fold(new)
    longest, kept = max(len(old), len(new)), SequenceMatcher(None, old, new).get_matching_blocks()
    return longest - sum(block.size for block in kept) <= 1 + longest // 10


@follower({Scene: "title"})
def keep_former_title(touched: Touched) -> None:
    """Links and posts still hold it, and as an alias it goes on reading as the players' title."""
    for row in touched.rows.exclude(players_title="") if touched.by_act else ():
        if (former := touched.before[row.key].get("title")) and former != row.told_title:
            aliases = "\n".join(dict.fromkeys([former, *row.aliases.splitlines()]))
            row.aliases = aliases[: row._meta.get_field("aliases").max_length]
            row.save(update_fields=["aliases"])


@follower(
    {
        Page: "title aliases text origin kind",
        Character: "name known_as aliases description gm_notes shows_description is_player copy_of",
        Scene: "title players_title aliases players_text gm_text",
        Clue: "title text gm_note scene",
        Attachment: "name",
    }
)
def keep_index(touched: Touched) -> None:
    campaign, sort = touched.campaign, str(touched.model._meta.model_name)
    # The copies that a fight makes of a character are not part of the story.
    rows = touched.rows.filter(copy_of=None) if sort == "character" else touched.rows
    rows = list(rows.select_related("scene") if sort == "clue" else rows)
    own = {"campaign": campaign, "sort": sort, "key__in": touched.keys}
    Link.objects.filter(**own).delete()
    direct.insert(Link, (link for row in rows for link in _links_of(sort, row)))

    old, new = Label.objects.filter(**own), [label for row in rows for label in _labels_of(sort, row)]
    kept = {(each.key, each.whole, each.within) for each in new}
    standing = {row.key for row in rows}
    lost = {each.stem for each in old if each.key in standing and (each.key, each.whole, each.within) not in kept}
    at_risk = list(naming(campaign, lost)) if lost and touched.by_act and sort != PICTURE else []
    before = resolve(Viewer.gm(campaign), (link.target for link in at_risk))
    if touched.by_act and (gained := {each.stem for each in new} - {each.stem for each in old}):
        # A conclusion keeps its clue when something else takes the same title.
        conclusions = campaign.pages.filter(kind=Page.Kind.CONCLUSION).values("key")
        ties = list(naming(campaign, gained).filter(sort="page", key__in=conclusions))
        tied = resolve(Viewer.gm(campaign), (link.target for link in ties))
        at_risk += ties
        before |= {target: found for target, found in tied.items() if found.sort == "clue"}
    old.delete()
    direct.insert(Label, new)
    if not touched.by_act or any(getattr(row, "kind", "") == Page.Kind.CONCLUSION for row in rows):
        _search_again(campaign, conclusion_names(campaign.pk))
    if sort == "scene" and (lost or any(row.players_title for row in rows)):
        _search_again(campaign, lost | {each.stem for each in new})
    if before:
        _follow_renames(campaign, at_risk, before)


def _search_again(campaign: Campaign, names: set[str]) -> None:
    """A link may have been written, and indexed, before the name in it became one that players must not read."""
    if names:
        for model in SORTS.values():
            index_again(rows_of(model, campaign).filter(key__in=naming(campaign, names).values("key")))
        for model in (Line, SavedSpell):
            index_again(rows_of(model, campaign).filter(note__contains="[["))


def _labels_of(sort: str, row: Any) -> Iterator[Label]:
    title, path = str(row), row.name if sort == PICTURE else getattr(row, "origin", "")
    within = row.scene.key if sort == "clue" and row.scene else parts_of(path).path
    # A note keeps the name of its file among its aliases, for the notes of its vault that come in later.
    names = [title_in(title) if sort == PICTURE else title, *getattr(row, "aliases", "").splitlines(), title_in(path)]
    if sort in ("scene", "character"):
        names.insert(0, row.told_title)  # Players may guess at a link by the first name alone.
    own = {"campaign_id": row.campaign_id, "sort": sort, "key": row.key, "title": title, "within": within}
    for place, name in enumerate(dict.fromkeys(parts_of(name) for name in names)):
        if name.whole or not place:
            yield Label(**own, whole=name.whole, stem=name.stem, is_alias=place > 0)


def _links_of(sort: str, row: Any) -> Iterator[Link]:
    written = [list(mentions(getattr(row, name))) for name in TEXTS.get(sort, ())]
    opened = set()
    if written and written[0] and is_open(row):
        shown = public(first := getattr(row, TEXTS[sort][0]))
        opened = set(written[0] if shown == first else mentions(shown))
    own = {"campaign_id": row.campaign_id, "sort": sort, "key": row.key}
    for target in dict.fromkeys(mention.target for text in written for mention in text):
        parts, is_embedded = parts_of(target), (target, True) in opened
        yield Link(
            **own,
            target=target,
            stem=parts.stem,
            anchor=parts.anchor,
            is_open=is_embedded or (target, False) in opened,
            is_shown=is_embedded and names_a_picture(target),
        )


def _follow_renames(campaign: Campaign, links: list[Link], before: dict[str, Found]) -> None:
    """Rewrite, as part of the same entry, the links that no longer lead where they did."""
    after = resolve(Viewer.gm(campaign), before)
    moves = {
        target: new
        for target, was in before.items()
        if after.get(target, ())[:2] != was[:2] and (new := _target_for(campaign, was, target))
    }
    holders = defaultdict(set)
    for link in links:
        if link.target in moves:
            holders[link.sort].add(link.key)
    for sort, keys in holders.items():
        rows = list(SORTS[sort].objects.filter(campaign=campaign, key__in=keys).order_by("pk"))
        for row in rows:
            for name in TEXTS[sort]:
                if len(text := retargeted(getattr(row, name), moves)) <= row._meta.get_field(name).max_length:
                    setattr(row, name, text)
            if isinstance(row, Character):
                row.version = new_key()  # An editor that is open on the sheet must learn that it has changed.
        for some in batches(rows, _BATCH):
            SORTS[sort].save_all(some, [*TEXTS[sort], *["version"] * (sort == "character")])


def _target_for(campaign: Campaign, found: Found, old_target: str) -> str:
    """Return the shortest way to link to this row now, if there is one."""
    row = SORTS[found.sort].objects.filter(campaign=campaign, key=found.key).first()
    if row is None:
        return ""
    if isinstance(row, Clue):
        ways = [row.title, f"{row.scene}#{row.title}"]
    else:
        ways = [f"{row}{''.join(old_target.partition('#')[1:])}", str(row)]
    leads = resolve(Viewer.gm(campaign), ways)
    return next((way for way in ways if leads.get(way, ())[:2] == found[:2]), "")


def _known(sort: str, seat: Seat) -> QuerySet[Any]:
    return Viewer.at(seat).known(sort)


SHOWN.extend(partial(_known, sort) for sort in ("scene", "clue", "page"))


@SHOWN.append
def _embedded(seat: Seat) -> QuerySet[Attachment]:
    """A seat may fetch the pictures that stand in the words that it may read."""
    links = Link.objects.filter(Viewer.at(seat).knows(), campaign=seat.campaign, is_shown=True)
    pictures = pictures_named(seat.campaign, links.values_list("target", flat=True))
    return seat.campaign.attachments.filter(picture__in=set(pictures.values()))


@receiver(post_migrate)
def _index_older_campaigns(app_config: Any, plan: Any = None, **_: object) -> None:
    """Campaigns from before the index get theirs once the database has reached today's models."""
    if app_config.label == "campaign" and plan and is_migrated():
        for campaign in Campaign.objects.exclude(pk__in=Label.objects.values("campaign")):
            with transaction.atomic():
                catch_up(campaign, keep_index)
