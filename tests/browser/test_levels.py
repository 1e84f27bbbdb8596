from playwright.sync_api import expect

from campaign.catalog.services import save_gear
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.rolls.commands.box import run
from tests.tables import by_gm


def test_health_levels_are_turned_on_and_an_attack_takes_two_clicks(open_page, gm, d10):
    save_gear(by_gm(d10), None, {"kind": "weapon", "name": "Whip", "dice": "1D6"})
    page = open_page(gm)
    page.goto(f"{d10.get_absolute_url()}settings/")
    page.select_option("[name=wounds]", "levels")
    page.get_by_role("button", name="Save", exact=True).click()
    assert_accessible(page)
    page.locator("[data-confirm]").click()
    expect(page.locator("[name=wounds]")).to_have_value("levels")

    run(d10, "fight jeanne,sbire", "jeanne -1 aggravated")
    screen, phone = GmScreen.of(page, d10), Phone.of(open_page(phone=True), d10, "Jeanne")
    screen.choose("Sbire")
    expect(screen.panel.locator("[data-wound-chance]")).to_contain_text("72")
    screen.dice.fill("7 8 2 3  6 6 9 2 2  7")
    expect(screen.roll()).to_contain_text("2 lethal")
    assert (screen.steps, d10.entries.filter(kind="attack").count()) == (2, 1)
    card = page.locator(".cast [data-character=Sbire]")
    expect(card).to_have_attribute("data-marks", "0 2 0")
    expect(card.locator(".track")).to_have_text("XX")

    page.locator(".cast [data-character=Jeanne] [aria-haspopup=dialog]").click()
    page.locator("dialog [name=amount]").fill("2")
    page.locator("dialog [name=damage_kind]").select_option("bashing")
    page.locator("dialog").get_by_role("button", name="Wound", exact=True).click()
    expect(phone.status).to_have_attribute("data-marks", "2 0 1")
    expect(phone.status.locator(".track")).to_have_text("✱//")
    assert_no_sideways_scroll(phone.page)
