from playwright.sync_api import expect

from campaign import journal
from campaign.models import Character
from tests.campaign.admin.admin_page import admin_url
from tests.campaign.journal.edits import change
from tests.tables import named


def test_a_sheet_edited_in_the_admin_during_a_fight(open_page, owner, empty_d20):
    with journal.unrecorded():
        hero = Character.objects.create(
            campaign=empty_d20, name="Éloïse", vitality=12, max_vitality=12, gm_notes="A\nspy"
        )
        hero.carried.create(gear=empty_d20.gear.get(key="dagger"), readied=True)
    page = open_page(owner)
    page.goto(admin_url(Character, "changelist"))
    page.fill("#searchbar", "eloise")
    page.keyboard.press("Enter")
    page.wait_for_url("**q=eloise*")
    page.get_by_role("link", name="Éloïse", exact=True).click()
    page.fill("[name=entelechie]", "2")
    change(empty_d20, hero, vitality=4)
    page.locator("#ratings-group .add-row a").click()
    page.select_option("[name=ratings-0-trait]", label="Sword")
    page.fill("[name=ratings-0-value]", "3")
    page.get_by_role("button", name="Save", exact=True).first.click()
    expect(page.locator(".messagelist .success")).to_be_visible()
    assert named(empty_d20, "Éloïse").vitality == 4

    page.goto(admin_url(empty_d20.entries.latest("pk"), "change"))
    lines = ["Éloïse (character) edited in the admin site", "Arete 0 → 2", "+ Sword · value 3"]
    expect(page.locator(".field-reading .readonly div")).to_have_text(lines)
