"""A sheet's lists and portrait, as the GM and a player work them."""

import html
import json
import re

import pytest
from django.test import Client
from django.urls import reverse

from campaign import journal, limits
from campaign.catalog.services import move_heading
from campaign.journal.readers import GM
from campaign.journal.revisions import Revision
from campaign.models import Heading, Line
from campaign.refusal import Refusal
from campaign.sheets.portraits import set_portrait
from campaign.sheets.services import duplicate_sheet, edit_sheet
from tests.campaign.admin.admin_page import AdminPage
from tests.pictures import picture_in
from tests.rolls.campaign_file.whole import export_campaign, import_campaign
from tests.seated import Phone, amend
from tests.tables import by_gm, named, render_entry, save_line


def write(campaign, name, heading="belongings", owner="Jeanne", **more):
    values = {"heading_id": campaign.headings.get(key=heading).pk, "name": name, **more}
    return save_line(by_gm(campaign), named(campaign, owner).key, values)


def portray(campaign, name, colour):
    picture = picture_in(campaign, colour)
    set_portrait(by_gm(campaign), named(campaign, name).key, Revision({"picture_id": picture.pk}))
    return picture


def of_sheet(campaign, route, *keys, owner="Jeanne"):
    return reverse(route, args=[campaign.key, named(campaign, owner).key, *keys])


def lines_of(character):
    return list(character.lines.values_list("heading__key", "name", "number", "note", "gm_only"))


def newest(campaign):
    text = re.sub("<[^>]*>", "", render_entry(campaign.entries.latest("pk"), campaign, GM))
    return " ".join(text.split())


def undo(client, campaign):
    entry = campaign.entries.filter(undone_by=None).exclude(kind="undo").latest("pk")
    assert client.post(reverse("undo", args=[campaign.key, entry.key])).status_code == 204


def seen_in(dialog):
    return html.unescape(re.search(r'name="seen" value="([^"]*)"', dialog.text)[1])


def test_the_gm_names_orders_and_retires_lists(d10, gm_client):
    def post(route, *keys, **data):
        return gm_client.post(reverse(route, args=[d10.key, *keys]), data)

    write(d10, "Lantern")
    assert "<b>Rotes" not in post("add_heading", name="<b>Rotes").text
    assert "already in use" in post("add_heading", name="identite").text
    post("rename_heading", key := d10.headings.last().key, name="Rotes")
    assert "Name · &lt;b&gt;Rotes → Rotes" in newest(d10)
    post("raise_heading", key)
    assert [each.name for each in d10.headings.all()][-2:] == ["Rotes", "Belongings"]
    post("retire_heading", "belongings")
    assert "Lantern" not in gm_client.get(of_sheet(d10, "character")).text
    refused = gm_client.post(of_sheet(d10, "add_line"), {"heading": "belongings", "name": "Rope"})
    assert "no longer in use" in refused.text
    undo(gm_client, d10)
    page = gm_client.get(of_sheet(d10, "character")).text
    assert re.findall(r'id="list-([\w-]+)"', page) == ["belongings"]


def test_a_line_is_added_counted_moved_deleted_and_undone(d10, gm_client):
    jeanne, phone = named(d10, "Jeanne"), Phone(d10, "Jeanne")
    for _ in range(2):
        gm_client.post(of_sheet(d10, "add_line"), {"heading": "belongings", "name": "Gold", "number": 5, "token": "a"})
    key = jeanne.lines.get().key
    edit = of_sheet(d10, "edit_line", key)
    opened = {"seen": seen_in(gm_client.get(edit)), "heading": "belongings", "name": "Gold", "number": 5}
    for token in "bcc":
        phone.post("seat_count_line", key, amount=120, token=token)
    assert "Jeanne · Gold +120 (125 → 245) · by its player" in newest(d10)
    assert 'data-number="245"' in phone.get().text
    assert "is at 245" in phone.post("seat_count_line", key, amount=246, takes=True).text
    assert "cannot go over" in phone.post("seat_count_line", key, amount=limits.LINE_NUMBER).text

    assert "Someone else changed this" in gm_client.post(edit, opened | {"number": 6}).text
    assert gm_client.post(edit, opened | {"heading": "backgrounds"}).status_code == 204
    assert "closed this sheet" in phone.post("seat_count_line", key, amount=1).text
    assert "Gold +1" not in phone.get().text
    assert "Belongings → Backgrounds · Gold 245 · line edited" in newest(d10)
    gm_client.post(of_sheet(d10, "delete_line", key))
    assert lines_of(jeanne) == []
    for _ in range(3):
        undo(gm_client, d10)
    assert lines_of(jeanne) == [("belongings", "Gold", 125, "", False)]


