"""A shape ties one model to the notes that stand for its rows. Both sides are read as the same flat values."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext

from campaign import limits
from campaign.explain import explain
from campaign.journal import Recording
from campaign.models import Attachment, Campaign
from campaign.models.declarations import field_of
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.sheets.catalog import Catalog
from campaign.sheets.new_campaign import starter_gear, starter_traits
from campaign.text.links import link_to
from rolls.vault.notes import SIGNATURE, VaultNote, callout, paragraphs, trimmed
from rolls.vault.pictures import Pictures

# A picture is given by its key. A name with a dot in it is no field of the model, and its shape deals with it.
Values = dict[str, Any]
Properties = dict[str, object]
State = Literal["new", "changed", "contested", "same"]


@dataclass
class Context:
    """The shapes share this for the length of one import or export."""

    campaign: Campaign
    pictures: Pictures = field(default_factory=lambda: Pictures({}))
    # Each says what was not read, with the path of its file.
    unread: list[tuple[str, str]] = field(default_factory=list)
    # An export notes here the keys of the pictures that it names.
    named_pictures: set[str] = field(default_factory=set)
    # By its key, this gives the path of each picture that an export writes under a name of its own.
    picture_paths: dict[str, str] = field(default_factory=dict)
    # By each folded name and alias, it gives the folded name of an NPC of the vault or of the campaign.
    npcs: dict[str, str] = field(default_factory=dict)
    # By the folded name in the vault, it gives the id of each character that the import has saved or met.
    character_ids: dict[str, int] = field(default_factory=dict)

    @cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.campaign)

    @cached_property
    def starter_gear(self) -> set[tuple[str, str]]:
        """Every campaign of this system starts with the items of these keys and names."""
        return {(each.key, each.name) for each in starter_gear(self.campaign, starter_traits(self.campaign))}

    @cached_property
    def picture_ids(self) -> dict[str, int]:
        return dict(self.campaign.pictures.values_list("key", "pk"))

    @contextmanager
    def noting(self, note: VaultNote, part: str = "") -> Iterator[None]:
        """A refusal of a note, or of a part of it, is listed, and the rest is still read."""
        try:
            yield
        except Refusal as refusal:
            self.unread.append((note.path, explain(about(part, explain(refusal)) if part else refusal)))

    def picture(self, note: VaultNote, target: str) -> str:
        """Return the key of the picture that a note names, or say why there is none."""
        with self.noting(note, target):
            if path := self.pictures.find(target, note.path):
                return self.pictures.key_of(path)
            raise Refusal(gettext_noop("This picture is not in the vault."))
        return ""

    def link_to_picture(self, key: str) -> str:
        if key in self.picture_paths:
            return link_to(self.picture_paths[key])
        self.named_pictures.add(key)
        return link_to(picture_name(key))


class StatedRow(NamedTuple):
    """This is one row, as the vault states it."""

    path: str
    kind: str
    values: Values
    # There is one for each value, so that the next import knows which have changed.
    digests: str
    # For a note that Paravent exported, this is the digest of the row that it was written from.
    exported_from: str = ""
    is_as_exported: bool = False
    row_key: str = ""


class Verdict(NamedTuple):
    """An import makes these `changes` to a row, or makes the row if there is none."""

    item: StatedRow
    row: Any
    changes: Values
    # It is "contested" if the changes would replace something that was written or edited here.
    state: State
    held: Values = {}
    renames: bool = False
    # By the name of a value that is new to the row, this gives the id of the clue or room that it already is.
    moved_in: Mapping[str, int] = {}


class Shape:
    model: ClassVar[Any]
    # This field holds a row's title.
    titled_by: ClassVar[str] = "title"
    # A campaign holds at most this many rows, and says so in these words.
    most: ClassVar[int]
    too_many: ClassVar[str]
    # The note's properties of these names are read. The others are kept as text, for the GM alone.
    properties: ClassVar[tuple[str, ...]] = ("aliases", "picture")

    def __init__(self, context: Context) -> None:
        self.context, self.campaign = context, context.campaign

    def rows(self) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.filter(campaign=self.campaign).select_related("picture")
        return rows.order_by("pk")

    def read(self, note: VaultNote, kind: str) -> Values:
        """Return what the note states, or refuse it."""
        raise NotImplementedError

    def held(self, rows: Sequence[Any]) -> list[Values]:
        """Return what each row holds, in the terms of `read`."""
        raise NotImplementedError

    def write(self, row: Any, held: Values) -> tuple[Properties, str]:
        """Return the properties and the body of the row's note."""
        raise NotImplementedError

    def parts_of(self, row: Any) -> dict[str, Any]:
        """Return the clues or the rooms of a row, by the names of their values."""
        return {}

    def refusal_of(self, item: StatedRow, row: Any) -> Refusal | None:
        """Say why this note must not be written to this row, whatever the GM ticks."""
        return None

    def arrange(self, verdicts: Sequence[Verdict]) -> None:
        """Settle what depends on all the rows together, before the first of them is saved."""

    def save(self, recording: Recording, verdicts: Sequence[Verdict]) -> list[Any]:
        """Carry out some of the verdicts, which may change nothing, and return their rows."""
        rows = [
            self.save_row(each.row, each.changes) if each.row else self.fill(self.new_row(each.item), each.changes)
            for each in verdicts
        ]
        self.model.objects.bulk_create([row for row in rows if row.pk is None])
        return rows

    def new_row(self, item: StatedRow) -> Any:
        return self.model(campaign=self.campaign)

    def save_row(self, row: Any, changes: Values) -> Any:
        if changes:
            self.fill(row, changes).save()
        return row

    def fill(self, row: Any, values: Values) -> Any:
        for name, value in values.items():
            if name == "picture":
                row.picture_id = self.context.picture_ids.get(value)
            elif "." not in name:
                setattr(row, name, value)
        return row

    def read_head(self, note: VaultNote) -> Values:
        """Read the title, the aliases and the picture. A name too long for a title is still found by links."""
        if not note.name:
            raise Refusal(gettext_noop("This file has no name."))
        head = {self.titled_by: note.name[: limits.NAME].strip()}
        if "aliases" in self.properties:
            aliases = [*note.values("aliases"), *[note.name] * (len(note.name) > limits.NAME)]
            head["aliases"] = checked(self.model, "aliases", "\n".join(dict.fromkeys(aliases)))
        if (target := note.value("picture")) and (key := self.context.picture(note, target)):
            head["picture"] = key
        return head

    def with_other_properties(self, note: VaultNote, text: str, *read: str) -> str:
        return paragraphs(text, callout("gm", note.other_properties({SIGNATURE, *self.properties, *read})))

    def held_head(self, row: Any, *texts: str) -> Values:
        head = {self.titled_by: str(row), "picture": row.picture.key if row.picture else ""}
        names = [*texts, "aliases"] if "aliases" in self.properties else texts
        return head | {name: trimmed(getattr(row, name).replace("\r\n", "\n")) for name in names}

    def write_head(self, held: Values) -> Properties:
        picture = held["picture"] and self.context.link_to_picture(held["picture"])
        return {"aliases": held.get("aliases", "").splitlines(), "picture": picture}


