"""Draws the pictures in docs/images from the demo. Run it with `python3 run.py test docs/screenshots.py`."""

from pathlib import Path

import pytest
from django.utils import translation
from playwright.sync_api import expect

from rolls.play.acts import perform
from rolls.play.combat import fights
from rolls.play.demo import add_demos
from rolls.rules.adjustments import GiveCondition
from rolls.rules.checks import Roll
from rolls.rules.faces import TypedCup
from rolls.rules.plans import Recruit, Side
from tests.browser.conftest import _web_server, chromium, open_page, site  # noqa: F401
from tests.conftest import gm  # noqa: F401
from tests.real_server import collected_static  # noqa: F401
from tests.rolls.play.script import attack_plan
from tests.seated import seat_of
from tests.tables import by_gm, named

IMAGES = Path(__file__).parent / "images"


class Scripted(TypedCup):
    """Chosen faces, shown as the server's own."""

    def begin(self, part):
        return not super().begin(part)


def ambush(campaign, *, climb, stunned):
    author = by_gm(campaign)
    bob, idriss, jeanne, maelle, thug = (named(campaign, n).key for n in ("Bob", "Idriss", "Jeanne", "Maëlle", "Sbire"))
    climbing = Roll((Side(bob, ("dexterity", "athletics")),), reason=climb)
    perform(author, climbing, Scripted("3 5 6 4 6 0 7"))
    fights.start(author, [*map(Recruit, (bob, idriss, jeanne, maelle)), Recruit(thug, copies=5)])
    perform(author, GiveCondition((jeanne,), stunned, -1, 2))
    perform(author, attack_plan(idriss, named(campaign, "Sbire 1").key), Scripted("1 4 7 8 9 3 8"))


@pytest.mark.parametrize(
    ("language", "suffix", "words"),
    [
        ("en", "", {"climb": "the drainpipe", "stunned": "Dazed"}),
        ("fr", "-fr", {"climb": "la gouttière", "stunned": "Vertige"}),
    ],
)
def test_screenshots(gm, open_page, language, suffix, words):  # noqa: F811
    with translation.override(language):
        campaign = add_demos(gm)["d10"]
    ambush(campaign, **words)
    screen = open_page(gm, locale=language)
    screen.goto(campaign.get_absolute_url())
    screen.check(f"[name=target][value='{named(campaign, 'Sbire 1').key}']")
    expect(screen.locator("[data-kill-chance]")).to_be_visible()
    expect(screen.locator("#forecast [data-win]")).to_be_visible()
    screen.screenshot(path=IMAGES / f"screen{suffix}.png")

    phone = open_page(phone=True, locale=language, scheme="light")
    phone.goto(seat_of(campaign, "Bob").invite_path)
    phone.click("main button")
    phone.check("[name=trait_0][value=dexterity]")
    phone.check("[name=trait_1][value=athletics]")
    expect(phone.locator(".chart")).to_contain_text("88")
    phone.evaluate("document.querySelector('#play .pane').scrollTo(0, 0)")
    phone.screenshot(path=IMAGES / f"player{suffix}.png")
