"""The server says what a seat shows large, so that the page only has to put it in place."""

import json

from selectolax.lexbor import LexborHTMLParser

from rolls.requests.messages import write_to
from tests.rolls.commands.box import run
from tests.seated import Phone
from tests.tables import by_gm, named


def shown(phone, region):
    page = LexborHTMLParser(phone.get().text)
    return [" ".join(part.text().split()) for part in page.css(f"[data-region={region}] > *")]


def test_a_phone_is_sent_its_result_first_and_a_roll_outlasts_one_other_entry(d10):
    bob = Phone(d10, "Bob")
    bob.news()
    run(d10, "jeanne dex")
    assert list(json.loads(bob.news().removeprefix("data: "))) == ["result", "journal"]

    run(d10, "idriss -1")
    roll, wound = shown(bob, "result")
    assert ("Jeanne" in roll, "Idriss" in wound, shown(bob, "result_once_read")) == (True, True, [])

    write_to(by_gm(d10), named(d10, "Bob").key, "Run")
    assert shown(bob, "result") == [roll, wound]
    assert shown(bob, "result_once_read") == ["From the GM to Bob in private Run"]

    run(d10, "maelle dex", "undo")
    assert shown(bob, "result") == ["A roll was taken back."]


def test_on_the_shared_screen_a_roll_makes_way_once_the_game_has_moved_on(d10):
    television = Phone(d10)
    run(d10, "jeanne dex")
    [roll] = shown(television, "result")
    assert shown(television, "caption") == []
    run(d10, "bob -1", "idriss -1")
    assert shown(television, "result") == [roll]
    assert "Idriss" in shown(television, "caption")[0]
    run(d10, "maelle -1")
    assert shown(television, "result") == []
