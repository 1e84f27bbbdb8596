"""Two whole evenings, from a server with no account to the post on the forum."""

import pytest
from playwright.sync_api import expect

from tests.browser.evenings import fighting, rolling, setting_up
from tests.browser.evenings.evening import Evening
from tests.browser.evenings.games import D10, D20, PARTY
from tests.real_server import template


@pytest.fixture(params=[D10, D20], ids=lambda game: f"{game.system}-{game.language}")
def evening(request, chromium, tmp_path):
    server = template().copy_to(tmp_path)
    server.start()
    evening = Evening(chromium, server, request.param)
    yield evening
    evening.close()
    server.stop()


def post_to_the_forum(evening):
    page = evening.page
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    evening.button("Copy…").click()
    page.check("#copy-as-bbcode")
    text = page.locator("#copy-text")
    expect(text).to_contain_text("[b]")
    post = text.input_value()
    for words in (*PARTY, "Bandit 5", "Minuit", evening.game.words["why"]):
        assert words in post
    assert "Xanadu" not in post
    evening.look(page)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.click("#copy-button")
    assert page.evaluate("navigator.clipboard.readText()") == post

    page.keyboard.press("Escape")
    evening.link("Journal").click()
    page.wait_for_url("**/journal/")
    evening.look(page)
    evening.button("Copy…").first.click()
    expect(page.locator("#copy-button")).to_be_disabled()

    evening.phones["Idriss"].open("journal")
    phone = evening.phones["Idriss"].page
    phone.get_by_role("link", name=evening.say("The whole journal")).tap()
    phone.wait_for_url("**/journal/")
    evening.look(phone, axe=False)


@pytest.mark.long
def test_an_evening(evening):
    setting_up.create_the_account(evening)
    setting_up.create_the_campaign(evening)
    setting_up.import_the_cast(evening)
    setting_up.seat_the_players(evening)

    rolling.roll_by_clicks(evening)
    rolling.roll_by_commands(evening)
    rolling.answer_requests(evening)
    rolling.keep_a_secret(evening)

    fighting.start_the_fight(evening)
    fighting.make_mistakes(evening)
    fighting.edit_in_the_admin_site(evening)
    fighting.restart_in_mid_fight(evening)
    fighting.win_the_fight(evening)

    post_to_the_forum(evening)
    assert not evening.errors
