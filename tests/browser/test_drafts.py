"""Long forms: the Back button, drafts, and the warning before leaving."""

from django.contrib.sessions.models import Session
from django.urls import reverse
from playwright.sync_api import expect

from campaign.models import Campaign, Character, Member
from campaign.sheets.services import edit_sheet
from tests.browser.checks import assert_accessible
from tests.browser.network import go_back, watch_cache
from tests.browser.phone import Phone
from tests.campaign.admin.admin_page import admin_url
from tests.conftest import PASSWORD
from tests.seated import amend
from tests.tables import by_gm, named


def save(page):
    with page.expect_navigation():
        page.get_by_role("button", name="Save", exact=True).first.click()


def log_in(page, name):
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def drafts(page):
    return page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('paravent-draft'))")


def warnings_of(page):
    warnings = []
    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    return warnings


def editor_of(campaign, name):
    return reverse("edit_character", args=[campaign.key, named(campaign, name).key])


def test_a_form_brought_back_by_back_saves_what_it_shows(open_page, gm, d10):
    page = watch_cache(open_page(gm))
    warnings, dexterity = warnings_of(page), named(d10, "Bob").ratings.filter(trait__key="dexterity")
    page.goto(editor_of(d10, "Bob"))
    for value in (5, 3, 5):
        page.locator(f"[name='value.dexterity'][value='{value}']").click()
        save(page)
        assert dexterity.get().value == value
        go_back(page)

    force = d10.traits.filter(key="strength")
    page.goto(reverse("edit_trait", args=[d10.key, "strength"]))
    for maximum in (8, 5):
        page.fill("[name=maximum]", str(maximum))
        save(page)
        assert force.get().maximum == maximum
        go_back(page)

    page.goto(reverse("new_campaign"))
    page.fill("[name=name]", "Twins")
    for count in (1, 2):
        with page.expect_navigation():
            page.press("[name=name]", "Enter")
        assert Campaign.objects.filter(name="Twins").count() == count
        go_back(page)
    assert (warnings, drafts(page)) == ([], [])


def test_a_sheet_typed_after_the_login_has_ended_comes_back_to_its_author_only(open_page, gm, outsider, d10):
    Member.objects.create(campaign=d10, user=outsider)
    page, bob = open_page(gm), named(d10, "Bob")
    page.goto(editor_of(d10, "Bob"))
    Session.objects.all().delete()
    page.fill("[name=gm_notes]", "A traitor")
    page.locator("[name='value.dexterity'][value='5']").click()
    save(page)
    log_in(page, "outsider")
    expect(page.locator("[name=gm_notes]")).to_have_value(bob.gm_notes)

    edit_sheet(by_gm(d10), bob.key, {"description": "Tall", "gm_notes": "Loyal"})
    Session.objects.all().delete()
    page.reload()
    log_in(page, "gm")
    expect(page.locator(".draft blockquote")).to_have_text(["Loyal"])
    assert_accessible(page)
    page.fill("[name=name]", "Jeanne")
    save(page)
    expect(page.get_by_role("alert")).to_contain_text("Not saved yet")
    page.goto(editor_of(d10, "Bob"))
    page.fill("[name=name]", "Bob")
    save(page)
    bob.refresh_from_db()
    assert (bob.gm_notes, bob.description, bob.ratings.get(trait__key="dexterity").value) == ("A traitor", "Tall", 5)
    assert drafts(page) == []


def test_leaving_a_changed_form_warns_and_keeps_it_until_it_is_given_up(open_page, gm, d10):
    amend(named(d10, "Bob"), open_to_player=True)
    page = Phone.of(open_page(gm), d10, "Bob").page
    warnings, players_editor = warnings_of(page), page.url + "sheet/"
    forms = {
        reverse("settings", args=[d10.key]): "[name=name]",
        reverse("import_sheets", args=[d10.key]): "[name=text]",
        players_editor: "[name=description]",
    }
    for address, selector in forms.items():
        page.goto(address)
        before = page.input_value(selector)
        page.click(selector)
        page.fill(selector, "Half a thought")
        page.reload()
        assert warnings.pop() == "beforeunload"
        expect(page.locator(selector)).to_have_value("Half a thought")
        expect(page.locator(".draft")).to_be_in_viewport()
        page.get_by_role("button", name="Discard them").click()
        expect(page.locator(selector)).to_have_value(before)
    page.fill("[name=description]", "No")
    with page.expect_navigation():
        page.get_by_role("link", name="Cancel").click()

    page.goto(reverse("journal", args=[d10.key]))
    note = page.locator("[hx-get$='/journal/note/']")
    note.click()
    page.fill("dialog textarea", "The bridge falls")
    page.keyboard.press("Escape")
    page.reload()
    note.click()
    expect(page.locator("dialog textarea")).to_have_value("The bridge falls")
    page.get_by_role("button", name="Add to the journal").click()
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert (warnings, drafts(page)) == ([], [])


def test_the_admin_site_keeps_drafts_and_saves_again_after_back(open_page, owner, empty_d20):
    hero = Character(campaign=empty_d20, name="Éloïse", vitality=12, max_vitality=12)
    amend(hero)
    page = open_page(owner)
    page.goto(admin_url(hero, "change"))
    page.fill("[name=entelechie]", "2")
    page.locator("#ratings-group .add-row a").click()
    page.select_option("[name=ratings-0-trait]", label="Sword")
    page.fill("[name=ratings-0-value]", "3")
    page.reload()
    expect(page.locator(".draft")).to_be_visible()
    save(page)
    assert (named(empty_d20, "Éloïse").entelechie, hero.ratings.get().value, drafts(page)) == (2, 3, [])
    page.evaluate("history.back()")
    page.fill("[name=entelechie]", "0")
    save(page)
    assert named(empty_d20, "Éloïse").entelechie == 0
