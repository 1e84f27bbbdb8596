"""Maps, from the seats: which pixels and names they receive."""

import re
from base64 import b64encode
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image, ImageChops

from campaign import limits
from campaign.codex import services as codex
from campaign.codex.drawing import draw
from campaign.codex.sights import Sight
from campaign.codex.viewers import Viewer
from campaign.journal.revisions import Revision
from campaign.journal.undo import undo
from campaign.models import Meeting, Picture, RoomKnowledge
from campaign.pictures.masking import Stroke, masked
from campaign.pictures.store import add_picture, content_of
from campaign.refusal import Refusal
from rolls.maps import services
from tests.pictures import png, saved
from tests.rolls.campaign_file.whole import export_campaign, import_campaign
from tests.rolls.commands.box import run
from tests.rolls.vault.vaults import bring, exported
from tests.scenes import prepare_clue, prepare_scene
from tests.seated import Phone, amend
from tests.tables import by_gm, named

# The closet lies inside the hall. It is painted grey, and the rest white.
BOXES = {"Hall": (0, 0, 50, 100), "Closet": (5, 5, 20, 20), "Crypt": (60, 0, 100, 100)}
PROBES = {"Hall": (30, 60), "Closet": (12, 12), "Crypt": (80, 50), "outside": (55, 50)}


def draw_room(page, name, box=(0, 0, 50, 50), **more):
    left, top, right, bottom = box
    outline = f"{left},{top} {right},{top} {right},{bottom} {left},{bottom}"
    return services.save_room(by_gm(page.campaign), Revision({"name": name, "outline": outline, **more}), page=page.key)


def blank_map(campaign, size=(100, 100)):
    (image := Image.new("RGB", size, "white")).paste("#b0b0b0", (6, 6, 19, 19))
    image.save(content := BytesIO(), "PNG")
    picture = add_picture(campaign, content.getvalue(), is_map=True)
    return codex.add_page(by_gm(campaign), "Manor", kind="map", text="Its-lore", picture_id=picture.pk)


@pytest.fixture
def manor(d10):
    page = blank_map(d10)
    for name, box in BOXES.items():
        draw_room(page, name, box)
    return page


def address(phone):
    found = re.search(r'src="(/maps/[^"]+)"', phone.get().text)
    return found and found[1]


def seen(phone, at=None):
    image = Image.open(BytesIO(phone.client.get(at or address(phone)).content)).convert("L")
    tones = {name: 0xB0 if name == "Closet" else 0xFF for name in PROBES}
    return {name for name, point in PROBES.items() if abs(image.getpixel(point) - tones[name]) < 20}


def test_each_seat_gets_the_pixels_and_names_of_its_own_rooms(d10, manor):
    bob, jeanne, tv = Phone(d10, "Bob"), Phone(d10, "Jeanne"), Phone(d10)
    run(d10, "tv manor")
    assert (address(bob), seen(tv)) == (None, set())
    run(d10, "room hall", "room crypt > bob")
    assert (seen(bob), seen(jeanne), seen(tv)) == ({"Hall", "Crypt"}, {"Hall"}, {"Hall"})
    assert "Crypt" in bob.everything()
    assert not re.search("Crypt|Closet|Its-lore", jeanne.everything() + tv.everything())
    assert {other.client.get(address(bob)).status_code for other in (jeanne, tv)} == {404}
    run(d10, "room closet", "salle hall > personne")
    assert seen(tv) == {"Closet"}


def test_a_hidden_room_inside_a_revealed_one_leaves_no_shape(d10, manor):
    run(d10, "room hall")
    bob = Phone(d10, "Bob")
    image = Image.open(BytesIO(bob.client.get(address(bob)).content)).convert("L")
    assert image.crop((3, 3, 45, 95)).getextrema()[0] > 240


