from playwright.sync_api import expect

from rolls.play.acts import perform
from rolls.rules.checks import FreeRoll
from rolls.rules.dice.faces import TypedCup
from tests.browser.checks import assert_fits_a_phone
from tests.seated import seat_of
from tests.tables import by_gm


def test_a_player_reads_the_rules_and_checks_the_dice_on_a_phone(open_page, d20):
    perform(by_gm(d20), FreeRoll("2D4"), TypedCup("3 3"))
    page = open_page(phone=True)
    page.goto(seat_of(d20, "Thorveld").invite_path)
    page.locator("main [type=submit]").click()
    page.get_by_role("tab", name="Sheet").click()
    page.get_by_role("link", name="Rules", exact=True).click()
    expect(page.get_by_role("table", name="D20: success")).to_be_visible()
    assert_fits_a_phone(page)

    page.get_by_role("link", name="Back").click()
    page.get_by_role("tab", name="Sheet").click()
    page.get_by_role("link", name="Dice statistics").click()
    die = page.locator("[data-die=typed-4]")
    die.get_by_text("The figures").click()
    expect(die.locator("tbody td:first-of-type")).to_have_text(["0", "0", "2", "0"])
    assert_fits_a_phone(page)
