import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import reverse
from playwright.sync_api import expect

from campaign.models import Campaign
from campaign.sheets.new_campaign import found_campaign
from campaign.sheets.services import create_sheet, edit_sheet
from tests.tables import by_gm, named


def dot(page, trait, value):
    return page.get_by_role("radiogroup", name=trait, exact=True).get_by_role("radio", name=str(value), exact=True)


def test_a_new_gm_founds_a_campaign_and_types_in_bob(open_page, gm):
    page = open_page(gm)
    page.goto("/")
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name").fill("Lyon")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Sheets", exact=True).click()
    page.get_by_role("link", name="New player character").click()
    page.fill("[name=name]", "Bob")
    page.get_by_label("Maximum vitality").fill("15")
    dot(page, "Dexterity", 4).click()
    dot(page, "Athletics", 1).click()
    page.keyboard.press("ArrowRight")
    dot(page, "Art", 3).click()
    dot(page, "Art", 0).click()
    page.locator("summary[aria-label='Speciality in Athletics']").click()
    page.get_by_role("textbox", name="Speciality in Athletics").fill("Climbing")
    page.keyboard.press("Enter")
    page.wait_for_url("**/?who=*")
    bob = named(Campaign.objects.get(), "Bob")
    ratings = set(bob.ratings.values_list("trait__key", "value", "speciality"))
    assert (bob.vitality, ratings) == (15, {("dexterity", 4, ""), ("athletics", 2, "Climbing")})


def test_the_character_page_is_live_until_the_gm_loses_the_campaign(open_page, gm, empty_d10):
    bob = create_sheet(by_gm(empty_d10), {"name": "Bob"})
    page = open_page(gm)
    page.goto(bob.get_absolute_url())
    page.get_by_role("button", name="Duplicate").click()
    expect(page.locator("[name=name]")).to_have_value("Bob 2")
    page.goto(bob.get_absolute_url())
    page.get_by_role("button", name="Archive").click()
    expect(page.get_by_role("button", name="Restore")).to_be_visible()
    page.wait_for_selector("body[data-connected]")
    edit_sheet(by_gm(empty_d10), bob.key, {"vitality": 3})
    expect(page.locator("[data-character=Bob]")).to_have_attribute("data-vitality", "3")
    empty_d10.members.all().delete()
    edit_sheet(by_gm(empty_d10), bob.key, {"vitality": 2})
    expect(page.locator("[data-character=Bob]")).to_have_count(0)


def test_traits_are_reordered_retired_and_brought_back_in_place(open_page, gm, empty_d10):
    page = open_page(gm)
    page.goto(reverse("traits", args=[empty_d10.key]))
    rows = page.locator("#kind-attribute li")
    page.get_by_role("button", name="Move Stamina up").click()
    expect(rows.nth(1)).to_contain_text("Stamina")
    page.keyboard.press("Enter")
    expect(rows.first).to_contain_text("Stamina")
    page.get_by_role("button", name="Retire Dexterity").click()
    expect(page.locator("#row-dexterity [role=alert]")).to_contain_text("rely on Dexterity")
    page.get_by_role("button", name="Retire Charisma").click()
    expect(rows).to_have_count(8)
    page.get_by_role("button", name="Bring back Charisma").click()
    expect(rows).to_have_count(9)


@pytest.mark.parametrize(
    ("system", "scheme", "routes"),
    [("d10", "dark", ["characters", "gear"]), ("d20", "light", ["traits", "settings"])],
)
def test_the_pages_fit_a_phone_and_pass_axe(open_page, gm, system, scheme, routes):
    campaign = found_campaign(gm, "Lyon", system)
    bob = create_sheet(by_gm(campaign), {"name": "B" * 80, "entelechie": 2, "gm_notes": "Owes money"})
    page = open_page(gm, phone=True, scheme=scheme)
    paths = [reverse(route, args=[campaign.key]) for route in routes]
    for path in [*paths, bob.get_absolute_url(), reverse("edit_character", args=[campaign.key, bob.key])]:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
        results = Axe().run(page)
        assert not results.violations_count, results.generate_report()
