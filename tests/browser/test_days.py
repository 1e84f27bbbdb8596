from dataclasses import replace
from datetime import UTC, datetime, timedelta

from playwright.sync_api import expect

from campaign.journal.corrections import correct
from campaign.journal.notes import write_note
from campaign.sheets.services import edit_sheet
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.campaign.journal_pages.test_journal import climb, url
from tests.rolls.play.script import key_of
from tests.tables import by_gm


def test_a_gm_comes_back_to_the_journal_and_corrects_it(open_page, gm, d10):
    author, bob = replace(by_gm(d10), name="another GM"), key_of(d10, "Bob")
    d10.entries.create(kind="note", facts={"text": "Old"}, created=datetime(2025, 3, 14, 20, 30, tzinfo=UTC))
    climbed = climb(d10)
    page = open_page(gm)
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    page.clock.install(time=climbed.created)
    page.goto(url("journal", d10))
    screen, line, run = GmScreen(page), page.locator("[data-new]"), page.locator(".run")
    roll, tokyo = page.locator(f"#entry-{climbed.key}"), climbed.created + timedelta(hours=9)
    expect(page.locator("time")).to_have_text([f"{tokyo:%I:%M %p}".lstrip("0"), "Mar 15, 2025"])

    # What arrives in sight is not new, and a run stays open as it grows.
    for name in ("Bo", "Bobby", "Rob"):
        edit_sheet(author, bob, {"name": name})
    run.get_by_text("2 changes to sheets").click()
    edit_sheet(author, bob, {"name": "Bob"})
    expect(run.locator("[data-entry]:visible")).to_have_count(3)
    expect(line).to_have_count(0)

    page.goto("about:blank")
    write_note(author, "Dawn")
    write_note(author, "Noon")
    page.goto(url("journal", d10))
    expect(line).to_contain_text("Dawn")

    roll.get_by_role("button", name="Correct").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill("the drainpipe")
    correct(author, climbed.key, "the gutter")
    expect(roll).to_contain_text("the gutter")
    expect(line).to_contain_text("Dawn")
    screen.click(screen.button("Save"))
    expect(dialog.get_by_role("alert")).to_contain_text("the gutter")
    screen.click(screen.button("Save"))
    expect(roll).to_contain_text("“the drainpipe” corrected")
    screen.undo(screen.newest)
    expect(roll).to_contain_text("the gutter")
    expect(line).to_have_count(0)  # One's own acts are no news.
    write_note(replace(author, name="another GM"), "Dusk")
    expect(screen.newest).to_contain_text("Dusk")
    expect(line).to_have_count(0)

    expect(roll.locator("time")).to_contain_text(":")
    page.clock.fast_forward(24 * 3600 * 1000)
    expect(roll.locator("time")).to_contain_text(f"{tokyo:%b} {tokyo.day}")


def test_a_phone_has_seen_only_what_its_journal_tab_showed(open_page, d10):
    write_note(by_gm(d10), "Read")
    phone = Phone.of(open_page(phone=True), d10, "Bob")
    line = phone.page.locator("[data-new]")
    phone.open("journal")
    phone.page.wait_for_function("() => Object.keys(localStorage).some((key) => key.includes('seen'))")
    phone.open("play")
    phone.page.reload()
    write_note(by_gm(d10), "Missed")
    expect(phone.newest).to_contain_text("Missed")
    phone.open("journal")
    expect(line).to_contain_text("Missed")
    write_note(by_gm(d10), "Live")
    expect(phone.newest.locator("time")).to_contain_text(":")
    expect(phone.newest).to_contain_text("Live")
    expect(line).to_contain_text("Missed")
