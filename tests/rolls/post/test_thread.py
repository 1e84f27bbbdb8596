import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaign.codex import services as codex
from campaign.journal.corrections import fingerprint
from campaign.journal.redo import redo
from campaign.journal.undo import Blocked, undo
from campaign.models import Entry
from rolls.house_rules.services import change_settings
from rolls.models import Request
from rolls.play.table import Table
from rolls.post.entries import Narration
from rolls.post.services import narrate
from rolls.post.thread import STRETCH
from tests.pictures import picture_in
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of
from tests.rolls.post.reading import found, sent, texts
from tests.seated import Phone
from tests.tables import by_gm


def fill(campaign, numbers):
    entries = [Entry.now(campaign=campaign, audience="all") for _ in numbers]
    for entry, number in zip(entries, numbers, strict=True):
        entry.keep(facts := Narration(text=f"Post {number}"), facts)
    Entry.objects.bulk_create(entries)


def test_posts_reach_the_table_at_once_oldest_first_and_once(forum, gm_client):
    bob, jeanne = Phone(forum, "Bob"), Phone(forum, "Jeanne")
    sent(gm_client, forum, "narrate", text="Who goes there? %%He knows.%%", voice=key_of(forum, "Sbire"))
    for _ in range(2):
        assert bob.post("seat_post", reason="A %%friend%% <b>x</b>", token="once").status_code == 204
    thread = jeanne.get("seat_thread")
    assert texts(thread) == ["Who goes there?", "A %%friend%% <b>x</b>"]
    assert texts(thread, ".author .name") == ["Sbire", "Bob"]
    assert not Request.objects.exists()
    assert "He knows" in gm_client.get(reverse("thread", args=[forum.key])).text
    assert "He knows" not in jeanne.everything()


@pytest.mark.parametrize(
    ("data", "cause"),
    [({"reason": " "}, "needs some text"), ({"reason": "x" * 10_001}, "10000"), ({"trait_0": "none"}, "trait")],
)
def test_a_bad_post_is_refused_whole(forum, data, cause):
    assert cause in Phone(forum, "Bob").post("seat_post", **data).text
    assert not forum.entries.filter(kind="post")


def test_the_gm_cannot_speak_as_someone_hidden(forum, gm_client):
    assert "no longer see" in sent(gm_client, forum, "narrate", text="Boo", voice=key_of(forum, "Vesper")).text


def test_a_link_leads_only_to_what_both_its_author_and_its_reader_know(forum, gm_client):
    gm, bob, jeanne = by_gm(forum), Phone(forum, "Bob"), Phone(forum, "Jeanne")
    for title, names in {"Shared": ("Bob", "Jeanne"), "His": ("Bob",), "Hers": ("Jeanne",)}.items():
        codex.give(gm, codex.add_page(gm, title).key, [key_of(forum, name) for name in names])
    bob.post("seat_post", reason="[[Shared]] [[His]] [[Hers]] [[Nothing]]")
    assert texts(jeanne.get("seat_thread"), ".text a") == ["Shared"]
    assert texts(gm_client.get(reverse("thread", args=[forum.key])), ".text a") == ["Shared", "His"]
    narrate(gm, "[[Hers|a tale]]")
    assert texts(jeanne.get("seat_thread"), ".text a") == ["Shared", "a tale"]
    assert "Hers" not in found(bob.get("seat_thread"), "[data-kind=narration]")[0].html


def test_a_picture_is_seen_through_the_gms_post_alone(forum):
    gm, bob = by_gm(forum), Phone(forum, "Bob")
    shown, kept = picture_in(forum), picture_in(forum, "blue")
    door, trap = (codex.add_attachment(gm, "a.png", picture).name for picture in (shown, kept))
    post = narrate(gm, f"![[{door}]] %%![[{trap}]]%%")
    bob.post("seat_post", reason=f"![[{trap}]]")
    (image,) = found(bob.get("seat_thread"), "img")
    assert bob.client.get(image.attrs["src"]).status_code == 200
    assert bob.client.get(bob.url("seat_post_picture", post.key, kept.key)).status_code == 404
    undo(gm, post.key)
    assert bob.client.get(image.attrs["src"]).status_code == 404


def test_only_its_author_corrects_a_post(forum):
    bob, jeanne = Phone(forum, "Bob"), Phone(forum, "Jeanne")
    bob.post("seat_post", reason="I nock")
    key, fix = forum.entries.latest("pk").key, {"text": "I knock", "seen": fingerprint("I nock")}
    assert jeanne.post("seat_correct", key, **fix).status_code == 404
    assert bob.post("seat_correct", key, **fix).status_code == 204
    assert (texts(jeanne.get("seat_thread")), texts(jeanne.get("seat_thread"), ".tag")) == (["I knock"], ["corrected"])


