"""For a player, where links lead and what links to a row are worked out from what that player knows alone."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from campaign.batches import batches
from campaign.codex.viewers import SORTS, Viewer
from campaign.models import (
    Attachment,
    Campaign,
    Change,
    Knowledge,
    Label,
    Link,
    Meeting,
    PageKnowledge,
    Picture,
    direct,
)
from campaign.models.facts import Group, kinds_in
from campaign.models.journalled import Keyed
from campaign.names import fold, sort_key
from campaign.text.links import LinkTarget, parts_of, possible_names, retargeted

PICTURE = "attachment"
_RANKS = {sort: rank for rank, sort in enumerate([*SORTS, PICTURE])}
_BATCH = 500
_COMPLETIONS = 8
_TITLES = ("name", "title")
_KNOWN: dict[str, Any] = {"page": PageKnowledge.open_to, "character": Meeting.of, "clue": Knowledge.open_to}


class Found(NamedTuple):
    sort: str
    key: str
    title: str

    @classmethod
    def of(cls, row: Keyed) -> "Found":
        return cls(str(row._meta.model_name), row.key, str(row))


class _Label(NamedTuple):
    sort: str
    key: str
    title: str
    whole: str
    stem: str
    is_alias: bool
    within: str


def resolve(viewer: Viewer, targets: Iterable[str], *, by_alias: bool = True) -> dict[str, Found]:
    """Return where each target leads. One that leads to nothing that the viewer knows is left out."""
    return _resolve(viewer, targets, SORTS, by_alias)


def pictures_named(campaign: Campaign, targets: Iterable[str]) -> dict[str, Picture]:
    found = _resolve(Viewer.gm(campaign), targets, [PICTURE])
    rows = Attachment.objects.filter(campaign=campaign, key__in={each.key for each in found.values()})
    pictures = {row.key: row.picture for row in rows.select_related("picture")}
    return {target: pictures[each.key] for target, each in found.items() if each.key in pictures}


def links_from(campaign: Campaign, sort: str, keys: Collection[str]) -> dict[str, list[Found]]:
    """Return, by key, what each of these rows links to for the GM: in the order of its text, and once each."""
    stored = Link.objects.filter(campaign=campaign, sort=sort).order_by("pk")
    links = [row for some in batches(keys, _BATCH) for row in stored.filter(key__in=some).values_list("key", "target")]
    found = resolve(Viewer.gm(campaign), (target for _, target in links))
    linked: dict[str, dict[Found, None]] = {key: {} for key in keys}
    for key, target in links:
        if target in found:
            linked[key][found[target]] = None
    return {key: list(each) for key, each in linked.items()}


def backlinks(viewer: Viewer, sort: str, key: str) -> set[tuple[str, str]]:
    """Return the sort and key of each row that links to this one in words that the viewer may read."""
    stems = direct.values(Label, "stem", campaign_id=viewer.campaign.pk, sort=sort, key=key)
    links = naming(viewer.campaign, [stem for (stem,) in stems])
    found = resolve(viewer, links.values_list("target", flat=True).distinct())
    links = links.filter(target__in=[target for target, each in found.items() if each[:2] == (sort, key)])
    readable = links if viewer.is_gm else links.filter(viewer.knows(), is_open=True)
    return set(readable.values_list("sort", "key")) - {(sort, key)}


def by_title(campaign: Campaign, rows: set[tuple[str, str]]) -> list[Found]:
    """Find the titles of the rows with these sorts and keys."""
    labels = (
        label
        for keys in batches({key for _, key in rows}, _BATCH)
        for label in direct.values(Label, "sort key title", campaign_id=campaign.pk, is_alias=False, key=keys)
    )
    return sorted((Found(*label) for label in labels if label[:2] in rows), key=lambda one: (sort_key(one.title), one))


def completions(campaign: Campaign, typed: str, *, of_pictures: bool) -> list[str]:
    """Return the titles that hold these letters, or have an alias that does. Those that start with them come first."""
    labels = Label.objects.filter(campaign=campaign, sort__in=[PICTURE] if of_pictures else SORTS).order_by("stem")
    wanted, found = fold(typed), dict[str, None]()
    # The lower bound lets the index skip what comes before.
    for fitting in (Q(stem__gte=wanted, stem__startswith=wanted), Q(whole__contains=wanted)):
        if len(found) < _COMPLETIONS:
            found |= dict.fromkeys(labels.filter(fitting).values_list("title", flat=True)[: 2 * _COMPLETIONS])
    return list(found)[:_COMPLETIONS]


def with_names_linked(viewer: Viewer, text: str, entry: str) -> str:
    """Make a link of the first mention of each title or alias, the longest where several start at the same word.

    The text is that of the entry with this key.
    """
    places = list(possible_names(text))
    # Nobody chose to write these links, so none may tell a player who goes by another name.
    found = resolve(viewer, (text[start:end] for start, end in places), by_alias=viewer.is_gm)
    renamed = _renamed_since(viewer, entry) if places else {}
    linked, reached, met = "", 0, set()
    for start, end in places:
        name = text[start:end]
        if start >= reached and (named := renamed.get(name) or found.get(name)):
            link = retargeted(f"[[{name}]]", {name: named.title} if name in renamed else {})
            linked += text[reached:start] + (name if named in met else link)
            reached = end
            met.add(named)
    return linked + text[reached:]


def _renamed_since(viewer: Viewer, entry: str) -> dict[str, Found]:
    """Return rows by their former names. A player must have known them all along, or a link would undo a disguise."""
    campaign, found = viewer.campaign, dict[str, Found]()
    later = campaign.entries.filter(pk__gt=campaign.entries.filter(key=entry).values("pk")[:1], undone_by=None)
    changes = Change.objects.filter(entry__in=later)
    sorts = {model._meta.label_lower: sort for sort, model in SORTS.items()}
    # Only bookkeeping renames, and it is a small part of a journal.
    edits = Change.objects.filter(entry__in=later.filter(kind__in=kinds_in(Group.UPKEEP)))
    renames = edits.filter(model__in=sorts, before__has_any_keys=_TITLES, after__has_any_keys=_TITLES)
    former: list[Any] = list(renames.order_by("-pk").values_list("model", "row", "before"))
    for label in sorted({label for label, _, _ in former}):
        rows = viewer.known(sort := sorts[label]).filter(pk__in=renames.filter(model=label).values("row"))
        if not viewer.is_gm and sort == "scene":
            played_since = changes.filter(model=label, before__status="prepared").values("row")
            rows = rows.filter(players_title="").exclude(pk__in=played_since)
        elif not viewer.is_gm:
            known = _KNOWN[sort](campaign, viewer.character)
            since = changes.filter(model=known.model._meta.label_lower, before__isnull=True).values("row")
            rows = rows.exclude(pk__in=known.filter(pk__in=since).values(sort))
            rows = rows.filter(known_as="") if sort == "character" else rows
        now = {(label, row.pk): Found.of(row) for row in rows}
        found |= {was.get("title") or was["name"]: now[model, pk] for model, pk, was in former if (model, pk) in now}
    return found


def naming(campaign: Campaign, stems: Collection[str]) -> QuerySet[Link]:
    """Return the links that may lead to a label with one of these stems."""
    return Link.objects.filter(Q(campaign=campaign, stem__in=stems) | Q(campaign=campaign, anchor__in=stems))


def _resolve(viewer: Viewer, targets: Iterable[str], sorts: Collection[str], by_alias: bool = True) -> dict[str, Found]:
    parts = {target: parts_of(target) for target in set(targets)}
    labels: defaultdict[str, list[_Label]] = defaultdict(list)
    for stems in batches({stem for each in parts.values() for stem in (each.stem, each.anchor) if stem}, _BATCH):
        rows = direct.values(Label, " ".join(_Label._fields), campaign_id=viewer.campaign.pk, stem=stems)
        fitting = [each for each in map(_Label._make, rows) if by_alias or not each.is_alias]
        for sort in sorts:
            known = viewer.known_among(sort, {each.key for each in fitting if each.sort == sort})
            for each in fitting:
                if each.sort == sort and each.key in known and not _unmasks(viewer, each):
                    labels[each.stem].append(each)
    best = ((target, _best(each, labels)) for target, each in parts.items())
    return {target: Found(*label[:3]) for target, label in best if label}


def _unmasks(viewer: Viewer, label: _Label) -> bool:
    """A player must not learn from a link that a new name is that of an NPC whom they know by another."""
    is_new_name = label.sort == "character" and label.is_alias and label.whole == parts_of(label.title).whole
    return is_new_name and not viewer.is_gm


def _best(target: LinkTarget, labels: defaultdict[str, list[_Label]]) -> _Label | None:
    """`Scene#Clue` leads to the clue. Any other heading is passed over."""

    def distance(label: _Label) -> tuple[object, ...]:
        is_elsewhere = not f"/{label.within}".endswith(f"/{target.path}") and "/" in target.path
        # A players' title makes an alias of the GM's for the players' sake, which must not move the GM's links.
        is_told = label.sort in ("scene", "character")
        is_alias = label.whole != parts_of(label.title).whole if is_told else label.is_alias
        return label.whole != target.whole, is_elsewhere, is_alias, _RANKS[label.sort], label.within, label.key

    fitting = [each for each in labels[target.stem] if each.whole in (target.whole, target.path, target.stem)]
    scenes = {each.key for each in fitting if each.sort == "scene"}
    clues = [each for each in labels[target.anchor] if each.sort == "clue" and each.within in scenes]
    return min(clues or fitting, key=distance, default=None)
