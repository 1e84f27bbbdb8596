"""The evening's recap. Its draft holds only what the whole party knows."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import groupby, pairwise
from typing import Any

from django.utils.text import Truncator
from django.utils.translation import gettext, ngettext_lazy

from campaign import journal, limits
from campaign.journal.notes import Note, note_of
from campaign.journal.readers import TABLE
from campaign.models import Campaign, Change, Character, Clue, Entry, Meeting
from campaign.models.facts import Facts, Group, Quote
from campaign.models.journal import EVERYONE
from campaign.stored import Prose, Who
from campaign.text.markdown import as_told, plain
from rolls.combat.summary import EndEntry, in_words
from rolls.magic.services import BacklashEntry
from rolls.play.played import Played
from rolls.play.table import Table
from rolls.post.entries import Narration, Post
from rolls.rules.events import Advanced, Blow
from rolls.scenes.stage import ScenePlayed
from rolls.tasks.services import TaskEntry

# A campaign that has never been closed is drafted from its end.
REACH = 1000
OPENING_WORDS = 25
_FATES = {
    "flee": ngettext_lazy("%(names)s flees.", "%(names)s flee.", "count"),
    "surrender": ngettext_lazy("%(names)s surrenders.", "%(names)s surrender.", "count"),
    "out": ngettext_lazy("%(names)s is knocked out.", "%(names)s are knocked out.", "count"),
    "down": ngettext_lazy("%(names)s goes down.", "%(names)s go down.", "count"),
}
# Those to whom the same thing happens, with nothing else in between, share a line.
_TOGETHER = {
    "death": ngettext_lazy("%(names)s dies.", "%(names)s die.", "count"),
    "down": _FATES["down"],
    "joins": ngettext_lazy("%(names)s joins the party.", "%(names)s join the party.", "count"),
    "met": ngettext_lazy("The party meets %(names)s.", "The party meets %(names)s.", "count"),
}
# A line is kept under a sort and a key, so that a task or a death has only one, at its latest news.
Lines = Iterator[tuple[tuple[str, str], str]]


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


def draft(campaign: Campaign) -> str:
    return Evening(Table(campaign)).draft()


def _drop_idle_headings(lines: dict[tuple[str, str], str]) -> None:
    """A split party goes back and forth: a scene is named again only to head news that is not already under it."""
    named: list[str] = []
    for subject, following in pairwise([*lines, ("scene", "")]):
        if subject[0] != "scene":
            continue
        if lines[subject] in (named if following[0] == "scene" else named[-1:]):
            del lines[subject]
        else:
            named.append(lines[subject])


class Evening:
    """What was played since the last recap."""

    def __init__(self, table: Table) -> None:
        self.table, self.campaign, last = table, table.campaign, newest(table.campaign)
        self._entries = self.campaign.entries.filter(undone_by=None, pk__gt=last.pk if last else 0).order_by("-pk")
        self._heroes = {one.pk for one in table.players if table.rules.is_alive(one)}

    def draft(self) -> str:
        learnt = defaultdict(list)
        for key, news in self._learnt():
            learnt[key].append(news)
        lines: dict[tuple[str, str], str] = {}
        for key, facts in self._story:
            told = self._told(facts, key) if facts else ()
            # The copies who outlive a fight are met at its end, which already names them.
            for subject, line in told if isinstance(facts, EndEntry) else (*told, *learnt[key]):
                lines.pop(subject, None)
                lines |= {subject: line} if line else {}
            # A fight is told at its end, and its dead after it.
            for subject in [("death", row.who.key) for row in facts.summary] if isinstance(facts, EndEntry) else ():
                lines |= {subject: lines.pop(subject)} if subject in lines else {}
        # A vitality corrected on a sheet is told in no blow, and not all who fall are dead.
        for one in self.table.listed(key=[key for sort, key in lines if sort == "death"]):
            if self.table.rules.is_alive(one):
                del lines["death", one.key]
        _drop_idle_headings(lines)
        worded: list[str] = []
        players = {one.key for one in self.table.players}
        for sort, run in groupby(lines, key=lambda subject: subject[0]):
            named = [(key in players, lines[sort, key]) for _, key in run]
            texts = [text for _, text in named]
            if sort in _TOGETHER:  # A hero does not die among the extras.
                apart = ([name for is_hero, name in named if is_hero == first] for first in (True, False))
                texts = [_TOGETHER[sort] % {"count": len(each), "names": in_words(each)} for each in apart if each]
            worded += [("\n" if sort == "scene" else "– ") + text for text in texts]
        if self.table.fight and self.table.now.without_hidden().order:
            worded.append("– " + gettext("The fight is not over."))
        return "\n".join(worded).strip()[-limits.NOTES :]

    def known_to_some(self) -> list[Clue]:
        """Return the clues that the draft leaves out."""
        return [clue for clue in self._given(self.campaign.clues) if not self._all_among(clue.knowledge.all())]

    def _given(self, rows: Any) -> Any:
        given = rows.filter(knowledge__learnt_in__in=self._entries.values("key"))
        return given.distinct().prefetch_related("knowledge__knower")

    def _all_among(self, known: Any) -> bool:
        knowers = {each.knower_id for each in known}
        return None in knowers or bool(self._heroes and self._heroes <= knowers)

    @cached_property
    def _story(self) -> list[tuple[str, Facts | None]]:
        """Return each entry's key, oldest first, with what the whole table was told."""
        entries = reversed(self._entries[:REACH])
        return [(entry.key, TABLE.facts(entry) if entry.audience == EVERYONE else None) for entry in entries]

    def _met(self, **among: object) -> list[Any]:
        npcs = self.campaign.characters.filter(is_player=False, meetings__isnull=False, **among).distinct()
        npcs = npcs.only("campaign", "key", "name", "known_as").prefetch_related("meetings")
        # The shared screen shows who is at the table, even to a hero who is elsewhere.
        seen = {one.key for one in self.table.in_view}
        return [npc for npc in npcs.order_by("pk") if npc.key in seen or self._all_among(npc.meetings.all())]

    @cached_property
    def _put_away(self) -> set[str]:
        told = (entry.for_gm for entry in self._entries.filter(kind=TaskEntry.KIND).reverse())
        last = {facts.name: facts.action for facts in told if isinstance(facts, TaskEntry)}
        return {name for name, action in last.items() if action == "put-away"}

    def _task(self, name: str, state: str, progress: int, total: int) -> str:
        ends = {"done": gettext("Achieved: %(name)s"), "failed": gettext("Failed: %(name)s")}
        unfinished = gettext("Given up: %(name)s") if name in self._put_away else gettext("Under way: %(name)s")
        return ends.get(state, f"{unfinished} ({progress}/{total})") % {"name": name}

    def _learnt(self) -> Iterator[tuple[str, tuple[tuple[str, str], str]]]:
        """Yield, with the key of an entry that taught it, the line of each thing that every hero now knows."""
        wordings = {"clues": gettext("Clue: %(title)s"), "pages": gettext("In the notebook: %(title)s")}
        for sort, wording in wordings.items():
            for row in self._given(getattr(self.campaign, sort)):
                for each in row.knowledge.all() if self._all_among(row.knowledge.all()) else ():
                    yield each.learnt_in, ((sort, row.key), wording % {"title": row.title})
        changes = Change.objects.filter(entry__in=self._entries, model=Meeting._meta.label_lower)
        met_in = dict(changes.order_by("pk").values_list("ref", "entry__key"))
        for npc in self._met(meetings__in=changes.values("row")) if met_in else ():
            yield from ((met_in.get(each.ref, ""), (("met", npc.key), npc.told_title)) for each in npc.meetings.all())
        party = {Character(key=one.key).ref: one for one in self.table.party}
        made = Change.objects.filter(entry__in=self._entries, ref__in=party, after__is_player=True)
        for ref, key in made.values_list("ref", "entry__key"):
            yield key, (("joins", party[ref].key), party[ref].name)

    @cached_property
    def _names(self) -> dict[str, str]:
        """These are the names that the players can read now. Anyone else keeps the one that they heard."""
        heroes = (one for one in self.table.players if one.pk in self._heroes)
        met = self._met(key__in={who.key for _, told in self._story if told for who in told.find(Who)})
        return {one.key: one.told_title for one in met} | {one.key: one.name for one in (*heroes, *self.table.in_view)}

    def _name(self, who: Who) -> str:
        return self._names.get(who.key, who.name)

    def _told(self, told: Facts, key: str) -> Lines:
        """An empty line takes back the earlier one on the same subject."""
        told = told.of if isinstance(told, Quote) else told
        if isinstance(told, ScenePlayed):
            yield ("scene", key), told.title
        elif isinstance(told, Note):
            yield ("", key), told.text
        elif isinstance(told, Narration | Post) and told.text and not told.out_of_character:
            # Its markup goes first, so that no tag is cut in two. Nothing that a player wrote may hide what follows.
            opening = Truncator(as_told(plain(told.text, "ignored"))).words(OPENING_WORDS, truncate="…")
            yield ("", key), f"{self._name(told.who)} · {opening}" if told.who else opening
        elif isinstance(told, BacklashEntry) and told.side.who:
            yield ("", key), gettext("Paradox lashes back at %(name)s.") % {"name": self._name(told.side.who)}
        elif isinstance(told, EndEntry):
            yield from self._end_of_fight(told, key)
        elif isinstance(told, TaskEntry):
            yield ("task", told.name), self._task(told.name, "", told.progress, told.total)
        for task in told.find(Advanced):
            yield ("task", task.name), self._task(task.name, task.state, task.after, task.total)
        fates = [(blow.who, blow.health) for blow in told.find(Blow) if blow.who]
        if isinstance(told, Played):
            fates += [*((who, "dead") for who in told.died), *((who, "down") for who in told.downed)]
        for who, health in fates:
            yield ("death", who.key), self._name(who) if health in ("dead", "dying") else ""
            if health == "down":
                yield ("down", who.key), self._name(who)

    def _end_of_fight(self, end: EndEntry, key: str) -> Lines:
        """Say who fought, who won, and what became of those who live. The dead have their own line."""
        victors = tuple(who.model_copy(update={"name": self._name(who)}) for who in end.victors)
        party = {one.key for one in self.table.party}
        together = party if len(party) > 1 and party <= {row.who.key for row in end.summary} else set()
        fighters = [self._name(row.who) for row in end.summary if row.who.key not in together]
        sentences = [
            gettext("A fight: %(names)s.") % {"names": in_words([gettext("the party")] * bool(together) + fighters)}
        ]
        sentences += [end.model_copy(update={"victors": victors}).victory] if end.won != "nobody" else []
        for fate, sentence in _FATES.items():
            if names := [self._name(row.who) for row in end.summary if row.fell == fate]:
                sentences.append(sentence % {"count": len(names), "names": in_words(names)})
        yield from ((("down", row.who.key), "") for row in end.summary if row.fell == "down")
        yield ("", key), " ".join(sentences).strip()