class Attachments(Shape):
    """These are the pictures that texts embed. They are files, and have no note."""

    model, titled_by = Attachment, "name"
    most, too_many = limits.PICTURES, gettext_noop("A campaign holds at most %(limit)s pictures.")
    properties = ()

    def held(self, rows: Sequence[Attachment]) -> list[Values]:
        return [self.held_head(row) for row in rows]


def picture_name(key: str) -> str:
    return f"{key[:16]}.webp"


def about(where: object, problem: str) -> Refusal:
    return Refusal(gettext_noop("%(where)s: %(problem)s"), where=where, problem=problem)


def checked(model: Any, name: str, value: object) -> Any:
    """Return the value as the model's field holds it, or refuse it in the field's own words."""
    model_field = field_of(model, name)
    label = capfirst(model_field.verbose_name)
    if isinstance(value, str) and model_field.max_length and len(value) > model_field.max_length:
        raise about(label, gettext("This is longer than %(limit)s characters.") % {"limit": model_field.max_length})
    try:
        return model_field.clean(value, None)
    except ValidationError as error:
        raise about(label, " ".join(error.messages)) from None


def numbered(prefix: str, titles: Iterable[str]) -> Iterator[str]:
    """Yield a value's name for each title, so that namesakes are told apart by their order."""
    seen = Counter[str]()
    for title in map(fold, titles):
        seen[title] += 1
        yield f"{prefix}.{seen[title]}.{title}"
