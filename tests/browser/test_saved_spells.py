from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.sheet_of_a_mage import mage_with_a_bolt


def test_a_spell_is_written_on_the_sheet_and_nothing_typed_is_lost(open_page, gm, empty_d10):
    page = open_page(gm)
    page.goto(mage_with_a_bolt(empty_d10).character.get_absolute_url())
    page.click("#add-spell")
    dialog = page.locator("dialog")
    dialog.get_by_label("Name").fill("Glare")
    dialog.get_by_label("Forces").select_option("2")
    dialog.get_by_label("Witnessed").check()
    dialog.get_by_label("Gives a condition").check()
    page.once("dialog", lambda warning: warning.accept())
    page.reload()
    page.click("#add-spell")
    dialog.get_by_role("button", name="Save").click()
    expect(dialog.get_by_role("alert")).to_contain_text("Name the condition")
    assert_accessible(page)
    dialog.get_by_label("Condition", exact=True).fill("Dazzled")
    page.keyboard.press("Enter")
    expect(page.locator("[data-spell=Glare]")).to_contain_text("Forces 2, witnessed Gives a condition · Dazzled")
    page.get_by_role("button", name="Edit Bolt").click()
    dialog.get_by_role("button", name="Delete").click()
    expect(page.locator("[data-spell]")).to_have_count(1)
    expect(dialog).to_be_hidden()
