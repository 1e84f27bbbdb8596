"""A post that one player addresses to another."""

from django.urls import reverse

from campaign.journal.corrections import fingerprint
from campaign.journal.reveals import reveal
from rolls.models import Request
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.play.script import key_of, refused
from tests.rolls.post.reading import sent, texts, waited_on
from tests.rolls.post.test_own_posts import posted
from tests.seated import Phone, amend
from tests.tables import by_gm, named


def where_read(phone, words):
    pages = [phone.get(), *map(phone.get, ("seat_thread", "seat_journal", "seat_take_home"))]
    pages.append(phone.client.get(phone.url("seat_search"), {"q": "meet"}))
    return [words in page.text for page in pages]


def test_two_heroes_and_the_gm_read_it_whatever_becomes_of_it(forum, gm, gm_client):
    bob, jeanne, *others = (Phone(forum, name) for name in ("Bob", "Jeanne", "Maëlle", None))
    waited = waited_on(forum)
    for phone in (jeanne, *others):
        phone.news()
    key = posted(bob, reason="Meet at midnight", private=f"@{key_of(forum, 'Jeanne')}", trait_0="wits", orders="on")
    assert (Request.objects.count(), waited_on(forum)) == (0, waited)
    assert "midnight" in jeanne.news()
    assert all(where_read(bob, "midnight") + where_read(jeanne, "midnight"))
    assert not any(any(where_read(phone, "midnight")) for phone in others)
    assert texts(gm_client.get(reverse("thread", args=[forum.key]))) == ["Meet at midnight"]
    with refused(forum, "not a standing secret"):
        reveal(by_gm(forum), key)

    assert jeanne.post("seat_correct", key, text="Mine").status_code == 404
    bob.post("seat_correct", key, text="Meet at dawn", seen=fingerprint("Meet at midnight"))
    assert "dawn" in jeanne.news()
    bob.post("seat_correct", key, withdraw="true")
    assert not any(where_read(jeanne, "dawn"))
    sent(gm_client, forum, "redo", key)
    assert [phone.news() for phone in others] == ["", ""]

    twin = round_trip(forum, gm)
    assert [texts(Phone(twin, name).get("seat_thread")) for name in ("Jeanne", "Maëlle")] == [["Meet at dawn"], []]


def test_it_needs_words_and_another_hero_in_sight(forum):
    bob = Phone(forum, "Bob")
    amend(named(forum, "Maëlle"), hidden=True)
    assert key_of(forum, "Maëlle") not in bob.get().text
    for key in ("nobody", *(key_of(forum, name) for name in ("Bob", "Sbire", "Maëlle"))):
        assert "Choose who reads" in bob.post("seat_post", reason="Psst", private=f"@{key}").text
    assert "needs some text" in bob.post("seat_post", private=f"@{key_of(forum, 'Jeanne')}").text
