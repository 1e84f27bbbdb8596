"""Replies to requests, and the title that counts them."""

from playwright.sync_api import expect

from rolls.models import Request
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone as BrowserPhone
from tests.seated import Phone

HIDE = """Object.defineProperty(document, "hidden", {value: true});
document.dispatchEvent(new Event("visibilitychange"))"""


def test_a_reply_outlives_updates_follows_the_roll_and_the_title_counts(open_page, gm, d10):
    bob, jeanne, page = Phone(d10, "Bob"), Phone(d10, "Jeanne"), open_page(gm)
    page.clock.install()
    screen = GmScreen.of(page, d10)
    title, card, unsent = page.title(), page.locator("[data-request=Bob]"), page.locator(".unsent")

    bob.post("seat_ask", reason="I ask her\nabout the fire")
    card.get_by_label("Reply to Bob").fill("She hesitates.")
    page.keyboard.press("Shift+Enter")
    jeanne.post("seat_ask", trait_0="wits")
    expect(page).to_have_title(f"(2) {title}")
    page.keyboard.type("Then")
    card.get_by_label("Private").check()
    card.get_by_role("button", name="Roll…").click()
    expect(screen.heading).to_have_text("Bob")
    expect(page.locator("[name=request]")).not_to_have_value("")
    screen.choose("Charisma")
    expect(screen.panel).to_contain_text("It answers the request of Bob")
    expect(screen.roll()).not_to_contain_text("fire")
    assert d10.entries.get(kind="answer", audience=bob.seat.character.key).for_gm.text == "She hesitates.\nThen"
    expect(page).to_have_title(f"(1) {title}")
    expect(unsent).to_have_count(0)

    bob.post("seat_ask", reason="Is it locked?")
    card.get_by_label("Reply to Bob").fill("From the")
    bob.post("seat_withdraw", Request.objects.latest("pk").key)
    expect(unsent.get_by_label("Message")).to_be_focused()
    page.keyboard.type(" inside")
    expect(screen.act(unsent.get_by_role("button", name="Send in private"))).to_contain_text("From the inside")
    expect(unsent).to_have_count(0)

    page.evaluate(HIDE)
    bob.post("seat_ask", reason="Hello?")
    page.clock.fast_forward(10_000)
    expect(page).to_have_title(f"(2) {title}")
    expect(card).to_have_count(0)


def test_a_player_s_unsent_words_outlive_a_reload(open_page, d10):
    page = open_page(phone=True)
    BrowserPhone.of(page, d10, "Bob")
    page.fill("#intent", "I pick the lock")
    page.reload()
    expect(page.locator("#intent")).to_have_value("I pick the lock")
    BrowserPhone(page).ask("I knock")
    expect(page.locator("#intent")).to_have_value("")
    page.reload()
    BrowserPhone(page)
    expect(page.locator("#intent")).to_have_value("")
