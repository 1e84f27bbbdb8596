"""The picture on the TV."""

import re

from django.urls import reverse

from tests.pictures import picture_in
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.commands.box import run
from tests.rolls.play.script import refused
from tests.scenes import prepare_clue, prepare_scene
from tests.seated import Phone, amend
from tests.tables import named


def on_stage(tv):
    return re.findall(r'data-part="stage"><img[^>]* src="([^"]*)"', tv.get().text)


def test_a_picture_stays_until_it_is_dismissed_and_only_then_may_the_tv_fetch_it(d10, gm):
    picture, tv, bob = picture_in(d10), Phone(d10), Phone(d10, "Bob")
    prepare_clue(d10, prepare_scene(d10, "Cellar"), "Xanadu's letter", picture_id=picture.pk)
    for meanwhile in ("scene cellar", "bob -1"):
        assert (on_stage(tv), tv.client.get(picture.url).status_code) == ([], 404)
        run(d10, "tv xanadu", "bob dex", meanwhile)
        assert (on_stage(tv), tv.client.get(picture.url).status_code) == ([picture.url], 200)
        assert "Xanadu" not in tv.everything()
        assert bob.client.get(picture.url).status_code == 404
        run(d10, "tv off")
    run(d10, "undo")
    assert on_stage(Phone(round_trip(d10, gm))) == [picture.url]


def test_a_scene_a_portrait_and_a_pasted_picture(d10, gm_client):
    quay, face, pasted = (picture_in(d10, colour) for colour in ("red", "green", "blue"))
    prepare_scene(d10, "The quay", picture_id=quay.pk)
    amend(named(d10, "Sbire"), picture=face, hidden=True)
    tv = Phone(d10)
    for line, picture in (("tv quay", quay), ("télé sbire", face), ("undo", quay)):
        run(d10, line)
        assert on_stage(tv) == [picture.url]
    gm_client.post(reverse("show_on_tv", args=[d10.key]), {"subject": pasted.key})
    assert on_stage(tv) == [pasted.url]


def test_what_cannot_be_shown(d10, d20, gm_client):
    prepare_scene(d10, "The quay", picture_id=picture_in(d10).pk)
    prepare_scene(d10, "Bare room")
    for line, cause in (("!tv quay", "in secret"), ("tv bare", "has a picture"), ("tv off", "no picture")):
        with refused(d10, cause):
            run(d10, line)
    foreign = {"subject": picture_in(d20, "green").key}
    assert "no longer there" in gm_client.post(reverse("show_on_tv", args=[d10.key]), foreign).text
