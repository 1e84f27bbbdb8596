from dataclasses import dataclass

from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Flag, Key
from rolls.rules.checks import Roll
from rolls.rules.draft import Draft
from rolls.rules.plans import Intent, Plan, Ready, Side
from rolls.rules.state import State


@dataclass(frozen=True)
class Words(Plan):
    """What a player says or tries, with no trait named. The words are its `reason`."""

    kind = "words"

    who: Key
    willpower: Flag = False

    @property
    def characters(self) -> tuple[str, ...]:
        return (self.who,)

    @property
    def intents(self) -> tuple[Intent, ...]:
        return (Intent(self.who, "action", willpower=self.willpower),)

    def as_of(self, state: State) -> Roll:
        """A roll whose traits are for the GM to choose."""
        return Roll((Side(self.who, willpower=self.willpower),), reason=self.reason)

    def begin(self, draft: Draft) -> Ready:
        if not self.reason:
            raise Refusal(gettext_noop("Say what you try, or choose a trait."))
        return Ready()