def test_a_tiled_floor_goes_on_over_a_hidden_room_whatever_is_in_it():
    floor = Image.new("L", (400, 400))
    floor.putdata([80 if x % 20 < 3 or y % 20 < 3 else 220 for y in range(400) for x in range(400)])
    floor.paste(0, (0, 0, 400, 30))
    strokes = [Stroke("show", [(0, 0), (100, 0), (100, 100), (0, 100)])]
    strokes.append(Stroke("blend", [(30, 8), (60, 8), (60, 40), (30, 40)]))
    painted = set()
    for tone in (0, 255):
        (image := floor.copy()).paste(tone, (122, 34, 238, 158))
        image.save(content := BytesIO(), "WEBP", lossless=True)
        painted.add(masked(content.getvalue(), strokes))
    (same,) = painted
    assert (
        ImageChops.difference(Image.open(BytesIO(same)).convert("L"), floor).crop((9, 9, 390, 390)).getextrema()[1] < 40
    )


def test_a_room_revealed_to_one_names_them_to_the_gm_and_is_news_on_their_phone(d10, manor, gm_client):
    run(d10, "tv manor", "room crypt > bob")
    assert 'Crypt <small class="good">Bob' in gm_client.get(d10.get_absolute_url()).text
    assert 'data-room-seen="Crypt"' in Phone(d10, "Bob").get().text


def test_what_is_hidden_changes_no_byte(d10, manor):
    run(d10, "room hall", "tv manor")
    phones = Phone(d10, "Bob"), Phone(d10)
    before = [phone.everything() for phone in phones]
    draw_room(manor, "Passage", (50, 10, 60, 30))
    run(d10, "!room crypt > jeanne")
    assert [phone.everything() for phone in phones] == before


def test_an_old_address_stops_working(d10, manor):
    bob = Phone(d10, "Bob")
    first, second = run(d10, "room hall"), run(d10, "room crypt")
    old = address(bob)
    tag = bob.client.get(old)["ETag"]
    bob.news()
    undo(by_gm(d10), second.key)
    assert bob.client.get(old, headers={"If-None-Match": tag}).status_code == 404
    assert address(bob) in bob.news()
    old = address(bob)
    undo(by_gm(d10), first.key)
    assert (address(bob), bob.client.get(old).status_code) == (None, 404)


@pytest.mark.parametrize(("line", "name"), [("clue plan > all", "Bob"), ("scene study", "Bob"), ("tv plan", None)])
def test_an_open_page_asks_again_for_a_maps_picture_when_a_room_is_revealed(d10, manor, line, name):
    def addresses(html):
        return set(re.findall(rf"/pictures/{manor.picture.key}/[\w/?]*", html))

    amend(study := prepare_scene(d10, "Study"), picture=manor.picture)
    prepare_clue(d10, study, "Plan", picture_id=manor.picture_id)
    run(d10, line)
    before = addresses((phone := Phone(d10, name)).news())
    run(d10, "room hall")
    after = addresses(phone.news())
    assert before.isdisjoint(after)
    assert {frozenset(seen(phone, at)) for at in after} == {frozenset({"Hall"})}


def test_the_whole_picture_reaches_no_seat_by_another_way(d10, manor, gm_client):
    bob, tv = Phone(d10, "Bob"), Phone(d10)
    prepare_clue(d10, prepare_scene(d10, "Study"), "Plan", picture_id=manor.picture_id)
    run(d10, "page manor > all", "clue plan > all", "tv plan")
    assert gm_client.get(manor.picture.url).content == content_of(manor.picture)
    page = bob.client.get(bob.url("seat_look_up", f"page-{manor.key}")).text
    assert ("Its-lore" in page, address(bob) in page, seen(bob)) == (True, True, set())
    run(d10, "room hall")
    assert seen(bob) == seen(bob, manor.picture.url) == seen(tv, manor.picture.url) == {"Hall"}
    assert seen(bob, reverse("face", args=[manor.picture.key])) == {"Hall"}
    assert Sight(manor).url in gm_client.get(reverse("give_clue", args=[d10.key, d10.clues.get(title="Plan").key])).text
    text = f"![[{codex.add_attachment(by_gm(d10), 'plan.png', manor.picture).name}]]"
    assert ["<img" in draw(text, viewer) for viewer in (Viewer.at(bob.seat), Viewer.gm(d10))] == [False, True]
    with pytest.raises(Refusal, match="Only a map"):
        codex.save_page(by_gm(d10), Revision({"kind": "place"}), manor.key)


