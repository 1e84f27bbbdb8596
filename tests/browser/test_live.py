from types import SimpleNamespace

from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.conftest import PHONE
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.campaign.admin.admin_page import admin_url
from tests.tables import named

SET_VITALITY = """
from campaign.journal import Author
from campaign.models import Character
from campaign.sheets.services import edit_sheet
bob = Character.objects.get(name="Bob")
edit_sheet(Author(bob.campaign, "gm", ""), bob.key, {"vitality": %d})
"""


def test_an_admin_edit_reaches_every_page_and_a_renewed_link_ends_its_own(open_page, gm, owner, d10):
    screen = GmScreen.of(open_page(gm), d10)
    second_tab = GmScreen.of(screen.page.context.new_page(), d10)
    presence = screen.page.locator("[data-part=presence]")
    expect(presence).to_have_text("Invite")
    bob, television = Phone.of(open_page(phone=True), d10, "Bob"), Phone.of(open_page(), d10, None)
    expect(presence).to_contain_text("2 at the table")

    admin = open_page(owner)
    admin.goto(admin_url(named(d10, "Bob"), "change"))
    admin.fill("[name=vitality]", "9")
    admin.get_by_role("button", name="Save", exact=True).first.click()
    for page in (screen.page, second_tab.page, bob.page, television.page):
        expect(page.locator("[data-character=Bob]")).to_have_attribute("data-vitality", "9")
    television.page.close()
    expect(presence).to_contain_text("1 at the table")

    invite = second_tab.page
    invite.goto(reverse("invite", args=[d10.key]))
    card = invite.locator("[data-seat=Bob]")
    expect(card).to_contain_text("at the table")
    old_link = card.locator(".address").inner_text()
    invite.once("dialog", lambda dialog: dialog.accept())
    card.get_by_role("button", name="Renew").click()
    expect(bob.page.get_by_role("heading", name="No seat here")).to_be_visible()
    expect(card).to_contain_text("not connected")
    assert bob.page.goto(old_link).status == 404
    Phone.by_link(bob.page, card.locator(".address").inner_text()).expect_vitality(9)


def test_a_phone_follows_another_process_and_catches_up_after_a_restart(chromium, real_server):
    link = real_server.add_demos()["d10"]["invites"]["Bob"]
    with chromium.new_context(base_url=real_server.url, locale="en", **PHONE) as context:
        bob = Phone.by_link(context.new_page(), link)
        real_server.manage("shell", "-c", SET_VITALITY % 11)
        bob.expect_vitality(11)

        real_server.stop()
        expect(bob.offline).to_be_visible()
        bob.choose("Dexterity")
        expect(bob.page.get_by_role("alert")).to_be_visible()
        real_server.manage("shell", "-c", SET_VITALITY % 7)
        real_server.start()
        bob.expect_vitality(7)
        expect(bob.offline).to_be_hidden()
        assert not bob.reloaded
        expect(bob.chart).to_be_visible()
        expect(bob.page.get_by_role("alert")).to_have_count(0)
        bob.ask("Still seated")


def test_a_page_left_open_reloads_once_the_server_is_upgraded(open_page, d10, monkeypatch):
    phone = Phone.of(open_page(phone=True), d10, "Bob")
    monkeypatch.setattr("campaign.hosting.static_files.staticfiles_storage", SimpleNamespace(manifest_hash="next"))
    phone.page.evaluate("dispatchEvent(new Event('online'))")
    phone.page.wait_for_selector("body[data-edition=next][data-connected]")
    assert phone.reloaded
