"""What a campaign does not use takes no room."""

import re

import pytest
from django.urls import reverse

from campaign.sheets.services import create_sheet
from tests.seated import Phone
from tests.tables import by_gm, named
from tests.visitor import parse

ROUTES = "overview scenes journal characters rules traits close_evening command_syntax"


def words(answer):
    assert answer.status_code == 200
    return " ".join(parse(answer.text).body.text(separator=" ").split())


@pytest.mark.parametrize("system", ["d10", "d20"])
def test_each_unused_feature_has_one_way_in(request, gm_client, system):
    campaign = request.getfixturevalue(f"empty_{system}")
    create_sheet(by_gm(campaign), {"name": "Bob"})
    bob = Phone(campaign, "Bob")
    pages = {route: words(gm_client.get(reverse(route, args=[campaign.key]))) for route in ROUTES.split()}
    pages |= {"screen": words(gm_client.get(campaign.get_absolute_url())), "seat": words(bob.get())}
    pages["seat's rules"] = words(bob.get("seat_rules"))

    def naming(pattern):
        return {route for route, text in pages.items() if re.search(pattern, text)}

    assert naming(r"(?i)conclusion|\brooms?\b|\bposts?\b|discord|own rules|beyond the journal") == set()
    assert (naming(r"\bTV\b"), naming("(?i)thread")) == ({"screen", "command_syntax"}, {"command_syntax"})
    magical = {"rules", "seat's rules", "traits"} if system == "d10" else set()
    assert naming("Magic|Spheres|D10 pool") - {"command_syntax"} == magical


def test_a_d20_game_has_magic_once_someone_casts_and_an_npc_does_not_show(empty_d20, gm_client):
    create_sheet(by_gm(empty_d20), {"name": "Bob"})
    bob = Phone(empty_d20, "Bob")
    for name, is_player in (("Witch", False), ("Ann", True)):
        create_sheet(by_gm(empty_d20), {"name": name, "is_player": is_player, "entelechie": 2})
        assert "D10 pool" in words(gm_client.get(reverse("rules", args=[empty_d20.key])))
        assert ("D10 pool" in words(bob.get("seat_rules"))) == is_player
    panels = [
        gm_client.get(reverse("panel", args=[empty_d20.key]), {"who": named(empty_d20, name).key})
        for name in ("Bob", "Ann")
    ]
    assert ['id="mode-magic"' in panel.text for panel in panels] == [False, True]
