"""What may follow `magic`: a saved spell, spheres, how plain the effect is, Quintessence, and what it does to whom."""

import re
from dataclasses import replace
from typing import Any

from django.utils.translation import gettext

from campaign.models import SavedSpell, Trait
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.commands import conditions, groups, lookup
from rolls.commands.line import TypedLine
from rolls.commands.parser import TypedCommand, follows, planned
from rolls.magic.services import spell_of
from rolls.play.table import Table
from rolls.rules.magic.casting import PLAIN, Backlash, Spell, moved_difficulty, spheres_of, uses_spheres
from rolls.rules.plans import Side

PLACE_IN_HELP = 20
_MANNERS = {
    "coincidental": ("coincidental", "coincidente", "coincident"),
    "vulgar": ("vulgar", "vulgaire"),
    "witnessed": ("witnessed", "temoins", "temoin"),
}
_QUINTESSENCE = ("q", "quintessence")
_UNKNOWN = gettext_noop("No sphere or saved spell is called “%(name)s”.")
_POINTS = re.compile(rf"(?:{'|'.join(_QUINTESSENCE)})([0-9]+)")


@follows("backlash", "contrecoup")
def _backlash(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    if keys[1:]:
        raise Refusal(gettext_noop("A backlash is for one caster at a time."))
    return planned(line, table, "backlash", Backlash(keys[0]), "=#")


class Wording:
    """The parts of a spell, in whatever order they come. Those that are typed override a saved spell's."""

    def __init__(self, line: TypedLine, table: Table, caster: str) -> None:
        self.line, self.table, self.caster = line, table, caster
        self.saved: SavedSpell | None = None
        self.targets: tuple[str, ...] = ()
        self._levels: dict[str, int] = {}
        self._typed: dict[str, Any] = {}

    @property
    def _base(self) -> Spell:
        return spell_of(self.saved) if self.saved else PLAIN

    @property
    def spell(self) -> Spell:
        spheres = dict(self._base.spheres) | self._levels
        return replace(self._base, spheres=tuple(sorted(spheres.items())), **self._typed)

    def side(self, typed: Side, *, counts_successes: bool) -> Side:
        """Return the typed side, with the saved spell's figures where the line gives none."""
        if self.saved and counts_successes and not any(token[:2] == ("sign", "*") for token in self.line.tokens):
            typed = replace(typed, needed=self.saved.needed)
        if not (self.saved and self.saved.difficulty and typed.difficulty is None):
            return typed
        moved = moved_difficulty(self.table.game, self.saved.difficulty, self._base, self.spell)
        return replace(typed, difficulty=moved)

    def read_part(self) -> bool:
        """Read one part of the spell, and return whether there was one here."""
        line = self.line
        if not self.caster:
            return False
        if line.finished:
            self._offer()
            return False
        if (self._levels and line.at(",", "+") and line.peek(1).kind == "word") or (
            line.at("devant") and line.at(*_MANNERS["witnessed"], ahead=1)
        ):
            line.take()
        if line.peek().kind not in ("word", "quoted", "number") or not line.peek().text:
            return False
        # Several words of a saved spell's name, or quotes, win over a sphere or a keyword.
        spells = [] if self.saved else self.table.sheet(self.caster).spells
        length = lookup.words_in_title(line, spells)
        if not (length > 1 or (length and line.peek().kind == "quoted")):
            if self._manner() or self._quintessence() or self._sphere(may_be_mistyped=not length):
                return True
            line.expected[line.peek().start].append([spell.name for spell in spells])
        if length:
            self.saved = lookup.titled(line, spells, _UNKNOWN, _UNKNOWN, count=length)
        return bool(length)

    def read_effect(self, *keywords: str) -> None:
        """Read what follows the >. One of the `keywords` ends the name of a condition."""
        line, saved = self.line, self._base.effect
        self.targets = groups.characters(line, self.table, may_subtract=False)
        if (many := len(line.by_plural.intersection(self.targets))) > 1:
            remark = gettext("The spell falls on all %(many)s of them. To aim at one, give its number.")
            line.remarks.append(remark % {"many": many})
        if line.skip("is", "est", "are", "sont"):
            ending = (*keywords, *(word for words in _MANNERS.values() for word in words), "devant")
            given = conditions.given(line, self.table, self.targets, lambda: line.at(*ending) or self._at_points())
            self._typed |= {name: getattr(given, name) for name in ("modifier", "rounds", "against", "until")}
            self._typed |= {"effect": "condition", "condition": given.name, "dice": "", "per_success": False}
            return
        # After a saved spell that already does something, +1 is a bonus to the roll.
        heals = not (saved and line.at_signed_number()) and line.skip("+")
        if heals or not saved or line.peek().kind in ("dice", "number"):
            effect = "heal" if heals or saved == "heal" else "wound"
            usual = self.table.rules.has_levels and line.peek().kind not in ("dice", "number")
            self._typed |= {"effect": effect, "dice": "" if usual else line.notation(counts_successes=True)}
        self._damage_kind()
        if self.spell.dice and line.skip("per", "par"):
            if not line.skip("success", "succes"):
                raise line.unexpected(gettext_noop("Write “per success”."))
            self._typed["per_success"] = True
            self._damage_kind()

    def _damage_kind(self) -> None:
        if self.table.rules.has_levels and self.spell.effect == "wound" and (kind := self.line.damage_kind()):
            self._typed["damage_kind"] = kind

    def _manner(self) -> bool:
        for manner, words in _MANNERS.items():
            if "manner" not in self._typed and self.line.skip(*words):
                self._typed["manner"] = manner
                return True
        return False

    def _at_points(self) -> re.Match[str] | None:
        return _POINTS.fullmatch(fold(self.line.peek().text))

    def _quintessence(self) -> bool:
        line = self.line
        if self._at_points():
            line.split_number()
        if "quintessence" in self._typed or not line.skip(*_QUINTESSENCE):
            return False
        self._typed["quintessence"] = line.number()
        return True

    def _sphere(self, *, may_be_mistyped: bool) -> bool:
        line, spheres = self.line, self._spheres()
        if may_be_mistyped and spheres and not lookup.starts_one_of(line.peek().text, spheres):
            line.split_number()
        line.expected[line.peek().start].append([name for sphere in spheres for name in sphere.names.values()])
        if not lookup.starts_one_of(line.peek().text, spheres):
            return False
        ratings = self.table.state([self.caster]).actor(self.caster).ratings
        sphere = lookup.pick(
            line, spheres, _UNKNOWN, _UNKNOWN, then=lambda length: [lambda each: bool(ratings[each.key])]
        )
        if sphere.key in self._levels:
            raise Refusal(gettext_noop("%(name)s counts only once in a roll."), name=sphere.name)
        self._levels[sphere.key] = line.number() if line.peek().kind == "number" else ratings[sphere.key] or 1
        return True

    def _spheres(self) -> list[Trait]:
        return self.table.catalog.traits_of(Trait.Kind.SPHERE) if uses_spheres(self.table.game) else []

    def _offer(self) -> None:
        """Offer what could come next, once a space asks for it."""
        if not self.line.text.endswith(" ") or self.targets:
            return
        caster, spell = self.table.state([self.caster]).actor(self.caster), self.spell
        known = [self.table.catalog.traits[trait.key] for trait, _ in spheres_of(self.table.game, caster)]
        names = [] if spell != PLAIN else [saved.name for saved in self.table.sheet(self.caster).spells]
        if spell.spheres and "manner" not in self._typed:
            names += [gettext("vulgar"), gettext("witnessed").split()[-1]]
        names += [sphere.name for sphere in known if sphere.key not in dict(spell.spheres)]
        self.line.offer(names[: lookup.MOST_LISTED])
