import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaign.catalog.services import save_gear, save_trait
from campaign.journal.as_text import lines_of
from campaign.journal.undo import undo
from campaign.models import Campaign
from campaign.sheets.services import copy_character, create_sheet
from rolls.house_rules.services import change_settings
from rolls.models import HouseRules
from tests.campaign.forms import filled_in
from tests.campaign.journal.edits import record
from tests.tables import by_gm

pytestmark = pytest.mark.both_databases

ROUTES = {
    None: "characters new_character traits new_trait gear new_gear settings",
    "bob": "character character_stream edit_character duplicate_character archive_character restore_character",
    "art": "edit_trait raise_trait lower_trait retire_trait restore_trait",
    "knife": "edit_gear retire_gear restore_gear",
}


def submit(client, url, **typed):
    return client.post(url, filled_in(client.get(url).text) | typed)


def test_the_home_page_needs_a_login_and_lists_only_ones_own_campaigns(client, gm_client, outsider, empty_d10):
    assert client.get("/").url.startswith(reverse("login"))
    assert "Empty D10" in gm_client.get("/").text
    client.force_login(outsider)
    page = client.get("/").text
    assert "Empty D10" not in page
    assert "New campaign" in page
    assert "Try the demo" in page


def test_a_new_campaign_gets_its_systems_starter_set_and_a_double_click_makes_one(gm_client):
    submit(gm_client, reverse("new_campaign"), name="High seas", system="d20")
    answer = submit(gm_client, reverse("new_campaign"), name="High seas", system="d20")
    campaign = Campaign.objects.get(name="High seas")
    assert answer.url == campaign.get_absolute_url()
    assert campaign.traits.filter(key="finesse").exists()


def test_a_gm_reaches_only_their_own_campaigns(client, outsider, empty_d10):
    keys = {"bob": create_sheet(by_gm(empty_d10), {"name": "Bob"}).key}
    client.force_login(outsider)
    for key, routes in ROUTES.items():
        for route in routes.split():
            url = reverse(route, args=[empty_d10.key, *([keys.get(key, key)] if key else [])])
            assert (client.get(url).status_code, client.post(url).status_code) == (404, 404), route


def test_a_sheet_is_reached_only_through_its_own_campaign(gm_client, empty_d10, empty_d20):
    args = [empty_d20.key, create_sheet(by_gm(empty_d10), {"name": "Bob"}).key]
    assert gm_client.get(reverse("character", args=args)).status_code == 404
    assert gm_client.post(reverse("archive_character", args=args)).status_code == 422


def test_names_sort_whatever_their_accents_and_copies_are_left_out(gm_client, empty_d10):
    for name in ("Furtivité", "Érudition", "Droit"):
        character = create_sheet(by_gm(empty_d10), {"name": name})
        save_gear(by_gm(empty_d10), None, {"name": name, "kind": "armour"})
    with record(empty_d10):
        copy_character(character, "Droit 2", copy_of=character)

    def page(route):
        return gm_client.get(reverse(route, args=[empty_d10.key]), headers={"Accept-Language": "fr"}).text

    expected = ["Droit", "Érudition", "Furtivité"]
    assert re.findall('data-character="(.*?)"', page("characters")) == expected
    for route in ("gear", "new_gear", "settings"):
        assert list(dict.fromkeys(re.findall("|".join(expected), page(route)))) == expected


@pytest.mark.parametrize("typed", ["dexterite", "DEXTÉRITÉ"])
def test_a_search_ignores_accents_and_case(gm_client, empty_d10, typed):
    create_sheet(by_gm(empty_d10), {"name": "Dextérité"})
    traits = gm_client.get(reverse("traits", args=[empty_d10.key]), {"q": typed}).text
    assert re.findall('id="row-(.*?)"', traits) == ["dexterity"]
    assert 'data-character="Dextérité"' in gm_client.get(reverse("characters", args=[empty_d10.key]), {"q": typed}).text


