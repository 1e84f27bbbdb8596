"""From the link that a first start prints to four seated players."""

from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.evenings.games import PARTY
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.real_server import OWNER_PASSWORD


def create_the_account(evening):
    page = evening.page
    page.goto(evening.server.process.stdout.readline().split()[-1])
    evening.look(page)
    page.fill("[name=username]", "Éloïse")
    page.fill("[name=password1]", OWNER_PASSWORD)
    page.fill("[name=password2]", OWNER_PASSWORD)
    evening.button("Create my account").click()
    expect(evening.link("New campaign")).to_be_visible()
    evening.look(page)


def create_the_campaign(evening):
    page = evening.page
    evening.link("New campaign").click()
    page.fill("[name=name]", evening.game.name)
    page.check(f"[name=system][value={evening.game.system}]")
    evening.look(page)
    evening.button("Create the campaign").click()
    evening.screen = GmScreen(page)
    evening.look(page, axe=False)


def import_the_cast(evening):
    page, game = evening.page, evening.game
    evening.link("Import sheets").click()
    import_page = page.url
    spreadsheet = {"name": "party.csv", "mimeType": "text/csv", "buffer": game.party.encode("cp1252")}
    page.set_input_files("[name=file]", spreadsheet)
    evening.button("Show the preview").click()
    expect(page.locator(".arrival .name")).to_have_count(4)
    evening.look(page)
    evening.button("Import").click()
    evening.screen.expect_vitality("Maëlle", 12)

    page.goto(import_page)
    page.fill("[name=text]", game.foes)
    page.check("[name=side][value=npcs]")
    page.check("[name=npcs_in_scene]")
    evening.button("Show the preview").click()
    evening.button("Import").click()
    evening.screen.expect_vitality("Bandit", 4)
    evening.link("GM screen").click()
    screen = evening.screen = GmScreen(page)
    screen.card("Vesper").locator("[aria-haspopup]").click()
    screen.act(evening.button("Hidden"))
    evening.look(page, axe=False)
    screen.press("Escape")


def seat_the_players(evening):
    page = evening.page
    evening.link("Invite").click()
    for name in PARTY:
        phone = evening.open_page(PHONE)
        phone.goto(page.locator(f'[data-seat="{name}"] .address').inner_text())
        evening.look(phone, axe=False)
        phone.tap("main [type=submit]")
        evening.phones[name] = Phone(phone)
    evening.look(page)
    evening.link("GM screen").click()
    evening.screen = GmScreen(page)
    expect(page.locator("[data-part=presence]")).to_contain_text("4")
