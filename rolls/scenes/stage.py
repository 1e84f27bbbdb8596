"""Playing a scene swaps the NPCs who are on stage."""

from collections.abc import Collection
from dataclasses import dataclass, field

from campaign import journal
from campaign.journal.recorder import require_open
from campaign.models import Character, Entry, Role, Scene
from campaign.models.facts import Facts, Group
from campaign.models.pages import unspoilt
from campaign.refusal import Refusal, gettext_noop
from campaign.stored import Flag, Name, Prose, Who
from campaign.text.markdown import as_told
from rolls.play.acts import fingerprint, require_as_shown
from rolls.play.copies import put_away, set_hidden
from rolls.play.reunion import rejoining
from rolls.play.table import Table
from rolls.scenes.services import find_scene

# Claimed whenever the playing scene changes, so that no undo can leave two of them playing.
PLAYING = "the playing scene"


class ScenePlayed(Facts):
    """Players see who is there on their own page, which leaves out the hidden."""

    KIND, GROUP, TOLD = "stage", Group.CLUES, True
    CORRECTABLE, TO_TELL = "text", as_told

    title: Name
    # The players' text, which stays in their journal once the scene is over.
    text: Prose = ""
    coming: tuple[Who, ...] = ()
    leaving: tuple[Who, ...] = ()
    hiding: tuple[Who, ...] = ()
    ended: Flag = False


@dataclass(frozen=True)
class Swap:
    """What playing a scene would do. Its fingerprint is made from its `repr`."""

    scene: Scene = field(repr=False)
    coming: tuple[Who, ...]
    leaving: tuple[Who, ...]
    # Those of its cast who are still hidden, or lie in wait for one of its prepared fights.
    hiding: tuple[Who, ...]

    @property
    def fingerprint(self) -> str:
        return fingerprint(self)


def swap_for(table: Table, scene: Scene, heroes: Collection[str] = ()) -> Swap:
    """The party stays with its companions, and so does whoever is in the running fight.

    With the keys of some `heroes`, they alone are in the scene. In one act, neither half of a split party meets the
    other's people or sees its rooms. In the scene that is already playing, the NPCs stay as they are.
    """
    cast, fighters = {role.character_id for role in scene.roles.all()} if scene.pk else set(), table.fighter_keys
    here = {one.pk for one in table.at_hand if one.in_scene}
    cast = (set() if scene == table.scene else cast) | {one.pk for one in rejoining(table, heroes)}
    concerned = table.listed(id=[*cast, *(() if scene == table.scene else here)])
    npcs = [one for one in concerned if not (one.is_player or one.key in fighters)]
    players = [one for one in table.players if heroes and one.key not in fighters]
    cast |= {one.pk for one in players if one.key in heroes}
    coming = tuple(one.who for one in players + npcs if one.pk in cast and not one.in_scene)
    staying = cast | {one.pk for one in npcs if one.companion}
    leaving = tuple(one.who for one in players + npcs if one.in_scene and one.pk not in staying)
    hiding = tuple(one.who for one in npcs if one.pk in cast and (one.hidden or (scene.pk, one.key) in table.ambushes))
    return Swap(scene, coming, leaving, hiding)


def foresee(table: Table, key: str, heroes: Collection[str] = ()) -> Swap:
    swap = swap_for(table, find_scene(table.campaign, key), heroes)
    if swap.scene == table.scene and not (swap.coming or swap.leaving):
        raise Refusal(gettext_noop("This scene is already playing."))
    return swap


def play(author: journal.Author, key: str, shown: str = "", heroes: Collection[str] = ()) -> Entry:
    """`shown` is the fingerprint of the NPCs' moves: the heroes are ticked beside it."""
    with journal.record(author) as recording:
        require_open(author.secret)
        table = Table(author.campaign)
        swap = foresee(table, key, heroes)
        require_as_shown(swap_for(table, swap.scene) if heroes else swap, shown)
        begin(recording, table, swap)
    return recording.entry


def begin(recording: journal.Recording, table: Table, swap: Swap) -> None:
    """Play a scene in an entry that the caller has opened."""
    recording.claim(PLAYING)
    if is_new := swap.scene != table.scene:
        if table.scene:
            _close(table, table.scene)
        _set_status(swap.scene, Scene.Status.PLAYING)
    moving = [who.key for who in swap.coming + swap.leaving]
    for character in Character.objects.filter(campaign=table.campaign, key__in=moving):
        character.in_scene = not character.in_scene
        character.save(update_fields=["in_scene"])
    if not is_new:
        recording.facts = ScenePlayed(title=swap.scene.title, coming=swap.coming, leaving=swap.leaving)
        return
    put_away(table.campaign.characters.exclude(key__in=table.now.actors))
    for character in Character.objects.filter(campaign=table.campaign, key__in=[who.key for who in swap.hiding]):
        set_hidden(character, hidden=True)
    scene, moves = swap.scene, {"coming": swap.coming, "leaving": swap.leaving, "hiding": swap.hiding}
    told = ScenePlayed(title=scene.told_title, text=as_told(unspoilt(scene.players_text, table.campaign.pk)))
    recording.facts = told.model_copy(update={"title": scene.title, **moves})
    recording.tell(told)


def end(author: journal.Author, key: str) -> Entry:
    """Its NPCs stay where they are."""
    with journal.record(author) as recording:
        scene = find_scene(author.campaign, key)
        if scene.status != Scene.Status.PLAYING:
            raise Refusal(gettext_noop("This scene is no longer playing."))
        recording.claim(PLAYING)
        _close(Table(author.campaign), scene)
        recording.facts = ScenePlayed(title=scene.title, ended=True)
    return recording.entry


def _close(table: Table, scene: Scene) -> None:
    """Whoever was brought on joins its cast, to be there when the party comes back."""
    cast = set(scene.roles.values_list("character", flat=True))
    stayed = (one for one in table.at_hand if one.in_scene and one.vitality and one.key not in table.fighter_keys)
    for one in stayed:
        if not (one.pk in cast or one.is_player or one.companion or one.copy_of):
            Role.objects.create(scene=scene, character_id=one.pk)
    _set_status(scene, Scene.Status.PLAYED)


def _set_status(scene: Scene, status: str) -> None:
    scene.status = status
    scene.save(update_fields=["status"])
