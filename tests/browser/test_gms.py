from playwright.sync_api import expect

from campaign.accounts.services import newcomers_permission
from tests.conftest import PASSWORD


def test_a_newcomer_becomes_co_gm_and_their_screen_ends_when_they_are_removed(open_page, gm, empty_d10):
    gm.user_permissions.add(newcomers_permission())
    page, guest = open_page(gm), open_page()
    page.goto(f"{empty_d10.get_absolute_url()}gms/")
    page.get_by_role("button", name="Make a link").click()
    guest.goto(page.get_by_label("Link valid until").input_value())
    for field, text in {"username": "guest", "password1": PASSWORD, "password2": PASSWORD}.items():
        guest.fill(f"#id_{field}", text)
    with guest.expect_response(lambda answer: "text/event-stream" in answer.headers.get("content-type", "")):
        guest.get_by_role("button", name="Create my account").click()
    page.reload()
    page.get_by_role("button", name="Remove from the campaign").click()
    expect(guest.get_by_role("heading", name="Page not found")).to_be_visible()
