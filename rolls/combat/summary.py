"""The end of a fight, and its summary."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, Self

from django.db.models import Q
from django.utils.text import get_text_list
from django.utils.translation import get_language, gettext, ngettext

from campaign import journal
from campaign.models import Condition, Entry
from campaign.models.facts import Facts, Group, Quote
from campaign.models.journal import EVERYONE
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Count, Figure, Key, Name, Names, Stored, Who
from rolls.combat.loot import piles_of
from rolls.combat.services import RUNNING
from rolls.models import Fight
from rolls.play import life_cycle
from rolls.play.acts import Preview
from rolls.play.copies import put_away
from rolls.play.secrecy import Story, vitality_is_known
from rolls.play.table import Table
from rolls.rules.combat.mobs import LINKS, mob_name, plural
from rolls.rules.events import Blow
from rolls.rules.initiative import PARTY
from rolls.rules.plans import Plan, Ready
from rolls.rules.state import State


class Outcome(Stored):
    who: Who
    fell: Literal["", "dead", "down", "out", "flee", "surrender"] = ""
    dealt: Figure | None = None
    taken: Figure | None = None


class Spoil(Stored):
    gear: Names
    holders: tuple[Key, ...]


class EndEntry(Facts):
    KIND, GROUP, TOLD = "fight", Group.FIGHTS, True

    did: Literal["end"]
    name: Name = ""
    rounds: Count
    summary: tuple[Outcome, ...]
    # An entry from before victories were recorded has none of these.
    won: Literal["", "party", "others", "nobody"] = ""
    # Those of the winning side who are still standing.
    victors: tuple[Who, ...] = ()
    # What the fallen foes carried. It is the GM's to hand out.
    loot: tuple[Spoil, ...] = ()

    @classmethod
    def of(cls, fight: Fight, story: Story, blows: list[Blow]) -> Self:
        dealt: Counter[str] = Counter()
        taken: Counter[str] = Counter()
        for blow in blows:
            dealt[blow.by] += blow.lost
            taken[blow.who.key if blow.who else ""] += blow.lost
        state = story.state
        order = state.running_order()
        gave_up = {one.key: one.gave_up for one in order.fighters}
        summary = [
            {
                "who": actor.who,
                "fell": (gave_up[key] or "out" * (state.health(key) == "out")) if actor.alive else actor.vitality.word,
                # What the party dealt, beside the dice they saw, would give the foes' armour away.
                "dealt": story.private(dealt[key]),
                "taken": taken[key] if story.for_gm or vitality_is_known(actor) else None,
            }
            for key, actor in state.actors.items()
        ]
        # The last blow often opens a round in which nobody then acts.
        rounds = order.round if any(one.spent or one.passed for one in order.present) else max(1, order.round - 1)
        name, loot = story.private(fight.name, ""), _loot(fight, state) if story.for_gm else ()
        facts = {"did": "end", "name": name, "rounds": rounds, "summary": summary, "loot": loot}
        return cls.model_validate(facts | _victory(state))

    @property
    def victory(self) -> str:
        """Return the sentence that says who won."""
        if self.won != "others":
            return {"party": gettext("The party wins."), "nobody": gettext("No side has won.")}.get(self.won, "")
        names = [who.name for who in self.victors]
        return ngettext("%(names)s wins.", "%(names)s win.", len(names)) % {"names": in_words(names)}

    @property
    def alike(self) -> list[list[Outcome]]:
        """Group the members of a mob who ended the same way, and leave out those to whom nothing happened."""
        groups: dict[object, list[Outcome]] = {}
        for row in self.summary:
            if row.dealt or row.taken or row.fell:
                groups.setdefault((mob_name(row.who.name) or row.who.key, row.fell), []).append(row)
        return list(groups.values())

    @property
    def looted(self) -> list[str]:
        return list(dict.fromkeys(key for spoil in self.loot for key in spoil.holders))


def _victory(state: State) -> dict[str, object]:
    """A side wins if it had an opponent, and is the only one with someone standing."""
    order = state.running_order()
    standing = [one for one in order.present if state.actors[one.key].alive and not one.out]
    left = {one.side for one in standing}
    if len({one.side for one in order.fighters if one.key in state.actors}) < 2:
        return {}
    if len(left) != 1:
        return {"won": "nobody"}
    heroes = {one.side for one in order.fighters if one.key in state.actors and state.actors[one.key].is_player}
    return {"won": "party" if left == heroes else "others", "victors": [state.actors[one.key].who for one in standing]}


def _loot(fight: Fight, state: State) -> tuple[Spoil, ...]:
    fighters = state.running_order().fighters
    foes = [one for one in fighters if one.side != PARTY and one.key in state.actors]
    beaten = (
        one.key
        for one in foes
        if one.gave_up == "surrender" or (one.present and (one.out or not state.actors[one.key].alive))
    )
    fallen = [key for key in beaten if not state.actors[key].is_player]
    piles = piles_of(fight.campaign, fallen)
    return tuple(Spoil(gear=Names(**gear.names), holders=tuple(one.key for one in holders)) for gear, holders in piles)


def preview(table: Table) -> Preview:
    return Preview(Plan(), Ready(), [], [], [each.character.who for each in life_cycle.lapsing_with_the_fight(table)])


def end(author: journal.Author, expected: str = "") -> Entry:
    """`expected` is the key of the fight that the GM was looking at."""
    with journal.record(author) as recording:
        table = Table(author.campaign)
        fight, state = table.running_fight(), table.now
        if expected and expected != fight.key:
            raise Refusal(gettext_noop("That fight is already over, and another has begun."))
        recording.claim(RUNNING)
        lapsing = life_cycle.lapsing_with_the_fight(table)
        life_cycle.close(table, lapsing, life_cycle.Status.LAPSED, by=recording.entry.key)
        for_gm, for_players = _blows_since_start(fight)
        recording.facts = EndEntry.of(fight, Story(state, state, [], for_gm=True), for_gm)
        if (told := EndEntry.of(fight, Story(state, state, [], for_gm=False), for_players)).summary:
            recording.tell(told)

        table.save(state, [], recording)
        fought = [one.key for one in state.running_order().fighters]
        over = Q(until=Condition.Until.FIGHT) | Q(rounds__isnull=False, character__key__in=fought)
        for condition in Condition.objects.filter(over, character__campaign=table.campaign):
            condition.delete()
        fight.status = Fight.Status.ENDED
        fight.save(update_fields=["status"])
        is_lost = _victory(state).get("won") == "others"
        for sheet in table.found([] if is_lost else sorted(state.running_order().beaten_foes)):
            if sheet.character.alive and not sheet.character.is_player:
                sheet.character.captive = True
                sheet.character.save(update_fields=["captive"])
        _send_sources_off(recording, table, state)
        _put_copies_away(table, state)
    return recording.entry


def _put_copies_away(table: Table, state: State) -> None:
    """Those who were beaten or fought for the party linger until the next scene, so that the GM can name them."""
    doubles = set(table.campaign.characters.filter(copy_of__is_player=True).values_list("key", flat=True))
    fighters = [one for one in state.running_order().fighters if one.key in state.actors and one.key not in doubles]
    lingering = {
        one.key for one in fighters if one.side == PARTY or one.gave_up or one.out or not state.actors[one.key].alive
    }
    dead = {key for key, actor in state.actors.items() if actor.vitality.word == "dead"}
    # The runaways of an earlier fight go too, since a campaign may never play a scene.
    put_away(
        table.campaign.characters.filter(Q(key__in=state.actors) | Q(in_scene=False)), lingering=lingering, dead=dead
    )


def _send_sources_off(recording: journal.Recording, table: Table, state: State) -> None:
    """The sheet that copies were made from is not one more of them, unless it fought too."""
    copies = [sheet.character for sheet in table.found(state.actors) if sheet.character.copy_of_id]
    sources = table.campaign.characters.filter(pk__in={copy.copy_of_id or 0 for copy in copies if not copy.hidden})
    fought = [one.key for one in state.running_order().fighters]
    for source in sources.filter(is_player=False, companion=False, in_scene=True).exclude(key__in=fought):
        source.in_scene = False
        source.save(update_fields=["in_scene"])
        # It took no part in the fight, so an edit of the rest of its sheet must not hold up the undo.
        recording.changes[-1].ref = f"presence:{source.key}"
        for role in table.scene.roles.filter(character=source) if table.scene and table.scene.improvised else ():
            role.delete()


def _blows_since_start(fight: Fight) -> tuple[list[Blow], list[Blow]]:
    """Return all the blows of the fight, and those that the whole table was told of.

    They are read from the journal: a tally kept in the fight would make every wound wait for the turn to be undone.
    """
    entries = fight.campaign.entries
    start = entries.filter(key=fight.started_by).values_list("pk", flat=True).first() or 0
    standing = [(entry, entry.for_gm) for entry in entries.filter(pk__gt=start, undone_by=None).order_by("pk")]
    # A reveal uses the secret that it tells.
    revealed = {ref for entry, _ in standing if entry.audience == EVERYONE for ref in entry.uses.split()}
    acts = [(entry, facts) for entry, facts in standing if not isinstance(facts, Quote)]
    told = [entry.for_players for entry, _ in acts if entry.audience == EVERYONE or entry.ref in revealed]
    return [b for _, facts in acts for b in facts.find(Blow)], [b for facts in told for b in facts.find(Blow)]


def in_words(names: Sequence[str]) -> str:
    """List these characters. The members of a mob are counted, unless the plural of their name is in doubt."""
    counts = Counter(filter(None, map(mob_name, names)))
    together = {mob: f"{count} {many}" for mob, count in counts.items() if count > 1 and (many := _plural_of(mob))}
    listed = dict.fromkeys(together.get(mob_name(name), name) for name in names)
    return str(get_text_list(list(listed), gettext("and")))


def _plural_of(name: str) -> str:
    """English marks the last word of a name, and French each of them."""
    words = name.split()
    end = next((at for at, word in enumerate(words) if word in LINKS or word.startswith(("d'", "d’"))), len(words))
    start = 0 if get_language() == "fr" else end - 1
    marked = [plural(word) for word in words[start:end]]
    if not marked or any(map(str.__eq__, marked, words[start:end])):
        return ""
    return " ".join([*words[:start], *marked, *words[end:]])