def test_a_player_writes_only_their_own_open_sheet(d10):
    phone, own, other = Phone(d10, "Jeanne"), write(d10, "Rope"), write(d10, "Gold", owner="Bob", number=3)
    typed = {"heading": "identity", "name": "Nature", "note": "Judge", "gm_only": "on"}
    for route, *keys in (["seat_add_line"], ["seat_edit_line", own.key], ["seat_delete_line", own.key]):
        assert "closed this sheet" in phone.post(route, *keys, **typed).text
    assert phone.url("seat_add_line") not in phone.get().text
    edit_sheet(by_gm(d10), own.character.key, {"open_to_player": True})
    assert phone.url("seat_add_line") in phone.get().text
    phone.post("seat_add_line", **typed)
    phone.post("seat_delete_line", own.key)
    assert lines_of(own.character) == [("identity", "Nature", None, "Judge", False)]
    assert "no longer on the sheet" in phone.post("seat_count_line", other.key, amount=1).text
    assert Phone(d10).post("seat_add_line", **typed).status_code == 404


def test_a_line_for_the_gm_alone_reaches_no_player(d10, gm_client, monkeypatch):
    monkeypatch.setattr(limits, "LINES", 2)
    amend(named(d10, "Jeanne"), open_to_player=True)
    phone, screen, rope = Phone(d10, "Jeanne"), Phone(d10), write(d10, "Rope")

    def received(key):
        answers = [phone.client.get(phone.url("seat_edit_line", each)) for each in (rope.key, key)]
        answers += [phone.client.get(phone.url("seat_count_line", key))]
        routes = ("seat_edit_line", "seat_count_line", "seat_delete_line")
        answers += [phone.post(route, key, amount=1, heading="identity", name="Mine") for route in routes]
        answers += [phone.get("seat_journal", q="curse"), phone.get("seat_sheet")]
        answers += [gm_client.get(of_sheet(d10, "print_character"))]
        pages = [(each.status_code, re.sub(r"\b\w{64}\b", "", each.text)) for each in answers]
        return pages, phone.everything(), screen.everything()

    before = received("nothing")
    phone.news()
    curse = write(d10, "Curse", "identity", number=2, gm_only=True)
    write(d10, "Rope", gm_only=True)
    gm_client.post(of_sheet(d10, "count_line", curse.key), {"amount": 1})
    assert "Curse +1 (2 → 3) · for the GM alone" in newest(d10)
    assert phone.news() == ""
    assert received(curse.key) == before
    assert phone.post("seat_add_line", heading="identity", name="Curse").status_code == 204
    assert "at most 2 lines." in phone.post("seat_add_line", heading="identity", name="Third").text
    with pytest.raises(Refusal, match="at most 2 lines for the GM alone"):
        save_line(by_gm(d10), rope.character.key, {"gm_only": True}, rope.key)


