"""Draws the pictures in docs/images from the demo. Run it with `python3 run.py test docs/screenshots.py`."""

from pathlib import Path
from unittest.mock import patch

import pytest
from django.utils import translation
from playwright.sync_api import expect

from rolls.demo.services import add_demos
from tests.browser.conftest import _web_server, chromium, open_page, site  # noqa: F401
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.conftest import gm  # noqa: F401
from tests.rolls.commands.box import run

IMAGES = Path(__file__).parent / "images"
WORDS = {
    "en": {"suffix": "", "loom": "loom", "task": "Unweaving", "spell": "thread", "midnight": "midnight"},
    "fr": {"suffix": "-fr", "loom": "métier", "task": "Détissage", "spell": "fil", "midnight": "minuit"},
}


def roll(campaign, line, *faces):
    """Chosen faces, shown as the server's own."""
    with patch("secrets.randbelow", side_effect=[face - 1 for face in faces]):
        run(campaign, line)


def save(page, name):
    page.evaluate("Promise.all([...document.images].map((image) => (image.loading = 'eager') && image.decode()))")
    page.screenshot(path=IMAGES / f"{name}.png")


@pytest.mark.parametrize("language", WORDS)
def test_screenshots(gm, open_page, language):  # noqa: F811
    words = WORDS[language]
    with translation.override(language):
        campaign = add_demos(gm)["d10"]
        run(campaign, "scene traboule")
        roll(campaign, "search", 7, 9, 3, 4, 8, 8, 6, 9, 2, 7, 4, 3, 2, 5, 6)
        run(campaign, f"scene {words['loom']}", "maelle quintessence +3", f"task {words['task']} *8 5r")
        roll(campaign, f"maelle magic {words['spell']} into {words['task']}", 7, 9, 3)
        roll(campaign, "continue", 8, 6, 10, 4)

    phone = Phone.of(open_page(phone=True, locale=language, scheme="light"), campaign, "Jeanne")
    phone.open("clues")
    television = open_page(locale=language)
    television.set_viewport_size({"width": 1280, "height": 720})
    Phone.of(television, campaign, None)
    screen = GmScreen.of(open_page(gm, locale=language), campaign)
    screen.pick("Maëlle")
    screen.page.check("[name=mode][value=magic]")
    expect(screen.page.locator(".spheres")).to_be_visible()
    for page, name in ((screen.page, "screen"), (phone.page, "player"), (television, "tv")):
        save(page, name + words["suffix"])

    with translation.override(language):
        run(campaign, f"close {words['task']}", f"scene {words['midnight']}", "fight all,5x sbire")
        roll(campaign, "idriss > sbires", 1, 4, 7, 8, 9, 3, 8)
        run(campaign, "bob pass", "jeanne pass", "maelle pass")
    screen.page.reload()
    expect(screen.page.locator("#forecast [data-win]")).to_be_visible()
    save(screen.page, "fight" + words["suffix"])