@pytest.mark.parametrize("line", ["page manor > all", "tv manor"])
def test_with_no_room_it_is_whole_but_no_undo_makes_it_so(d10, line):
    page, phone = blank_map(d10), Phone(d10, "Bob" if "page" in line else None)
    shown = run(d10, line)
    assert seen(phone) == set(PROBES)
    undo(by_gm(d10), shown.key)
    draw_room(page, "Hall")
    drawn = d10.entries.latest("pk")
    run(d10, line)
    with pytest.raises(Refusal):
        undo(by_gm(d10), drawn.key)


@pytest.mark.parametrize("typed", [True, False])
def test_each_half_of_the_party_keeps_only_its_own_rooms_and_people(d10, gm_client, typed):
    def known():
        rooms = RoomKnowledge.objects.values_list("knower__name", "room__name")
        return {*rooms, *Meeting.objects.values_list("knower__name", "character__name")}

    page = blank_map(d10, (400, 400))
    draw_room(page, "Yard", scene_id=prepare_scene(d10, "Kennels", "Sbire").pk)
    draw_room(page, "Stacks", scene_id=prepare_scene(d10, "Archive", "Vesper").pk)
    amend(named(d10, "Vesper"), hidden=False, in_scene=False)
    assert "scene-heroes" not in gm_client.get(reverse("choose_scene", args=[d10.key])).text
    run(d10, "idriss,maelle -99", "scene kennels > bob")
    assert "scene-heroes" in gm_client.get(reverse("choose_scene", args=[d10.key])).text
    assert ["not in this scene" in Phone(d10, name).get().text for name in ("Bob", "Jeanne")] == [False, True]
    if typed:
        with pytest.raises(Refusal, match="only player characters"):
            run(d10, "scene archive > sbire")
        run(d10, "scene archive > jeanne")
    else:
        play = reverse("play_scene", args=[d10.key, d10.scenes.get(title="Archive").key])
        gm_client.post(play, {"heroes": [named(d10, "Jeanne").key]})
    assert known() == {("Bob", "Yard"), ("Bob", "Sbire"), ("Jeanne", "Stacks"), ("Jeanne", "Vesper")}
    run(d10, "join bob", "bob leave", "scene kennels > all")
    assert {(None, "Stacks"), ("Bob", "Vesper"), (None, "Yard")} < known()


def test_a_latecomer_does_not_uncover_a_room_that_was_hidden_again(d10):
    draw_room(blank_map(d10, (400, 400)), "Hall", scene_id=prepare_scene(d10, "Supper").pk)
    run(d10, "bob leave", "scene supper", "room hall > nobody", "join bob")
    assert not RoomKnowledge.objects.exists()


def test_playing_a_scene_reveals_its_room_and_marks_it(d10):
    page, bob = blank_map(d10, (400, 400)), Phone(d10, "Bob")
    draw_room(page, "Hall", scene_id=prepare_scene(d10, "Supper").pk)
    prepare_scene(d10, "Dawn")

    def is_marked():
        red, _, blue = Image.open(BytesIO(bob.client.get(address(bob)).content)).getpixel((100, 1))
        assert ("the party is here" in bob.get().text) == (red > blue + 60)
        return red > blue + 60

    first = run(d10, "scene supper")
    assert is_marked()
    second = run(d10, "scene dawn")
    assert not is_marked()
    for entry in (second, first):
        undo(by_gm(d10), entry.key)
    assert address(bob) is None


def test_refusals_name_their_cause(d10, manor, gm_client, monkeypatch):
    run(d10, "room hall")
    causes = {"room hall": "Everyone sees", "!room crypt": "in secret", "room crypt > nobody": "already hidden"}
    for line, cause in (causes | {"room attic": "No room", "room crypt > sbire": "only to player"}).items():
        with pytest.raises(Refusal, match=cause):
            run(d10, line)
    for outline in ("1,1 2,2", "0,0 101,0 5,5", "nan,1 2,2 3,3"):
        answer = gm_client.post(reverse("new_room", args=[d10.key, manor.key]), {"name": "A", "outline": outline})
        assert "three corners" in answer.text
    monkeypatch.setattr(limits, "ROOMS", len(BOXES))
    with pytest.raises(Refusal, match="at most 3 rooms"):
        draw_room(manor, "Attic")


