"""The fight that the GM asks about, put together in memory as starting or joining it would."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from campaign import limits
from campaign.refusal import Refusal
from rolls.combat.services import newcomers, verify_roster, with_sides
from rolls.magic.services import casting_of
from rolls.play.table import Table
from rolls.rules import engine
from rolls.rules.combat import mobs
from rolls.rules.combat.turns import Join
from rolls.rules.forecast.lineup import volley_of
from rolls.rules.initiative import PARTY, Order
from rolls.rules.plans import Recruit
from rolls.rules.state import Actor, State, Volley

SIZES = 5
# A spell is picked by this and its name, which the members of a mob share.
SPELL = "spell:"


class Squad(NamedTuple):
    """A fighter or a mob: those for whom the GM picks one weapon."""

    key: str
    name: str
    members: tuple[Actor, ...]
    # For each member, the key of its sheet: a copy that is yet to be made has its original's.
    sheets: tuple[str, ...]

    def spells(self, table: Table, place: int = 0) -> dict[str, Volley]:
        """Return, by name, the saved spells that wound and that this member can cast."""
        member, sheet, found = self.members[place], table.sheet(self.sheets[place]), {}
        for saved in sheet.spells if member.entelechie else ():
            if saved.effect == "wound":
                with suppress(Refusal):
                    found[saved.name] = volley_of(table.game, member, casting_of(sheet, saved.key))
        return found

    def armed(self, table: Table, pick: str) -> Iterator[Actor]:
        """One member of a mob may have lost the weapon or the spell that the others have."""
        for place, actor in enumerate(self.members):
            if pick.startswith(SPELL):
                yield replace(actor, volley=self.spells(table, place).get(pick.removeprefix(SPELL)))
            else:
                yield replace(actor, weapon=next((one for one in actor.weapons if one.key == pick), actor.weapon))


@dataclass(frozen=True)
class Question:
    recruits: tuple[Recruit, ...] = ()
    # Whether they join the running fight, rather than have one of their own.
    joining: bool = False
    # What a group attacks with, by its key, where that is not the weapon in hand.
    picks: Mapping[str, str] = field(default_factory=dict)

    def coming(self, table: Table) -> list[Recruit]:
        """Return the recruits with their sides, or refuse a roster that could not fight."""
        if self.joining:
            table.running_fight()
            return newcomers(table, self.recruits, starting=False) if self.recruits else []
        verify_roster(self.recruits)
        return with_sides(table, self.recruits, joining=False)

    def fight(self, table: Table) -> tuple[State, list[Squad]]:
        coming = self.coming(table)
        state = table.state(recruit.key for recruit in coming)
        state = state if self.joining else replace(state, order=Order())
        fighting = mobs.bands(state, (fighter.key for fighter in state.running_order().present))
        groups = [
            Squad(band.key, band.name, tuple(band.able), tuple(one.key for one in band.able))
            for band in fighting
            if band.able
        ]
        sides: dict[str, int] = {}
        for recruit in coming:
            actor = state.actors[recruit.key]
            copies = tuple(mobs.imagined_copy(actor, len(sides) + number) for number in range(recruit.copies))
            name, members = mobs.plural(actor.name) if copies[1:] else actor.name, copies or (actor,)
            groups.append(Squad(actor.key, name, members, (actor.key,) * len(members)))
            sides |= {member.key: recruit.side or PARTY for member in groups[-1].members}
        armed = {one.key: one for group in groups for one in group.armed(table, self.picks.get(group.key, ""))}
        state = replace(state, actors={**state.actors, **armed})
        return engine.foresee(state, Join(tuple(sides), tuple(sides.values())))[1].state, groups

    def mob(self, preferred: str) -> Recruit | None:
        """Return the mob whose size is charted: the `preferred`, or else the largest."""
        copied = (recruit for recruit in self.recruits if recruit.copies)
        return max(copied, key=lambda recruit: (recruit.key == preferred, recruit.copies), default=None)

    def other_sizes(self, table: Table, mob: Recruit) -> dict[int, "Question"]:
        """Return the same fight with the mob at a few sizes around its own, as far as a fight has room.

        Half and double are among them: next to a hopeless size, every other is hopeless too.
        """
        fighters = sum(recruit.copies or 1 for recruit in self.recruits) + self.joining * len(table.fighter_keys)
        step, most = max(1, mob.copies // 5), mob.copies + limits.FIGHTERS - fighters
        nearest = sorted(range((mob.copies - 1) % step + 1, most + 1, step), key=lambda size: abs(size - mob.copies))
        wanted = dict.fromkeys([mob.copies, mob.copies // 2, mob.copies * 2, *nearest])
        sizes = [size for size in wanted if 0 < size <= most][1:SIZES]
        return {size: self._with(mob, replace(mob, copies=size)) for size in sizes}

    def _with(self, old: Recruit, new: Recruit) -> "Question":
        return replace(self, recruits=tuple(new if recruit is old else recruit for recruit in self.recruits))
