"""A scene's note holds its two texts, its cast and its clues. A clue that belongs to no scene has a note of its own."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

from django.db.models import Max, QuerySet, prefetch_related_objects
from django.utils.translation import gettext

from campaign import limits
from campaign.explain import explain
from campaign.journal import Recording
from campaign.models import Clue, Role, Scene
from campaign.models.scenes import CLUE_TRAITS
from campaign.names import fold
from campaign.refusal import Refusal, gettext_noop
from campaign.text.links import link_to, mentions, names_a_picture, title_in
from rolls.play.table import Table
from rolls.vault.notes import Callout, VaultNote, callout, paragraphs, take_callouts, title_and_aside, trimmed
from rolls.vault.shapes.base import Context, Properties, Shape, StatedRow, Values, Verdict, about, checked, numbered

CLUE, CAST, ORDER = "clue", "scene.cast", "scene.order"
_ROLL_OF_CLUE = "handout.roll"
_READ_ALOUD = {"read-aloud", "readaloud", "read aloud", "a lire", "lecture"}
_CLUES = {CLUE, "indice"}
_BRACKETED = re.compile(r"(?P<title>.*\S) *\((?P<roll>(?:[^()]|\([^()]*\))+)\)")
_ROLL = re.compile(r"(?P<traits>.+?)(?: *@ *(?P<difficulty>[-+]?\d{1,3}))?(?: *[,;] *(?P<needed>\d{1,3})\b[^,;]*)?")
_EMBED = re.compile(r"!\[\[[^\[\]]*\]\]|!\[[^\[\]]*\]\([^()]*\)")
_GM_NOTE = re.compile(r"^> ?\[!gm\][+-]? *(?P<note>.*+(?:\n>(?! ?\[!).*+)*+)\Z", re.IGNORECASE | re.MULTILINE)


class ClueRoll(NamedTuple):
    traits: tuple[str, ...] = ()
    difficulty: int | None = None
    needed: int = 0


class StatedClue(NamedTuple):
    title: str
    text: str
    picture: str
    roll: ClueRoll


class _WithClues(Shape):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        rolled = [trait for kind in ("attribute", "skill") for trait in context.catalog.traits_of(kind)]
        self._traits = {fold(name): trait.key for trait in rolled for name in trait.names.values()}

    def read_roll(self, written: str) -> ClueRoll:
        """Read `Intelligence + Medicine @7, 1`."""
        found = _ROLL.fullmatch(written.replace("−", "-").replace("\xa0", " ").strip())
        names = found["traits"].split("+") if found else [written]
        if unknown := [name.strip() for name in names if fold(name) not in self._traits]:
            raise Refusal(gettext_noop("This campaign has no attribute or skill named “%(name)s”."), name=unknown[0])
        assert found
        keys = tuple(dict.fromkeys(self._traits[fold(name)] for name in names))
        if len(keys) > len(CLUE_TRAITS):
            raise Refusal(gettext_noop("A clue's roll adds up at most %(limit)s traits."), limit=len(CLUE_TRAITS))
        difficulty = None if found["difficulty"] is None else int(found["difficulty"])
        lowest, highest = self._difficulties
        if difficulty is not None and not lowest <= difficulty <= highest:
            message = gettext_noop("A clue's difficulty goes from %(lowest)s to %(highest)s.")
            raise Refusal(message, lowest=lowest, highest=highest)
        return ClueRoll(keys, difficulty, checked(Clue, "needed", found["needed"] or 0))

    @cached_property
    def _difficulties(self) -> tuple[int, int]:
        system = Table(self.campaign).rules.actions
        if system.counts_successes:
            return min(system.difficulties), max(system.difficulties)
        return -limits.MODIFIER, limits.MODIFIER

    def fill(self, row: Any, values: Values) -> Any:
        if roll := values.get(_ROLL_OF_CLUE):
            traits = zip_longest(CLUE_TRAITS, (self.context.catalog.traits[key] for key in roll.traits))
            values = values | dict(traits) | {"difficulty": roll.difficulty, "needed": roll.needed}
        return super().fill(row, values | (_apart(values["text"]) if "text" in values else {}))

    def held_roll(self, clue: Clue) -> ClueRoll:
        keys = tuple(self.context.catalog.trait_by_id[pk].key for pk in clue.trait_ids)
        return ClueRoll(keys, clue.difficulty, clue.needed) if keys else ClueRoll()

    def write_roll(self, roll: ClueRoll) -> str:
        traits = " + ".join(self.context.catalog.traits[key].name for key in roll.traits)
        difficulty = "" if roll.difficulty is None else f" @{roll.difficulty}"
        return traits + difficulty + (f", {roll.needed}" if roll.needed else "")


class Handouts(_WithClues):
    model, most = Clue, limits.HANDOUTS
    too_many = gettext_noop("A campaign holds at most %(limit)s clues outside its scenes.")
    properties = ("picture", "roll")

    def rows(self) -> QuerySet[Clue]:
        return super().rows().filter(scene=None)

    def read(self, note: VaultNote, kind: str) -> Values:
        text = _checked_text(self.with_other_properties(note, note.body))
        roll = {_ROLL_OF_CLUE: self.read_roll(written)} if (written := note.value("roll")) else {}
        return self.read_head(note) | {"text": text} | roll

    def held(self, rows: Sequence[Clue]) -> list[Values]:
        return [self.held_head(row) | {"text": _with_note(row), _ROLL_OF_CLUE: self.held_roll(row)} for row in rows]

    def write(self, row: Clue, held: Values) -> tuple[Properties, str]:
        return self.write_head(held) | {"roll": self.write_roll(held[_ROLL_OF_CLUE])}, held["text"]


class Scenes(_WithClues):
    model, most, too_many = Scene, limits.SCENES, gettext_noop("A campaign holds at most %(limit)s scenes.")
    properties = (*Shape.properties, "order", "npcs", "players-title")

    def rows(self) -> QuerySet[Scene]:
        return super().rows().order_by("order", "pk")

    def read(self, note: VaultNote, kind: str) -> Values:
        spoken, rest = take_callouts(note.body, _READ_ALOUD, even_under_titles=False)
        callouts, rest = take_callouts(rest, _CLUES)
        if len(callouts) > limits.CLUES:
            raise Refusal(gettext_noop("A scene holds at most %(limit)s clues."), limit=limits.CLUES)
        clues = [self._read_clue(note, each) for each in callouts]
        players_text = paragraphs(*(each.text or each.title for each in spoken))
        return {
            **self.read_head(note),
            **_told(checked(Scene, "players_title", " ".join(", ".join(note.values("players-title")).split()))),
            "players_text": checked(Scene, "players_text", players_text),
            "gm_text": checked(Scene, "gm_text", self.with_other_properties(note, rest)),
            CAST: self._read_cast(note),
            ORDER: float(order) if re.fullmatch(r"-?\d{1,9}(?:\.\d{1,9})?", order := note.value("order")) else None,
            **dict(zip(numbered(CLUE, (clue.title for clue in clues)), clues, strict=True)),
        }

    def _read_cast(self, note: VaultNote) -> list[str]:
        cast, npcs = set(), self.context.npcs
        for value in note.values("npcs"):
            for name in [value] if fold(value) in npcs else value.split(","):
                if found := npcs.get(fold(name)) or npcs.get(fold(title_in(name.strip(" []").partition("|")[0]))):
                    cast.add(found)
                else:
                    self.context.unread.append((note.path, gettext("No NPC is named “%(name)s”.") % {"name": name}))
        return sorted(cast)

    def _read_clue(self, note: VaultNote, written: Callout) -> StatedClue:
        (title, aside), text, roll, picture = title_and_aside(written.title), written.text, ClueRoll(), ""
        if bracketed := _BRACKETED.fullmatch(title[: limits.COMMAND]):
            try:
                title, roll = bracketed["title"], self.read_roll(bracketed["roll"])
            except Refusal as refusal:
                # Brackets with no sign of a roll in them are part of the title.
                if re.search(r"[+@]|[,;] *\d", bracketed["roll"]):
                    title = bracketed["title"]
                    cause = f"{explain(refusal)} {gettext('The clue comes in with no roll.')}"
                    self.context.unread.append((note.path, explain(about(written.title, cause))))
        first, _, rest = text.partition("\n")
        embeds = [each.target for each in mentions(first)] if _EMBED.fullmatch(first.strip()) else []
        if embeds and names_a_picture(embeds[0]) and (picture := self.context.picture(note, embeds[0])):
            text = trimmed(rest)
        if len(title) > limits.NAME:
            title, text = f"{title[: limits.NAME - 1]}…", paragraphs(title, text)
        return StatedClue(title or gettext("Clue"), _checked_text(paragraphs(aside, text)), picture, roll)

    def held(self, rows: Sequence[Scene]) -> list[Values]:
        prefetch_related_objects(rows, "clues__picture", "roles__character")
        places = {pk: float(place) for place, pk in enumerate(self.rows().values_list("pk", flat=True), 1)}
        return [
            {
                **self.held_head(row, "players_text", "gm_text"),
                **_told(row.players_title),
                CAST: sorted(fold(role.character.name) for role in row.roles.all()),
                ORDER: places[row.pk],
                **{name: self._held_clue(clue) for name, clue in self.parts_of(row).items()},
            }
            for row in rows
        ]

    def parts_of(self, row: Scene) -> dict[str, Clue]:
        clues = list(row.clues.all())
        return dict(zip(numbered(CLUE, map(str, clues)), clues, strict=True))

    def _held_clue(self, clue: Clue) -> StatedClue:
        return StatedClue(clue.title, _with_note(clue), clue.picture.key if clue.picture else "", self.held_roll(clue))

    def write(self, row: Scene, held: Values) -> tuple[Properties, str]:
        cast = sorted(link_to(role.character.name) for role in row.roles.all())
        clues = map(self._write_clue, clues_in(held))
        body = paragraphs(callout("read-aloud", held["players_text"]), held["gm_text"], *clues)
        own = {"order": int(held[ORDER]), "players-title": row.players_title, "npcs": cast}
        return own | self.write_head(held), body

    def _write_clue(self, clue: StatedClue) -> str:
        title = f"{clue.title} ({self.write_roll(clue.roll)})" if clue.roll.traits else clue.title
        picture = f"!{self.context.link_to_picture(clue.picture)}\n" if clue.picture else ""
        return callout(CLUE, picture + clue.text, title)

    def arrange(self, verdicts: Sequence[Verdict]) -> None:
        last = self.campaign.scenes.aggregate(last=Max("order", default=0))["last"]
        orders = [each.row.order if each.row else (last := last + 1) for each in verdicts]
        if any(ORDER in each.changes for each in verdicts):
            # The vault's scenes share out the places that they hold, and the campaign's others keep theirs.
            verdicts, orders = sorted(verdicts, key=lambda each: place_of(each.item.values)), sorted(orders)
        self._orders = {each.item.path: order for each, order in zip(verdicts, orders, strict=True)}
        for item, row, *_ in verdicts:
            if row and row.order != self._orders[item.path]:
                row.order = self._orders[item.path]
                row.save(update_fields=["order"])

    def new_row(self, item: StatedRow) -> Scene:
        return Scene(campaign=self.campaign, order=self._orders[item.path])

    def save(self, recording: Recording, verdicts: Sequence[Verdict]) -> list[Scene]:
        rows = super().save(recording, verdicts)
        prefetch_related_objects(rows, "clues", "roles")
        new_clues: list[Clue] = []
        new_roles: list[Role] = []
        for row, verdict in zip(rows, verdicts, strict=True):
            changes, roles = verdict.changes, list(row.roles.all())
            clues = self.parts_of(row) | {name: Clue.objects.get(pk=pk) for name, pk in verdict.moved_in.items()}
            for name, stated in changes.items():
                if isinstance(stated, StatedClue):
                    fields: Values = {"title": stated.title, "text": stated.text, "picture": stated.picture}
                    fields |= {_ROLL_OF_CLUE: stated.roll, "scene": row}
                    if name in clues:
                        self.save_row(clues[name], fields)
                    else:
                        new_clues.append(self.fill(Clue(campaign=self.campaign), fields))
            if CAST in changes:
                ids = self.context.character_ids
                cast = {ids[name] for name in changes[CAST] if name in ids}
                Role.delete_all([role for role in roles if role.character_id not in cast])
                joining = sorted(cast - {role.character_id for role in roles})
                new_roles += [Role(scene=row, character_id=pk) for pk in joining]
        Clue.objects.bulk_create(new_clues)
        Role.objects.bulk_create(new_roles)
        return rows


def _told(title: str) -> Values:
    """A note that states no title for the players erases none, since they would then read the GM's."""
    return {"players_title": title} if title else {}


def _with_note(clue: Clue) -> str:
    """A clue's note for the GM is written as a secret callout at the end of its text."""
    text, note = (trimmed(each.replace("\r\n", "\n")) for each in (clue.text, clue.gm_note))
    return _joined(**_apart(paragraphs(text, callout("gm", note))))


def _joined(text: str, gm_note: str) -> str:
    return paragraphs(text, callout("gm", gm_note))


def _apart(written: str) -> Values:
    if found := _GM_NOTE.search(written):
        return {"text": written[: found.start()].rstrip(), "gm_note": trimmed(re.sub(r"\n> ?", "\n", found["note"]))}
    return {"text": written, "gm_note": ""}


def _checked_text(written: str) -> str:
    return _joined(**{name: checked(Clue, name, value) for name, value in _apart(written).items()})


def clues_in(values: Values) -> list[StatedClue]:
    return [value for value in values.values() if isinstance(value, StatedClue)]


def pictures_in(values: Values) -> set[str]:
    return {values.get("picture", ""), *(clue.picture for clue in clues_in(values))} - {""}


def place_of(scene: Values) -> float:
    """Scenes with no number come last."""
    return float("inf") if scene[ORDER] is None else float(scene[ORDER])
