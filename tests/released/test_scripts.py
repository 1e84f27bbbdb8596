"""What docs/scripts.md promises. Other tests here use `restore`, `migrate` and most of the markup."""

import json
import re
import shutil
import sqlite3
from contextlib import closing
from fractions import Fraction

import httpx
import pytest
from django.core.management import CommandError, get_commands, load_command_class

from rolls.rules.pool import PoolRules, chance, chance_within
from tests.real_server import RealServer
from tests.released.archive import FIRST, SECOND
from tests.released.databases import Database, manage, python
from tests.released.games import Game, command, of_release, table_of
from tests.visitor import Visitor, fields_of, parse


def test_the_odds_need_no_django():
    script = """
import sys
sys.modules["django"] = None
from rolls.rules.pool import PoolRules
from rolls.rules.pool import chance
rules = PoolRules(tens="once", ones="first", botch="off")
print(repr(chance(2, 6)), chance(dice=6, difficulty=7, needed=3, rules=rules))
"""
    assert python({}, "-c", script).stdout.strip() == "Fraction(6517, 10000) 12279233/31250000"


def test_the_odds_take_every_difficulty_and_house_rule():
    plain = PoolRules(tens="off", ones="off", botch="off")
    assert [chance(1, face, rules=plain) for face in range(2, 11)] == [Fraction(n, 10) for n in range(9, 0, -1)]
    assert chance(1, 6, 3, PoolRules("chain", "all", "net-negative")) == Fraction(49, 10000)
    assert chance(1, 6, 3, PoolRules("once", "first", "no-success")) == 0
    assert chance_within(dice=1, difficulty=6, needed=2, rolls=2) == Fraction(1813, 6250)


def test_a_server_of_ones_own_finds_the_settings_and_both_applications(tmp_path):
    script = """
from campaign.config import asgi, settings, wsgi
print(callable(asgi.application), callable(wsgi.application), settings.DATABASES["default"]["NAME"])
"""
    environment = {"PARAVENT_DATA_DIR": str(tmp_path), "DATABASE_URL": f"sqlite:///{tmp_path}/elsewhere.db"}
    assert python(environment, "-c", script).stdout.strip() == f"True True {tmp_path}/elsewhere.db"


def test_serve_upgrades_the_releases_data_folder_and_keeps_its_logins(tmp_path, release, files_of):
    for name in ("paravent.sqlite3", "secret-key"):
        shutil.copy(files_of(release) / name, tmp_path)
    server, game = RealServer(tmp_path, sqlite=True), release.seen["d10"]
    server.environment |= {"PARAVENT_URL": "https://paravent.example.org", "PARAVENT_PROXY": "127.0.0.1"}
    server.start("--workers", "1")

    headers = {"Host": "paravent.example.org", "X-Forwarded-Proto": "https", "Origin": "https://paravent.example.org"}
    proxy = httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=60)

    def through_the_proxy(method, path, cookies=(), **more):
        return proxy.request(method, path, headers={"Cookie": "; ".join(map("=".join, dict(cookies).items()))}, **more)

    try:
        assert through_the_proxy("GET", "/healthz").status_code == 200
        invitations = through_the_proxy("GET", game["screen"] + "invite/", release.seen["login"])
        assert "https://paravent.example.org" + game["invitations"]["Bob"] in invitations.text
        seat = game["seats"]["Bob"]
        assert "Notes of Bob" in through_the_proxy("GET", seat["home"], seat["cookies"]).text

        page = through_the_proxy("GET", "/accounts/login/")
        form = fields_of(parse(page.text).css_first("main form"))
        assert {"username", "password"} <= set(form)
        form |= {"username": "gm", "password": release.seen["password"]}
        login = through_the_proxy("POST", "/accounts/login/", page.cookies, data=form)
        assert through_the_proxy("GET", "/admin/", login.cookies).status_code == 200
        assert through_the_proxy("GET", "/admin/").status_code == 302
    finally:
        proxy.close()
        server.stop()


def test_the_options_of_serve():
    parser = load_command_class(get_commands()["serve"], "serve").create_parser("paravent", "serve")
    assert parser.parse_args([]).port == 8000
    asked = parser.parse_args(["--port", "9", "--no-browser", "--lan", "--workers", "3"])
    assert (asked.port, asked.no_browser, asked.lan, asked.workers) == (9, True, True, 3)


def test_healthz_says_when_the_database_cannot_be_read(tmp_path, client, django_db_blocker):
    (tmp_path / "paravent.sqlite3").write_bytes(b"no database" * 500)
    with django_db_blocker.unblock(), Database(tmp_path, sqlite=True).connected():
        assert client.get("/healthz").status_code == 503


def test_a_refusal_is_one_line_and_a_status(restored, tmp_path):
    database = restored(SECOND).copy_to(tmp_path / "data")
    done = manage(database.environment, "export_campaign", "No such campaign", check=False)
    assert done.returncode
    assert (done.stdout, len(done.stderr.splitlines())) == ("", 1)


