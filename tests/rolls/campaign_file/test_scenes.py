import gc
import json
import re
from base64 import b64encode
from functools import reduce
from io import BytesIO
from operator import getitem

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from PIL import Image

from campaign import journal, limits
from campaign.models import Campaign, Character, Clue, Knowledge, Picture, PictureFile, Role, Scene
from campaign.pictures.store import add_picture, content_of
from campaign.refusal import Refusal
from rolls.campaign_file.imports import importing
from rolls.models import Fight
from tests.pictures import picture_in, png, saved
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.campaign_file.whole import delete_campaign, export_campaign, import_campaign


@pytest.fixture
def adventure(empty_d10):
    campaign, traits = empty_d10, empty_d10.traits
    photo = add_picture(campaign, saved(Image.effect_noise((200, 100), 60)))
    seal = add_picture(campaign, saved(Image.new("RGBA", (20, 20), (200, 0, 0, 99))))
    picture_in(campaign, "blue")
    with journal.unrecorded():
        ana, thug = (
            Character.objects.create(campaign=campaign, name=name, is_player=name == "Ana", vitality=7, max_vitality=7)
            for name in ("Ana", "Thug")
        )
        inn = campaign.scenes.create(title="Inn", order=9, gm_text="# Trap", players_text="Smoke", picture=photo)
        campaign.scenes.create(title="Docks", order=4, status="playing")
        Role.objects.create(scene=inn, character=thug)
        roll = {"first_trait": traits.get(key="perception"), "second_trait": traits.get(key="investigation")}
        ash = campaign.clues.create(scene=inn, title="Ash", text="Warm", difficulty=7, needed=3, **roll)
        letter = campaign.clues.create(title="Letter", picture=seal)
        Knowledge.objects.create(campaign=campaign, clue=letter)
        Knowledge.objects.create(campaign=campaign, clue=ash, knower=ana, learnt_in="search")
        Fight.objects.create(campaign=campaign, name="Brawl", scene=inn)
    return campaign


def described(campaign):
    clue = (
        "key",
        "scene__key",
        "text",
        "picture__key",
        "first_trait__key",
        "second_trait__key",
        "difficulty",
        "needed",
    )
    return [
        list(campaign.scenes.values_list("key", "title", "status", "gm_text", "players_text", "picture__key")),
        list(Role.objects.filter(scene__campaign=campaign).values_list("scene__key", "character__key")),
        list(campaign.clues.values_list(*clue)),
        list(Knowledge.objects.filter(campaign=campaign).values_list("clue__key", "knower__key", "learnt_in")),
        list(Fight.objects.filter(campaign=campaign).values_list("scene__key")),
    ]


@pytest.mark.both_databases
def test_an_adventure_comes_back_and_outlives_its_original(adventure, gm, gm_client):
    twin = round_trip(adventure, gm)
    before = described(adventure)
    shown = [content_of(picture) for picture in adventure.pictures.order_by("pk")[:2]]
    with CaptureQueriesContext(connection) as queries:
        delete_campaign(adventure)
    assert not [query for query in queries if '"content"' in query["sql"]]
    assert [model.objects.count() for model in (Scene, Role, Clue, Knowledge, PictureFile)] == [2, 1, 2, 2, 2]
    assert described(twin) == before
    assert [gm_client.get(picture.url).content for picture in twin.pictures.order_by("pk")] == shown


def test_a_campaign_without_them_does_not_grow(empty_d20):
    picture_in(empty_d20)
    assert not json.loads(export_campaign(empty_d20).content).keys() & {"scenes", "clues", "knowledge", "pictures"}


def test_a_picture_put_in_by_hand_is_cleaned_as_an_upload(adventure, gm):
    file = json.loads(export_campaign(adventure).content)
    sent = saved(Image.new("RGB", (3840, 20)), "JPEG", comment="the-butler")
    file["pictures"][0]["content"] = b64encode(sent).decode()
    picture = import_campaign(gm, json.dumps(file).encode()).scenes.get(title="Inn").picture
    assert (picture.key, picture.width) == (add_picture(adventure, sent).key, 1920)
    assert picture.key != file["pictures"][0]["key"], "Or it could stand in for the original at its address."


def test_damage_is_refused_at_its_place(adventure, gm):
    sound = export_campaign(adventure).content
    file = json.loads(sound)
    for place, value, cause in [
        ("pictures[0].content", "é!", "Base64"),
        ("pictures[0].content", b64encode(b"<svg/>").decode(), "not a JPEG"),
        ("pictures[0].content", b64encode(png()[:60]).decode(), "cut short"),
        ("pictures[1].key", file["pictures"][0]["key"], "already in use"),
        ("scenes[1].picture", "gone", "key of nothing"),
        ("scenes[1].cast[0]", "gone", "key of nothing"),
        ("scenes[1].status", "playing", "Only one scene"),
        ("scenes[0].title", " ", "cannot be empty"),
        ("clues[0].second_trait", "perception", "different traits"),
        ("clues[0].second_trait", "willpower", "an attribute or a skill"),
        ("knowledge[1]", file["knowledge"][0], "already in the list"),
        ("knowledge[1].knower", "gone", "key of nothing"),
        ("fights[0].scene", "gone", "key of nothing"),
    ]:
        *path, last = (int(step) if step.isdigit() else step for step in re.findall(r"\w+", place))
        damaged = json.loads(sound)
        reduce(getitem, path, damaged)[last] = value
        with pytest.raises(Refusal, match=rf"at {re.escape(place)}\. .*{cause}"):
            import_campaign(gm, json.dumps(damaged).encode())
    assert (Campaign.objects.count(), Picture.objects.count()) == (1, 3)


def test_a_file_past_the_limit_is_whole_and_the_command_reads_it(adventure, gm, gm_client, monkeypatch):
    monkeypatch.setattr(limits, "CAMPAIGN_FILE_MB", 0.01)
    address = reverse("export_campaign", args=[adventure.key])
    assert "import_campaign --any-size" in gm_client.get(address).text
    content = gm_client.get(address, {"anyway": 1}).content
    assert described(import_campaign(gm, content, any_size=True)) == described(adventure)


def test_an_import_lets_go_of_each_picture(adventure, gm):
    def held():
        gc.collect()
        return sum(type(each) is PictureFile for each in gc.get_objects())

    steps, before, scenes = importing(gm, BytesIO(export_campaign(adventure).content)), held(), Scene.objects.count()
    while Scene.objects.count() == scenes:
        next(steps)
    assert held() <= before
    steps.close()
