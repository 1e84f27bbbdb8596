"""The demo adventures, played as a newcomer does: by the screen's buttons, and the lines that its texts quote."""

from random import Random

import pytest
from django.urls import reverse

from campaign.models import Campaign, Picture, Scene
from rolls.demo.casts import FOLDER
from rolls.models import Fight, Showing, Task
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.commands.box import run
from tests.scenes import prepare_scene
from tests.seated import Phone
from tests.visitor import Visitor


def open_demos(gm_client, language):
    gm_client.post(reverse("demo"), headers={"Accept-Language": language})
    return {campaign.system: campaign for campaign in Campaign.objects.all()}


def at_screen(campaign, gm_client, language="en"):
    return Visitor(campaign.get_absolute_url(), {name: one.value for name, one in gm_client.cookies.items()}, language)


def in_scene(campaign):
    return set(campaign.characters.filter(in_scene=True).values_list("name", flat=True))


@pytest.mark.parametrize("language", ["en", "fr"])
def test_each_adventure_plays_through_and_comes_back_from_its_export(gm, gm_client, language, monkeypatch):
    dice = Random(1)
    # No die shows 1, since a botch would end a task before the text has done with it.
    monkeypatch.setattr("secrets.randbelow", lambda sides: dice.randrange(1, sides))
    for campaign in open_demos(gm_client, language).values():
        screen, titles = at_screen(campaign, gm_client, language), []
        page = screen.open()
        while play := page.css_first("[data-region=scene] [id^=play-]"):
            screen.press(play)
            page = screen.open()
            titles.append(page.css_first("[data-scene]").text())
            for search in page.css("[data-search]"):
                screen.press(search)
            lines = [code.text() for code in page.css(".scene-text code")]
            assert len(lines) >= 2
            assert not page.css(".scene-text .secret-passage"), "A step reads as the title of a secret."
            for line in lines:
                if line.startswith(("forecast", "pronostic")):
                    assert screen.open(reverse("command_preview", args=[campaign.key]), command=line).css(
                        "[data-forecast-of]"
                    )
                else:
                    entries = campaign.entries.count()
                    screen.type(line)
                    assert campaign.entries.count() > entries, line
            for fight in page.css("button.prepared"):
                screen.press(fight)
                screen.type("end")
        assert titles == [scene.title for scene in campaign.scenes.all()]
        assert len(titles) == 3
        assert not Showing.objects.filter(campaign=campaign).exists()
        assert screen.open(reverse("overview", args=[campaign.key])).css("[data-conclusion]")
        assert Task.objects.get(campaign=campaign).rolls
        assert campaign.clues.get(first_trait=None).is_public
        assert campaign.entries.filter(kind="fight").count() >= 4
        assert round_trip(campaign, gm).pictures.count() == campaign.pictures.count()


@pytest.mark.parametrize("language", ["en", "fr"])
def test_what_outside_scripts_count_on(gm_client, language):
    demos = open_demos(gm_client, language)
    for campaign in demos.values():
        assert not campaign.entries.exists()
        assert not at_screen(campaign, gm_client).open().css("[data-scene], [data-task], [data-beat]")
        assert all(scene.picture and scene.players_text for scene in campaign.scenes.all())
    assert Picture.objects.count() == len(list(FOLDER.glob("pictures/*.webp")))

    lyon = demos["d10"]
    before = in_scene(lyon)
    run(lyon, "scene traboule")
    assert (in_scene(lyon) - before, before - in_scene(lyon)) == ({"Mère Cottivet"}, {"Sbire"})
    clues = lyon.scenes.get(title="Traboule").clues
    assert list(clues.values_list("first_trait__key", "second_trait__key", "third_trait", "difficulty", "needed")) == [
        ("perception", "investigation", None, 6, 1),
        ("perception", "investigation", None, 6, 3),
    ]
    assert "Vesper" not in Phone(lyon, "Bob").get().text
    run(lyon, "scene voraces")
    assert not at_screen(lyon, gm_client).open().css("[id^=play-]"), "The last scene leads back to a skipped one."

    # One letter still finds the fight of the first release.
    for campaign, letter, name in {
        "en": [(lyon, "a", "Ambush in the traboule"), (demos["d20"], "b", "Boarding party")],
        "fr": [(lyon, "e", "Embuscade dans la traboule"), (demos["d20"], "a", "À l’abordage")],
    }[language]:
        run(campaign, f"fight {letter}")
        assert Fight.objects.get(campaign=campaign, status="running").name == name


def test_the_screen_offers_a_scene_only_while_one_is_left_and_nothing_else_goes_on(d10, gm_client):
    screen = at_screen(d10, gm_client)

    def offer():
        return screen.open().css_first("[data-region=scene]").text(strip=True)

    assert offer() == ""
    scene = prepare_scene(d10, "The docks", "Mère Cottivet")
    assert "Play the scene “The docks”" in offer()
    assert "Sbire" in offer()
    run(d10, "fight")
    assert offer() == ""
    run(d10, "end")
    screen.press(screen.open().css_first(".scene-offer button"))
    assert d10.scenes.get().status == Scene.Status.PLAYING
    screen.do(reverse("end_scene", args=[d10.key, scene.key]))
    assert offer() == ""
