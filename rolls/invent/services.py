"""What the GM makes up during play, each thing in one entry. A `foresee` refuses whatever its service would."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from campaign import dice, journal, limits
from campaign.health import DamageKind, DamagePool
from campaign.journal.recorder import require_open, write_lock
from campaign.journal.revisions import Revision
from campaign.lists.services import holds_belongings
from campaign.models import Gear, Line, Role, Scene, Trait
from campaign.models.facts import Facts, Group
from campaign.models.gear import BARE_HANDS
from campaign.names import fold
from campaign.refusal import NAME_TAKEN, Refusal, gettext_noop
from campaign.sheets.rows import write_sheet
from campaign.sheets.services import SheetEdit, edit_sheet, find_character, require_room
from campaign.sheets.sheet import Sheet
from campaign.sheets.tags import pool_words
from campaign.sheets.validation import field_problems, require
from campaign.sheets.values import Hold, blank_sheet
from campaign.stored import Names, Phrase, Who, require_name
from rolls.commands.line import DAMAGE_KINDS
from rolls.play.table import Table
from rolls.scenes import stage
from rolls.scenes.services import edit_scene, find_scene

_POOL = re.compile(r"(?P<strength>(?:(?:force|for|strength|str) ?)?\+ ?)?(?P<dice>[0-9]{1,3}) ?(?:d|d10|des?|dice)?")


class Equipped(Facts):
    KIND, GROUP = "equipment", Group.UPKEEP

    bearers: tuple[Who, ...]
    gear: Names
    # These are a weapon's damage dice, or the protection of armour.
    worth: Phrase
    # Under health levels a weapon deals this instead.
    pool: DamagePool | None = None


@dataclass(frozen=True)
class NewGear:
    """A weapon or a piece of armour, as the GM describes it. With no `worth`, it is one that the campaign has."""

    kind: str
    name: str
    worth: str = ""


def usual_figure(table: Table) -> int:
    return 5 if table.rules.actions.counts_successes else 12


def written(table: Table, figure: int) -> str:
    return f"{figure}d" if table.rules.actions.counts_successes else f"c{figure}"


def foresee_npc(table: Table, name: str, figure: int) -> None:
    require_name(name)
    if fold(name) in map(fold, table.names.values()):
        raise Refusal(NAME_TAKEN, name=name)
    if not 1 <= figure <= limits.RATING:
        raise Refusal(gettext_noop("An NPC's dice or chances go from 1 to %(limit)s."), limit=limits.RATING)
    require_room(table.campaign)


def make_npc(
    author: journal.Author, name: str, figure: int, weapon: NewGear | None = None, vitality: int | None = None
) -> None:
    """It joins the playing scene and its cast. Made in secret, it is hidden."""
    with journal.record(author) as recording:
        table = Table(author.campaign)
        foresee_npc(table, name, figure)
        sheet = blank_sheet(author.campaign, is_player=False)
        full = vitality or sheet.character.max_vitality
        write_sheet(sheet, {"name": name, "figure": figure, "hidden": author.secret, "max_vitality": full})
        if table.scene:
            Role.objects.create(scene=table.scene, character=sheet.character)
        if weapon and (weapon.name or weapon.worth):
            _give(table, [sheet.key], weapon)
        recording.facts = SheetEdit(action="created", character=sheet.character.who)


def foresee_scene(table: Table, title: str, *, secret: bool) -> stage.Swap:
    require_name(title)
    require_open(secret)
    if table.campaign.scenes.count() >= limits.SCENES:
        raise Refusal(gettext_noop("A campaign holds at most %(limit)s scenes."), limit=limits.SCENES)
    return stage.swap_for(table, Scene(title=title))


def make_scene(author: journal.Author, title: str, text: str = "") -> None:
    """It is played at once. It takes the place in the list of the scene that it interrupts, so the next stays next."""
    with journal.record(author) as recording:
        table = Table(author.campaign)
        foresee_scene(table, title, secret=author.secret)
        latest = table.scene or author.campaign.scenes.filter(status=Scene.Status.PLAYED).last()
        scene = Scene.objects.create(
            campaign=author.campaign,
            title=title,
            players_text=text,
            order=latest.order if latest else 0,
            improvised=True,
        )
        stage.begin(recording, table, stage.swap_for(table, scene))


def noted(text: str, jotted: str, limit: int) -> str:
    """Return the GM's text with one more paragraph."""
    if not jotted:
        raise Refusal(gettext_noop("The note is empty."))
    if len(longer := f"{text.rstrip()}\n\n{jotted}".lstrip("\n")) > limit:
        raise Refusal(gettext_noop("These notes would be longer than %(limit)s characters."), limit=limit)
    return longer


def note_on_character(author: journal.Author, key: str, jotted: str) -> None:
    with write_lock(author.campaign):
        notes = find_character(author.campaign, key).gm_notes
        edit_sheet(author, key, {"gm_notes": noted(notes, jotted, limits.NOTES)})


def note_on_scene(author: journal.Author, key: str, jotted: str) -> None:
    with write_lock(author.campaign):
        text = find_scene(author.campaign, key).gm_text
        edit_scene(author, key, Revision({"gm_text": noted(text, jotted, limits.PAGE_TEXT)}))


def worth_of(gear: Gear) -> str:
    return gear.dice if gear.is_weapon else str(gear.protection)


def pool_of(table: Table, gear: Gear) -> DamagePool | None:
    return gear.damage_pool if gear.is_weapon and table.rules.has_levels else None


