from playwright.sync_api import expect

from campaign.sheets.new_campaign import found_campaign
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll


def test_a_newcomer_makes_a_character_on_a_phone_and_is_seated(open_page, gm):
    campaign = found_campaign(gm, "Lyon", "mage", with_budget=True)
    desk, phone = open_page(gm), open_page(phone=True)
    desk.goto(campaign.get_absolute_url())
    desk.get_by_role("link", name="Let the players make theirs").click()
    desk.get_by_role("button", name="Open a link").click()
    phone.goto(desk.locator("[data-open-link]").get_attribute("href"))
    phone.get_by_label("Your character’s name").fill("Noor")
    phone.get_by_role("button", name="Begin").tap()
    card = desk.locator("[data-newcomer=Noor]")
    expect(card).to_contain_text("being made")

    phone.locator("[name='value.strength'][value='4']").tap()
    expect(phone.locator("summary", has_text="Physical")).to_contain_text("4 dots left")
    phone.locator("summary", has_text="Backgrounds").tap()
    phone.locator("[name='backgrounds.0.name']").fill("Avatar")
    phone.keyboard.press("Tab")
    phone.keyboard.type("9")
    expect(phone.locator("[name='backgrounds.1.name']")).to_be_visible()
    expect(phone.locator("[name='backgrounds.0.number']")).to_be_focused()
    phone.keyboard.press("Enter")
    phone.locator("[name=entelechie][value='5']").tap()
    expect(phone.locator("[data-freebies]")).to_have_attribute("data-freebies", "-3")
    assert_accessible(phone)
    assert_no_sideways_scroll(phone)
    phone.reload()
    phone.get_by_role("button", name="Send to the GM").tap()

    expect(card.locator("[data-over-budget]")).to_contain_text("Arete is 5, and 3 at most")
    assert_accessible(desk)
    card.get_by_label("A word for the player").fill("Arete 3, please")
    card.get_by_role("button", name="Send back").click()
    expect(phone.get_by_text("Arete 3, please")).to_be_visible()
    phone.locator("[name=entelechie][value='3']").tap()
    phone.get_by_role("button", name="Send to the GM").tap()
    expect(card).to_contain_text("Within budget")
    card.get_by_role("button", name="Approve").click()
    expect(phone.locator("[data-character=Noor]").first).to_have_attribute("data-marks", "0 0 0")
    assert campaign.characters.get().lines.get().number == 9
