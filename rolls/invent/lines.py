"""Lines that make up an NPC, a scene, a weapon or armour."""

from django.utils.text import capfirst
from django.utils.translation import gettext

from campaign import limits
from campaign.models import Gear
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from rolls.commands import lookup, options
from rolls.commands.line import NEW, TypedLine, unquoted
from rolls.commands.parser import About, TypedCommand, follows, opens
from rolls.invent import services
from rolls.invent.names import free_names
from rolls.play.table import Table

PLACE_IN_HELP = 72


@opens(reserved=NEW)
def _new(line: TypedLine, table: Table) -> TypedCommand | None:
    """Other features read other things after the same word, and a character's name may start with it."""
    if line.skip("npc", "pnj"):
        return _npc(line, table)
    if not line.skip("scene"):
        return None
    title = unquoted(line.rest())
    about = {"text": title, "swap": services.foresee_scene(table, title, secret=line.secret)}
    return TypedCommand("new-scene", lambda by: services.make_scene(by, title), about)


def _npc(line: TypedLine, table: Table) -> TypedCommand:
    words, figure = line.rest().split(), services.usual_figure(table)
    if words and (bare := options.BARE.fullmatch(fold(words[-1]))):
        if bool(bare["dice"]) != table.rules.actions.counts_successes:
            raise Refusal(gettext_noop("A bare pool of D10s is written 5d, and bare chances on a D20 c14."))
        words, figure = words[:-1], int(bare["dice"] or bare["chances"])
    shown = services.written(table, figure)
    offered = [] if words else free_names(table)[: lookup.MOST_LISTED]
    line.completions = {name: gettext("new npc %(name)s") % {"name": f"{name} {shown}"} for name in offered}
    name = capfirst(unquoted(" ".join(words or offered[:1]))) or ""
    services.foresee_npc(table, name, figure)
    about = {"text": name, "figure": shown}
    return TypedCommand("new-npc", lambda by: services.make_npc(by, name, figure), about)


def new_weapon(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand | None:
    """Read a name and its damage, or the name of a campaign's weapon that the character lacks."""
    sheet, left = table.sheet(keys[0]), len(line.tokens) - line.place
    whole = line.span(left).text if left else ""
    if (known := services.gear_named(table, whole)) and known.is_weapon:
        if lookup.starts_one_of(whole, sheet.weapons):
            return None
        line.place += left
        return _equip(table, keys, services.NewGear(Gear.Kind.WEAPON, known.name))
    words, has_levels = [line.peek(ahead).text for ahead in range(left)], table.rules.has_levels
    starts = (
        ahead
        for ahead in range(1, min(left, limits.NAME))
        if line.peek(ahead).kind == "dice" or (has_levels and services.read_pool(" ".join(words[ahead:])))
    )
    if (length := next(starts, 0)) < lookup.words_in_name(line, sheet.weapons):
        return None
    name = line.span(length).text
    line.place += left if has_levels else length
    worth = " ".join(words[length:]) if has_levels else line.notation()
    return _equip(table, keys, services.NewGear(Gear.Kind.WEAPON, capfirst(name) or "", worth))


@follows("wear", "wears", "porte", "portent")
def _wear(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    words = line.rest().split()
    protection = words.pop() if words[1:] and words[-1].isdecimal() else ""
    return _equip(
        table, keys, services.NewGear(Gear.Kind.ARMOUR, capfirst(unquoted(" ".join(words))) or "", protection)
    )


@follows("note")
def _note(line: TypedLine, table: Table, keys: tuple[str, ...]) -> TypedCommand:
    if keys[1:]:
        raise Refusal(gettext_noop("A note is about one character."))
    jotted = line.rest()
    services.noted(table.sheet(keys[0]).character.gm_notes, jotted, limits.NOTES)
    about = {"people": lookup.people(table, keys), "text": jotted}
    return TypedCommand("jot", lambda by: services.note_on_character(by, keys[0], jotted), about)


def _equip(table: Table, keys: tuple[str, ...], item: services.NewGear) -> TypedCommand:
    gear = services.foresee_gear(table, keys, item)
    about: About = {"people": lookup.people(table, keys), "text": gear.name, "worth": services.worth_of(gear)}
    about |= {"is_weapon": gear.is_weapon, "is_new": gear.pk is None, "pool": services.pool_of(table, gear)}
    about["skill"] = gear.skill
    return TypedCommand("equip", lambda by: services.equip(by, keys, item), about, template="invent/lines.html")


def offer(line: TypedLine, table: Table) -> tuple[str, str] | None:
    """Return a label and a line that would make what this refused line names. The GM has still to choose it."""
    if not line.unknown or not (name := capfirst(line.unknown[1].text) or "")[:1].isalpha():
        return None
    what, token = line.unknown
    if what == "scene":
        return gettext("New scene “%(name)s”") % {"name": name}, gettext("new scene %(name)s") % {"name": name}
    if what == "character":
        typed = f"{name} {services.written(table, services.usual_figure(table))}"
        return gettext("New NPC “%(name)s”") % {"name": name}, gettext("new npc %(name)s") % {"name": typed}
    name = capfirst(line.text[token.start :].partition("#")[0].strip()) or ""
    weapons = (gear for gear in table.catalog.gear.values() if gear.is_weapon and not gear.retired)
    known = next((gear for gear in weapons if lookup.starts_one_of(name, [gear])), None)
    weapon = f"{known.name} {known.dice}" if known else f"{name} 1d6"
    if table.rules.has_levels:
        size, adds_strength, _ = known.damage_pool if known else (1, True, "")
        weapon = f"{known.name if known else name} " + (f"+{size}" if adds_strength else f"{size}d")
    return gettext("Give “%(name)s”") % {"name": weapon}, line.text[: token.start] + weapon
