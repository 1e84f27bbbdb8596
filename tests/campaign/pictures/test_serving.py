from datetime import timedelta
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from campaign import journal, limits
from campaign.admin.facts import facts_of
from campaign.journal.undo import undo
from campaign.models import Clue, Knowledge, Picture, PictureFile, Scene
from campaign.pictures import store
from campaign.pictures.forms import PictureField
from campaign.refusal import Refusal
from campaign.seats.services import renew
from campaign.web.editor import ChangesForm
from tests.pictures import picture_in, png, saved
from tests.seated import MASKED_CSRF_TOKEN, Phone, amend
from tests.tables import by_gm


def made(row):
    amend(row)
    return row


def answer(client, url, **headers):
    response = client.get(url, headers=headers)
    kept = {name: value for name, value in response.headers.items() if name != "Set-Cookie"}
    return response.status_code, kept, MASKED_CSRF_TOKEN.sub("", response.content.decode("latin-1"))


@pytest.mark.both_databases
def test_only_those_who_may_know_a_picture_get_it(d10, d20, gm_client, outsider):
    picture = picture_in(d10)
    first, second = d10.characters.filter(is_player=True)[:2]
    phones = {"first": Phone(d10, first.name), "second": Phone(d10, second.name), "tv": Phone(d10)}
    clients = {name: phone.client for name, phone in phones.items()}
    clients |= {"gm": gm_client, "stranger": Client(), "other gm": Client(), "other table": Phone(d20).client}
    clients["other gm"].force_login(outsider)
    picture_in(d20)

    def served():
        found = {name for name, client in clients.items() if client.get(picture.url).status_code == 200}
        for smaller in (reverse(name, args=[picture.key]) for name in ("face", "phone_picture")):
            assert found == {name for name, client in clients.items() if client.get(smaller).status_code == 200}
        for name in clients.keys() - found:
            nothing = answer(clients[name], reverse("picture", args=["0" * 32]))
            assert answer(clients[name], picture.url, if_none_match=f'"{picture.key}"') == nothing
            assert nothing[0] == 404
        return found

    scene = made(Scene(campaign=d10, title="Docks", picture=picture))
    clue = made(Clue(campaign=d10, title="Map", scene=scene, picture=picture))
    assert served() == {"gm"}
    amend(scene, status="played")
    assert served() == {"gm", *phones}
    amend(scene, status="playing", picture=None)
    known = made(Knowledge(campaign=d10, clue=clue, knower=first))
    assert served() == {"gm", "first"}
    amend(known, knower=None)
    renew(phones["second"].seat)
    assert served() == {"gm", "first", "tv"}


def test_an_upload_is_stored_once_and_served_for_the_reader_alone(empty_d10, gm_client, monkeypatch):
    def upload(data):
        file = SimpleUploadedFile("page.html", data, "text/html")
        return gm_client.post(reverse("upload_picture", args=[empty_d10.key]), {"file": file})

    depths, encode = [], store.encode
    monkeypatch.setattr(store, "encode", lambda *sent: depths.append(len(connection.atomic_blocks)) or encode(*sent))
    assert upload(png()).json() == upload(png()).json() == {"key": Picture.objects.get().key}
    assert set(depths) == {len(connection.atomic_blocks)}, "It is decoded outside the lock."
    refused = upload(b"<html>")
    assert (refused.status_code, "not a JPEG" in refused.text) == (422, True)

    picture = Picture.objects.get()
    response = gm_client.get(picture.url)
    assert response.content == store.content_of(picture)
    headers = [response[name] for name in ("Content-Type", "Cache-Control", "X-Content-Type-Options")]
    assert headers == ["image/webp", "private, no-cache", "nosniff"]
    with CaptureQueriesContext(connection) as queries:
        assert gm_client.get(picture.url, headers={"If-None-Match": response["ETag"]}).status_code == 304
        list(Scene.objects.select_related("picture"))
    assert not [query for query in queries if PictureFile._meta.db_table in query["sql"]]


def test_the_field_takes_the_keys_of_its_own_campaign(empty_d10, empty_d20):
    own, foreign = picture_in(empty_d10), picture_in(empty_d20, "blue")

    def form(data=None, initial=None):
        fields = {"picture": PictureField(empty_d10)}
        return type("Form", (ChangesForm,), fields)(data, initial={"picture": initial})

    assert str(form(initial=own)) == str(form(initial=own.key))
    assert str(form(initial=own)).count(f'value="{own.key}"') == 2
    key = own.key
    for before, after, changes in [("", key, {"picture": own}), (key, "", {"picture": None}), (key, key, {})]:
        sent = form({"initial-picture": before, "picture": after})
        assert sent.is_valid()
        assert sent.changes == changes
    assert "no longer stored" in form({"picture": foreign.key}).errors["picture"][0]


@pytest.mark.both_databases
def test_pictures_make_room_once_no_undo_can_bring_them_back(empty_d10, monkeypatch):
    def show(picture):
        with journal.record(by_gm(empty_d10)) as recording:
            scene.picture = picture
            scene.save()
            recording.facts = facts_of(scene, recording.changes)
        return recording.entry

    monkeypatch.setattr(limits, "PICTURES", 2)
    red, blue = picture_in(empty_d10, "red"), picture_in(empty_d10, "blue")
    scene = made(Scene(campaign=empty_d10, title="Docks", picture=red))
    replacement = show(blue)
    with pytest.raises(Refusal, match="at most 2 pictures"):
        picture_in(empty_d10, "green")
    assert picture_in(empty_d10, "red") == red
    undo(by_gm(empty_d10), replacement.key)
    green = picture_in(empty_d10, "green")
    assert set(Picture.objects.all()) == {red, green}

    monkeypatch.setattr(limits, "PICTURES", 10)
    white = picture_in(empty_d10, "white")
    Picture.objects.exclude(pk=white.pk).update(sent=timezone.now() - timedelta(days=31))
    black = picture_in(empty_d10, "black")
    assert {file.picture for file in PictureFile.objects.all()} == {red, white, black}


def test_a_disc_shows_a_small_square_of_a_large_portrait(d10, gm_client):
    photo = store.add_picture(d10, saved(Image.effect_noise((900, 1400), 40)))
    amend(d10.characters.get(name="Bob"), picture=photo)
    face = reverse("face", args=[photo.key])
    assert f'src="{face}"' in gm_client.get(d10.get_absolute_url()).text
    assert Image.open(BytesIO(gm_client.get(face).content)).size == (128, 128)


def test_a_phone_is_offered_the_scene_at_its_own_width(d10):
    photo = store.add_picture(d10, saved(Image.effect_noise((1600, 900), 40)))
    with journal.unrecorded():
        Scene.objects.create(campaign=d10, title="The docks", status=Scene.Status.PLAYING, picture=photo)
    phone, smaller = Phone(d10, "Bob"), reverse("phone_picture", args=[photo.key])
    assert f'srcset="{smaller}"' in phone.client.get(phone.seat.get_absolute_url()).text
    assert Image.open(BytesIO(phone.client.get(smaller).content)).size == (720, 405)
