"""Private notes: "Saved" shows only while it is true, and no text is lost."""

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_fits_a_phone
from tests.browser.network import go_back, losing, slow_down, watch_cache
from tests.browser.phone import Phone
from tests.seated import amend, seat_of


class Notes(Phone):
    def __init__(self, page):
        super().__init__(page)
        self.field, self.state = page.locator("#notes-text"), page.locator("#notes-state")
        self.conflict = page.locator("#notes-form").get_by_role("alert")
        self.open("sheet")

    def save(self, text):
        self.field.fill(text)
        self.field.blur()

    def follow(self, link):
        with self.page.expect_navigation():
            self.page.get_by_role("link", name=link).click()


@pytest.fixture
def bob(open_page, d10):
    return Notes.of(watch_cache(open_page(phone=True)), d10, "Bob")


def test_notes_survive_no_network_a_lost_answer_a_link_and_back(bob, d10):
    def expect_saved(text):
        expect(bob.state).to_have_text("Saved")
        assert seat_of(d10, "Bob").notes == text

    bob.field.fill("Clé 🗝\nun")
    expect_saved("Clé 🗝\nun")
    bob.go_offline()
    with bob.page.expect_event("requestfailed", lambda request: request.method == "POST"):
        bob.save("deux")
    expect(bob.state).to_have_text("Waiting to be sent…")
    bob.page.context.set_offline(False)
    expect_saved("deux")

    with losing(bob.page, "**/notes/", arrives=True):
        bob.save("trois é")
    bob.save("quatre")
    expect_saved("quatre")
    bob.page.unroute_all()

    slow_down(bob.page)
    bob.field.fill("cinq")
    bob.page.goto(bob.page.url + "journal/")
    bob.follow("Back to the table")
    bob.open("sheet")
    assert seat_of(d10, "Bob").notes == "cinq"
    bob.save("six")
    expect_saved("six")
    go_back(bob.page, 2)
    bob.field.fill(bob.field.and_(bob.page.locator(":read-write")).input_value() + " sept")
    expect_saved("six sept")


def test_a_real_conflict_loses_neither_text_even_across_a_reload(bob, d10):
    bob.save("Shared")
    expect(bob.state).to_have_text("Saved")
    bob.field.fill("Shared\nMine")
    amend(seat_of(d10, "Bob"), notes="Shared\n<b>Theirs")
    bob.open("play")
    expect(bob.tab("sheet").locator(".dot")).to_be_visible()
    bob.open("sheet")
    expect(bob.conflict).to_contain_text("<b>Theirs")
    bob.page.reload()
    expect(bob.conflict).to_contain_text("<b>Theirs")
    expect(bob.field).to_have_value("Shared\nMine")
    expect(bob.state).not_to_have_text("Saved")
    assert seat_of(d10, "Bob").notes == "Shared\n<b>Theirs"
    assert_fits_a_phone(bob.page)
    bob.page.get_by_role("button", name="Keep both").tap()
    expect(bob.state).to_have_text("Saved")
    assert seat_of(d10, "Bob").notes == "Shared\n<b>Theirs\nMine"
