from itertools import pairwise

import pytest
from django.template.loader import render_to_string
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign.journal.corrections import fingerprint
from campaign.journal.readers import TABLE
from campaign.journal_pages.excerpts import written_out
from campaign.journal_pages.markup import MARKUPS
from rolls.house_rules.services import change_settings
from rolls.models import Request
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of
from tests.rolls.post.reading import sent, texts
from tests.rolls.post.test_waiting import until_it_acts
from tests.seated import Phone
from tests.tables import by_gm, named


def posted(phone, **said):
    assert phone.post("seat_post", **said).status_code == 204
    return phone.seat.campaign.entries.latest("pk").key


def test_a_player_withdraws_their_own_post_until_it_is_answered(forum, gm_client):
    bob, jeanne = Phone(forum, "Bob"), Phone(forum, "Jeanne")
    key = posted(bob, reason="I steal it", trait_0="wits")
    assert jeanne.post("seat_correct", key, withdraw="true").status_code == 404
    for _ in range(2):
        assert bob.post("seat_correct", key, text="", token="once").status_code == 204
    assert (texts(jeanne.get("seat_thread")), Request.objects.get().is_open) == ([], False)
    key = posted(bob, reason="I look", trait_0="wits")
    sent(gm_client, forum, "roll_request", Request.objects.latest("pk").key)
    assert "has been answered" in bob.post("seat_correct", key, text="I look", withdraw="true").text


def test_a_roll_that_was_handed_back_is_an_answer(forum, gm_client):
    change_settings(by_gm(forum), {"players_roll": True})
    key = posted(bob := Phone(forum, "Bob"), reason="I jump", trait_0="wits")
    sent(gm_client, forum, "hand_back", Request.objects.get().key)
    assert "has been answered" in bob.post("seat_correct", key, withdraw="true").text
    assert Request.objects.latest("pk").is_handed


def test_saving_a_post_that_never_had_words_does_not_withdraw_it(forum):
    key = posted(bob := Phone(forum, "Bob"), trait_0="wits")
    assert "needs some text" in bob.post("seat_correct", key, text="", seen=fingerprint("")).text
    assert Request.objects.get().is_open


def test_the_gm_alone_reads_what_a_corrected_post_first_said(forum, gm_client):
    bob = Phone(forum, "Bob")
    key = posted(bob, reason="His coat")
    for before, text in pairwise(("His coat", "His house", "The whole quay")):
        bob.post("seat_correct", key, text=text, seen=fingerprint(before))
    assert texts(gm_client.get(reverse("thread", args=[forum.key])), "details div") == ["His coat"]
    assert "His coat" not in Phone(forum, "Jeanne").get("seat_thread").text


def test_a_post_says_what_it_asks_for(forum):
    run(forum, "fight bob,sbire")
    posted(Phone(forum, "Bob"), mode="attack", target=key_of(forum, "Sbire"))
    posted(Phone(forum, "Maëlle"), mode="magic", **{"sphere.forces": "2"})
    attack, spell = texts(Phone(forum, "Jeanne").get("seat_thread"), "[data-kind=post] .arcane")
    assert "Attack → Sbire" in attack
    assert "Forces 2" in spell


def test_orders_end_an_absence_can_be_mended_and_are_drawn_as_a_post_is(forum, gm_client):
    run(forum, "fight bob,sbire")
    until_it_acts(forum, "Bob")
    sent(gm_client, forum, "mark_away", key_of(forum, "Bob"))
    bob, jeanne = Phone(forum, "Bob"), Phone(forum, "Jeanne")
    posted(bob, mode="attack", target=key_of(forum, "Sbire"), reason="I am back", orders="on")
    assert not named(forum, "Bob").away
    key = Request.objects.get().key
    own, other = (each.client.get(reverse("seat_orders", args=[each.seat.key, key])) for each in (bob, jeanne))
    assert texts(own, "textarea") == ["I am back"]
    assert [other.status_code, jeanne.post("seat_orders", key, text="Mine").status_code] == [422, 422]
    bob.post("seat_orders", key, text="[b]Bob[/b] aims the *pistol*")
    sent(gm_client, forum, "roll_request", key)
    assert texts(jeanne.get("seat_thread"), "[data-kind=attack] .reason :is(strong, em)") == ["Bob", "pistol"]


@pytest.mark.parametrize(
    ("reason", "drawn"), [("- 2 <in> the dark", ["“- 2 <in> the dark”"]), ("[list][*]duck[/list]", ["duck"])]
)
def test_a_sign_before_a_reason_starts_no_list(reason, drawn):
    html = render_to_string("components/reason.html", {"reason": reason})
    assert [each.text() for each in LexborHTMLParser(html).css("p, li")] == drawn


@pytest.mark.both_databases
def test_private_orders_that_are_rolled_again_are_quoted_once(forum, gm_client):
    run(forum, "fight bob,sbire")
    until_it_acts(forum, "Bob")
    bob = Phone(forum, "Bob")
    posted(bob, mode="attack", target=key_of(forum, "Sbire"), reason="From behind", orders="on", private="on")
    for _ in range(2):
        assert sent(gm_client, forum, "roll_request", Request.objects.get().key).status_code == 204
        assert bob.get("seat_thread").text.count("From behind") == 1
        sent(gm_client, forum, "undo", forum.entries.latest("pk").key)


def test_what_the_gm_says_under_a_private_post_is_the_gms(forum, gm_client):
    bob = Phone(forum, "Bob")
    for reply in ("No", ""):
        posted(bob, reason="Is it locked?", private="on")
        sent(gm_client, forum, "reply_request", Request.objects.latest("pk").key, reason=reply)
    said = [" ".join(each.split()) for each in texts(bob.get("seat_thread"), "[data-kind=answer] .told")]
    assert said == ["From the GM to Bob in private No", "Bob · read by the GM in private"]


def test_a_copy_keeps_quotations_lists_and_links_whole(forum):
    said = '[quote="Pike"]a[/quote][quote]b[/quote][list][*]c[/list][url=http://a.test/d]e[/url]'
    entry = forum.entries.get(key=posted(Phone(forum, "Bob"), reason=said))
    assert written_out(entry, TABLE, MARKUPS["bbcode"]) == [
        "[b]Bob[/b]\n[quote][b]Pike[/b]\n\u00a0\na[/quote]\n\n[quote]b[/quote]\n• c\ne ([url]http://a.test/d[/url])"
    ]


def test_a_private_roll_says_so_and_can_be_revealed_without_its_post(forum, gm_client):
    post = posted(Phone(forum, "Bob"), reason="I steal it", trait_0="wits", private="on")
    sent(gm_client, forum, "roll_request", Request.objects.get().key)
    roll = forum.entries.latest("pk").key
    (tools,) = texts(gm_client.get(reverse("journal", args=[forum.key])), f"#entry-{roll} .tools")
    assert "in private Reveal" in " ".join(tools.split())
    assert [sent(gm_client, forum, "reveal", key, to="all").status_code for key in (post, roll)] == [422, 204]
    thread = Phone(forum, "Jeanne").get("seat_thread")
    assert ("Wits" in texts(thread, "[data-kind=reveal]")[0], "steal" in thread.text) == (True, False)
    assert post not in str(forum.entries.latest("pk").told)
    assert sent(gm_client, forum, "undo", roll).status_code == 422
