"""Draws each state of the GM screen, a phone and the TV, in both languages and both themes, for a person to look at.

Run it with `python3 run.py test tests/browser/states.py -s`. It is not part of the suite, and prints where it drew.
"""

import pytest
from django.utils import translation
from playwright.sync_api import expect

from rolls.demo.services import add_demos
from tests.browser.conftest import PHONE
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.rolls.commands.box import run

SMALL_PHONE = {"width": 320, "height": 568}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_state(open_page, gm, tmp_path, language):
    with translation.override(language):
        campaign = add_demos(gm)["d10"]
    page = open_page(gm, locale=language)
    page.set_viewport_size({"width": 1280, "height": 720})
    screen = GmScreen.of(page, campaign)
    phone = Phone.of(open_page(phone=True, locale=language), campaign, "Maëlle")
    phone.page.set_viewport_size(SMALL_PHONE if language == "fr" else PHONE["viewport"])
    tv = Phone.of(open_page(locale=language), campaign, None).page
    tv.set_viewport_size({"width": 1280, "height": 720})

    def draw(state):
        page.wait_for_timeout(600)
        for name, shown in (("screen", page), ("phone", phone.page), ("tv", tv)):
            for theme in ("dark", "light"):
                shown.emulate_media(color_scheme=theme)
                shown.screenshot(path=tmp_path / f"{name}-{state}-{language}-{theme}.png")

    draw("0-no-scene")
    run(campaign, "scene traboule")
    expect(page.locator("[data-scene]")).to_be_visible()
    draw("1-scene")
    screen.pick("Mère Cottivet")
    page.check("[name=trait_0][value=perception]")
    draw("2-roll")
    screen.pick("Maëlle")
    page.check("[name=mode][value=magic]")
    page.locator("#spheres input").first.check()
    draw("3-spell")
    page.keyboard.press("Escape")
    run(campaign, "task Rituel *20 8r", "maelle magic into rituel = 7 8 2", "bob dex+ath into rituel = 7 8 2 3 4 5")
    draw("4-task")
    run(campaign, "fight all,3x sbire", "bob -4")
    draw("5-fight")
    run(campaign, "end")
    expect(phone.page.locator("[data-beat]")).to_have_count(0)
    phone.page.check("[name=mode][value=action]")
    phone.page.check("[name=trait_0][value=perception]")
    phone.ask("Qui est là ?")
    draw("6-request")
    print(tmp_path)  # noqa: T201
