"""What follows a hit, a spell or a wound that the GM gives: the damage, each target's soak, then the blows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from campaign.dice import Notation
from rolls.rules.dice.faces import DAMAGE, SOAK
from rolls.rules.draft import Draft
from rolls.rules.events import Blow
from rolls.rules.health.vitality import Harm
from rolls.rules.plans import Need, Rolls, thrown
from rolls.rules.state import Actor


@dataclass(frozen=True)
class Impact:
    """`extra` is what the roll that landed adds to the harm."""

    harm: Harm
    # Each target's key comes with the dice that it soaks with, if the rules have any. A cure has no targets here.
    soaks: tuple[tuple[str, Notation | None], ...] = ()
    # This is the key of whoever deals it.
    by: str = ""
    # This tells the parts of one strike from those of the next.
    suffix: str = ""

    @classmethod
    def on(cls, targets: Sequence[Actor], harm: Harm, by: str = "", suffix: str = "") -> Self:
        return cls(harm, tuple((one.key, one.vitality.soak(harm)) for one in targets), by, suffix)

    def needs(self, rolls: Rolls, extra: int = 0) -> Iterator[Need]:
        yield Need(DAMAGE + self.suffix, self.by, notation=self.harm.amount(extra))
        if (throw := thrown(rolls, DAMAGE + self.suffix)) and self.harm.dealt(throw.total, extra) > 0:
            yield from self._soaking()

    def spare_dice(self, rolls: Rolls) -> int:
        """Return how many typed dice may be left over: all after a miss, and the soak's if there is nothing to soak."""
        parts = [Need(DAMAGE + self.suffix, self.by, notation=self.harm.dice), *self._soaking()]
        return sum(len(need.notation.dice) for need in parts if need.notation and need.part not in rolls)

    def land(self, draft: Draft, rolls: Rolls, extra: int = 0) -> tuple[Blow, ...]:
        if not (throw := thrown(rolls, DAMAGE + self.suffix)):
            return ()
        soaked = {need.roller: thrown(rolls, need.part) for need in self._soaking()}
        dealt = self.harm.dealt(throw.total, extra)
        return tuple(draft.wound(key, self.harm, dealt, self.by, soaked.get(key)) for key, _ in self.soaks)

    def _soaking(self) -> Iterator[Need]:
        for place, (key, soak) in enumerate(self.soaks):
            if soak and soak.dice:
                yield Need(f"{SOAK}{self.suffix}_{place}", key, notation=soak)
