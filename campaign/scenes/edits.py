"""Preparing scenes and clues, each change as one journal entry."""

from collections.abc import Collection
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Literal

from django.db.models import Max

from campaign import journal
from campaign.journal import Author, Recording
from campaign.models import Campaign, Clue, Role, Scene
from campaign.models.facts import Facts, Group, kinds_in
from campaign.models.journalled import Values
from campaign.models.order import move
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Key, Name

Action = Literal["created", "edited", "moved", "deleted"]


class SceneEdit(Facts):
    KIND, GROUP = "preparation", Group.UPKEEP

    of: Literal["scene", "clue"]
    action: Action
    key: Key
    title: Name


@dataclass(frozen=True)
class Revision:
    """What an editor holds, by column. Only what differs from `seen` is written, so the rest of a later edit stands."""

    typed: Values
    seen: Values = field(default_factory=dict)
    # The fingerprint of the conflict that this person has been shown, and chooses to write over.
    overrides: str = ""

    @property
    def changes(self) -> Values:
        return {name: value for name, value in self.typed.items() if self.seen.get(name, ...) != value}


class Conflict(Refusal):
    """`theirs` holds what someone else has written since, in columns that this edit would replace."""

    def __init__(self, theirs: Values) -> None:
        super().__init__(gettext_noop("Someone else changed this while you were editing it."))
        self.theirs = theirs
        self.fingerprint = sha256(repr(sorted(theirs.items())).encode()).hexdigest()[:16]


def find_scene(campaign: Campaign, key: str) -> Scene:
    scene = campaign.scenes.filter(key=key).first()
    if scene is None:
        raise Refusal(gettext_noop("This scene no longer exists."))
    return scene


def find_clue(campaign: Campaign, key: str) -> Clue:
    clue = campaign.clues.filter(key=key).first()
    if clue is None:
        raise Refusal(gettext_noop("This clue no longer exists."))
    return clue


def add_scene(author: Author, title: str) -> Scene:
    with journal.record(author) as recording:
        last = author.campaign.scenes.aggregate(last=Max("order", default=0))["last"]
        scene = Scene.objects.create(campaign=author.campaign, title=title, order=last + 1)
        _note(recording, scene, "created")
    return scene


def edit_scene(author: Author, key: str, edit: Revision, cast: Collection[str] = (), cut: Collection[str] = ()) -> None:
    """`cast` and `cut` hold the keys of the NPCs that were ticked and unticked."""
    with journal.record(author) as recording:
        scene = find_scene(author.campaign, key)
        _write(scene, edit)
        for role in scene.roles.filter(character__key__in=cut):
            role.delete()
        for character in author.campaign.characters.filter(key__in=cast).exclude(
            pk__in=scene.roles.values("character")
        ):
            Role.objects.create(scene=scene, character=character)
        _note(recording, scene, "edited")


def move_scene(author: Author, key: str, *, up: bool) -> None:
    with journal.record(author) as recording:
        scene = find_scene(author.campaign, key)
        scenes = list(author.campaign.scenes.all())
        move(scenes, scene, up=up)
        _note(recording, scene, "moved")


def delete_scene(author: Author, key: str) -> None:
    """The clues that players know stay on their phones, and its prepared fights stay prepared."""
    with journal.record(author) as recording:
        scene = find_scene(author.campaign, key)
        for clue in scene.clues.filter(knowledge=None):
            clue.delete()
        scene.delete()
        _note(recording, scene, "deleted")


def save_clue(author: Author, edit: Revision, key: str = "") -> Clue:
    with journal.record(author) as recording:
        clue = find_clue(author.campaign, key) if key else Clue(campaign=author.campaign)
        _write(clue, edit)
        _note(recording, clue, "edited" if key else "created")
    return clue


def delete_clue(author: Author, key: str) -> None:
    with journal.record(author) as recording:
        clue = find_clue(author.campaign, key)
        clue.delete()
        _note(recording, clue, "deleted")


def rely_on_wording(recording: Recording, row: Scene | Clue) -> None:
    """Undoing an earlier edit must not hand the players words that were taken out before they were told."""
    edits = row.campaign.entries.filter(kind__in=kinds_in(Group.UPKEEP), undone_by=None, changes__ref=row.ref)
    recording.use(*edits.only("key"))


def _write(row: Any, edit: Revision) -> None:
    changes = edit.changes
    now = {name: getattr(row, name) for name in changes if row.pk}
    theirs = {name: value for name, value in now.items() if value not in (changes[name], edit.seen.get(name, value))}
    if theirs and (conflict := Conflict(theirs)).fingerprint != edit.overrides:
        raise conflict
    for name, value in changes.items():
        setattr(row, name, value)
    row.save()


def _note(recording: Recording, row: Scene | Clue, action: Action) -> None:
    of: Literal["scene", "clue"] = "scene" if isinstance(row, Scene) else "clue"
    recording.facts = SceneEdit(of=of, action=action, key=row.key, title=row.title)
    recording.discard_if_unchanged()
