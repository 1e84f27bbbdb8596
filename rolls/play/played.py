from typing import Any, ClassVar, Self, cast

from campaign.journal import Recording
from campaign.models.facts import Facts, kinds
from campaign.stored import Prose, Stored, Who
from rolls.play.secrecy import Story
from rolls.play.table import Table
from rolls.rules.events import Blow, Rule
from rolls.rules.plans import Plan

_by_plan: dict[str, type["Played"]] = {}


class Unquoted(Stored):
    who: Who
    text: Prose


class Played(Facts):
    """The entry of a plan. `of` is called twice, with the GM's story and with the players'."""

    TOLD, CORRECTABLE = True, "reason"
    PLANS: ClassVar[tuple[type[Plan], ...]] = ()

    reason: Prose = ""
    blows: tuple[Blow, ...] = ()
    died: tuple[Who, ...] = ()
    downed: tuple[Who, ...] = ()
    overruled: tuple[Rule, ...] = ()
    # For the GM alone, the words of the requests that it answered without quoting them.
    said: tuple[Unquoted, ...] = ()

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        super().__pydantic_init_subclass__(**options)
        _by_plan.update({plan.kind: cls for plan in cls.PLANS})

    @classmethod
    def of(cls, plan: Any, story: Story) -> Self | None:
        """Return the entry for this story's audience, or None if there is nothing to tell it."""
        raise NotImplementedError

    @classmethod
    def keep(cls, plan: Any, story: Story, table: Table, recording: Recording) -> Plan:
        """Write what the plan changed besides the characters and the fight, and return it as its entry will hold it."""
        return cast("Plan", plan)

    @property
    def repeat(self) -> Plan | None:
        """Return what "Roll again" plays."""
        return None


def entry_for(plan: Plan) -> type[Played]:
    kinds()  # The first call imports the services, which fills `_by_plan`.
    return _by_plan[plan.kind]
