"""The demos: two small campaigns, each with an adventure of an hour.

An adventure is a vault in vaults/, once in each language, and adds no character. Outside scripts count on the first
scene of the D10 one: its title, its NPCs and the rolls of its two clues. The vaults share the WebPs of pictures/, each
of which was rendered from the SVG beside it.
"""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction

from campaign import journal
from campaign.journal.followers import catch_up
from campaign.models import Campaign, Character, Line, SavedSpell
from campaign.pictures.encoding import keep_or_encode
from campaign.pictures.store import store
from rolls.demo.casts import FOLDER, add_casts, demo_language, prepare_fight, read_demo
from rolls.models import Fight
from rolls.vault.files import in_folder
from rolls.vault.services import add_notes


def add_demos(owner: User, token: str = "") -> dict[str, Campaign]:
    """Create the demos in the language of whoever asks, and return them by action system."""
    with transaction.atomic(), journal.unrecorded():
        campaigns = add_casts(owner, token)
        for campaign in campaigns.values():
            add_adventure(campaign)
    return campaigns


def add_adventure(campaign: Campaign) -> None:
    cast = read_demo(f"{campaign.system}-cast")
    for name, additions in cast["dressing"].items():
        _flesh_out(campaign, campaign.characters.get(name=name), **additions)
    vault = in_folder(FOLDER / "vaults" / f"{campaign.system}-{demo_language()}")
    plan = add_notes(
        campaign, {path.partition("/")[2]: file for path, file in vault.items()} | in_folder(FOLDER / "pictures")
    )
    assert not plan.unread, plan.unread
    scenes = list(campaign.scenes.all())
    for stated in cast["scene_fights"]:
        scene = scenes[stated.pop("scene") - 1]
        # With no foes, it is the fight that came with the cast.
        fight = prepare_fight(campaign, **stated) if stated else Fight.objects.get(campaign=campaign, scene=None)
        fight.scene = scene
        fight.save(update_fields=["scene"])
    catch_up(campaign)


def _flesh_out(
    campaign: Campaign, character: Character, picture: str, gm_notes: str = "", lines: Any = (), spells: Any = ()
) -> None:
    character.picture = store(campaign, keep_or_encode((FOLDER / "pictures" / f"{picture}.webp").read_bytes()))
    character.gm_notes = f"{character.gm_notes} {gm_notes}".strip()
    character.save(update_fields=["picture", "gm_notes"])
    for line in lines:
        Line.objects.create(character=character, heading=campaign.headings.get(key=line.pop("heading")), **line)
    for spell in spells:
        SavedSpell.objects.create(character=character, **spell)
