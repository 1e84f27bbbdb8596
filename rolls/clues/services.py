"""Who knows which clue. Kept in rows, not read from entries, so a clue stays on the phone and follows its edits."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Min

from campaign import journal
from campaign.codex.conclusions import Ties, reached_with, tie
from campaign.journal import Author, Recording
from campaign.journal.recorder import require_open
from campaign.journal.revisions import Revision
from campaign.models import Campaign, Character, Clue, Knowledge
from campaign.models.facts import Facts, Group
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.stored import Name, Who
from rolls.scenes.services import note_edit

_GONE = gettext_noop("This clue no longer exists.")


class ClueGiven(Facts):
    """Players are told only of what goes to the whole table. The rest arrives in their notebook."""

    KIND, GROUP, TOLD = "clue", Group.CLUES, True

    title: Name
    # It is empty if the clue goes to everyone.
    to: tuple[Who, ...] = ()
    shared_by: Who | None = None
    # Only the GM's version has the titles of the conclusions that it reached.
    reached: tuple[Name, ...] = ()


class Learnt(NamedTuple):
    """A clue as one reader knows it."""

    clue: Clue
    learnt_in: str
    by_all: bool
    # Those who learnt it at the same moment. Who was told apart stays a secret.
    along_with: list[str]


def known_to(campaign: Campaign, character: str, stretch: slice) -> list[Learnt]:
    """Return a stretch of the clues that a character knows, newest first."""
    learnt = Knowledge.open_to(campaign, character).values("clue").annotate(first=Min("pk")).order_by("-first")
    if not (clues := [row["clue"] for row in learnt[stretch]]):
        return []
    unread = ("knower__description", "knower__gm_notes", "clue__scene__gm_text", "clue__scene__players_text")
    rows = Knowledge.objects.filter(clue__in=clues)
    rows = rows.select_related("knower", "clue__scene", "clue__picture").defer(*unread)
    public = {row.clue_id for row in rows if row.knower is None}
    firsts: dict[int, Knowledge] = {}
    fellows: dict[tuple[int, str], list[str]] = {}
    for row in rows:
        if row.knower is None or row.knower.key == character:
            firsts.setdefault(row.clue_id, row)
        else:
            fellows.setdefault((row.clue_id, row.learnt_in), []).append(row.knower.name)
    return [
        Learnt(row.clue, row.learnt_in, pk in public, fellows.get((pk, row.learnt_in), []) if row.learnt_in else [])
        for pk, row in reversed(firsts.items())
    ]


def ignorant_of(clue: Clue, characters: Sequence[Character]) -> list[Character]:
    knowers = {row.knower_id for row in clue.knowledge.all()}
    return [] if None in knowers else [one for one in characters if one.pk not in knowers]


def receivers(clue: Clue, keys: Sequence[str]) -> list[Character]:
    """Return those of these players who would learn it. With no key, it goes to everyone, and the list is empty."""
    players = list(clue.campaign.characters.filter(key__in=keys, is_player=True, archived=False).order_by("pk"))
    if len(players) < len(set(keys)):
        raise Refusal(gettext_noop("Only a player character can be given a clue."))
    learners = ignorant_of(clue, players)
    if clue.is_public:
        raise Refusal(gettext_noop("Everyone already knows this clue."))
    if players and not learners:
        raise Refusal(gettext_noop("%(name)s already knows this clue."), name=players[0].name)
    return learners


def give(author: Author, key: str, to: Sequence[str] = ()) -> None:
    with journal.record(author) as recording:
        clue = find_clue(author.campaign, key)
        learners, reached = receivers(clue, to), reached_with(author.campaign, [key])
        for learner in learners:
            teach(recording, clue, learner)
        facts = ClueGiven(title=clue.title, to=tuple(one.who for one in learners))
        recording.facts = facts.model_copy(update={"reached": reached})
        if not learners:
            require_open(author.secret)
            teach(recording, clue, None)
            recording.tell(facts)


def share(author: Author, key: str, character: Character) -> None:
    """A clue that the character does not know is refused just as one that does not exist."""
    with journal.record(author) as recording:
        known = or_refuse(Knowledge.open_to(author.campaign, character.key).filter(clue__key=key).first(), _GONE)
        receivers(known.clue, ())
        recording.use(known)
        teach(recording, known.clue, None)
        recording.facts = facts = ClueGiven(title=known.clue.title, shared_by=character.who)
        recording.tell(facts)


def teach(recording: Recording, clue: Clue, knower: Character | None, *, openly: bool = True) -> None:
    """Unless it is done openly, the knower does not learn who else was told."""
    recording.rely_on_wording(clue)
    learnt_in = recording.entry.key if openly else ""
    Knowledge.objects.create(campaign=clue.campaign, clue=clue, knower=knower, learnt_in=learnt_in)


def find_clue(campaign: Campaign, key: str) -> Clue:
    return or_refuse(campaign.clues.filter(key=key).first(), _GONE)


def save_clue(author: Author, edit: Revision, key: str = "", ties: Ties | None = None) -> Clue:
    with journal.record(author) as recording:
        clue = find_clue(author.campaign, key) if key else Clue(campaign=author.campaign)
        edit.apply(clue)
        clue.save()
        if ties:
            tie(clue, ties)
        note_edit(recording, clue, "edited" if key else "created")
    return clue


def delete_clue(author: Author, key: str) -> None:
    with journal.record(author) as recording:
        clue = find_clue(author.campaign, key)
        clue.delete()
        note_edit(recording, clue, "deleted")
