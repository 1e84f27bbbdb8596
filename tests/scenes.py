"""Scenes and clues to test against, prepared through the real services."""

from rolls.clues.services import save_clue
from rolls.scenes import services as edits
from tests.tables import by_gm, named


def prepare_scene(campaign, title, *cast, **values):
    scene = edits.add_scene(by_gm(campaign), title)
    edits.edit_scene(by_gm(campaign), scene.key, edits.Revision(values), [named(campaign, name).key for name in cast])
    return campaign.scenes.get(pk=scene.pk)


def prepare_clue(campaign, scene, title, roll="", **values):
    traits = (campaign.traits.get(key=key).pk for key in roll.split())
    values |= dict(zip(("first_trait_id", "second_trait_id", "third_trait_id"), traits, strict=False))
    return save_clue(by_gm(campaign), edits.Revision({"title": title, "scene_id": scene and scene.pk, **values}))


def the_cafe(campaign):
    """For the D10 demo. Bob, Idriss, Jeanne and Maëlle search it with 3, 2, 7 and 3 dice."""
    scene = prepare_scene(campaign, "At the café", "Mère Cottivet", gm_text="She **lies**.", players_text="It is late.")
    prepare_clue(campaign, scene, "Two cups", "perception investigation", needed=1, text="One is untouched.")
    prepare_clue(campaign, scene, "The ticket", "perception investigation", needed=3, text="Punched at midnight.")
    return scene
