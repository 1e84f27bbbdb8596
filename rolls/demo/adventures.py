"""Reads a demo's adventure from the TOML file that bears its system's name.

There, a text is a table of `fr` and `en`, and most keys are the fields of a model. A picture is the name of a WebP
in pictures/, which was rendered from the SVG beside it.
"""

import tomllib
from pathlib import Path
from typing import Any

from django.utils.translation import get_language

from campaign.models import Campaign, Character, Clue, Line, Picture, Role, SavedSpell, Scene
from campaign.models.scenes import CLUE_TRAITS
from campaign.pictures.encoding import keep_or_encode
from campaign.pictures.store import store
from rolls.demo.casts import prepare_fight
from rolls.models import Fight

FOLDER = Path(__file__).parent


def add_adventure(campaign: Campaign) -> None:
    written = tomllib.loads((FOLDER / f"{campaign.system}.toml").read_text(encoding="utf-8"))
    adventure = _in_language(written, "fr" if get_language() == "fr" else "en")
    cast = {character.name: character for character in campaign.characters.all()}
    for name, additions in adventure["characters"].items():
        _flesh_out(campaign, cast[name], **additions)
    for order, scene in enumerate(adventure["scenes"]):
        _add_scene(campaign, cast, order=order, **scene)


def _in_language(value: Any, language: str) -> Any:
    if isinstance(value, list):
        return [_in_language(each, language) for each in value]
    if not isinstance(value, dict):
        return value
    if value.keys() == {"fr", "en"}:
        return value[language].strip()
    return {key: _in_language(each, language) for key, each in value.items()}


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
