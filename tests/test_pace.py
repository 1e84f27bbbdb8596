"""Neither a burst from a seat nor a move of nothing fills the journal."""

from datetime import timedelta

from django.db.models import F
from django.urls import reverse

from campaign import limits
from campaign.journal.notes import write_note
from campaign.sheets.services import edit_sheet
from tests.rolls.commands.box import run
from tests.seated import Phone, amend
from tests.tables import by_gm, named, save_line


def coins_of(campaign, name):
    amend(named(campaign, name), open_to_player=True)
    line = {"heading_id": campaign.headings.first().pk, "name": "Coins", "number": 500}
    return save_line(by_gm(campaign), named(campaign, name).key, line).key


def test_a_seat_is_slowed_alone_and_for_a_minute_at_most(d10, monkeypatch):
    bob, idriss = ((Phone(d10, name), coins_of(d10, name)) for name in ("Bob", "Idriss"))

    def tap(phone, line, **more):
        return phone.post("seat_count_line", line, amount=1, takes=True, **more)

    def age(seconds):
        d10.entries.update(created=F("created") - timedelta(seconds=seconds))

    assert {tap(*bob, token=f"tap{number}").status_code for number in range(10)} == {204}
    monkeypatch.setattr(limits, "SEAT_ENTRIES_A_MINUTE", 10)
    for _ in range(12):
        write_note(by_gm(d10), text="Others write in between.")
    edit_sheet(by_gm(d10), named(d10, "Bob").key, {"name": "Robert"})
    age(50)
    written, refused = d10.entries.count(), tap(*bob)
    assert (refused.status_code, d10.entries.count()) == (422, written)
    assert "at most 10 things in a minute" in refused.text
    assert named(d10, "Robert").lines.get(name="Coins").number == 490
    assert tap(*bob, token="tap9").headers["Paravent-Already-Done"]
    assert tap(*idriss).status_code == 204
    age(11)
    assert tap(*bob).status_code == 204


def test_a_move_of_nothing_is_refused_by_every_route(d10, gm_client):
    bob, phone, line = named(d10, "Bob").key, Phone(d10, "Bob"), coins_of(d10, "Bob")
    run(d10, "bob -2")
    written = d10.entries.count()

    def post(route, *keys, **data):
        return gm_client.post(reverse(route, args=[d10.key, *keys]), data)

    typed = ["bob -0", "bob +0", "all -0", "bob -1d1-1", "bob volonte -0", "all volonte +0", "bob xp +0"]
    answers = [
        *(post("command", command=command) for command in typed),
        *(post("vitality", bob, amount=amount, heals=heals) for amount in ("0", "-0", "2-2") for heals in ("", "on")),
        post("gauge", bob, gauge="willpower", points=0),
        post("count_line", bob, line, amount=0),
        post("rest", among=bob, days=0),
        phone.post("seat_gauge", gauge="willpower", points=0),
        phone.post("seat_count_line", line, amount=0),
    ]
    assert [answer.status_code for answer in answers] == [422] * len(answers)
    assert d10.entries.count() == written
