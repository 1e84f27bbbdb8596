"""Preparing scenes, each change as one journal entry."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from django.db.models import Max
from django.dispatch import receiver

from campaign import journal
from campaign.journal import Author, Recording
from campaign.journal.revisions import Revision
from campaign.models import Campaign, Clue, Role, Scene
from campaign.models.facts import Facts, Group
from campaign.models.order import move
from campaign.refusal import Refusal, gettext_noop, or_refuse
from campaign.sheets.services import made_for_scene
from campaign.stored import Key, Name

Action = Literal["created", "edited", "moved", "deleted"]


class SceneEdit(Facts):
    KIND, GROUP = "preparation", Group.UPKEEP

    of: Literal["scene", "clue"]
    action: Action
    key: Key
    title: Name


def find_scene(campaign: Campaign, key: str) -> Scene:
    return or_refuse(campaign.scenes.filter(key=key).first(), gettext_noop("This scene no longer exists."))


def add_scene(author: Author, title: str) -> Scene:
    with journal.record(author) as recording:
        last = author.campaign.scenes.aggregate(last=Max("order", default=0))["last"]
        scene = Scene.objects.create(campaign=author.campaign, title=title, order=last + 1)
        note_edit(recording, scene, "created")
    return scene


def edit_scene(author: Author, key: str, edit: Revision, cast: Collection[str] = (), cut: Collection[str] = ()) -> None:
    """`cast` and `cut` hold the keys of the NPCs that were ticked and unticked."""
    with journal.record(author) as recording:
        scene = find_scene(author.campaign, key)
        edit.apply(scene)
        scene.save()
        for role in scene.roles.filter(character__key__in=cut):
            role.delete()
        for character in author.campaign.characters.filter(key__in=cast).exclude(
            pk__in=scene.roles.values("character")
        ):
            Role.objects.create(scene=scene, character=character)
        note_edit(recording, scene, "edited")


@receiver(made_for_scene)
def _cast_new_npc(author: Author, scene: str, character: str, **_: object) -> None:
    with suppress(Refusal):  # The scene has just been deleted, and the sheet stands without it.
        edit_scene(replace(author, token=""), scene, Revision({}), cast=[character])


def move_scene(author: Author, key: str, *, up: bool) -> None:
    with journal.record(author) as recording:
        scene = find_scene(author.campaign, key)
        move(list(author.campaign.scenes.all()), scene, up=up)
        note_edit(recording, scene, "moved")


def delete_scene(author: Author, key: str) -> None:
    """The clues that players know stay on their phones, and its prepared fights stay prepared."""
    with journal.record(author) as recording:
        scene = find_scene(author.campaign, key)
        for clue in scene.clues.filter(knowledge=None):
            clue.delete()
        scene.delete()
        note_edit(recording, scene, "deleted")


def note_edit(recording: Recording, row: Scene | Clue, action: Action) -> None:
    of: Literal["scene", "clue"] = "scene" if isinstance(row, Scene) else "clue"
    recording.facts = SceneEdit(of=of, action=action, key=row.key, title=row.title)
    recording.discard_if_unchanged()
