"""Words without dice, replies in public and in private, and messages to one player."""

import re

import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign import limits
from campaign.journal.notes import write_note
from campaign.journal.readers import WINDOW
from campaign.journal.undo import undo
from rolls.models import Request
from tests.campaign.forms import filled_in
from tests.rolls.requests.test_request_ends import cards
from tests.rolls.requests.test_requests import Table
from tests.seated import Phone, amend

QUESTION, REPLY = "I ask her\n<i>about the fire</i>", "She lies.\n<i>Badly</i>"
SHOWN_QUESTION, SHOWN_REPLY = "I ask her<br>&lt;i&gt;about the fire", "She lies.<br>&lt;i&gt;Badly"


@pytest.fixture
def table(empty_d10, gm_client):
    return Table(empty_d10, gm_client)


def say(table, words=QUESTION, **data):
    return table.ask(trait_0="", reason=words, **data)


def as_gm(table, route, *keys, **query):
    return table.client.get(reverse(route, args=[table.campaign.key, *keys]), query)


def panel(table, **query):
    return filled_in(re.sub(r"<input(?![^>]*type=)", '<input type="text"', as_gm(table, "panel", **query).text))


def heard(phone):
    """Whether its journal holds the question, and the reply."""
    journal = phone.get("seat_journal").text
    return SHOWN_QUESTION in journal, SHOWN_REPLY in journal


def test_words_wait_like_any_request(table):
    key = say(table, QUESTION.replace("\n", "\r\n"), token="a")
    assert say(table, token="a") == say(table, token="b") == key
    assert SHOWN_QUESTION in as_gm(table, "screen").text
    assert SHOWN_QUESTION in table.ann.get().text
    assert "Say what you try" in table.ann.post("seat_ask", reason=" \n").text
    assert "at most 10000" in table.ann.post("seat_ask", reason="x" * (limits.NOTES + 1)).text
    for number in range(1, limits.PENDING_REQUESTS):
        say(table, number)
    assert "5 requests waiting" in table.ann.post("seat_ask", reason="And also").text
    table.ann.post("seat_withdraw", key)
    assert "answered or withdrawn" in table.as_gm("reply_request", key, reason=REPLY).text
    assert not table.campaign.entries.filter(kind="answer").exists()


def test_a_reply_is_heard_by_the_table_once(table):
    key = say(table)
    answers = [table.as_gm("reply_request", key, reason=REPLY, token=token).status_code for token in "aab"]
    assert (answers, table.facts("answer").text, heard(table.ben)) == ([204, 204, 422], REPLY, (True, True))


def test_no_private_exchange_changes_a_byte_for_the_others(table):
    others = table.ben, Phone(table.campaign)
    before = [phone.everything() for phone in others]
    table.ben.news()
    private = {"reason": REPLY, "private": "on"}
    table.as_gm("reply_request", say(table), **private)
    assert heard(table.ann) == (True, True)
    table.as_gm("reply_request", say(table))
    assert "answered aloud" in table.ann.get().text
    table.as_gm("answer_request", table.ask(reason=QUESTION), granted="true", **private)
    table.as_gm("answer_request", table.ask(reason=QUESTION), **private)
    table.as_gm("answer_request", table.ask(reason=QUESTION), reason=REPLY)
    table.as_gm("roll_request", table.ask(reason=QUESTION), reason=REPLY, secret="on")
    table.as_gm("write_to", "Ann", text=REPLY)
    undo(table.gm, table.campaign.entries.get(kind="message").key)
    assert table.campaign.entries.filter(audience="Ann").count() == 7
    assert ([phone.everything() for phone in others], table.ben.news()) == (before, "")


@pytest.mark.parametrize("route", ["roll_request", "hand_back"])
@pytest.mark.parametrize("private", [False, True])
def test_a_roll_carries_a_reply_and_stays_public(table, route, private):
    key = table.ask(reason=QUESTION)
    assert table.as_gm(route, key, reason=REPLY, private=private, shown="stale").status_code == 422
    assert {table.as_gm(route, key, reason=REPLY, private=private, token="t").status_code for _ in range(2)} == {204}
    if route == "hand_back":
        table.ann.post("seat_roll", Request.objects.get(status="handed").key, part="side-0")
    assert (table.facts("answer").text, heard(table.ann), heard(table.ben)) == (REPLY, (True, True), (not private,) * 2)
    assert 'data-kind="roll"' in table.ben.get().text


