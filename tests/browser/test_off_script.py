"""Off script, without leaving the screen: an NPC and its weapon, a restored roll, and pictures on the TV."""

from base64 import b64encode

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.command_box import CommandBox
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.pictures import picture_in, saved
from tests.rolls.commands.box import run
from tests.scenes import prepare_scene
from tests.tables import named

PASTE = """(encoded) => {
  const clipboardData = new DataTransfer(), bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  clipboardData.items.add(new File([bytes], "ink.png", { type: "image/png" }));
  document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
}"""


def black_ink():
    image = Image.new("RGBA", (200, 300))
    ImageDraw.Draw(image).ellipse((10, 10, 190, 290), outline="black", width=6)
    return b64encode(saved(image)).decode()


def test_a_gm_goes_off_script(open_page, gm, d10):
    prepare_scene(d10, "The quay", "Sbire", picture_id=picture_in(d10, "teal", (90, 30)).pk)
    run(d10, "scene quay")
    screen, tv = GmScreen.of(open_page(gm), d10), Phone.of(open_page(), d10, None)
    page, dialog, shown = screen.page, screen.page.locator("#dialog"), tv.page.locator("[data-stage] img")

    screen.click(screen.button("New NPC"))
    expect(dialog.get_by_label("Name")).to_be_focused()
    page.keyboard.type("Pharmacist")
    assert_accessible(page)
    screen.press("Enter")
    expect(tv.page.locator("[data-character=Pharmacist]")).to_be_visible()
    expect(tv.page.locator("[data-character=Bob] progress")).to_be_hidden()

    box = CommandBox(screen)
    box.write("pharmacist draw syringe")
    expect(box.suggestions).to_contain_text("Syringe 1d6")
    screen.press("Tab")
    expect(box.reading).to_contain_text("new to the campaign")
    box.enter()
    wound = box.run("bob -2d6")
    hurt = named(d10, "Bob").vitality
    expect(tv.page.locator("[data-character=Bob] progress")).to_be_visible()
    screen.click(wound.get_by_role("button", name="Undo"))
    wound.hover()
    screen.click(wound.get_by_role("button", name="Restore"))
    expect(tv.page.locator("[data-character=Bob]")).to_have_attribute("data-vitality", str(hurt))

    screen.click(page.locator(".playing").get_by_role("button", name="Show on the TV"))
    expect(shown).to_be_in_viewport(ratio=1)
    page.evaluate(PASTE, black_ink())
    expect(dialog.get_by_role("status")).to_have_text("Picture added.")
    screen.press("Enter")
    expect(shown).to_have_js_property("naturalHeight", 300)
    size, height = shown.bounding_box(), tv.page.viewport_size["height"]
    assert (size["width"], size["height"]) == pytest.approx((height * 2 / 3, height), abs=1)
    expect(shown).to_have_css("background-color", "rgb(247, 242, 230)")

    tv.page.clock.install()
    run(d10, "pharmacist per+alertness")
    expect(tv.latest).to_contain_text("Pharmacist")
    expect(tv.latest).to_be_visible()
    tv.page.clock.fast_forward(7000)
    expect(tv.latest).to_be_hidden()
    expect(shown).to_be_visible()
    screen.click(screen.button("Dismiss"))
    expect(shown).to_have_count(0)
    expect(tv.latest).to_be_visible()
