"""The demos: two small campaigns, each with an adventure of an hour.

An adventure is read from the TOML file that bears its system's name.
There, most keys are the fields of a model. A picture is the name of a WebP
in pictures/, which was rendered from the SVG beside it.
"""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from campaign import journal
from campaign.journal.followers import catch_up
from campaign.models import Campaign, Character, Clue, Line, Picture, Role, SavedSpell, Scene
from campaign.models.scenes import CLUE_TRAITS
from campaign.pictures.encoding import keep_or_encode
from campaign.pictures.store import store
from rolls.demo.casts import FOLDER, add_casts, prepare_fight, read_demo
from rolls.models import Fight


def add_demos(owner: User, token: str = "") -> dict[str, Campaign]:
    """Create the demos in the language of whoever asks, and return them by action system."""
    with transaction.atomic(), journal.unrecorded():
        campaigns = add_casts(owner, token)
        for campaign in campaigns.values():
            add_adventure(campaign)
    return campaigns


def add_adventure(campaign: Campaign) -> None:
    adventure = read_demo(campaign.system)
    cast = {character.name: character for character in campaign.characters.all()}
    for name, additions in adventure["characters"].items():
        _flesh_out(campaign, cast[name], **additions)
    for order, scene in enumerate(adventure["scenes"]):
        _add_scene(campaign, cast, order=order, **scene)
    catch_up(campaign)


def _picture(campaign: Campaign, name: str) -> Picture:
    return store(campaign, keep_or_encode((FOLDER / "pictures" / f"{name}.webp").read_bytes()))


def _flesh_out(
    campaign: Campaign, character: Character, picture: str, gm_notes: str = "", lines: Any = (), spells: Any = ()
) -> None:
    character.picture = _picture(campaign, picture)
    character.gm_notes = f"{character.gm_notes} {gm_notes}".strip()
    character.save(update_fields=["picture", "gm_notes"])
    for line in lines:
        Line.objects.create(character=character, heading=campaign.headings.get(key=line.pop("heading")), **line)
    for spell in spells:
        SavedSpell.objects.create(character=character, **spell)


def _add_scene(
    campaign: Campaign,
    cast: dict[str, Character],
    picture: str,
    npcs: list[str],
    clues: Any = (),
    fights: Any = (),
    **fields: Any,
) -> None:
    scene = Scene.objects.create(campaign=campaign, picture=_picture(campaign, picture), **fields)
    Role.objects.bulk_create(Role(scene=scene, character=cast[name]) for name in npcs)
    for clue in clues:
        _add_clue(scene, **clue)
    for fight in fights:
        _add_fight(scene, **fight)


def _add_clue(scene: Scene, roll: str = "", picture: str = "", **fields: Any) -> None:
    campaign = scene.campaign
    fields |= {name: campaign.traits.get(key=key) for name, key in zip(CLUE_TRAITS, roll.split(), strict=False)}
    Clue.objects.create(
        campaign=campaign, scene=scene, picture=_picture(campaign, picture) if picture else None, **fields
    )


def _add_fight(scene: Scene, name: str = "", foes: dict[str, int] | None = None) -> None:
    """With no foes, it is the fight that came with the cast."""
    campaign = scene.campaign
    fight = prepare_fight(campaign, name, foes) if foes else Fight.objects.get(campaign=campaign, scene=None)
    fight.scene = scene
    fight.save(update_fields=["scene"])
