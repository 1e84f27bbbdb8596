"""Traits as rows of buttons, for the GM's panel and the player's page alike."""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext

from campaign.models import Trait
from campaign.sheets.sheet import Sheet
from rolls.play.table import Table


class Button(NamedTuple):
    key: str
    name: str
    value: int | None
    out_of: int
    speciality: str


@dataclass(frozen=True)
class Slot:
    """One choice among `buttons`, or among the rarer `others`."""

    field: str
    label: str
    chosen: str
    buttons: list[Button]
    others: list[tuple[str, list[Button]]]
    by_column: bool = False
    # With no `buttons`, the others are unfolded, unless the roll needs none of them.
    needed: bool = True

    @property
    def chosen_among_others(self) -> bool:
        return any(button.key == self.chosen for _, buttons in self.others for button in buttons)


def slots(table: Table, sheets: list[Sheet], chosen: dict[str, str]) -> list[Slot]:
    """Values show when there is one sheet."""
    catalog, sheet = table.catalog, sheets[0] if len(sheets) == 1 else None
    actor = table.state([sheet.key]).actors[sheet.key] if sheet else None

    def buttons(traits: list[Trait], *, out_of: bool = False) -> list[Button]:
        if not (sheet and actor):
            return [Button(trait.key, trait.name, None, 0, "") for trait in traits]
        # An invented NPC's unset traits have no value of their own: its one figure stands for them.
        values = ((t, None if actor.figure_for([t.key]) else actor.rating(table.game.traits[t.key])) for t in traits)
        return [Button(t.key, t.name, value, t.maximum * out_of, sheet.score(t).speciality) for t, value in values]

    attributes = catalog.traits_of(Trait.Kind.ATTRIBUTE)
    groups = catalog.starter.action
    found = []
    for place, group in enumerate(groups):
        # An attribute of the GM's own, in no known group, goes with the last.
        members = [a for a in attributes if a.group == group or (a.group not in groups and group == groups[-1])]
        label = str(Trait.Group(group).label) if group else gettext("Attribute")
        field = f"trait_{place}"
        found.append(Slot(field, label, chosen[field], buttons(members, out_of=True), [], by_column=len(members) == 9))

    skills = catalog.traits_of(Trait.Kind.SKILL)
    known = [skill for skill in skills if any(each.score(skill).value for each in sheets)]
    others = [
        (gettext("Untrained"), buttons([skill for skill in skills if skill not in known])),
        (gettext("Another attribute"), buttons(attributes)),
        (gettext("Gauges"), buttons(catalog.traits_of(Trait.Kind.GAUGE))),
    ]
    field = f"trait_{len(groups)}"
    offered, needed = [each for each in others if each[1]], not (actor and actor.figure)
    return [*found, Slot(field, gettext("Skill"), chosen[field], buttons(known), offered, needed=needed)]
