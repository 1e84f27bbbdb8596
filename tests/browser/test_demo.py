from playwright.sync_api import expect

from rolls.demo.services import add_demos


def test_a_newcomer_is_led_from_the_first_scene_to_the_next(gm, open_page):
    screen = open_page(gm)
    screen.goto(add_demos(gm)["d10"].get_absolute_url())
    screen.get_by_role("button", name="Play the scene “Traboule”").click()
    screen.click(".scene-text code")
    expect(screen.locator("#command input")).to_have_value("jeanne man+subterfuge")
    expect(screen.locator("#command-reading")).to_contain_text("Manipulation 4")
    screen.keyboard.press("Enter")
    expect(screen.locator("[data-region=journal] [data-entry]").first).to_contain_text("Subterfuge 2")
    screen.get_by_role("button", name="Play the scene “The loom”").click()
    expect(screen.locator("[data-scene]")).to_have_text("The loom")
