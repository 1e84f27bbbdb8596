"""Spells and long tasks on the GM screen, and what they cost in clicks."""

from playwright.sync_api import expect

from campaign.sheets.services import edit_sheet
from tests.browser.checks import assert_accessible
from tests.browser.gm_screen import GmScreen
from tests.browser.test_steps import costing
from tests.tables import by_gm, named


def test_a_spell_is_composed_saved_and_cast_in_two_clicks_and_a_ritual_goes_on_in_one(open_page, gm, d10):
    edit_sheet(by_gm(d10), named(d10, "Maëlle").key, {"current.quintessence": 2, "current.paradox": 4})
    screen = GmScreen.of(open_page(gm), d10)
    page, card = screen.page, screen.card("Maëlle")
    quintessence, difficulty = (
        card.locator("[data-gauge=quintessence]"),
        page.locator("#difficulty [type=radio]:checked"),
    )
    screen.pick("Maëlle")
    screen.choose("Magic", "Forces 2", "Witnessed")
    expect(difficulty).to_have_value("7")
    screen.choose("Quintessence 1")
    expect(difficulty).to_have_value("6")
    expect(screen.panel.locator(".odds")).to_contain_text("Paradox 4 → 5 on a success")
    page.get_by_text("Save this spell…").click()
    page.get_by_label("Name of the spell").fill("Lamps out")
    screen.act(page.locator("#save-spell"))
    screen.roll("6 6 2")
    screen.undo(screen.act(card.get_by_role("button", name="Backlash, 5 dice")))

    screen.pick("Bob")
    with costing(screen, 2):
        screen.pick("Maëlle")
        cast = screen.act(page.locator("[data-spell='Lamps out']"))
    expect(quintessence).to_have_attribute("data-current", "0")
    screen.undo(cast)
    expect(quintessence).to_have_attribute("data-current", "1")

    screen.choose("Magic")
    screen.more()
    page.get_by_label("Successes needed", exact=True).fill("40")
    page.get_by_label("Add up").check()
    page.get_by_label("Name of the task").fill("ritual")
    expect(page.get_by_label("Total", exact=True)).to_have_value("40")
    assert_accessible(page)
    screen.roll("6 6 2")
    bar = page.locator("[data-task=ritual]")
    expect(bar).to_have_attribute("data-progress", "2")
    expect(page.get_by_label("Add up")).not_to_be_checked()
    with costing(screen, 1):
        expect(screen.act(bar.get_by_role("button", name="Continue"))).to_contain_text("ritual 2 →")
    expect(page.locator("#roll")).to_be_in_viewport(ratio=1)