@pytest.mark.parametrize("way", ["roll_request", "hand_back", "answer_request"])
def test_a_request_is_settled_under_its_post(forum, gm_client, way):
    change_settings(by_gm(forum), {"players_roll": True})
    bob, jeanne = Phone(forum, "Bob"), Phone(forum, "Jeanne")
    bob.post("seat_post", reason="I climb", trait_0="dexterity", trait_1="athletics")
    post = forum.entries.latest("pk")
    jeanne.post("seat_post", reason="I watch")
    assert "Dexterity + Athletics" in jeanne.get("seat_thread").text
    sent(gm_client, forum, way, Request.objects.get().key, granted="on")
    for form in found(bob.get(), ".own-dice"):
        bob.client.post(form.attrs["hx-post"], {"part": form.css_first("[name=part]").attrs["value"]})
    outcome = forum.entries.latest("pk")
    assert found(jeanne.get("seat_thread"), f"#post-{post.key} > #post-{outcome.key}")
    assert "I climb" in found(jeanne.get("seat_thread", **{"from": outcome.key}), "[data-post]")[0].text()
    with pytest.raises(Blocked):
        undo(by_gm(forum), post.key)


def test_a_post_goes_on_with_a_long_task_and_names_it(forum):
    run(forum, "task lock *90", "bob dex into lock = 8 2 2 2")
    bob = Phone(forum, "Bob")
    bob.post("seat_post", reason="Once more", **json.loads(found(bob.get(), ".own-roll")[0].attrs["hx-vals"]))
    assert texts(bob.get("seat_thread"), "[data-kind=post] .arcane")[0].endswith("· lock")
    assert (texts(bob.get("seat_thread")), Request.objects.get().post) == (
        ["Once more"],
        forum.entries.latest("pk").key,
    )


def test_a_request_goes_and_comes_back_with_its_post(forum):
    bob = Phone(forum, "Bob")
    for words in ("I look", "I look again"):
        bob.post("seat_post", reason=words, trait_0="wits")
    post = forum.entries.latest("pk")
    undo(by_gm(forum), post.key)
    assert (len(Table(forum).open_requests), texts(bob.get("seat_thread"))) == (1, ["I look"])
    redo(by_gm(forum), post.key)
    assert len(Table(forum).open_requests) == 2


@pytest.mark.both_databases
def test_it_opens_where_its_reader_left_off_and_costs_the_same_however_long(forum):
    bob, costs = Phone(forum, "Bob"), []
    fill(forum, range(100))
    assert texts(bob.get("seat_thread"))[-1] == "Post 99"
    for number in (30, 10):
        bob.post("seat_thread_read", through=forum.entries.get(facts__text=f"Post {number}").key)
    for more in (range(0), range(100, 600)):
        fill(forum, more)
        bob.get("seat_thread")
        with CaptureQueriesContext(connection) as queries:
            opening = bob.get("seat_thread")
        costs.append((len(queries), len(opening.content)))
    assert costs[0] == costs[1]
    marks = found(opening, "[data-first]")[0].attrs
    assert texts(opening, f"#post-{marks['data-unread']} .text") == ["Post 31"]
    around = (
        bob.get("seat_thread", before=marks["data-first"]),
        opening,
        bob.get("seat_thread", **{"from": marks["data-next"]}),
    )
    assert [text for each in around for text in texts(each)] == [f"Post {n}" for n in range(29 + 2 * STRETCH)]
    assert bob.get("seat_thread", before="nowhere").status_code == 404


def test_copy_gives_the_thread_whole(forum, gm_client):
    narrate(by_gm(forum), "One %%secret%%\n\n**Two**")
    Phone(forum, "Bob").post("seat_post", reason="[quote]Two[/quote][i]Three[/i] " + "word " * 1900 + "end")
    sent(gm_client, forum, "journal_copied", format="bbcode", through=forum.entries.latest("pk").key)
    copied = gm_client.get(reverse("journal_copy", args=[forum.key]), {"whole": "on"}).context["excerpt"].text
    assert copied == f"[b]GM[/b]\nOne\n\n[b]Two[/b]\n\n[b]Bob[/b]\n[quote]Two[/quote]\n[i]Three[/i] {'word ' * 1900}end"


def test_ones_own_post_is_not_new(forum):
    bob = Phone(forum, "Bob")
    bob.post("seat_thread_read", through=narrate(by_gm(forum), "Dusk.").key)
    bob.post("seat_post", reason="I wait.")
    assert 'data-unread=""' in bob.get("seat_thread").text
    dawn = narrate(by_gm(forum), "Dawn.")
    assert f'data-unread="{dawn.key}"' in bob.get("seat_thread").text
