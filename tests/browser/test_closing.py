from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.rolls.commands.box import run


def test_loot_a_rest_and_the_recap_that_heads_the_phone_next_time(open_page, gm, d10):
    run(d10, "note It rains", "fight bob,2x sbire", "sbire1,sbire2 -99", "bob -9", "end")
    screen = GmScreen.of(open_page(gm), d10)
    page = screen.page
    screen.button("Give to…").click()
    expect(screen.act(page.locator("#pile-club").get_by_role("button", name="Bob"))).to_contain_text("→ Bob · Club")
    expect(page.locator("#pile-club legend")).to_have_text("Club")
    page.keyboard.press("Escape")

    page.get_by_label("Menu").click()
    screen.button("Rest…").click()
    page.get_by_label("Days of rest").fill("3")
    expect(page.locator("#resting")).to_contain_text("(6 → 9)")
    page.keyboard.press("Enter")
    screen.expect_vitality("Bob", 9)

    run(d10, "bob experience +50", "undo")
    page.goto(f"{d10.get_absolute_url()}close/")
    page.get_by_label("Experience for each").fill("2")
    page.get_by_label("Days of rest").fill("1")
    expect(page.locator("#effects")).to_contain_text("Bob · Experience +2")
    page.get_by_label("Recap", exact=True).fill("They met the thugs.")
    assert_accessible(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Close the evening").click()
    page.get_by_role("button", name="Copy for a forum…").click()
    expect(page.locator("#copy-text")).to_have_value("[b]The story so far[/b]\nThey met the thugs.")

    phone = Phone.of(open_page(phone=True), d10, "Bob")
    phone.page.reload()
    expect(phone.page.locator("#recap").get_by_text("They met the thugs.")).to_be_in_viewport()
    expect(phone.latest).to_contain_text("Experience +2")
    expect(phone.latest).not_to_contain_text("+50")
    run(d10, "bob +20 gold")
    expect(phone.page.locator("#private")).to_contain_text("Gold +20")
    screen = GmScreen.of(page, d10)
    screen.act(screen.button("Start a fight"))
    expect(phone.page.locator("#private")).to_be_hidden()
    expect(phone.page.locator("#recap").get_by_text("They met the thugs.")).to_be_hidden()