def test_backups_are_made_and_listed(use_database, restored, release, tmp_path, settings):
    use_database(restored(release))
    settings.DATA_DIR = tmp_path / "data"
    assert command("backup") in command("restore")
    assert command("backup", tmp_path / "tonight.sqlite3") == str(tmp_path / "tonight.sqlite3")
    with closing(sqlite3.connect(tmp_path / "tonight.sqlite3")) as backup:
        assert backup.execute("SELECT username FROM auth_user").fetchall() == [("gm",)]


@pytest.mark.parametrize("system", ["d10", "d20"])
def test_the_releases_sheets_are_read_with_no_database(release, files_of, system):
    for name, then in release.seen[system]["read"].items():
        now = json.loads(command("import_sheets", files_of(release) / name, "--system", system, "--dry-run", "--json"))
        assert now["characters"] == then["characters"]
        assert len(now["unread"]) == len(then["unread"])


@pytest.mark.parametrize("file", ["d10-cast.csv", "d10-forum.txt"])
def test_the_lists_of_the_releases_sheets_are_read(files_of, file):
    options = ("--system", "d10", "--dry-run", "--json", "--details")
    lines = json.loads(command("import_sheets", files_of(SECOND) / file, *options))["lines"]["Bob"]
    read = {line["name"]: (line["number"], line["note"], line["gm_only"]) for line in lines}
    assert (read["Gold"], read["Uncle Paul"]) == ((10, "", False), (40, "For the van", False))
    assert read.get("The mayor") == ((None, "Since May", True) if file.endswith(".csv") else None)


def test_import_sheets_into_a_campaign(release, released_database, tmp_path):
    game, file = Game(release, "d10"), tmp_path / "sheet.csv"
    file.write_text("Name,Dexterity,Martial Arts,Arete,Vitality\nYsolde,4,2,1,9\n")
    read = json.loads(command("import_sheets", file, "--campaign", "Frozen d10", "--dry-run", "--json"))
    ysolde = {"name": "Ysolde", "traits": {"dexterity": 4, "martial-arts": 2}, "entelechie": 1}
    assert read == {"characters": [ysolde | {"vitality": 9, "max_vitality": 9}], "unread": []}
    assert not game.campaign.characters.filter(name="Ysolde")

    command("import_sheets", file, "--campaign", game.campaign.key, "--npcs", "--in-scene")
    assert table_of(game.phone("Bob"))["vitality"]["Ysolde"] is None
    file.write_text("Name,Dexterity,Vitality\nTristan,2,7\n")
    command("import_sheets", file, "--campaign", "Frozen d10")
    assert table_of(game.phone("Bob"))["vitality"]["Tristan"] == 7


def test_the_demos_and_their_markup(gm, gm_client, tmp_path, monkeypatch):
    demos = json.loads(command("demo", "--owner", "gm", "--json"))
    assert {system: (set(demo), set(demo["invites"])) for system, demo in demos.items()} == {
        "d10": ({"screen", "overview", "tv", "invites"}, {"Bob", "Idriss", "Jeanne", "Maëlle"}),
        "d20": ({"screen", "overview", "tv", "invites"}, {"Dalyrus", "Thorveld"}),
    }
    screen = Visitor(demos["d10"]["screen"], {name: cookie.value for name, cookie in gm_client.cookies.items()})
    invitation = demos["d10"]["invites"]["Bob"]
    assert len(Visitor(invitation).open().css("main [type=submit], main button:not([type])")) == 1
    phone = screen.seat(invitation)

    assert screen.open().css("input[name=command]")
    assert parse(screen.post("command/", command="nobody dex").text).css("[role=alert]")
    screen.type("sbire dex = 2 3", "bob dex = 7 8 2 3")
    for reader in (screen, phone):
        entries = [each.attributes for each in reader.open().css("[data-entry]")]
        assert [each["data-outcome"] for each in entries] == ["success", "failure"]
        assert entries[0]["data-score"] == "2"

    monkeypatch.chdir(tmp_path)
    file = command("export_campaign", "Shadows over Lyon")
    with pytest.raises(CommandError, match="nobody"):
        command("import_campaign", file, "--owner", "nobody")
    assert re.fullmatch(r"/\S+/", command("import_campaign", file, "--owner", "gm", "--any-size"))


@of_release(FIRST)
def test_the_screen_lists_30_of_the_party_and_24_others(release, released_database, tmp_path):
    gm = Game(release, "d20").gm
    gm.type("end")
    for stem, options in (("Hero", ()), ("Extra", ("--npcs",))):
        (tmp_path / "crowd.csv").write_text("Name,Power\n" + "".join(f"{stem} {n},3\n" for n in range(30)))
        command("import_sheets", tmp_path / "crowd.csv", "--campaign", "Frozen d20", *options)
    listed = table_of(gm)["vitality"]
    party = [name for name in listed if name.startswith(("Hero", "Dalyrus", "Thorveld"))]
    assert (len(party), len(listed) - len(party)) == (30, 24)
