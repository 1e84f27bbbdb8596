"""Reading a whole vault into what its notes state. It takes no lock and writes nothing."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from campaign import limits
from campaign.codex.links import pictures_named, resolve
from campaign.codex.viewers import Viewer
from campaign.models import Campaign, Page
from campaign.names import fold, sort_key
from campaign.refusal import Refusal, gettext_noop
from campaign.text.links import LinkTarget, mentions, names_a_picture, parts_of, title_in
from rolls.campaign_file.steps import Steps
from rolls.vault.files import Files, is_note
from rolls.vault.notes import SIGNATURE, VaultNote, digest_of, read_note, split
from rolls.vault.pictures import Pictures
from rolls.vault.shapes.base import Attachments, Context, Shape, StatedRow, Values
from rolls.vault.shapes.kinds import JOURNAL, KINDS, SHAPES, SKIP, SPLIT, kind_named
from rolls.vault.shapes.scenes import clues_in

# By the path of a note, or of a folder with a slash at its end, this gives a kind, SKIP or SPLIT.
Choices = Mapping[str, str]


class ListedNote(NamedTuple):
    """The preview lists every note, even one that gives nothing."""

    title: str
    kind: str
    can_split: bool = False


@dataclass
class Vault:
    context: Context
    choices: Choices
    items: dict[Shape, list[StatedRow]]
    listed: dict[str, ListedNote] = field(default_factory=dict)
    dangling: list[str] = field(default_factory=list)


def reading(campaign: Campaign, files: Files, choices: Choices, *, split_long: bool = False) -> Steps[Vault]:
    """With `split_long`, each note that could be split at its headings is, unless a choice says otherwise."""
    paths = sorted(filter(is_note, files), key=lambda path: (path.count("/"), sort_key(path), path))
    if not paths:
        raise Refusal(gettext_noop("No note was found here. A vault holds files whose names end with .md."))
    context = Context(campaign, Pictures(files))
    shapes = {shape: shape(context) for shape in SHAPES}
    vault, notes = Vault(context, dict(choices), {shape: [] for shape in shapes.values()}), []
    for path in paths:
        with context.noting(VaultNote(path, "")):
            if _chosen(path, choices) == SKIP:
                vault.listed[path] = ListedNote(VaultNote(path, "").name, SKIP)
            else:
                note = read_note(path, files[path].read(limits.NOTE_FILE_MB))
                notes += _sorted_out(vault, note, is_alone=len(paths) == 1, split_long=split_long)
        yield None
    notes.sort(key=lambda each: SHAPES.index(KINDS[each[1]].shape))
    context.pictures.maps = {
        context.pictures.find(one.value("picture"), one.path) for one, kind in notes if kind == "map"
    }
    # These are what the notes answer to, and what they link to.
    names, targets = set[str](), dict[str, LinkTarget]()
    embedded: dict[str, str] = {}
    for done, (note, kind) in enumerate(notes):
        shape, values = shapes[KINDS[kind].shape], {}
        with context.noting(note):
            values = shape.read(note, kind)
            own, _, rest = note.value(SIGNATURE).partition("-")
            source, _, row_key = rest.partition("-")
            vault.items[shape].append(_stated(note.path, kind, values, source, own == note.digest, row_key))
            names.update(parts_of(name).whole for name in _names(values, shape))
        for target in (mention.target for text in texts_in(values) for mention in mentions(text)):
            if not names_a_picture(target):
                targets[target] = targets.get(target) or parts_of(target)
            elif (path := context.pictures.find(target, note.path)) not in embedded:
                if path:
                    embedded[path] = context.picture(note, target)
                elif not pictures_named(campaign, [target]):
                    context.picture(note, target)  # This lists it as missing.
                yield None
        yield done / len(notes)
    vault.items[shapes[Attachments]] += [
        _stated(path, "", {"name": path[-limits.PATH :], "picture": key}) for path, key in embedded.items() if key
    ]
    vault.dangling = _dangling(campaign, names, targets)
    return vault


def _stated(path: str, kind: str, values: Values, *signature: Any) -> StatedRow:
    return StatedRow(path, kind, values, " ".join(map(digest_of, values.items())), *signature)


def in_their_places(files: Files, earlier: set[str]) -> Files:
    """A vault is the same whatever its own folder is called, unless that name says what its notes are.

    A note that is sent again without its folder takes the path that it had, among those of `earlier` imports.
    """
    tops = {path.partition("/")[0] if "/" in path else "" for path in files}
    if len(tops) == 1 and "" not in tops and not kind_named(*tops):
        files = {path.partition("/")[2]: file for path, file in files.items()}
    missing = defaultdict(list)
    for path in earlier - files.keys():
        missing[path.rpartition("/")[2]].append(path)
    moves = {name: paths[0] for name, paths in missing.items() if len(paths) == 1 and name not in earlier}
    return {moves.get(path, path): file for path, file in files.items()}


def _chosen(path: str, choices: Choices) -> str:
    steps = path.split("/")
    folders = ("/".join(steps[:depth]) + "/" for depth in range(len(steps) - 1, 0, -1))
    return next(filter(None, map(choices.get, (path, *folders) if len(steps) > 1 else (path, "/"))), "")


def _sorted_out(vault: Vault, note: VaultNote, *, is_alone: bool, split_long: bool) -> list[tuple[VaultNote, str]]:
    """Return the note with its kind, or its parts with theirs."""
    written = note.value("type")
    if stated := kind_named(written):
        note = replace(note, properties={name: text for name, text in note.properties.items() if name != "type"})
    by_folder = next(filter(None, map(kind_named, reversed(note.path.split("/")[:-1]))), Page.Kind.OTHER.value)
    usual = SKIP if written == JOURNAL else stated or by_folder
    kind = _chosen(note.path, vault.choices) or usual
    # In a long file, a heading such as "NPCs" stands for a folder.
    is_part = not note.digest
    is_folder = is_part and bool(kind_named(note.name))
    parts = split(note) if is_alone or is_part or len(note.body) > limits.NOTES or kind == SPLIT else []
    if parts and (split_long or is_folder) and kind != SKIP and note.path not in vault.choices:
        kind, vault.choices = SPLIT, {**vault.choices, note.path: SPLIT}
    vault.listed[note.path] = ListedNote(note.name, kind if parts or kind != SPLIT else usual, bool(parts))
    if kind != SPLIT or not parts:
        return [] if (kind := vault.listed[note.path].kind) == SKIP else [(note, kind)]
    start, *rest = parts
    found = [(start, usual)] if start.body and usual != SKIP else []
    return found + [each for part in rest for each in _sorted_out(vault, part, is_alone=False, split_long=False)]


def texts_in(values: Values) -> Iterator[str]:
    yield from (value for value in values.values() if isinstance(value, str))
    yield from (clue.text for clue in clues_in(values))


def _names(values: Values, shape: Shape) -> list[str]:
    clues = (clue.title for clue in clues_in(values))
    return [values[shape.titled_by], *values.get("aliases", "").splitlines(), *clues]


def _dangling(campaign: Campaign, names: set[str], targets: dict[str, LinkTarget]) -> list[str]:
    outside = [target for target, parts in targets.items() if parts.stem and names.isdisjoint(parts[:3])]
    here = resolve(Viewer.gm(campaign), outside)
    titles = {fold(title_in(target)): title_in(target) for target in reversed(outside) if target not in here}
    return sorted(titles.values(), key=sort_key)
