"""The demo's map: drawing rooms, and revealing them to the TV and a phone."""

from playwright.sync_api import expect

from rolls.demo.services import add_demos
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.rolls.commands.box import run


def test_rooms_are_drawn_and_revealed(open_page, gm):
    campaign = add_demos(gm)["d10"]
    run(campaign, "scene traboule", "tv croix")
    page = GmScreen.of(open_page(gm), campaign).page
    tv, bob = Phone.of(open_page(), campaign, None).page, Phone.of(open_page(phone=True), campaign, "Bob").page
    shown, in_notebook = tv.locator("[data-stage] img"), bob.locator('[data-map="Croix-Rousse"]')
    expect(shown).to_have_js_property("naturalWidth", 1600)
    first = shown.get_attribute("src")
    page.locator(".rooms-on-tv").get_by_role("link", name="Croix-Rousse").click()
    page.locator(".map polygon", has_text="Loge").click()
    expect(shown).not_to_have_attribute("src", first)
    expect(in_notebook).to_contain_text("Loge")
    expect(bob.locator("#new-clues")).to_contain_text("Loge")
    switch = page.locator('[data-room="Loge"] [aria-pressed]')
    expect(switch).to_have_attribute("aria-pressed", "true")
    bob.click("#tab-clues")
    expect(in_notebook.locator("img")).to_be_in_viewport(ratio=1)
    switch.press("Enter")
    expect(shown).to_have_attribute("src", first)
    expect(in_notebook).not_to_contain_text("Loge")

    page.locator('[data-room="Loge"]').get_by_role("button", name="Reveal to").click()
    for_bob = page.locator("#dialog").get_by_role("button", name="Bob")
    for pressed in ("true", "false"):
        for_bob.click()
        expect(for_bob).to_have_attribute("aria-pressed", pressed)
        expect(in_notebook.filter(has_text="Loge")).to_have_count(int(pressed == "true"))
    page.keyboard.press("Escape")

    def at(x, y):
        box = page.locator(".map svg").bounding_box()
        return box["x"] + box["width"] * x / 100, box["y"] + box["height"] * y / 100

    def named(name):
        page.locator("#dialog [name=scene]").select_option(label="The loom")
        page.locator("#dialog [name=name]").fill(name)
        page.keyboard.press("Enter")
        expect(page.locator(f'[data-room="{name}"]')).to_be_visible()
        expect(page.locator("#dialog")).to_be_hidden()
        return [(round(x), round(y)) for x, y in campaign.rooms.get(name=name).corners]

    page.locator("label", has_text="Draw rooms").click()
    page.mouse.move(*at(10, 10))
    page.mouse.down()
    page.mouse.move(*at(30, 40), steps=2)
    page.mouse.up()
    assert named("Shed") == [(10, 10), (30, 10), (30, 40), (10, 40)]
    for corner in ((50, 10), (70, 10), (60, 40), (50, 10)):
        page.mouse.click(*at(*corner))
    assert named("Yard") == [(50, 10), (70, 10), (60, 40)]
    assert campaign.rooms.exclude(knowledge=None).count() == 1

    run(campaign, "fight all,3x sbire")
    order, party = (tv.locator(f"[data-region={name}]") for name in ("order", "party"))
    expect(order).to_be_visible()
    expect(party).to_be_visible()
    above, picture, below = (part.bounding_box() for part in (order, shown, party))
    assert above["y"] + above["height"] <= picture["y"] < picture["y"] + picture["height"] <= below["y"]


def test_a_finger_draws_a_room(open_page, gm):
    campaign = add_demos(gm)["d20"]
    page = open_page(gm, phone=True)
    page.goto(campaign.pages.get(kind="map").get_absolute_url())
    page.locator("label", has_text="Draw rooms").tap()
    box, touch = page.locator(".map svg").bounding_box(), page.context.new_cdp_session(page)
    for step, shares in (("touchStart", [0.2]), ("touchMove", [0.5]), ("touchMove", [0.8]), ("touchEnd", [])):
        points = [{"x": box["x"] + box["width"] * share, "y": box["y"] + box["height"] * share} for share in shares]
        touch.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": points})
    page.locator("#dialog [name=name]").fill("Reef")
    page.keyboard.press("Enter")
    expect(page.locator('[data-room="Reef"]')).to_be_visible()
    assert [round(figure) for figure in campaign.rooms.get().corners[2]] == [80, 80]


def test_a_new_map_asks_for_the_picture_that_is_masked(open_page, gm, d10):
    page = open_page(gm)
    page.goto(f"/campaigns/{d10.key}/codex/")
    page.get_by_role("button", name="New page").click()
    expect(page.locator("#dialog .attach")).to_be_visible()
    page.select_option("#dialog [name=kind]", "map")
    expect(page.locator("#dialog [name=aliases]")).to_be_visible()
    expect(page.locator("#dialog .attach")).to_be_hidden()
