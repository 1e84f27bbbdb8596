"""Every deliberate act counts once, whatever the network does."""

import re
from urllib.parse import parse_qs

from playwright.sync_api import expect

from tests.browser.command_box import CommandBox
from tests.browser.gm_screen import GmScreen
from tests.browser.network import losing, slow_down
from tests.browser.phone import Phone


def minus(screen, name):
    return screen.card(name).locator("[data-repeats]").first


def test_quick_clicks_all_count_on_a_slow_network(open_page, gm, d10):
    screen, phone = GmScreen.of(open_page(gm), d10), Phone.of(open_page(phone=True), d10, "Bob")
    slow_down(screen.page)
    minus(screen, "Bob").click(click_count=6)
    screen.expect_vitality("Bob", 9)
    phone.open("sheet")
    slow_down(phone.page)
    phone.page.get_by_label("Willpower −1").click(click_count=3)
    expect(screen.entries).to_have_count(9)


def test_an_act_tried_again_counts_once_and_says_so(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    card, button = screen.card("Bob"), minus(screen, "Bob")
    with losing(screen.page, "**/vitality/", arrives=True):
        button.click()
    expect(card.get_by_role("alert")).to_contain_text("Try again")
    button.click()
    expect(card).to_contain_text("first try had arrived")
    screen.expect_vitality("Bob", 14)

    # The click behind a lost one is no retry of it, and must not take its alert away.
    with losing(screen.page, "**/vitality/", arrives=False):
        button.evaluate("button => { button.click(); button.click(); }")
    screen.expect_vitality("Bob", 13)
    expect(screen.page.locator(".htmx-request")).to_have_count(0)
    expect(card.get_by_role("alert")).to_contain_text("Try again")
    button.click()
    screen.expect_vitality("Bob", 12)
    expect(card.get_by_role("alert")).to_have_count(0)


def test_lines_behind_a_refused_one_are_announced(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    box, held = CommandBox(screen), []
    screen.page.route("**/command/", lambda route: held.append(route))  # noqa: PLW0108 (Playwright refuses built-ins)
    box.keyboard.type("zed -1\nbob -5\njeanne -2\n")
    screen.press("Escape")
    held.pop().continue_()
    expect(box.alert).to_be_visible()
    expect(box.alert).to_contain_text(re.compile("zed.*Not sent.*bob -5.*jeanne -2"))
    assert not held
    screen.page.unroute("**/command/")
    box.keyboard.type("/")
    box.keyboard.press("Control+a")
    box.keyboard.type("bob -1\n")
    screen.expect_vitality("Bob", 14)
    box.alert.get_by_role("button", name="Close").click()
    expect(box.alert).to_have_count(0)


def test_a_line_is_sent_with_the_reading_on_show_and_read_again_once_refused(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    box, page, readings, sent = CommandBox(screen), screen.page, [], []

    def read(route):
        readings.append(route)
        reading = f'<div id="command-reading" data-line="next" data-shown="v{len(readings)}"><p>Read</p></div>'
        route.fulfill(body=reading, content_type="text/html")

    page.route("**/command/preview/*", read)
    page.on("request", lambda request: request.method == "POST" and sent.append(parse_qs(request.post_data)))
    box.write("next")
    for version in ("v1", "v2", "v3"):
        expect(box.reading).to_have_attribute("data-shown", version)
        expect(box.reading).to_be_visible()
        if version != "v3":
            screen.press("Enter")
    expect(box.alert).to_be_visible()
    box.write("end")
    with page.expect_response("**/command/"):
        screen.press("Enter")
    assert [each.get("shown") for each in sent] == [["v1"], ["v2"], None]


def test_what_is_done_while_an_answer_is_awaited_is_not_lost_unannounced(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    page, held, warnings = screen.page, [], []
    page.route(re.compile("/(vitality|condition)/$"), lambda route: held.append(route))  # noqa: PLW0108
    screen.card("Bob").locator("[aria-haspopup]").click()
    name = page.locator("dialog [name=name]")
    name.fill("Dazed")
    page.fill("dialog [name=modifier]", "-1")
    name.press("Enter")
    name.fill("Blind")
    held.pop().continue_()
    expect(page.locator("dialog [name=modifier]")).to_have_value("")
    expect(name).to_have_value("Blind")
    screen.press("Escape")

    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    minus(screen, "Bob").click(click_count=2)
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Rules").click(no_wait_after=True)
    page.unroute_all()
    screen.expect_vitality("Bob", 13)
    assert warnings == ["beforeunload"]
