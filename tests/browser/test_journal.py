import pytest
from playwright.sync_api import expect

from campaign.journal.notes import open_chapter, write_note
from campaign.journal.undo import undo
from tests.browser.checks import assert_fits_a_phone
from tests.browser.gm_screen import GmScreen
from tests.campaign.journal_pages.test_journal import climb, fill, url
from tests.seated import seat_of
from tests.tables import by_gm


def write(screen, button, text, *, secret=False):
    screen.click(screen.button(button))
    dialog = screen.page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill(text)
    if secret:
        dialog.get_by_role("checkbox").check()
    screen.act(screen.button("Add to the journal"))
    expect(dialog).to_be_hidden()


def test_a_gm_alone_runs_a_forum_scene_and_pastes_it(open_page, gm, d10):
    gm_page = open_page(gm)
    screen = GmScreen.of(gm_page, d10)
    write(screen, "New chapter", "The roofs")
    write(screen, "Note", "Rain falls.")
    write(screen, "Note", "Vesper watches.", secret=True)
    screen.pick("Bob")
    screen.choose("Dexterity", "Athletics")
    screen.roll("3 8 1 9 2 5")
    screen.steps = 0
    screen.click(screen.button("Copy…"))
    with gm_page.expect_response("**/copied/"):
        screen.click(screen.button("Copy"))
    assert screen.steps == 2
    gm_page.keyboard.press("Escape")

    forum = gm_page.context.new_page()
    forum.set_content("<textarea></textarea>")
    forum.locator("textarea").press("ControlOrMeta+v")
    post = forum.locator("textarea").input_value()
    assert "[b][u]The roofs[/u][/b]\n\nRain falls.\n\n[b]Bob[/b]" in post
    assert post.endswith("3 8✓ 1✗ 9✓ 2 5 ⇒ 2 − 1 = [b]1 success, barely[/b] (typed)")
    assert "Vesper" not in post
    forum.close()

    write(screen, "Note", "*Dawn*")
    screen.click(screen.button("Copy…"))
    gm_page.get_by_label("Markdown").check()
    expect(gm_page.locator("#copy-text")).to_have_value("\\*Dawn\\*")


def test_the_journal_scrolls_on_and_follows_the_game_without_moving(open_page, gm, d10):
    open_chapter(by_gm(d10), "The roofs")
    old = fill(d10, 70)
    climb(d10)
    secret = write_note(by_gm(d10, secret=True), "The traitor")
    page = open_page(gm)
    page.goto(url("journal", d10))
    screen = GmScreen(page)
    page.locator(f"#entry-{secret.key}").get_by_role("button", name="Reveal").click()
    expect(screen.act(screen.button("To everyone"))).to_contain_text("The traitor")
    for key in (old[60], old[45], old[30], old[15]):
        page.locator(f"#entry-{key}").wait_for()
        page.evaluate("scrollTo(0, document.documentElement.scrollHeight)")
    read = page.locator(f"#entry-{old[5]}")
    screen.undo(read)
    expect(read).to_contain_text("undone")
    top = read.bounding_box()["y"]
    write_note(by_gm(d10), "Meanwhile")
    expect(screen.newest).to_contain_text("Meanwhile")
    assert read.bounding_box()["y"] == pytest.approx(top, abs=1)


def test_a_player_searches_the_journal_on_a_phone(open_page, d10):
    open_chapter(by_gm(d10), "The roofs")
    climbed = climb(d10, reason="gouttière")
    page = open_page(phone=True)
    page.goto(seat_of(d10, "Bob").invite_path)
    page.locator("main [type=submit]").click()
    page.get_by_role("tab", name="Journal").click()
    page.get_by_role("link", name="The whole journal").click()
    page.get_by_role("searchbox").fill("GOUTTIERE")
    page.keyboard.press("Enter")
    page.wait_for_url("**/*q=GOUTTIERE*")
    entries = GmScreen(page).entries
    expect(entries).to_have_count(1)
    undo(by_gm(d10), climbed.key)
    expect(entries).to_contain_text("A roll was taken back.")
    assert_fits_a_phone(page)