@pytest.mark.parametrize(("kind", "width"), [("map", 4096), ("place", 1920)])
def test_only_a_map_is_kept_large(d10, gm_client, kind, width):
    file = SimpleUploadedFile("a.png", saved(Image.new("L", (5000, 100))))
    key = gm_client.post(reverse("upload_picture", args=[d10.key]), {"file": file, "kind": kind}).json()["key"]
    assert Picture.objects.get(key=key).width == width


def test_a_map_travels_in_the_campaign_file_and_the_vault(d10, empty_d20, gm):
    def rooms(campaign):
        links = ("page__title", "page__text", "page__picture__key", "scene__title", "about__title")
        return list(campaign.rooms.values_list("name", "outline", *links))

    page, lore = blank_map(d10, (3000, 50)), codex.add_page(by_gm(d10), "Lore")
    draw_room(page, "Hall", scene_id=prepare_scene(d10, "Supper").pk, about_id=lore.pk)
    draw_room(page, "Hall", (50.5, 0, 100, 100))
    run(d10, "scene supper")
    copy = import_campaign(gm, export_campaign(d10).content)
    assert rooms(copy) == rooms(d10)
    assert [room.is_public for room in copy.rooms.all()] == [True, False]
    vault = {path: file for path, file in exported(d10).items() if path.startswith(("Maps", "Pages", "Sc", "Pic"))}
    bring(empty_d20, vault)
    assert rooms(empty_d20) == rooms(d10)
    assert set(bring(empty_d20, vault).values()) == {"same"}
    bring(empty_d20, vault | {"Maps/Manor.md": vault["Maps/Manor.md"].replace(b"50.5", b"60")})
    assert [room.corners[0] for room in empty_d20.rooms.all()] == [(0, 0), (60, 0)]


def test_a_player_takes_home_the_map_as_they_saw_it(d10, manor):
    run(d10, "room hall > bob")
    bob = Phone(d10, "Bob")
    home = bob.get("seat_take_home").getvalue()
    assert b64encode(bob.client.get(address(bob)).content) in home
    assert b"Crypt" not in home


@pytest.mark.parametrize("district", [None, (25, 25, 75, 75)])
def test_a_hidden_room_wins_over_one_that_only_overlaps_it(d10, district):
    page = blank_map(d10)
    services.save_room(by_gm(d10), Revision({"name": "Crypt", "outline": "0,0 100,0 0,100"}), page=page.key)
    draw_room(page, "Hall", (30, 30, 70, 70))
    if district:
        draw_room(page, "District", district)
    run(d10, "room hall")
    bob = Phone(d10, "Bob")
    image = Image.open(BytesIO(bob.client.get(address(bob)).content)).convert("L")
    assert [image.getpixel(point) > 128 for point in ((38, 38), (62, 62))] == [False, True]


@pytest.mark.parametrize("line", ["room hall", "scene supper"])
@pytest.mark.parametrize("edit", ["picture", "closet", "name"])
def test_no_undo_shows_what_was_taken_out_before_a_reveal(d10, line, edit):
    page = blank_map(d10)
    hall = draw_room(page, "Hall of the traitor", scene_id=prepare_scene(d10, "Supper").pk)
    if edit == "picture":
        for_players = add_picture(d10, png("grey", (100, 100)), is_map=True)
        codex.save_page(by_gm(d10), Revision({"picture_id": for_players.pk}), page.key)
    elif edit == "closet":
        draw_room(page, "Closet", BOXES["Closet"])
    else:
        services.save_room(by_gm(d10), Revision({"name": "Hall"}), hall.key)
    edited = d10.entries.latest("pk")
    revealed = run(d10, line)
    with pytest.raises(Refusal):
        undo(by_gm(d10), edited.key)
    for entry in (revealed, edited):
        undo(by_gm(d10), entry.key)


def test_a_map_on_the_tv_relies_on_all_its_rooms(d10):
    page = blank_map(d10)
    draw_room(page, "Hall")
    draw_room(page, "Crypt", BOXES["Crypt"])
    drawn = d10.entries.latest("pk")
    run(d10, "tv manor")
    with pytest.raises(Refusal):
        undo(by_gm(d10), drawn.key)
