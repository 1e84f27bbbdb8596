from playwright.sync_api import expect

from tests.browser.checks import assert_large_targets, assert_no_sideways_scroll
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.pictures import png
from tests.tables import named


def test_the_gm_writes_a_line_and_a_portrait_and_the_player_counts(open_page, gm, d10):
    page, phone = open_page(gm), Phone.of(open_page(phone=True), d10, "Jeanne")
    page.goto(named(d10, "Jeanne").get_absolute_url())
    page.click("#new-line summary")
    form = page.locator("#new-line")
    form.get_by_label("List").select_option("belongings")
    form.get_by_label("Name").fill("Gold")
    form.get_by_label("Number").fill("150")
    page.keyboard.press("Enter")
    expect(form.get_by_label("Name")).to_be_empty()
    page.click("#set-portrait")
    page.set_input_files("dialog [type=file]", {"name": "a.png", "mimeType": "image/png", "buffer": png()})
    page.get_by_role("button", name="Save").click()
    expect(phone.status.locator("img")).to_have_js_property("naturalWidth", 128)

    phone.open("sheet")
    phone.page.get_by_label("Gold +1").click(click_count=3)
    expect(page.locator("[data-line=Gold] [data-number]")).to_have_attribute("data-number", "153")
    assert_large_targets(phone.page)
    assert_no_sideways_scroll(phone.page)
    phone.page.click("[data-line=Gold] [data-number]")
    phone.page.get_by_label("Amount").fill("120")
    phone.page.get_by_role("button", name="Take away").click()
    expect(page.locator("[data-line=Gold] [data-number]")).to_have_attribute("data-number", "33")

    screen = GmScreen.of(open_page(gm), d10)
    screen.click(screen.card("Jeanne").locator("[aria-haspopup]"))
    screen.page.click("[data-line=Gold] [data-number]")
    screen.page.locator("#amount").fill("7")
    screen.page.get_by_role("button", name="+ Add").click()
    expect(page.locator("[data-line=Gold] [data-number]")).to_have_attribute("data-number", "40")

    page.click("[data-line=Gold] .what")
    page.get_by_role("button", name="Delete").click()
    expect(phone.page.locator("[data-line=Gold]")).to_have_count(0)


def test_from_a_characters_window_money_is_gained_and_given(open_page, gm, d10):
    page = GmScreen.of(open_page(gm), d10).page
    page.click("[data-character=Bob] .points")
    form, purse = page.locator("#belongings"), page.locator("#dialog [data-line=Gold] [data-number]")
    for number, receiver, left in (("30", None, "30"), ("20", "given to Jeanne", "10")):
        form.get_by_label("Number").fill(number)
        form.get_by_label("Money or a thing").fill("gold")
        if receiver:
            form.get_by_label("Gained or given").select_option(label=receiver)
        form.get_by_role("button").click()
        expect(purse).to_have_attribute("data-number", left)
    assert named(d10, "Jeanne").lines.get(name="Gold").number == 20
