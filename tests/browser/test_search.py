from playwright.sync_api import expect

from campaign import journal
from campaign.journal.notes import write_note
from campaign.search.views import PAGE
from campaign.seats.services import save_notes, version_of
from tests.browser.checks import assert_fits_a_phone
from tests.seated import seat_of
from tests.tables import by_gm


def test_the_gm_and_a_player_find_a_word(open_page, gm, d10):
    text = "The weavers meet on the hill of **Fourvière**, under the basilica. %% Fourvière hides a Nephandus. %%"
    with journal.unrecorded():
        for number in range(PAGE + 1):
            page = d10.pages.create(title=f"Stairs {number}", kind="place", text=text)
        page.knowledge.create(campaign=d10)
    write_note(by_gm(d10), "Rain falls on Fourvière.")
    seat = seat_of(d10, "Bob")
    save_notes(seat, "Go back to Fourvière", [version_of("")])

    screen = open_page(gm)
    screen.goto(d10.get_absolute_url())
    screen.fill("[name=command]", "fourviere")
    expect(screen.locator(".matches mark").first).to_have_text("Fourvière")
    screen.get_by_role("link", name="All that matches").click()
    expect(screen.locator(".match .name")).to_have_count(PAGE)
    screen.get_by_role("link", name="More matches").click()
    expect(screen.locator(".match .name")).to_have_count(PAGE + 1)
    screen.get_by_role("searchbox").fill("stairs 12")
    screen.wait_for_url("**/*q=stairs*")
    expect(screen.locator(".match .name")).to_have_text(["Stairs 12"])

    phone = open_page(phone=True)
    phone.goto(seat.invite_path)
    phone.locator("main [type=submit]").click()
    phone.get_by_role("tab", name="Journal").click()
    phone.get_by_role("link", name="Search").click()
    phone.get_by_role("searchbox").fill("FOURV")
    expect(phone.locator(".match")).to_have_count(3)
    expect(phone.locator("main")).not_to_contain_text("Nephandus")
    assert_fits_a_phone(phone)
    phone.get_by_role("link", name="Private notes").click()
    expect(phone.locator("#notes-text")).to_be_visible()
