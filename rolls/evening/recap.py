"""The evening's recap. Its draft is made only from what the whole table was told."""

from collections.abc import Iterator
from itertools import groupby

from django.db.models import Q, QuerySet
from django.utils.translation import gettext, ngettext, ngettext_lazy, pgettext

from campaign import journal, limits
from campaign.journal.notes import Note, note_of
from campaign.journal.readers import TABLE
from campaign.models import Campaign, Clue, Entry
from campaign.models.facts import Facts, Group, Quote
from campaign.models.journal import EVERYONE
from campaign.stored import Prose
from campaign.text.markdown import as_told
from rolls.clues.services import ClueGiven
from rolls.combat.summary import EndEntry, in_words
from rolls.models import HouseRules
from rolls.play.played import Played
from rolls.rules.events import Advanced, Blow
from rolls.scenes.stage import ScenePlayed
from rolls.tasks.services import TaskEntry

# A campaign that has never been closed is drafted from its end.
REACH = 1000
_FATES = {
    "flee": ngettext_lazy("%(names)s flees.", "%(names)s flee.", "count"),
    "surrender": ngettext_lazy("%(names)s surrenders.", "%(names)s surrender.", "count"),
    "out": ngettext_lazy("%(names)s is knocked out.", "%(names)s are knocked out.", "count"),
    "down": ngettext_lazy("%(names)s goes down.", "%(names)s go down.", "count"),
}


class Recap(Facts):
    KIND, GROUP, TOLD = "recap", Group.NOTES, True
    CORRECTABLE, TO_TELL = "text", as_told

    text: Prose


def write(author: journal.Author, text: str) -> None:
    with journal.record(author) as recording:
        recording.facts = facts = Recap(text=note_of(text).text)
        recording.tell(facts)


def newest(campaign: Campaign) -> Entry | None:
    return campaign.entries.filter(kind=Recap.KIND, undone_by=None).order_by("pk").last()


def _since_the_last(campaign: Campaign) -> QuerySet[Entry]:
    last = newest(campaign)
    return campaign.entries.filter(undone_by=None, pk__gt=last.pk if last else 0).order_by("-pk")


def draft(campaign: Campaign) -> str:
    # By what each is about, so that a task or a death has one line, at its latest news.
    lines: dict[object, str] = {}
    for entry in reversed(_since_the_last(campaign).filter(audience=EVERYONE)[:REACH]):
        told = TABLE.facts(entry)
        for subject, line in _lines(told.of if isinstance(told, Quote) else told):
            lines.pop(subject, None)
            lines |= {subject or entry.key: line} if line else {}
    # A vitality corrected on a sheet is told in no blow, and not all who fall are dead.
    rules = HouseRules.of(campaign)
    for one in campaign.characters.values_list("key", "vitality", "is_player", "killed", named=True):
        if one.vitality or rules.spares(one):
            lines.pop(("death", one.key), None)
    worded: list[str] = []
    for are_deaths, run in groupby(lines.items(), key=lambda item: _is_a_death(item[0])):
        texts = [text for _, text in run]
        worded += [_deaths(texts)] if are_deaths else texts
    return "\n".join(worded).strip()[-limits.NOTES :]


def _is_a_death(subject: object) -> bool:
    return isinstance(subject, tuple) and subject[0] == "death"


def _deaths(names: list[str]) -> str:
    """Return one line for those who die with nothing else in between."""
    return "– " + ngettext("%(names)s dies.", "%(names)s die.", len(names)) % {"names": in_words(names)}


def _end_of_fight(end: EndEntry) -> str:
    """Say who won, and what became of those who live. The dead have their own line."""
    sentences = [end.victory]
    for fate, sentence in _FATES.items():
        if names := [row.who.name for row in end.summary if row.fell == fate]:
            sentences.append(sentence % {"count": len(names), "names": in_words(names)})
    return " ".join(sentences).strip()


def known_to_some(campaign: Campaign) -> list[Clue]:
    """Return the evening's clues that the draft leaves out, since they were not shared."""
    learnt = Q(knowledge__learnt_in__in=_since_the_last(campaign).values("key"))
    clues = campaign.clues.filter(learnt).distinct().prefetch_related("knowledge__knower")
    return [clue for clue in clues if not clue.is_public]


def _lines(told: Facts) -> Iterator[tuple[object, str]]:
    """An empty line takes back the earlier one on the same subject. The line of a death is only a name."""
    if isinstance(told, ScenePlayed):
        yield None, f"\n{told.title}"
    elif isinstance(told, Note):
        yield None, f"– {told.text}"
    elif isinstance(told, ClueGiven):
        yield None, "– " + gettext("Clue: %(title)s") % {"title": told.title}
    elif isinstance(told, EndEntry) and (outcome := _end_of_fight(told)):
        yield None, f"– {outcome}"
    elif isinstance(told, TaskEntry):
        yield ("task", told.name), f"– {told.name}, {told.progress}/{told.total}"
    for task in told.find(Advanced):
        ends = {
            "open": f"{task.after}/{task.total}",
            "done": pgettext("task", "done"),
            "failed": pgettext("task", "failed"),
        }
        yield ("task", task.name), f"– {task.name}, {ends[task.state]}"
    fates = [(blow.who, blow.health in ("dead", "dying")) for blow in told.find(Blow) if blow.who]
    for who, is_dead in [*fates, *((who, True) for who in (told.died if isinstance(told, Played) else ()))]:
        yield ("death", who.key), who.name if is_dead else ""
