"""A script that knows only docs/scripts.md plays the story, health levels and a post."""

import json

import pytest

from campaign.hosting.environment import mail
from tests.released.games import command
from tests.visitor import Visitor, fields_of, parse


@pytest.fixture
def demo(gm):
    return json.loads(command("demo", "--owner", "gm", "--json"))["d10"]


@pytest.fixture
def screen(demo, gm_client):
    return Visitor(demo["screen"], {name: cookie.value for name, cookie in gm_client.cookies.items()})


def values(page, attribute):
    return [node.attributes[attribute] for node in page.css(f"[{attribute}]")]


def test_the_markup_of_a_story(demo, screen):
    phone, tv = screen.seat(demo["invites"]["Bob"]), screen.seat(demo["tv"])
    screen.type("new scene Night pharmacy", "new npc Pharmacist 5d", "new clue Receipt", "clue receipt > bob")
    screen.type("new page Alchemists", "page alchemists > bob", "task ritual *10 5r", "room loge", "tv croix-rousse")
    page = phone.open()
    assert "Night pharmacy" in page.css_first("[data-scene]").text()
    assert (values(page, "data-clue"), values(page, "data-met")) == (["Receipt"], ["Pharmacist"])
    assert "Alchemists" in values(page, "data-page")
    assert page.css("[data-task=ritual][data-progress='0'][data-state=open]")
    assert page.css("[data-gauge=paradox][data-current]")
    assert tv.fetch(tv.open().css_first("[data-stage] img").attributes["src"])["Content-Type"].startswith("image/")

    conclusions = screen.open(demo["overview"]).css("[data-conclusion]")
    assert conclusions
    assert all(0 <= float(each.attributes["data-chance"]) <= 1 for each in conclusions)


def test_the_house_rules_and_their_markup(demo, screen):
    phone = screen.seat(demo["invites"]["Bob"])
    form = fields_of(screen.open("settings/").css_first("form:has([name=wounds])"))
    assert {"wounds", "initiative", "pace", "webhook"} <= form.keys()
    asked = parse(screen.post("settings/", **form | {"wounds": "levels", "pace": "post"}).text)
    assert len(asked.css("button[data-confirm]")) == 1
    screen.do("settings/", **fields_of(asked.css_first("form:has([data-confirm])")))

    screen.type("bob -2 lethal", "fight bob,sbire")
    page = screen.open()
    assert page.css_first("[data-character=Bob][data-marks]").attributes["data-marks"] == "0 2 0"
    [acting, *_] = [each.attributes["data-fighter"] for each in page.css("[aria-current=step] [data-fighter]")]
    assert ("Bob" if acting == "Bob" else "gm") in values(phone.open(), "data-waiting")
    assert phone.open().css("textarea[name=reason]")


def test_notes_go_in_and_out(demo, tmp_path):
    note, campaign = tmp_path / "Lore.md", ("--campaign", "Shadows over Lyon")
    note.write_text("# Silk\n\nSee [[Nowhere]].\n\n# Dye\n\nIt is red.\n")
    read = json.loads(command("import_notes", note, *campaign, "--split", "--replace", "--json"))
    assert read.keys() == {"pages", "scenes", "characters", "dangling", "unread"}
    assert ({"Silk", "Dye"} <= {page["title"] for page in read["pages"]}, read["dangling"]) == (True, ["Nowhere"])

    command("export_notes", demo["screen"].split("/")[2], tmp_path / "out")
    again = json.loads(command("import_notes", tmp_path / "out", *campaign, "--dry-run", "--json"))
    assert "Dye" in [page["title"] for page in again["pages"]]
    assert "Bob" in again["characters"]
    assert any(scene["clues"] for scene in again["scenes"])


def test_the_sender_of_emails(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtp://127.0.0.1:2525")
    monkeypatch.setenv("PARAVENT_EMAIL_FROM", "gm@example.org")
    assert mail("")["DEFAULT_FROM_EMAIL"] == "gm@example.org"
