import json
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.urls import reverse

from campaign import limits
from campaign.access import presence
from campaign.journal.notes import write_note
from campaign.live.regions import Dismissed
from campaign.models import Campaign
from campaign.refusal import Refusal
from campaign.seats.services import version_of
from campaign.sheets.services import set_archived
from rolls.cast.services import flip
from rolls.play.table import Table
from tests.campaign.forms import filled_in
from tests.seated import Phone, seat_of
from tests.tables import by_gm, named

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]


@pytest.fixture
def bob(d10):
    return Phone(d10, "Bob")


def test_opening_a_link_changes_nothing(d10, client, django_assert_max_num_queries):
    seat = seat_of(d10, "Bob")
    with django_assert_max_num_queries(5) as queries:
        answer = client.get(seat.invite_path)
    assert all(query["sql"].startswith("SELECT") for query in queries)
    assert answer.status_code == 200
    assert client.get(seat.get_absolute_url()).status_code == 404


def test_a_link_serves_two_devices_and_a_browser_holds_several_seats(d10, bob, gm_client):
    phones = [bob, Phone(d10, "Bob", gm_client), Phone(d10, "Maëlle", gm_client)]
    assert all("notes-text" in phone.get().text for phone in phones)
    assert gm_client.get(d10.get_absolute_url()).status_code == 200


def test_renewing_ends_the_link_its_logins_and_its_streams(d10, bob, gm_client):
    other = Phone(d10, "Maëlle")
    assert bob.news()
    gm_client.post(reverse("renew_seat", args=[d10.key, bob.seat.key]))
    with pytest.raises(Dismissed):
        bob.news()
    assert bob.client.post(bob.seat.invite_path).status_code == bob.get().status_code == 404
    assert other.get().status_code == Phone(d10, "Bob").get().status_code == 200


def test_a_seat_sleeps_while_its_character_is_archived(d10, bob):
    set_archived(by_gm(d10), bob.seat.character.key, True)
    assert bob.get().status_code == 404
    assert "Out of play" in bob.get().text
    assert "Out of play" in Client().get(bob.seat.invite_path).text
    assert "No seat here" in Client().get(bob.seat.get_absolute_url()).text
    set_archived(by_gm(d10), bob.seat.character.key, False)
    assert bob.get().status_code == 200


def test_a_preview_only_looks_and_shows_no_notes(d10, bob, gm_client):
    bob.post("seat_notes", notes="I stole the ring", seen=version_of(""))
    preview = Phone(d10, "Bob", gm_client, joins=False)
    assert "I stole the ring" in bob.everything()
    assert "I stole the ring" not in preview.everything()
    assert preview.post("seat_notes", notes="", seen=version_of("I stole the ring")).status_code == 404
    preview.subscribe().on_open()
    assert presence.connected(d10) == []


def test_a_seat_has_six_streams_and_a_page_that_returns_takes_its_own_place(d10, bob):
    streams = [bob.subscribe(page=f"page{number}") for number in range(limits.OPEN_STREAMS + 1)]
    for stream in streams[:-1]:
        stream.on_open()
    with pytest.raises(Refusal, match="at most"):
        streams[-1].on_open()
    streams[-1] = bob.subscribe(page="page0")
    streams[-1].on_open()
    assert presence.connected(d10) == [bob.seat]
    for stream in streams:
        stream.on_close()
    assert presence.connected(d10) == []


def test_notes_stay_text_and_are_never_overwritten_unseen(bob):
    assert bob.post("seat_notes", notes="</textarea><b>", seen=version_of("")).status_code == 200
    assert "another device" in bob.post("seat_notes", notes="stale", seen=version_of("")).text
    assert bob.post("seat_notes", notes="x" * (limits.NOTES + 1), seen=version_of("</textarea><b>")).status_code == 422
    assert "&lt;/textarea&gt;&lt;b&gt;</textarea>" in bob.get().text


def test_a_player_spends_their_own_gauge_once(d10, bob):
    def willpower():
        table = Table(d10)
        return (
            table.sheet(bob.seat.character.key)
            .score(next(one for one in table.catalog.traits.values() if one.key == "willpower"))
            .current
        )

    before = willpower()
    for _ in range(2):
        assert bob.post("seat_gauge", gauge="willpower", points=-1, token="once").status_code == 204
    assert bob.post("seat_gauge", gauge="willpower", points=-99).status_code == 422
    assert bob.post("seat_gauge", gauge="dexterity", points=1).status_code == 422
    assert willpower() == before - 1


