from playwright.sync_api import expect

from campaign import limits
from campaign.sheets.services import create_sheet
from tests.browser.gm_screen import GmScreen
from tests.tables import by_gm


def test_the_roster_sends_its_ticked_rows_alone_and_a_huge_form_is_refused_in_place(
    open_page, gm, d10, settings, monkeypatch
):
    for number in range(20):
        create_sheet(by_gm(d10), {"name": f"Guard {number}", "is_player": False, "in_scene": False})
    settings.DATA_UPLOAD_MAX_NUMBER_FIELDS = 35
    monkeypatch.setattr(limits, "GM_FORM_MB", 1)
    screen = GmScreen.of(open_page(gm), d10)
    page = screen.page
    page.click("#set-up-fight")
    page.get_by_label("Copies (Guard 7)").fill("2")
    page.get_by_label("Hidden (Guard 7)").check()
    name = page.locator(".roster [name=name]")
    name.evaluate("field => { field.type = 'hidden'; field.value = 'x'.repeat(11e5) }")
    page.get_by_role("button", name="Start the fight").click()
    expect(page.locator("dialog [role=alert]")).to_contain_text("A form takes at most 1 MB")
    name.evaluate("field => field.value = ''")
    screen.act(page.get_by_role("button", name="Start the fight"))
    assert [one.hidden for one in d10.characters.filter(copy_of__name="Guard 7")] == [True, True]
