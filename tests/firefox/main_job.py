"""The main job in Firefox. Not part of the suite: `python3 run.py test tests/firefox/main_job.py -s`."""

import shutil

import pytest

from tests.firefox.marionette import ENTER, Firefox
from tests.real_server import OWNER, OWNER_PASSWORD

ROLL = "[data-entry][data-kind=roll]"


@pytest.fixture
def open_firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "This needs Firefox on PATH. On Debian: apt install firefox-esr"
    opened = []

    def open_firefox(width, height, *, dark):
        preferences = {"intl.accept_languages": "fr", "layout.css.prefers-color-scheme.content-override": int(not dark)}
        opened.append(Firefox(program, tmp_path / f"profile-{len(opened)}", preferences))
        opened[-1].connect(width, height)
        return opened[-1]

    yield open_firefox
    for browser in opened:
        browser.close()


def test_the_gm_rolls_a_player_sees_it_and_the_gm_undoes_it(real_server, open_firefox, tmp_path):
    demo = real_server.add_demos()["d10"]
    gm, player = open_firefox(1366, 850, dark=True), open_firefox(500, 850, dark=False)
    gm.go(real_server.url + demo["screen"])
    gm.type("[name=username]", OWNER)
    gm.type("[name=password]", OWNER_PASSWORD + ENTER)
    player.go(real_server.url + demo["invites"]["Bob"])
    player.click("main [type=submit]")
    for browser, colour in [(gm, "rgb(21, 19, 26)"), (player, "rgb(246, 241, 229)")]:
        browser.find("body[data-connected]")
        assert browser.style("body", "background-color") == colour

    gm.type("[name=command]", "bob dex+ath")
    assert "88" in gm.text("#command-reading .chance")
    gm.type("[name=command]", ENTER)
    assert player.text("#latest .verdict") == gm.text(f"{ROLL} .verdict") != ""
    assert "Bob" in player.text("#latest")

    gm.click("[data-character=Bob] [data-who]")
    gm.find("#panel:not([data-outdated], .htmx-request)")
    gm.click("#panel [value=dexterity]")
    gm.find("#panel:not([data-outdated], .htmx-request) [value=dexterity]:checked")
    gm.click("#roll")
    for browser in (gm, player):
        browser.find(f"{ROLL} ~ {ROLL}")

    gm.click(f"{ROLL} [hx-post$='/undo/']")
    gm.find(f"{ROLL}.undone")
    player.find(f"{ROLL}.undone")
    gm.photograph(tmp_path / "gm.png")
    player.photograph(tmp_path / "player.png")
    print(f"\nFirefox {gm.version}. Its pictures are in {tmp_path}")  # noqa: T201
