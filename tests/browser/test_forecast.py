import re

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.gm_screen import GmScreen


def figures(forecast):
    expect(forecast).to_have_attribute("data-win", re.compile(r"[0-9]"))
    return tuple(float(forecast.get_attribute(name)) for name in ("data-win", "data-fall"))


def test_the_forecast_follows_the_box_the_roster_and_the_fight(open_page, gm, d20):
    screen = GmScreen.of(page := open_page(gm), d20)
    box = page.get_by_label("Command", exact=True)
    box.fill("forecast thorveld,pirate")
    duel = figures(page.locator("#command-reading [data-forecast]"))
    assert duel == pytest.approx((0.876, 0.124), abs=0.01)
    box.press("Enter")
    expect(box).to_have_value("")
    assert figures(page.locator("[data-passing] [data-forecast]")) == duel
    assert not d20.entries.exists()

    screen.click(screen.button("Prepare…"))
    forecast = page.locator("dialog [data-forecast]")
    page.get_by_role("checkbox", name="Capitaine", exact=True).uncheck()
    page.get_by_label("Copies (Pirate)").fill("1")
    forecast.locator("[data-size='2']").click()
    expect(page.get_by_label("Copies (Pirate)")).to_have_value("2")
    with_a_dagger = figures(forecast)
    assert with_a_dagger == pytest.approx((0.823, 0.452), abs=0.01)
    forecast.get_by_text("Try other weapons").click()
    forecast.get_by_label("Dalyrus").select_option(label="Short bow 1D6+1")
    assert figures(forecast)[0] > with_a_dagger[0]
    assert_accessible(page)

    screen.act(screen.button("Start the fight"))
    forecast = page.locator("[data-forecast]")
    expect(page.locator(".order [data-forecast]")).to_contain_text("Victory 82\u00a0%")
    assert figures(forecast) == with_a_dagger
    box.fill("pirate1 -7")
    box.press("Enter")
    expect(forecast).to_contain_text(re.compile(r"Victory 9[0-9]"))
