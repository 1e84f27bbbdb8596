from playwright.sync_api import expect

from campaign.codex.services import add_page
from tests.browser.checks import assert_fits_a_phone
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.pictures import picture_in
from tests.rolls.commands.box import run
from tests.scenes import the_cafe
from tests.seated import amend
from tests.tables import by_gm, named


def test_a_page_goes_from_the_gms_keyboard_to_the_notebooks(open_page, gm, d10):
    cafe = the_cafe(d10)
    amend(named(d10, "Mère Cottivet"), picture=picture_in(d10, "teal"))
    amend(cafe, players_text="It is late, and the [[Weavers]] sing. %%They wait for Bob.%%")
    add_page(by_gm(d10), "Weavers", kind="group")
    run(d10, "date 9 December, dawn", f"scene {cafe.title}", "clue cups > bob")
    bob = Phone.of(open_page(phone=True), d10, "Bob")
    jeanne = Phone.of(open_page(phone=True, locale="fr", scheme="light"), d10, "Jeanne")
    screen = GmScreen.of(open_page(gm), d10)
    page = screen.page

    screen.click(page.locator("#scene-pane").get_by_role("link", name="Weavers"))
    expect(page.get_by_role("tab", name="Weavers")).to_have_attribute("aria-selected", "true")
    screen.click(page.locator(".reading").get_by_role("button", name="Edit"))
    page.locator("dialog [name=text]").press_sequentially("Led by [[cott")
    expect(page.locator("#link-names li")).to_have_text(["Mère Cottivet"])
    screen.press("Enter")
    page.keyboard.type(". %%She lies.%%")
    screen.click(page.locator("dialog").get_by_role("button", name="Save"))
    expect(page.locator(".reading .secret-passage")).to_have_text("She lies.")
    screen.click(page.get_by_role("button", name="Give…"))
    screen.click(page.locator("#give-to-all"))

    expect(bob.page.locator("#new-clues")).to_contain_text("Weavers")
    bob.open("clues")
    bob.page.locator('[data-page="Weavers"] a').tap()
    expect(bob.page.locator("dialog .text")).to_have_text("Led by Mère Cottivet.")
    bob.page.locator("dialog").get_by_role("link", name="Mère Cottivet").tap()
    expect(bob.page.locator("dialog")).to_contain_text("First met At the café · 9 December, dawn")
    bob.page.fill("#jotting", "Ask about the cups")
    bob.page.keyboard.press("Escape")
    bob.page.locator('[data-met="Mère Cottivet"] a').tap()
    expect(bob.page.locator("dialog[open] #jotting")).to_have_value("Ask about the cups")
    bob.page.locator("dialog").get_by_role("button", name="Save").tap()
    expect(bob.page.locator('[data-met="Mère Cottivet"]')).to_contain_text("Ask about the cups")

    jeanne.open("clues")
    for phone, line in ((bob, "- A lamp"), (jeanne, "- Une corde")):
        phone.page.tap("#write-party-page")
        phone.page.fill("dialog textarea", line)
    for phone in (bob, jeanne):
        phone.page.tap("dialog [type=submit]")
        expect(phone.page.locator("dialog")).to_be_hidden()
    for phone in (bob, jeanne):
        expect(phone.page.locator("[data-party-page] li")).to_have_text(["A lamp", "Une corde"])
    page.click("a.where")
    expect(page.locator("[data-party-page]")).to_contain_text("Une corde")
    assert_fits_a_phone(bob.page)