def test_only_the_roll_made_from_words_settles_them(table):
    words = f"{QUESTION} {'and more ' * 80}".strip()
    key = say(table, words)
    assert table.as_gm("roll_request", key).status_code == 422
    table.as_gm("roll", who="Ann", **table.action)
    opened = panel(table, adjust=key) | table.action | {"reply": REPLY, "shown": ""}
    assert (opened["who"], opened["reason"][:19], len(opened["reason"])) == ("Ann", "I ask her <i>about ", 500)

    assert table.as_gm("roll", **opened | {"typed": "77"}).status_code == 422
    assert table.as_gm("roll", **opened | {"who": "Ben", "private": "true"})["Paravent-Unanswered"]
    assert (cards(table.ann), heard(table.ann)) == ((1, []), (False, False))

    assert {table.as_gm("roll", **opened, token="t").status_code for _ in range(2)} == {204}
    assert (table.facts("answer").text, table.campaign.entries.latest("pk").for_gm.reason) == (REPLY, words)


def test_private_words_do_not_reach_the_table_through_the_panel(table):
    key = say(table)
    assert panel(table, adjust=key, private="on")["reason"] == ""
    table.as_gm("roll", **panel(table, adjust=key) | table.action | {"private": "true"})
    assert (heard(table.ann), heard(table.ben), cards(table.ann)) == ((True, False), (False, False), (0, []))

    edited = panel(table, adjust=say(table)) | table.action | {"private": "true", "reason": "About the fire, softly"}
    table.as_gm("roll", **edited)
    assert ("softly" in table.ann.get().text, "softly" in table.ben.get().text) == (True, False)

    opened = panel(table, adjust=say(table))
    assert panel(table, **opened)["reason"]
    table.as_gm("reply_request", opened["request"], reason=REPLY, private="on")
    assert panel(table, **opened)["reason"] == ""


def test_the_gm_writes_to_one_player(table):
    amend(table["Ben"], name="<i>Ben")
    assert "Write to &lt;i&gt;Ben<" in as_gm(table, "write_to", "Ben").text
    assert {table.as_gm("write_to", "Ann", text=REPLY, token="t").status_code for _ in range(2)} == {204}
    entry = table.campaign.entries.get(kind="message")
    shown = LexborHTMLParser(as_gm(table, "screen").text).css_first("[data-entry][data-private]")
    assert ("From the GM to Ann in private" in shown.text(), heard(table.ann)) == (True, (False, True))
    undo(table.gm, entry.key)
    assert "undone" in LexborHTMLParser(table.ann.get().text).css_first("[data-entry]").attributes["class"]

    assert "needs some text" in table.as_gm("write_to", "Ann", text=" ").text
    amend(table["<i>Ben"], is_player=False)
    assert "no player to write to" in table.as_gm("write_to", "Ben", text=REPLY).text
    assert table.as_gm("write_to", "nobody", text=REPLY).status_code == 422
    assert [each.text() for each in LexborHTMLParser(as_gm(table, "message").text).css("[hx-get]")] == ["Ann"]


def test_the_campaign_list_counts_what_waits_for_the_gm(table, empty_d20, django_assert_max_num_queries):
    say(table)
    table.ask()
    table.hand(who="Ben", **table.action)
    table.ben.post("seat_ask", reason="Farewell")
    amend(table["Ben"], archived=True)
    with django_assert_max_num_queries(10) as queries:
        listed = LexborHTMLParser(table.client.get("/").text)
    assert sum("rolls_request" in query["sql"] for query in queries) == 1
    assert [each.text() for each in listed.css("[data-asked]")] == ["2 requests are waiting"]
    assert as_gm(table, "waiting_requests").text == "2"


@pytest.mark.both_databases
def test_a_private_message_stays_on_its_page_however_far_the_journal_moves(table):
    table.as_gm("write_to", "Ann", text=REPLY)
    for _ in range(WINDOW):
        write_note(table.gm, "Rain")
    assert (SHOWN_REPLY in table.ann.get().text, SHOWN_REPLY in table.ben.get().text) == (True, False)
