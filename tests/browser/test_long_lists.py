"""In a long campaign, an editor lists a few rows and finds the rest."""

from playwright.sync_api import expect

from campaign import journal
from campaign.models import Scene
from campaign.sheets.services import copy_character
from campaign.web.paging import LISTED
from tests.scenes import prepare_scene
from tests.tables import named


def test_an_editor_finds_the_npcs_and_scenes_that_it_does_not_list(open_page, site, gm, d10):
    scene = prepare_scene(d10, "Cellar", "Vesper")
    with journal.unrecorded():
        Scene.objects.bulk_create(Scene(campaign=d10, title=f"Scène {n}", order=9 + n) for n in range(2 * LISTED))
        for number in range(LISTED):
            copy_character(named(d10, "Sbire"), f"Extra {number}")
    page = open_page(gm)
    page.goto(site + scene.get_absolute_url())
    expect(page.locator("#cast input")).to_have_count(LISTED + 1)
    page.get_by_label("Extra 7").check()
    page.get_by_label("Find another NPC").fill("sbi")
    expect(page.locator("#cast label")).to_have_text(["Extra 7", "Sbire", "Vesper"])
    page.get_by_label("Sbire").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("[data-message]")).to_be_visible()
    assert {role.character.name for role in scene.roles.all()} == {"Extra 7", "Sbire", "Vesper"}

    page.click("#add-clue")
    dialog = page.locator("#dialog")
    dialog.locator("[name=title]").fill("A glove")
    expect(dialog.locator("[name=scene] option:enabled")).to_have_count(LISTED + 1)
    dialog.get_by_label("Find another: ").fill("scene 59")
    expect(dialog.locator("[name=scene] option")).to_have_text(["None: a loose handout", "Cellar", "Scène 59"])
    dialog.locator("[name=scene]").select_option(label="Scène 59")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog).to_be_hidden()
    assert d10.clues.get().scene.title == "Scène 59"

    page.goto(f"{site}{d10.get_absolute_url()}journal/")
    page.get_by_label("Find another: ").fill("vesp")
    expect(page.locator("[name=character] option")).to_have_text(["Every character", "Vesper"])
