"""A scene from its editor to the phones."""

from playwright.sync_api import expect

from campaign.sheets.services import create_sheet
from rolls.scenes import services as edits
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.browser.test_steps import costing
from tests.scenes import prepare_scene, the_cafe
from tests.tables import by_gm


def test_a_scene_is_prepared_with_a_clue_and_a_fight_and_nothing_typed_is_lost(open_page, gm, d10):
    page = open_page(gm)
    page.goto(f"{d10.get_absolute_url()}scenes/")
    page.get_by_label("Title of a new scene").fill("The docks")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.get_by_label("GM's text").fill("Mine")
    page.get_by_text("Mère Cottivet").click()

    page.click("#add-clue")
    page.locator("dialog").get_by_label("Title").fill("A rope")
    assert_accessible(page)
    page.keyboard.press("Enter")
    expect(page.locator("[data-clue]")).to_contain_text("A rope")
    page.click("#add-fight")
    page.get_by_label("Name of the fight").fill("Brawl")
    page.locator("dialog tr", has_text="Sbire").locator("[name^=copies]").fill("3")
    page.keyboard.press("Enter")
    expect(page.locator("#parts")).to_contain_text("Brawl")

    page.once("dialog", lambda warning: warning.accept())
    page.reload()
    expect(page.get_by_label("GM's text")).to_have_value("Mine")
    scene = d10.scenes.get(title="The docks")
    edits.edit_scene(by_gm(d10), scene.key, edits.Revision({"gm_text": "Theirs", "title": "The quays"}))
    with page.expect_navigation():
        page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Theirs")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status").first).to_have_text("The scene is saved.")
    scene.refresh_from_db()
    assert (scene.title, scene.gm_text, str(scene.roles.get())) == ("The quays", "Mine", "Mère Cottivet")
    page.set_viewport_size({"width": 360, "height": 740})
    assert_no_sideways_scroll(page)
    assert_accessible(page)


def test_a_change_of_scene_a_search_and_a_handout_reach_three_phones_and_are_undone(open_page, gm, d10):
    for number in range(6):
        create_sheet(by_gm(d10), {"name": f"Docker {number}", "is_player": False})
    for name in ("Cook", "Waiter"):
        create_sheet(by_gm(d10), {"name": name, "is_player": False, "in_scene": False, "gm_notes": "Wants a tip."})
    cafe = the_cafe(d10)
    cast = d10.characters.filter(name__in=["Cook", "Waiter"]).values_list("key", flat=True)
    edits.edit_scene(by_gm(d10), cafe.key, edits.Revision({}), cast)
    prepare_scene(d10, "Later")
    screen = GmScreen.of(open_page(gm), d10)
    page, npcs = screen.page, screen.page.locator("[data-region=npcs] [data-character]")
    phones = [Phone.of(open_page(phone=True), d10, name) for name in ("Bob", "Idriss", "Jeanne")]

    def expect_clues(*counts):
        for phone, count in zip(phones, counts, strict=True):
            expect(phone.page.locator("[data-clue]")).to_have_count(count)

    expect(npcs).to_have_count(8)
    with costing(screen, 2):
        screen.click(screen.button("Scene…"))
        screen.act(page.locator(".scene-choice", has_text="At the café"))
    expect(npcs).to_have_count(3)
    expect(phones[0].page.locator("[data-scene]")).to_have_text("At the café")
    screen.pick("Waiter")
    expect(page.locator("#gm-notes")).to_have_text("Wants a tip.")
    expect(page.locator("[data-find-chance]").first).to_contain_text("%")
    expect(page.locator("#roll")).to_be_in_viewport(ratio=1)

    with costing(screen, 1):
        searched = screen.act(page.locator("[data-search]"))
    screen.undo(searched)
    expect(page.locator("[data-find-chance]")).to_have_count(2)
    page.fill("[name=command]", "search = 6 2 2 / 2 2 / 6 6 6 2 2 2 2 / 2 2 2")
    page.keyboard.press("Enter")
    expect_clues(1, 0, 2)
    expect(phones[2].latest).to_contain_text("2 clues found")
    screen.undo(screen.newest)
    expect_clues(0, 0, 0)

    with costing(screen, 2):
        screen.click(screen.button("The ticket"))
        screen.act(page.locator("dialog").get_by_role("button", name="Idriss"))
    expect_clues(0, 1, 0)
    phones[1].page.get_by_role("tab", name="Notebook").tap()
    phones[1].page.get_by_role("button", name="Share").tap()
    expect_clues(1, 1, 1)
