from playwright.sync_api import expect

from rolls.play.acts import perform
from rolls.rules.adjustments import MoveGauge
from tests.browser.checks import assert_accessible
from tests.browser.phone import Phone
from tests.tables import by_gm, named


def test_a_player_asks_for_a_dot_and_the_gm_approves_it_at_another_price(open_page, gm, d10):
    perform(by_gm(d10), MoveGauge((named(d10, "Maëlle").key,), "experience", 20))
    phone, screen = Phone.of(open_page(phone=True), d10, "Maëlle"), open_page(gm)
    screen.goto(d10.get_absolute_url())
    phone.open("sheet")
    phone.page.tap("#experience")
    phone.page.tap("[data-dot=forces]")
    expect(phone.page.locator("[data-price]")).to_have_text("16")
    phone.page.get_by_role("button", name="Ask the GM").tap()
    expect(phone.page.locator("dialog")).to_contain_text("Forces 2 → 3 · waiting for the GM")
    assert_accessible(phone.page)
    screen.fill("[data-request] [name=price]", "14")
    screen.get_by_role("button", name="Approve").click()
    expect(phone.page.locator("[data-gauge=experience]")).to_have_attribute("data-current", "6")
    expect(phone.page.locator("#dialog-title")).to_have_text("Experience 6")
    expect(phone.page.locator("dialog")).not_to_contain_text("waiting for the GM")
    expect(screen.locator("[data-entry]").first).to_contain_text("Experience −14 (20 → 6) · usual price 16")
