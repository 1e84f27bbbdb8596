"""A newcomer may paste a sheet in place of tapping its dots."""

from django.utils.translation import gettext

from campaign import limits
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import words
from campaign.sheet_files.drafts import Briefing, FileReading
from campaign.sheet_files.formats import read_sheets
from campaign.sheet_files.vocabulary import Vocabulary
from campaign.sheets.catalog import Catalog
from campaign.sheets.tags import field_word
from rolls.session_zero.making import ROTES, WISHED, Jotted, Making

_BACKGROUNDS = words.Word(
    "Avatar",
    "Avatar",
    "allies, arcane, contacts, destiny, destin, destinée, dream, rêve, fame, renommée, influence, library, "
    "bibliothèque, mentor, node, nœud, resources, ressources, sanctum, sanctuaire, status, statut",
).spellings
_SPELLS = words.ROTES.spellings | {"sorts", "spells"}


def pasted_over(making: Making, text: str) -> tuple[Making, list[str]]:
    """Return the character that the text gives, and what of it was not taken. Only an unstated name is kept."""
    reading = _read(text, making.table.catalog)
    if not reading.drafts:
        reading = _read(f"Name: {making.values['name']}\n{text}", making.table.catalog)
    if len(reading.drafts) != 1:
        raise Refusal(gettext_noop("Paste the sheet of one character, with its name and its traits."))
    draft = reading.drafts[0]
    notes = [draft.values.get("gm_notes"), *(str(line) for line in draft.lines if line.gm_only)]
    values = draft.values | {"gm_notes": "\n".join(filter(None, notes))[: limits.NOTES]}
    lines = [Jotted(line.heading, line.name, line.number, line.note) for line in draft.lines if not line.gm_only]
    # In a game with no spheres, a spell is known by its list alone.
    is_plain = not any(scale.sort == "sphere" for scale in making.scales)
    spells: dict[str, dict[str, int]] = {
        line.name: {} for line in lines if is_plain and fold(line.heading) in _SPELLS
    } | draft.rotes
    rotes = {fold(line.name): [line.name, spells[line.name], line.note] for line in lines if line.name in spells}
    lines = [_filed(line, making) for line in lines if line.name not in spells]
    values |= {ROTES: list(rotes.values())[: limits.SPELLS], WISHED: values.get("max_vitality")}
    pasted = Making(making.table, values, lines)
    if not any(scale.key in values for scale in pasted.scales):
        raise Refusal(gettext_noop("No trait of this game was found in that text. Write lines such as “Strength: 3”."))
    missed = [*(doubt.why for doubt in reading.doubts if not doubt.settled), *map(str, reading.unread)]
    if left_to_gm := _names(making.table.catalog, [name for name in values if name not in pasted.values]):
        missed.append(gettext("The GM sets these: %(names)s.") % {"names": ", ".join(left_to_gm)})
    strays = [new.name for old, new in zip(lines, pasted.lines, strict=False) if old != new]
    traits = {scale.name for scale in pasted.scales}
    for are_traits, message in (
        (True, gettext("Only a skill has a speciality. Those of %(names)s are kept under %(list)s.")),
        (False, gettext("This game has no list for these, so they are under %(list)s: %(names)s.")),
    ):
        if names := [name for name in strays if (name in traits) == are_traits]:
            missed.append(message % {"names": ", ".join(names), "list": pasted.headings[0].name})
    return pasted, missed


def _filed(line: Jotted, making: Making) -> Jotted:
    """A usual background that is rated under no list of the game is one of its backgrounds, and counts as such."""
    lists = {heading.key for heading in making.headings} - {words.IDENTITY}
    is_stray = line.number is not None and line.heading not in lists and fold(line.name) in _BACKGROUNDS
    return line._replace(heading=words.BACKGROUNDS) if is_stray and words.BACKGROUNDS in lists else line


def _read(text: str, catalog: Catalog) -> FileReading:
    """The campaign's gear is left out, since its names are not a newcomer's to know. Weapons wait as belongings."""
    vocabulary = Vocabulary.of(catalog.traits.values(), [], catalog.usual_vitality, headings=catalog.headings.values())
    return read_sheets(text.encode(), gettext("pasted text"), vocabulary, Briefing(lenient=True))


def _names(catalog: Catalog, left_out: list[str]) -> list[str]:
    """Return the gauges among these values, and vitality. Willpower simply starts full."""
    keys = {name.partition(".")[2] for name in left_out if name != "current.willpower"}
    gauges = [trait.name for trait in catalog.gauges if trait.key in keys]
    return gauges + [field_word("vitality")] * ("max_vitality" in left_out)
