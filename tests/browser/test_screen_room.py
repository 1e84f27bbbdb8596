from playwright.sync_api import expect

from tests.browser.gm_screen import GmScreen


def test_a_party_roll_fits_a_laptop(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    screen.click(screen.button("Everyone"))
    expect(screen.heading).to_have_text("Everyone")
    screen.choose("Perception", "Alertness")
    expect(screen.chances).to_have_count(4)
    assert screen.page.locator(".middle").evaluate("column => column.scrollHeight - column.clientHeight") == 0


def test_the_header_takes_two_lines_of_a_phone(open_page, gm, d10):
    page = GmScreen.of(open_page(gm, phone=True, locale="fr"), d10).page
    assert page.locator("header").bounding_box()["height"] < 100


def test_a_quick_second_click_counts_beside_the_first_but_not_on_it(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    mouse = screen.page.mouse
    screen.choose("Dexterity", "Athletics")
    expect(screen.chances).to_have_text("88\u00a0%")
    screen.dice.click()
    screen.button("Roll").hover()
    for count in (2, 3):
        mouse.down(click_count=count)
        mouse.up(click_count=count)
        expect(screen.entries).to_have_count(1)
        expect(screen.page.locator(".htmx-request")).to_have_count(0)
    screen.act(screen.button("Wound Bob by 1"))
    expect(screen.entries).to_have_count(2)