def test_a_portrait_is_served_only_while_its_character_is_in_view(d10, gm_client):
    phone, screen = Phone(d10, "Jeanne"), Phone(d10)
    picture = picture_in(d10)
    assert gm_client.post(of_sheet(d10, "portrait", owner="Sbire"), {"picture": picture.key}).status_code == 204
    assert "sheet edited Portrait" in newest(d10)
    for state, shown in (
        ({}, True),
        ({"hidden": True}, False),
        ({"in_scene": False}, False),
        ({"archived": True}, False),
    ):
        with journal.locked(d10):
            amend(named(d10, "Sbire"), **{"hidden": False, "in_scene": True} | state)
        for seat in (phone, screen):
            assert (picture.key in seat.get().text) == shown
            assert seat.client.get(picture.url).status_code == (200 if shown else 404)
    own = portray(d10, "Jeanne", "blue")
    amend(named(d10, "Jeanne"), in_scene=False)
    assert [each.get(own.url).status_code for each in (phone.client, screen.client, Client())] == [200, 404, 404]


def test_the_party_has_a_tint_each(d10, gm_client):
    tints = re.findall(r'class="disc tint-(\d)"', gm_client.get(d10.get_absolute_url()).text)
    party = d10.characters.filter(is_player=True).count()
    assert len(set(tints[:party])) == party > 1


def test_lists_and_portrait_follow_a_duplicate_and_the_campaign_file(d10, gm):
    write(d10, "Gold", number=120, note="In a sock")
    write(d10, "Curse", "identity", gm_only=True)
    move_heading(by_gm(d10), "belongings", up=True)
    picture, jeanne = portray(d10, "Jeanne", "red"), named(d10, "Jeanne")
    twin = duplicate_sheet(by_gm(d10), jeanne.key)
    export = export_campaign(d10)
    assert export.obstacle is None
    imported = import_campaign(gm, export.content)
    assert export_campaign(imported).content == export.content
    for other in (twin, named(imported, "Jeanne")):
        assert (lines_of(other), other.picture.key) == (lines_of(jeanne), picture.key)
    file = json.loads(export.content)
    del file["headings"][0]
    with pytest.raises(Refusal, match=r"characters\[\d+\]\.lines\[\d+\]\.heading"):
        import_campaign(gm, json.dumps(file).encode())


def test_a_file_of_format_1_gets_the_starter_headings_and_gauges(empty_d10, gm):
    file = json.loads(export_campaign(empty_d10).content)
    gauge_rules = ("players_spend", "players_raise", "refills")
    traits = [{name: value for name, value in part.items() if name not in gauge_rules} for part in file["traits"]]
    old = file | {"format": 1, "traits": traits}
    del old["headings"]
    assert traits != file["traits"]
    assert json.loads(export_campaign(import_campaign(gm, json.dumps(old).encode())).content) == file


def test_links_keep_to_their_campaign(d10, d20):
    with pytest.raises(Refusal, match="another campaign"), journal.record(by_gm(d10)):
        Line.objects.create(character=named(d10, "Jeanne"), heading=d20.headings.first(), name="Rope")
    with pytest.raises(Refusal, match="another campaign"):
        set_portrait(by_gm(d10), named(d10, "Jeanne").key, Revision({"picture_id": picture_in(d20).pk}))


def test_the_admin_site_edits_lists_and_portraits(d10, owner, client):
    client.force_login(owner)
    assert AdminPage(client, Heading).save(campaign=d10.pk, name_en="Rotes", name_fr="Routines")
    rotes, picture = d10.headings.last(), picture_in(d10)
    line = ("lines", {"heading": rotes.pk, "name": "Bolt", "note": "a\r\nb"})
    assert AdminPage(client, named(d10, "Jeanne")).save([line], picture=picture.key)
    jeanne = named(d10, "Jeanne")
    assert (rotes.name, lines_of(jeanne)[-1], jeanne.picture) == (
        "Rotes",
        (rotes.key, "Bolt", None, "a\nb", False),
        picture,
    )


def test_a_sphere_shows_and_prints_without_arete(d10, gm_client):
    def shown():
        return ["Spheres" in gm_client.get(of_sheet(d10, route)).text for route in ("character", "print_character")]

    assert shown() == [False, False]
    edit_sheet(by_gm(d10), named(d10, "Jeanne").key, {"value.forces": 1})
    assert shown() == [True, True]