def test_the_list_takes_no_more_queries_as_it_grows(gm_client, empty_d10, django_assert_num_queries):
    url = reverse("characters", args=[empty_d10.key])
    create_sheet(by_gm(empty_d10), {"name": "Captain"})
    with CaptureQueriesContext(connection) as with_one:
        gm_client.get(url)
    expected = len(with_one)
    for number in range(3):
        create_sheet(by_gm(empty_d10), {"name": f"Pirate {number}"})
    with django_assert_num_queries(expected):
        gm_client.get(url)


def test_text_stays_text_on_the_character_page(gm_client, empty_d10):
    typed = dict.fromkeys(["name", "description", "gm_notes", "speciality.art"], "<u>x</u>")
    character = create_sheet(by_gm(empty_d10), typed)
    for route in ("character", "edit_character"):
        page = gm_client.get(reverse(route, args=[empty_d10.key, character.key])).text
        assert "<u>" not in page
        assert page.count("&lt;u&gt;x") >= len(typed)


def test_a_weapon_is_added_once_its_dice_can_be_read(gm_client, empty_d20):
    url = reverse("new_gear", args=[empty_d20.key])
    assert submit(gm_client, url, name="Trident", dice="2D").context["form"].errors.keys() == {"dice"}
    assert submit(gm_client, url, name="dague", dice="D6").context["form"].errors.keys() == {"name"}
    submit(gm_client, url, name="Trident", dice="2d6 − 1", skill="axe")
    trident = empty_d20.gear.get(name_fr="Trident", name_en="Trident")
    assert (trident.dice, trident.skill.key) == ("2D6-1", "axe")


def test_a_traits_form_saves_only_what_was_changed_in_it(gm_client, empty_d10):
    url = reverse("edit_trait", args=[empty_d10.key, "strength"])
    opened = filled_in(gm_client.get(url).text)
    save_trait(by_gm(empty_d10), "strength", {"name": "Might"})
    gm_client.post(url, opened | {"maximum": "8"})
    strength = empty_d10.traits.get(key="strength")
    assert (strength.name, strength.minimum, strength.maximum) == ("Might", 1, 8)


def test_settings_offer_the_switches_of_the_campaigns_system(gm_client, empty_d10, empty_d20):
    d10, d20 = (gm_client.get(reverse("settings", args=[each.key])).text for each in (empty_d10, empty_d20))
    assert ('name="tens"' in d10, 'name="naturals"' in d10) == (True, False)
    assert ('name="tens"' in d20, 'name="naturals"' in d20) == (True, True)


def test_settings_are_one_entry_that_can_be_undone(gm_client, empty_d20):
    url = reverse("settings", args=[empty_d20.key])
    submit(gm_client, url)
    assert submit(gm_client, url, initiative_second="finesse").status_code == 422
    submit(gm_client, url, name="High seas", tens="once", naturals="on", initiative_second="mental")
    rules, entry = HouseRules.of(empty_d20), empty_d20.entries.get()
    assert (rules.tens, rules.naturals, rules.players_roll, rules.initiative_second.key) == (
        "once",
        True,
        True,
        "mental",
    )
    assert lines_of(entry.for_gm)[-1][0].text == "Initiative · Physique → Mental"
    undo(by_gm(empty_d20), entry.key)
    assert (HouseRules.of(empty_d20).tens, Campaign.objects.get().name) == ("chain", "Empty D20")


def test_saving_settings_keeps_what_another_gm_changed(gm_client, empty_d10):
    url = reverse("settings", args=[empty_d10.key])
    opened = filled_in(gm_client.get(url).text)
    change_settings(by_gm(empty_d10), {"players_see_odds": False, "ones": "off"})
    gm_client.post(url, opened | {"botch": "no-success"})
    rules = HouseRules.of(empty_d10)
    assert (rules.players_see_odds, rules.ones, rules.botch) == (False, "off", "no-success")
