"""Starting a fight, and who comes and goes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import mode
from typing import Literal, Self

from campaign import journal, limits
from campaign.journal.recorder import require_open
from campaign.models import Character, Entry
from campaign.models.facts import Group
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Figure, Name, Stored, Who
from rolls.models import Fight
from rolls.play import acts
from rolls.play.copies import make_copy, set_hidden
from rolls.play.played import Played
from rolls.play.secrecy import Story
from rolls.play.table import Listed, Table
from rolls.rules import engine
from rolls.rules.combat import mobs
from rolls.rules.combat.turns import Join, Leave
from rolls.rules.dice.faces import Cup, cup_for
from rolls.rules.events import Initiative
from rolls.rules.initiative import FOES, PARTY, Order, SideNumber
from rolls.rules.plans import Recruit

# Claimed at each start and end, so that no undo can leave two fights running.
RUNNING = "the running fight"


@dataclass(frozen=True)
class Start(Join):
    kind = "start"

    name: str = ""


class Beat(Stored):
    score: Figure | None = None
    fighters: tuple[Who, ...]


class StartEntry(Played):
    KIND, GROUP, PLANS = "fight", Group.FIGHTS, (Start,)

    did: Literal["start"]
    name: Name = ""
    beats: tuple[Beat, ...]
    dice: tuple[Initiative, ...] = ()

    @classmethod
    def of(cls, plan: Start, story: Story) -> Self | None:
        # A score is the sum of an NPC's traits, and the fight's name may be a spoiler.
        beats = tuple(
            Beat(score=story.private(int(score)), fighters=story.people(fighter.key for fighter in fighters))
            for score, fighters in story.state.running_order().beats
        )
        return (
            cls(did="start", name=story.private(plan.name, ""), beats=beats, dice=story.initiatives) if beats else None
        )


class ComingsAndGoings(Played):
    KIND, GROUP, PLANS = "fight", Group.FIGHTS, (Join, Leave)

    did: Literal["join", "leave", "flee", "surrender"]
    fighters: tuple[Who, ...]
    dice: tuple[Initiative, ...] = ()
    # They all join this side, which is not their usual one.
    side: SideNumber | None = None

    @classmethod
    def of(cls, plan: Join | Leave, story: Story) -> Self | None:
        fighters, did = story.people(plan.keys), (plan.how or "leave") if isinstance(plan, Leave) else "join"
        facts = {"did": did, "fighters": fighters, "dice": story.initiatives, **story.aftermath}
        if len(sides := {story.after.odd_side(who.key) for who in fighters}) == 1:
            facts["side"] = side if (side := sides.pop()) == PARTY else story.private(side)
        return cls.model_validate(facts) if fighters else None


def usual_side(table: Table, one: Listed | Character, *, joining: bool) -> int:
    """One who joins goes back to the side that it was on, or to that of most of its copies.

    Otherwise the party faces the rest, with its companions and the only copies that outlive a fight: its allies.
    """
    fighters = table.now.running_order().fighters if joining else ()
    copies = {each.key for each in table.at_hand if each.copy_of == one.pk} if fighters else set()
    own = [each.side for each in fighters if each.key == one.key]
    if sides := own or [each.side for each in fighters if each.key in copies]:
        return mode(sides)
    return PARTY if one.is_player or one.copy_of or (one.companion and not one.captive) else FOES


def companions(table: Table) -> list[Listed]:
    """Return the NPCs who fight whenever the party does."""
    return [one for one in table.companions if one.vitality and not one.captive]


def usual_party(table: Table) -> list[str]:
    return [*table.able_party, *(one.key for one in companions(table))]


def everyone_in_scene(table: Table) -> list[Recruit]:
    return [
        Recruit(one.key)
        for one in table.at_hand
        if one.in_scene and one.vitality and (one.is_player or not one.captive)
    ]


def verify_roster(recruits: Sequence[Recruit], already: int = 0) -> None:
    if not recruits:
        raise Refusal(gettext_noop("Choose at least one fighter."))
    if already + sum(recruit.copies or 1 for recruit in recruits) > limits.FIGHTERS:
        raise Refusal(gettext_noop("A fight holds at most %(limit)s fighters."), limit=limits.FIGHTERS)
    if any(not 0 <= (recruit.side or 0) < limits.SIDES for recruit in recruits):
        raise Refusal(gettext_noop("A fight has at most %(limit)s sides."), limit=limits.SIDES)


def newcomers(table: Table, recruits: Sequence[Recruit], *, starting: bool, secret: bool = False) -> list[Recruit]:
    """Return those who would really come, each with its side. One who is knocked out wakes by joining again."""
    if starting and table.fight:
        raise Refusal(gettext_noop("A fight is already running. End it first."))
    fighting = set() if starting else {one.key for one in table.now.running_order().present if not one.out}
    coming = [recruit for recruit in recruits if recruit.copies or recruit.key not in fighting]
    if recruits and not coming:
        raise Refusal(gettext_noop("%(name)s is already in the fight."), name=table.sheet(recruits[0].key).name)
    verify_roster(coming, already=len(table.fighter_keys - {each.key for each in coming if not each.copies}))
    coming = with_sides(table, coming, joining=not starting)
    require_open(secret and any(_comes_into_view(table, recruit) for recruit in coming))
    return coming


def with_sides(table: Table, recruits: Sequence[Recruit], *, joining: bool) -> list[Recruit]:
    sheets = table.sheets(recruit.key for recruit in recruits)
    sides = {sheet.key: usual_side(table, sheet.character, joining=joining) for sheet in sheets}
    return [replace(each, side=sides[each.key]) if each.side is None else each for each in recruits]


def _comes_into_view(table: Table, recruit: Recruit) -> bool:
    """The players see every fighter who is not hidden, whether or not they are told of the entry."""
    character = table.sheet(recruit.key).character
    is_seen = not character.hidden and (character.in_scene or character.key in table.fighter_keys)
    return not recruit.hides(was_hidden=character.hidden) and bool(recruit.copies or not is_seen)


def who_rolls(table: Table, coming: Sequence[Recruit], typed: str, *, starting: bool) -> list[str]:
    """Return those who would roll for initiative, in the order of their dice, or refuse the typed dice."""
    state = table.state(recruit.key for recruit in coming)
    actors, sides = dict(state.actors), dict[str, int]()
    for recruit in coming:
        copies = [mobs.imagined_copy(actors[recruit.key], len(sides) + number) for number in range(recruit.copies)]
        actors |= {copy.key: copy for copy in copies}
        sides |= {one.key: recruit.side or PARTY for one in copies or [actors[recruit.key]]}
    state = replace(state, actors=actors, order=Order() if starting else state.order)
    _, events = engine.resolve(state, Join(tuple(sides), tuple(sides.values())), cup_for(typed))
    groups = (event.fighters for event in events if isinstance(event, Initiative))
    return [mobs.plural(actors[group[0].key].mob) if group[1:] else group[0].name for group in groups]


def start(author: journal.Author, recruits: Sequence[Recruit], name: str = "", cup: Cup | None = None) -> Entry:
    with journal.record(author) as recording:
        table = Table.of(author)
        keys, sides = _enlist(table, recruits, starting=True)
        _mark_as_fought(table, name)
        recording.claim(RUNNING)
        running = Fight(campaign=author.campaign, name=name, status=Fight.Status.RUNNING)
        running.started_by = recording.entry.key
        running.save()
        acts.play(recording, Table(author.campaign), Start(keys, sides, name), cup)
    return recording.entry


def _mark_as_fought(table: Table, name: str) -> None:
    """The prepared fight of this name is no longer offered. Of namesakes, it is the playing scene's."""
    namesakes = Fight.objects.filter(campaign=table.campaign, status=Fight.Status.PREPARED, name=name).order_by("pk")
    here = table.scene and table.scene.pk
    if fight := min(namesakes, key=lambda one: (one.scene_id != here, one.fought), default=None):
        fight.fought = True
        fight.save(update_fields=["fought"])


def join(author: journal.Author, recruits: Sequence[Recruit], cup: Cup | None = None) -> Entry:
    with journal.record(author) as recording:
        plan = Join(*_enlist(Table.of(author), recruits, starting=False))
        acts.play(recording, Table(author.campaign), plan, cup)
    return recording.entry


def _enlist(table: Table, recruits: Sequence[Recruit], *, starting: bool) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Make the copies, hide those who are to hide, free the captives, and return the fighters' keys and sides."""
    sides = {}
    for recruit in newcomers(table, recruits, starting=starting, secret=table.secret):
        character = table.sheet(recruit.key).character
        for fighter in [make_copy(character, hidden=recruit.hidden) for _ in range(recruit.copies)] or [character]:
            set_hidden(fighter, hidden=recruit.hides(was_hidden=fighter.hidden))
            sides[fighter.key] = recruit.side or PARTY
            if fighter.captive:
                fighter.captive, fighter.companion = False, fighter.companion and not recruit.side
                fighter.save(update_fields=["captive", "companion"])
    return tuple(sides), tuple(sides.values())
