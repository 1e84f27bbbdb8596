from playwright.sync_api import expect

from campaign.models import SavedSpell
from tests.browser.checks import assert_accessible
from tests.browser.gm_screen import GmScreen
from tests.rolls.commands.box import run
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


def test_the_panel_keeps_what_is_composed_and_saves_only_what_it_shows(open_page, gm, empty_d10):
    mage_with_a_bolt(empty_d10)
    run(empty_d10, "iris quintessence +5")
    screen = GmScreen.of(open_page(gm), empty_d10)
    page, panel = screen.page, screen.panel
    screen.more()
    page.check("#add-up input")
    page.fill("[name=task_name]", "Ward")
    page.fill("#panel-total", "7")
    page.fill("#panel-bonus", "2")
    page.check("#willpower input")
    panel.get_by_role("button", name="Adjust Bolt").click()
    expect(panel.locator("[data-cast]")).to_contain_text("Bolt")
    expect(panel.locator("[data-effort]")).to_contain_text("Ward 0/7")
    expect(page.locator("#panel-bonus")).to_have_value("2")
    expect(page.locator("#willpower input")).to_be_checked()
    screen.roll()

    page.click("#saving summary")
    page.fill("[name=spell_name]", "Glow")
    screen.act(page.locator("#save-spell"))
    assert SavedSpell.objects.get(name="Glow").effect == ""
    expect(panel.get_by_role("button", name="Adjust Glow")).to_be_visible()

    page.click("#spell summary")
    screen.choose("Gives a condition")
    page.fill("[name=condition]", "Blind")
    page.fill("[name=rounds]", "0")
    expect(panel.locator(".odds")).to_contain_text("greater than or equal to 1")
    expect(page.locator("[name=condition]")).to_have_value("Blind")
    expect(panel.locator("[name^=sphere]:checked")).not_to_have_count(0)
    page.fill("[name=rounds]", "2")
    page.click("#save-spell")
    expect(screen.alert).to_contain_text("already has a spell called “Glow”")
    screen.click(screen.alert.get_by_role("button", name="Cancel"))
    expect(screen.alert).to_have_count(0)
    screen.click(page.locator("#save-spell"))
    screen.act(screen.button("Replace it"))
    assert SavedSpell.objects.get(name="Glow").condition == "Blind"
