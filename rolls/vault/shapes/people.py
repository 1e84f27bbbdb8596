"""A character's note. Its prose is kept as it is written, and the sheet importer reads its figures."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import groupby

from django.db.models import QuerySet
from django.utils.translation import gettext

from campaign import limits, models
from campaign.explain import explain
from campaign.health import LEVELS_FIELDS
from campaign.journal import Recording
from campaign.models import Character
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheet_files import words
from campaign.sheet_files.drafts import Briefing, FileReading, Kept, Misfit, SheetDraft, TextLine
from campaign.sheet_files.exporting import forum
from campaign.sheet_files.formats import read_sheets
from campaign.sheet_files.importing.planner import Planner, SheetFile
from campaign.sheet_files.importing.plans import plan_of, vocabulary_of
from campaign.sheet_files.importing.services import write_sheets
from campaign.sheet_files.notation import is_prose, list_line, read_list_line
from campaign.sheet_files.vocabulary import Vocabulary
from campaign.sheets.sheet import Sheet, sheets_of
from campaign.sheets.values import Hold, values_of
from campaign.text.secrets import is_secret_mark, spans
from rolls.vault.notes import SIGNATURE, Callout, VaultNote, callout, paragraphs, take_callouts, trimmed
from rolls.vault.shapes import callouts
from rolls.vault.shapes.base import Context, Properties, Shape, StatedRow, Values, Verdict, checked, numbered

PLAYER = "pc"
_FIGURES = ("vitality", "max_vitality", "entelechie", "figure", *LEVELS_FIELDS)
# A forum's sheet tells nothing of the GM's, so these fields are properties, under these names.
_SECRET_FIGURES = {"figure": "all-rolls", "soaks": "soaks"}
_TEXTS = ("description", "gm_notes")
# These callouts hold a sheet's lists: the second, the lines for the GM alone.
_LISTS = ("list", "gm-list")
_BULLET = re.compile(r"(?:\A|(?<!\\)\n) *(?:[-*+] +)?")
_RATED = re.compile(r"[\d●•]|[xXoO]{3}")
_LABELLED = re.compile(rf"[:|]|{_RATED.pattern}")
_ARMS_WORDS = words.WEAPONS.spellings | words.READIED_GEAR.spellings
_ARMS = re.compile(rf"^[-#*_> ]*+(?:{'|'.join(sorted(_ARMS_WORDS))})[*_ ]*+(?::|$)", re.IGNORECASE | re.MULTILINE)
_MERE_LABELS = words.HEADINGS | words.JOINERS | _ARMS_WORDS
_SECTION = re.compile(r"^(?=#{1,6} )", re.MULTILINE)
# The importer wants a name, and the note's own could be taken for something else.
_NAME_LINE = "Name: X"
_PLAYED = gettext_noop(
    "This is an NPC's note, and “%(name)s” is played by someone who would read it. "
    "Rename the note, or make it a player character's."
)


class People(Shape):
    model, titled_by = Character, "name"
    most, too_many = limits.CHARACTERS, gettext_noop("A campaign holds at most %(limit)s characters.")

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._sheets: dict[int, Sheet] = {}
        self._paths: dict[str, str] = {}
        for pk, name, aliases in self.rows().filter(is_player=False).values_list("pk", "name", "aliases"):
            context.character_ids[fold(name)] = pk
            self._introduce(name, aliases)

    def rows(self) -> QuerySet[Character]:
        return super().rows().filter(archived=False, copy_of=None)

    def _introduce(self, name: str, aliases: str) -> None:
        for alias in aliases.splitlines():
            self.context.npcs.setdefault(fold(alias), fold(name))
        self.context.npcs[fold(name)] = fold(name)

    def read(self, note: VaultNote, kind: str) -> Values:
        head = self.read_head(note)
        if (first := self._paths.setdefault(fold(head["name"]), note.path)) != note.path:
            raise Refusal(gettext_noop("“%(path)s” is already a character of this name."), path=first)
        spells, rest = take_callouts(note.body, {callouts.SPELL})
        blocks, rest = take_callouts(rest, {"sheet", "fiche"})
        lists, rest = take_callouts(rest, _LISTS)
        asides, rest = take_callouts(rest, {"gm"})
        items, rest = take_callouts(rest, callouts.GEAR)
        self._read_gear(note, items)
        pieces = spans(rest)
        secrets = [
            *(_titled(each.title, each.words) for each in pieces if each.is_secret),
            *(_titled(each.title, each.text) for each in asides),
        ]
        others = note.other_properties({SIGNATURE, *self.properties, *_SECRET_FIGURES.values()})
        description = "".join(each.words for each in pieces if not each.is_secret)
        if blocks:
            figures, *_ = self._read_figures(note, "\n".join(block.text for block in blocks), is_sheet=True)
        else:
            from_properties, *rated = self._read_figures(note, others)
            figures, description, mixed = self._read_figures(note, description)
            figures, others = from_properties | figures, paragraphs(mixed, "\n".join(filter(None, rated)))
        texts = {"description": trimmed(description), "gm_notes": paragraphs(*secrets, others)}
        values = head | {name: checked(Character, name, text) for name, text in texts.items()} | figures
        for name, label in _SECRET_FIGURES.items():
            if name in self._blank_planner.blank_values and (text := note.value(label)):
                values[name] = checked(Character, name, text)
        values |= _by_name([line for each in lists for line in self._read_list(each)])
        for spell in spells:
            with self.context.noting(note, spell.title):
                values |= callouts.read_spell(spell, self.context)
        if kind != PLAYER:
            self._introduce(head["name"], head["aliases"])
        return values

    def _read_gear(self, note: VaultNote, items: list[Callout]) -> None:
        for item in items:
            with self.context.noting(note, item.title):
                if callouts.add_to_catalog(item, self.context):
                    for outdated in ("_vocabulary", "_blank_planner"):
                        vars(self).pop(outdated, None)

    def _read_figures(self, note: VaultNote, text: str, *, is_sheet: bool = False) -> tuple[Values, str, str]:
        """Return the figures that the text gives, its lines that give none, and those that give one and say more."""
        if not (_RATED.search(text) or _ARMS.search(text)):
            return {}, text, ""
        # Sections and sentences with no figure in them would only slow the importer down.
        telling = "".join(map(self._if_telling, _SECTION.split(text)))
        lines = ("" if is_prose(line) and not _LABELLED.search(line) else line for line in telling.split("\n"))
        try:
            reading = read_sheets(
                "\n".join([_NAME_LINE, *lines]).encode(), note.path, self._vocabulary, Briefing(lenient=True)
            )
        except Refusal as refusal:
            self.context.unread.append((note.path, explain(refusal)))
            return {}, text, ""
        draft = max(reading.drafts, key=lambda each: len(_figures(each.values)), default=SheetDraft("", "", {}))
        figures = _figures(draft.values)
        self.context.unread += [(note.path, doubt.why) for doubt in reading.doubts if not doubt.settled]
        if is_sheet:
            self.context.unread += [(note.path, explain(callouts.no_such_trait(label))) for label in reading.unknown]
        self._note_unknown_arms(note, text, reading)
        is_whole = len(reading.drafts) == 1
        while figures:
            try:
                self._blank_planner.arrival(SheetDraft(note.name[: limits.NAME], note.path, figures))
                break
            except Misfit as misfit:
                self.context.unread.append((note.path, explain(misfit)))
                fewer = {name: value for name, value in figures.items() if name != misfit.field}
                figures, is_whole = fewer if len(fewer) < len(figures) else {}, False
        return figures, *self._unrated(text, reading, is_whole=is_whole)

    def _if_telling(self, section: str) -> str:
        """Leave only the heading and the line breaks of a section that can give no figure and names no gear."""
        names = (fold(name) for item in self.context.catalog.gear.values() for name in item.names.values())
        if not section.startswith("#") or _LABELLED.search(section) or any(map(fold(section).__contains__, names)):
            return section
        return section.partition("\n")[0] + "\n" * section.count("\n")

    def _read_list(self, written: Callout) -> Iterator[Kept]:
        headings = self.context.catalog.headings
        named = (key for key, each in headings.items() if fold(written.title) in map(fold, each.names.values()))
        heading = next(named, written.title)
        for entry in filter(str.strip, _BULLET.split(written.text)):
            line = Kept(heading, *read_list_line(entry), gm_only=written.sort == _LISTS[True])
            for name in ("name", "number", "note"):
                checked(models.Line, name, getattr(line, name))
            yield line

    def _unrated(self, text: str, reading: FileReading, *, is_whole: bool) -> tuple[str, str]:
        """Players may be shown a description, so no line that gives a figure stays in it, even an unclear one."""
        lines = dict(enumerate(text.split("\n"), 2))
        rated: defaultdict[int, set[str]] = defaultdict(set)
        for where, fate, said in reading.marks:
            if isinstance(where, TextLine) and where.number in lines and len(said) > 1 and self._is_figure(said[0]):
                rated[where.number] |= _words_in(" ".join(said)) if fate == "read" and is_whole else set()
        kept = {number for number, read in rated.items() if _words_in(lines[number]) - read - _MERE_LABELS}
        for is_table, run in groupby(lines, lambda number: lines[number].startswith("|")):
            if is_table and not rated.keys().isdisjoint(rows := list(run)):
                kept.update(rows)
        unrated = "\n".join(line for number, line in lines.items() if number not in rated and number not in kept)
        return unrated, "\n".join(lines[number] for number in sorted(kept))

    def _is_figure(self, label: str) -> bool:
        meaning = self._vocabulary.meaning(label) or ""
        return meaning.startswith(("value.", "current.", *_FIGURES)) or bool(self._vocabulary.held(label)[0])

    def _note_unknown_arms(self, note: VaultNote, text: str, reading: FileReading) -> None:
        lines = dict(enumerate(text.split("\n"), 2))
        for where, fate, said in reading.marks:
            if fate == "kept" and isinstance(where, TextLine) and _ARMS.match(lines.get(where.number, "")):
                cause = gettext("This campaign has no weapon or armour named “%(name)s”.") % {"name": said[0]}
                self.context.unread.append((note.path, cause))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.context.catalog, {})

    @cached_property
    def _blank_planner(self) -> Planner:
        return self._planner([])

    def _planner(self, present: list[Sheet]) -> Planner:
        return Planner(self.campaign, self.context.catalog, present, SheetFile(b"", as_players=False))

    def held(self, rows: Sequence[Character]) -> list[Values]:
        sheets = sheets_of(rows, self.context.catalog)
        self._sheets |= {sheet.character.pk: sheet for sheet in sheets}
        keys = {heading.pk: key for key, heading in self.context.catalog.headings.items()}
        return [
            self.held_head(sheet.character, *_TEXTS)
            | _figures(values_of(sheet))
            | callouts.held_spells(sheet.spells)
            | _by_name(
                [Kept(keys[each.heading_id], each.name, each.number, each.note, each.gm_only) for each in sheet.lines]
            )
            for sheet in sheets
        ]

    def write(self, row: Character, held: Values) -> tuple[Properties, str]:
        # The first two lines of a forum's sheet give the name and the side, as the note's name and type do here.
        figures = forum.figures_of(self._sheets[row.pk])[2:]
        sheet = callout("sheet", re.sub(r"\[/?[bu]\]", "**", "\n".join(figures)))
        listed = defaultdict(list)
        for line in (value for value in held.values() if isinstance(value, Kept)):
            listed[line.gm_only, line.heading].append(f"- {list_line(line.name, line.number, line.note)}")
        lists = (
            callout(_LISTS[gm_only], "\n".join(lines), self.context.catalog.headings[key].name)
            for (gm_only, key), lines in listed.items()
        )
        items = (callouts.write_gear(item, self.context) for item, _ in self._sheets[row.pk].items)
        spells = (callouts.write_spell(spell, self.context) for spell in self._sheets[row.pk].spells)
        properties = self.write_head(held) | {label: held.get(name) for name, label in _SECRET_FIGURES.items()}
        texts = held["description"], callout("gm", held["gm_notes"])
        return properties, paragraphs(sheet, *items, *lists, *spells, *texts)

    def refusal_of(self, item: StatedRow, row: Character) -> Refusal | None:
        return Refusal(_PLAYED, name=row.name) if row.is_player and item.kind != PLAYER else None

    def arrange(self, verdicts: Sequence[Verdict]) -> None:
        # The party is on every player's page, so only a campaign that has none takes one from a vault.
        self._takes_players = not self.rows().filter(is_player=True).exists()
        catalog = self.context.catalog
        for key, item in catalog.gear.items():
            if item.pk is None and any(each.changes.get(f"gear.{key}", Hold.NONE) != Hold.NONE for each in verdicts):
                item.save()
                catalog.gear_by_id[item.pk] = item

    def save(self, recording: Recording, verdicts: Sequence[Verdict]) -> list[Character]:
        changing = [each for each in verdicts if each.changes]
        planner = self._planner(sheets_of([each.row for each in changing if each.row], self.context.catalog))
        drafts = tuple(map(self._draft, changing))
        arrivals = [planner.arrival(draft) for draft in drafts]
        for verdict, arrival in zip(changing, arrivals, strict=True):
            if arrival.is_new:
                self.fill(arrival.character, self._head(verdict))
        write_sheets(recording, plan_of(planner, FileReading(drafts), arrivals))
        saved = {}
        for verdict, arrival in zip(changing, arrivals, strict=True):
            saved[verdict.item.path] = character = arrival.character
            if (head := self._head(verdict)) and not arrival.is_new:
                self.fill(character, head).save(update_fields=list(head))
            callouts.save_spells(character, verdict.changes)
        rows = [saved.get(each.item.path, each.row) for each in verdicts]
        for verdict, row in zip(verdicts, rows, strict=True):
            if not row.is_player:
                self.context.character_ids[fold(verdict.item.values["name"])] = row.pk
        return rows

    def _draft(self, verdict: Verdict) -> SheetDraft:
        item, row, changes, *_ = verdict
        values = {name: changes[name] for name in _TEXTS if name in changes} | _figures(changes)
        values |= {"is_player": True} if self._takes_players and not row and item.kind == PLAYER else {}
        lines = tuple(line for line in changes.values() if isinstance(line, Kept))
        return SheetDraft(str(row or item.values["name"]), item.path, values, lines)

    def _head(self, verdict: Verdict) -> Values:
        """Return the changes that the sheet importer does not make."""
        names = (*self.properties, "name") if verdict.renames else self.properties
        return {name: verdict.changes[name] for name in names if name in verdict.changes}


def _words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", fold(text)))


def _titled(title: str, text: str) -> str:
    """A title that only says "secret" is not worth keeping in the GM's own notes."""
    return text if not title or (text and is_secret_mark(title)) else f"**{title}**\n{text}"


def _figures(values: Values) -> Values:
    return {
        name: value
        for name, value in values.items()
        if (name in _FIGURES or "." in name) and not isinstance(value, Kept | dict)
    }


def _by_name(lines: Sequence[Kept]) -> Values:
    return dict(zip(numbered("line", (f"{line.heading} {line.name}" for line in lines)), lines, strict=True))