def test_a_sheet_is_edited_only_while_it_is_open(d10, bob):
    key = bob.seat.character.key
    assert bob.get("seat_sheet").status_code == 302
    flip(by_gm(d10), [key], "open_to_player", True)
    form = filled_in(bob.get("seat_sheet").text)
    notes = named(d10, "Bob").gm_notes
    assert bob.post("seat_sheet", **form | {"description": "Tall", "gm_notes": "x", "hidden": "on"}).status_code == 302
    entry = d10.entries.latest("pk")
    assert (entry.kind, entry.actor) == ("sheet", "Bob")
    form = filled_in(bob.get("seat_sheet").text)
    flip(by_gm(d10), [key], "open_to_player", False)
    assert "closed this sheet" in bob.post("seat_sheet", **form | {"description": "Short"}).text
    saved = named(d10, "Bob")
    assert (saved.description, saved.gm_notes, saved.hidden) == ("Tall", notes, False)


def test_the_demo_command_prints_screens_and_invites(gm_client):
    printed = StringIO()
    call_command("demo", "--owner", "gm", "--json", stdout=printed)
    demos = json.loads(printed.getvalue())
    assert demos.keys() == {"d10", "d20"}
    assert len(demos["d10"]["invites"]) == 4
    for system, name in (("d10", "Bob"), ("d10", "Maëlle"), ("d20", "Thorveld"), ("d20", "Dalyrus")):
        assert gm_client.get(demos[system]["screen"]).status_code == 200
        phone, link = Client(), demos[system]["invites"][name]
        assert phone.get(link).text.partition("<main")[2].partition("</main>")[0].count('type="submit"') == 1
        assert f'data-character="{name}"' in phone.post(link, follow=True).text
    with pytest.raises(CommandError, match="no account named 'nobody'"):
        call_command("demo", "--owner", "nobody")


def test_without_json_the_demo_command_prints_a_path_a_line(gm):
    printed = StringIO()
    call_command("demo", "--owner", "gm", stdout=printed)
    d10 = Campaign.objects.get(system="d10")
    assert f"D10 screen: {d10.get_absolute_url()}\n" in printed.getvalue()
    assert f"  Bob: {seat_of(d10, 'Bob').invite_path}\n" in printed.getvalue()


def test_preview_stays_a_preview_in_a_browser_that_holds_the_seat(d10, gm_client):
    bob = Phone(d10, "Bob", gm_client)
    bob.post("seat_notes", notes="I stole the ring", seen=version_of(""))
    flip(by_gm(d10), [bob.seat.character.key], "open_to_player", True)
    invite = gm_client.get(reverse("invite", args=[d10.key])).text
    start = re.search(rf'href="([^"]*{bob.seat.key}/)">Preview', invite)[1]
    reached, waiting = set(), {start}
    while waiting:
        reached.add(address := waiting.pop())
        answer = gm_client.get(address)
        assert "I stole the ring" not in answer.text
        is_page = "<main" in answer.text and "attachment" not in answer.get("Content-Disposition", "")
        assert not is_page or "A preview" in answer.text, address
        assert gm_client.post(address).status_code == 404
        waiting |= set(re.findall(r"/seats/[\w/-]+", answer.text)) - reached
    assert all(address.startswith(start) for address in reached)
    assert {start + page for page in ("stream/", "journal/stream/", "rules/", "sheet/")} <= reached
    assert gm_client.get(start + "notes/").status_code == Phone(d10, "Bob").client.get(start).status_code == 404
    assert "I stole the ring" in bob.get().text


def test_leaving_a_seat_concerns_that_seat_and_that_browser_only(d10, bob):
    elsewhere, maelle = Phone(d10, "Bob"), Phone(d10, "Maëlle", bob.client)
    assert bob.url("leave_seat") in bob.get().text
    assert bob.get("leave_seat").status_code == bob.get().status_code == 200
    assert "has left the seat" in bob.client.post(bob.url("leave_seat"), follow=True).text
    assert [phone.get().status_code for phone in (bob, elsewhere, maelle)] == [404, 200, 200]


@pytest.mark.both_databases
def test_a_page_that_polls_is_present_and_is_sent_only_what_changed_for_it(d10):
    bob = Phone(d10, "Bob")

    def poll(shown):
        answer = bob.get("seat_stream", page="a", poll=shown).text
        return re.fullmatch(r"(.*)id: (\w+)\nevent: poll\ndata: {}\n\n", answer, re.DOTALL).groups()

    whole, shown = poll("")
    assert presence.connected_keys(d10) == {bob.seat.key}
    write_note(by_gm(d10, secret=True), "The butler did it")
    assert poll(shown) == poll(shown) == ("", shown)
    write_note(by_gm(d10), "Night falls")
    news, _ = poll(shown)
    assert "Night falls" in news
    assert len(news) < len(whole) / 3
    assert bob.seat.streams.count() == 1