def in_force(table: Table, gear: Gear) -> str:
    """Return its damage or protection in words, by the rules that the table plays."""
    return pool_words(pool) if (pool := pool_of(table, gear)) else worth_of(gear)


def read_pool(text: str, kind: DamageKind = "lethal") -> DamagePool | None:
    """Read `4`, `4d` or `+2`, which adds to Strength. It deals this `kind`, unless another follows."""
    words = fold(text).split()
    if named := next((each for each, french in DAMAGE_KINDS.items() if words and words[-1] in (each, *french)), None):
        words, kind = words[:-1], named
    found = _POOL.fullmatch(" ".join(words))
    return DamagePool(int(found["dice"]), bool(found["strength"]), kind) if found else None


def gear_named(table: Table, name: str) -> Gear | None:
    in_use = (gear for gear in table.catalog.gear.values() if not gear.retired)
    return next((gear for gear in in_use if fold(name) in map(fold, gear.names.values())), None)


def foresee_gear(table: Table, keys: Sequence[str], item: NewGear) -> Gear:
    """Return the campaign's gear of this name, or else a new one that is not saved yet."""
    require_name(item.name)
    known = gear_named(table, item.name)
    gear = _described(table, item, known, table.sheet(keys[0])) if item.worth or not known else known
    if known and (
        known.key == BARE_HANDS or (known.kind, in_force(table, known)) != (item.kind, in_force(table, gear))
    ):
        message = gettext_noop("The campaign already has “%(name)s” (%(worth)s). Take it as it is, or rename yours.")
        raise Refusal(message, name=known.name, worth=in_force(table, known))
    if not known:
        table.catalog.require_room_for_gear()
    sheets = table.sheets(keys)
    if known and all((known, True) in sheet.items for sheet in sheets):
        raise Refusal(gettext_noop("%(name)s already has one: %(gear)s."), name=sheets[0].name, gear=known.name)
    return known or gear


def _described(table: Table, item: NewGear, known: Gear | None, bearer: Sheet) -> Gear:
    gear = Gear(campaign=table.campaign, kind=item.kind, name_fr=item.name, name_en=item.name)
    gear.skill = _skill_for(bearer) if gear.is_weapon else None
    if gear.is_weapon and table.rules.has_levels:
        _give_pool(table, gear, item.worth, known)
    elif gear.is_weapon:
        if not item.worth:
            raise Refusal(gettext_noop("A weapon needs damage dice, such as 2D6-1."))
        gear.dice = str(dice.parse(item.worth))
    elif item.worth.isdecimal() and int(item.worth) <= limits.RATING:
        gear.protection = int(item.worth)
    else:
        raise Refusal(gettext_noop("Armour needs a protection, from 0 to %(limit)s."), limit=limits.RATING)
    require(field_problems(gear))
    return gear


def _skill_for(bearer: Sheet) -> Trait | None:
    """Return the skill of close combat that the bearer knows best, and at a tie the knife's."""
    catalog = bearer.catalog
    used = (
        catalog.trait_by_id[each.skill_id] for each in catalog.gear.values() if each.skill_id and not each.unparriable
    )
    known = [skill for skill in used if not skill.retired and bearer.score(skill).value]
    return max([catalog.close_combat_skill, *known], key=lambda skill: bearer.score(skill).value if skill else 0)


def _give_pool(table: Table, gear: Gear, worth: str, known: Gear | None) -> None:
    """A weapon that owes nothing to Strength is shot, as the campaign's first gun is."""
    pool = read_pool(worth, known.damage_pool.kind if known else "lethal")
    if not (pool and (pool.dice or pool.adds_strength) and pool.dice <= limits.DICE):
        message = gettext_noop("Under health levels, damage is a pool of up to %(limit)s: 4d, or +2 for Strength + 2.")
        raise Refusal(message, limit=limits.DICE)
    gear.pool, gear.adds_strength, gear.damage_kind = pool
    gear.dice = pool.as_dice
    guns = (each for each in table.catalog.gear.values() if each.unparriable and not each.retired)
    if not pool.adds_strength and (gun := next(guns, None)):
        gear.skill_id, gear.unparriable = gun.skill_id, True


def equip(author: journal.Author, keys: Sequence[str], item: NewGear) -> None:
    """The GM says what they had all along, so it takes no action in a fight."""
    with journal.record(author) as recording:
        table = Table(author.campaign)
        gear = _give(table, keys, item)
        bearers = tuple(sheet.character.who for sheet in table.sheets(keys))
        recording.facts = Equipped(
            bearers=bearers, gear=Names(**gear.names), worth=worth_of(gear), pool=pool_of(table, gear)
        )


def _listed_as_belonging(sheet: Sheet, gear: Gear) -> Line | None:
    names = set(map(fold, gear.names.values()))
    lines = (line for heading, lines in sheet.lists() if holds_belongings(heading) for line in lines)
    return next((line for line in lines if fold(line.name) in names and line.number != 0), None)


def _give(table: Table, keys: Sequence[str], item: NewGear) -> Gear:
    gear = foresee_gear(table, keys, item)
    if gear.pk is None:
        gear.save()
    for sheet in Table(table.campaign).sheets(keys):
        write_sheet(sheet, {f"gear.{gear.key}": Hold.READIED})
        # It would otherwise be on the sheet twice. A line that says more than its name and its dice is kept.
        if (
            (line := _listed_as_belonging(sheet, gear))
            and line.number in (None, 1)
            and fold(line.note) in ("", fold(gear.dice))
        ):
            line.delete()
    return gear
