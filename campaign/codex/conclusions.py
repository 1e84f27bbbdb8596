"""A conclusion's clues are those that its text links to. Nothing here may reach a player."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet

from campaign.codex.index import keep_index
from campaign.codex.links import Found, links_from, naming, resolve
from campaign.codex.viewers import Viewer
from campaign.journal.followers import Touched
from campaign.models import Campaign, Clue, Knowledge, Label, Page
from campaign.refusal import Refusal, gettext_noop
from campaign.text.links import link_to, mentions, without_links_to


class Ties(NamedTuple):
    """These are the keys of the conclusions that a clue is to lead to from now on, and of those that it is not."""

    made: Collection[str] = ()
    cut: Collection[str] = ()


def conclusions_in(campaign: Campaign) -> QuerySet[Page]:
    return Page.objects.filter(campaign=campaign, kind=Page.Kind.CONCLUSION)


def clues_of(campaign: Campaign, conclusions: Collection[str]) -> dict[str, list[str]]:
    linked = links_from(campaign, "page", conclusions)
    return {key: [each.key for each in found if each.sort == "clue"] for key, found in linked.items()}


def leading_from(campaign: Campaign, clues: Collection[str]) -> dict[str, list[Found]]:
    """Return, by a clue's key, the conclusions that it leads to, oldest first. One that leads nowhere is left out."""
    titles = dict(conclusions_in(campaign).values_list("key", "title")) if clues else {}
    if not titles:
        return {}
    stems = Label.objects.filter(campaign=campaign, sort="clue", key__in=clues).values_list("stem", flat=True)
    links = list(naming(campaign, list(stems)).filter(sort="page").values_list("key", "target"))
    found = resolve(Viewer.gm(campaign), (target for key, target in links if key in titles))
    targets = defaultdict(set)
    for key, target in links:
        if target in found and found[target].sort == "clue":
            targets[key].add(found[target].key)
    leads = defaultdict(list)
    for key, title in titles.items():
        for clue in targets[key].intersection(clues):
            leads[clue].append(Found("page", key, title))
    return dict(leads)


def reached_with(campaign: Campaign, clues: Collection[str]) -> tuple[str, ...]:
    """Return the titles of the conclusions that the party will reach when it learns these clues."""
    near = {each.key for leads in leading_from(campaign, clues).values() for each in leads}
    if not near:
        return ()
    linked = clues_of(campaign, near)
    before = set(Knowledge.objects.filter(campaign=campaign).order_by().values_list("clue__key", flat=True).distinct())
    after = before.union(clues)
    return tuple(
        title
        for key, title, needs in conclusions_in(campaign).filter(key__in=near).values_list("key", "title", "needs")
        if len(before.intersection(linked[key])) < needs <= len(after.intersection(linked[key]))
    )


def tie(clue: Clue, ties: Ties) -> None:
    """Write or take out the links to a clue that has just been saved, inside the caller's entry."""
    campaign, viewer = clue.campaign, Viewer.gm(clue.campaign)
    if not (ties.made or ties.cut):
        return
    # Links must be read by the title and the scene that it has now.
    keep_index(Touched(campaign, Clue, [clue.key], by_act=True))
    for page in conclusions_in(campaign).filter(key__in=[*ties.made, *ties.cut]):
        found = resolve(viewer, (mention.target for mention in mentions(page.text)))
        targets = {target for target, each in found.items() if each[:2] == ("clue", clue.key)}
        if page.key in ties.cut:
            page.text = without_links_to(page.text, targets)
        elif not targets:
            page.text = _with_link(page.text, _target_of(clue))
        page.save()


def _target_of(clue: Clue) -> str:
    """With its scene named, the link stays on this clue when another takes the same title."""
    ways = [link_to(way)[2:-2].strip() for way in [*([f"{clue.scene}#{clue}"] if clue.scene else []), clue.title]]
    found = resolve(Viewer.gm(clue.campaign), ways)
    for way in ways:
        if found.get(way, ())[:2] == ("clue", clue.key):
            return way
    raise Refusal(gettext_noop("Something else is called “%(name)s”. Give this clue a title of its own."), name=clue)


def _with_link(text: str, target: str) -> str:
    """It goes at the end, unless a fence that is never closed would make code of it there."""
    item, text = f"- {link_to(target)}", text.rstrip()
    gap = "\n" if text.rpartition("\n")[2].startswith("- ") else "\n\n"
    longer = f"{text}{gap}{item}" if text else item
    return longer if any(each.target == target for each in mentions(longer)) else f"{item}\n\n{text}"
