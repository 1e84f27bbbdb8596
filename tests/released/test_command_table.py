"""Each line of the guide's table, in its English form and in its French one, writes the facts that it wrote."""

import json
import re

import pytest
from django.urls import reverse

from campaign.models.facts import read_facts
from rolls.models import Request
from rolls.play.table import Table
from rolls.requests.player_dice import HandedRoll
from tests.released.archive import SECOND
from tests.released.games import campaign_at, command, sides_of
from tests.released.typed_lines import lines_of, sevens
from tests.seated import Phone
from tests.visitor import Visitor

# What concerns only an NPC who is out of the scene has become secret, as the changelog says.
NOW_SECRET = {'"mere cot" per'}
KEY = re.compile(r"\b[a-z2-9]{12}([0-9a-f]{8})?\b")


@pytest.fixture
def screen_of(gm_client, files_of):
    def screen_of(system):
        home = command("import_campaign", files_of(SECOND) / f"{system}-before-lines.json", "--owner", "gm")
        return Visitor(home, {name: cookie.value for name, cookie in gm_client.cookies.items()})

    return screen_of


def without_new_keys(facts, start):
    """A key that the campaign's file does not hold was drawn at random since."""
    return json.loads(KEY.sub(lambda key: key[0] if key[0] in start else "new", json.dumps(facts)))


def narrowed(now, then):
    """Today's facts, less the members that the release did not have."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: narrowed(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return now


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("system", ["d10", "d20"])
def test_each_line_keeps_its_meaning(screen_of, monkeypatch, system, language):
    gm, start = screen_of(system), SECOND.files[f"{system}-before-lines.json"].decode()
    monkeypatch.setattr("secrets.randbelow", sevens)
    lines = lines_of(system, language)
    gm.type(*lines)
    entries = campaign_at(gm.home).entries.order_by("pk")[len(json.loads(start)["journal"]) :]
    for line, entry, written in zip(lines, entries, SECOND.seen["lines"][system], strict=True):
        audience = "gm" if line in NOW_SECRET else written["audience"]
        assert (entry.kind, entry.audience) == (written["kind"], audience), line
        then = without_new_keys(read_facts(written["kind"], written["format"], written["facts"]).as_json(), start)
        assert narrowed(without_new_keys(entry.facts, start), then) == then, line


@pytest.mark.parametrize("line", ["thorveld pow+phy ask", "thorveld pui+phy demande"])
def test_a_roll_is_handed_to_its_player(screen_of, line):
    gm = screen_of("d20")
    gm.type(line)
    request = Request.objects.get()
    (need,) = HandedRoll(Table(request.campaign), request).awaited.values()
    Phone(request.campaign, "Thorveld").post("seat_roll", request.key, part=need.part, typed="4")
    side = sides_of(request.campaign.entries.latest("pk"))["Thorveld"]
    assert (side.size, side.score) == (17, 13)


@pytest.mark.parametrize("line", ["forecast thorveld,2x pirate", "pronostic thorveld,2x pirate"])
def test_a_forecast_is_read_and_stores_nothing(screen_of, line):
    gm = screen_of("d20")
    campaign = campaign_at(gm.home)
    assert gm.fetch(reverse("command_preview", args=[campaign.key]), command=line).context["verb"] == "forecast"
    gm.post("command/", command=line)
    assert not campaign.entries.exists()
