"""The notebook writes itself, takes its player's words, and costs a wound nothing."""

import json
from random import Random

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign import journal, limits
from campaign.codex import services as codex
from campaign.codex.sections import LISTED
from campaign.journal.revisions import Revision
from campaign.models import Page, PageKnowledge
from campaign.sheets.portraits import set_portrait
from campaign.sheets.services import edit_sheet
from campaign.text.merging import merged
from rolls.notebook.services import party_text
from tests.pictures import picture_in
from tests.rolls.commands.box import run
from tests.scenes import prepare_scene, the_cafe
from tests.seated import Phone, amend
from tests.tables import by_gm, named

pytestmark = pytest.mark.both_databases


def listed(answer, attribute):
    found = LexborHTMLParser(answer.text).css(f"[{attribute}]")
    return {each.attributes[attribute]: " ".join(each.text().split()) for each in found}


def test_those_who_were_there_meet_whoever_came_into_view(d10, gm_client):
    bob, jeanne, vesper = Phone(d10, "Bob"), Phone(d10, "Jeanne"), named(d10, "Vesper")
    amend(named(d10, "Jeanne"), in_scene=False)
    amend(vesper, hidden=True, description="Smells of zinc", picture=picture_in(d10))
    prepare_scene(d10, "Cellar", "Sbire", "Vesper")
    prepare_scene(d10, "Street")
    run(d10, "date 9 December", "scene cellar", "fight bob,2x sbire", "end")
    assert listed(bob.get(), "data-met") == {"Sbire": "Sbire Cellar · 9 December"}
    run(d10, "date 10 December", "vesper show")
    assert list(listed(bob.get(), "data-met")) == ["Vesper", "Sbire"]
    run(d10, "undo")
    assert "Vesper" not in bob.get().text
    run(d10, "redo", "scene street")
    assert listed(bob.get(), "data-met")["Vesper"] == "Vesper Cellar · 10 December"
    assert listed(jeanne.get(), "data-met") == {}

    def statuses(phone):
        urls = phone.url("seat_look_up", f"character-{vesper.key}"), vesper.picture.url
        return [phone.client.get(url).status_code for url in urls]

    assert (statuses(bob), statuses(jeanne)) == ([200, 200], [404, 404])
    reading = bob.url("seat_look_up", f"character-{vesper.key}")
    assert "zinc" not in bob.client.get(reading).text
    gm_client.post(reverse("show_description", args=[d10.key, vesper.key]), {"on": True})
    assert "zinc" in bob.client.get(reading).text
    assert "data-met-by" in gm_client.get(vesper.get_absolute_url()).text
    gm_client.post(reverse("forget_meetings", args=[d10.key, vesper.key]))
    assert statuses(bob) == [404, 404]


@pytest.mark.parametrize("hidden", [True, False])
def test_a_new_name_given_out_of_sight_reaches_no_notebook_unless_it_mends_a_typo(d10, hidden):
    bob, vesper = Phone(d10, "Bob"), named(d10, "Vesper")
    page = codex.add_page(by_gm(d10), "Weavers", text="Led by [[Vesper]].")
    prepare_scene(d10, "Cellar", "Vesper")
    prepare_scene(d10, "Street")
    run(d10, "page weavers > bob", "scene cellar", "vesper show", "scene street")
    edit_sheet(by_gm(d10), vesper.key, {"name": "Véspre", "hidden": hidden})
    assert "Véspre" in listed(bob.get(), "data-met")
    edit_sheet(by_gm(d10), vesper.key, {"name": "Vespre, Nephandus"})
    assert list(listed(bob.get(), "data-met")) == ["Véspre"]
    assert "Nephandus" not in bob.get().text + bob.client.get(bob.url("seat_look_up", f"page-{page.key}")).text
    run(d10, "undo")
    assert named(d10, "Véspre").known_as == ""


def test_a_new_portrait_is_withheld_only_for_someone_hidden(d10):
    prepare_scene(d10, "Cellar", "Vesper", "Sbire")
    prepare_scene(d10, "Street")
    run(d10, "scene cellar", "vesper show", "scene street", "vesper hide")
    for name in ("Vesper", "Sbire"):
        set_portrait(by_gm(d10), named(d10, name).key, Revision({"picture_id": picture_in(d10).pk}))
    for name in ("Odile", "Vesper"):
        edit_sheet(by_gm(d10), d10.characters.get(known_as="Vesper").key, {"name": name})
    people = LexborHTMLParser(Phone(d10, "Bob").get().text).css("[data-met]")
    assert {one.attributes["data-met"]: bool(one.css("img")) for one in people} == {"Vesper": False, "Sbire": True}


def test_a_latecomer_meets_those_who_are_there(d10):
    amend(named(d10, "Jeanne"), in_scene=False)
    run(d10, f"scene {the_cafe(d10).title}")
    edit_sheet(by_gm(d10), named(d10, "Jeanne").key, {"in_scene": True})
    assert "Mère Cottivet" in listed(Phone(d10, "Jeanne").get(), "data-met")


def test_private_words_are_for_their_writer_alone(d10, gm_client):
    page, secret = codex.add_page(by_gm(d10), "Weavers"), codex.add_page(by_gm(d10), "Cabal")
    run(d10, "page weavers > all")
    bob, jeanne, ref = Phone(d10, "Bob"), Phone(d10, "Jeanne"), f"page-{page.key}"
    bob.news(), jeanne.news()
    bob.post("seat_jot", ref, text="They <b>lie")
    assert ("They &lt;b&gt;lie" in bob.news(), jeanne.news()) == (True, "")
    bob.post("seat_jot", ref, text="From my tablet", seen="")
    assert bob.seat.jottings.get().text == "They <b>lie\nFrom my tablet"
    assert "From my" in bob.get("seat_search", q="tablet").text
    for key in (bob.seat.key, bob.seat.preview_key):
        pages = reverse("seat", args=[key]), reverse("seat_look_up", args=[key, ref])
        pages += (f"{reverse('seat_search', args=[key])}?q=tablet",)
        assert not any("From my" in gm_client.get(url).text for url in pages)
    assert "From my" not in jeanne.get("seat_search", q="tablet").text
    assert bob.post("seat_jot", f"page-{secret.key}", text="?").status_code == 404
    bob.post("seat_jot", ref, text="", seen=bob.seat.jottings.get().text)
    assert not bob.seat.jottings.exists()


def test_all_who_write_in_the_party_page_at_once_keep_their_words(d10, gm_client):
    bob, jeanne, seen = Phone(d10, "Bob"), Phone(d10, "Jeanne"), "Gold: 10\r\nRope\r\nPlan: wait"
    bob.post("seat_party_page", text=seen)
    bob.post("seat_party_page", seen=seen, text="Gold: 15\nRope\nPlan: wait\nLamp")
    for _ in range(2):
        jeanne.post("seat_party_page", seen=seen, text="Gold: 20\nPlan: wait\n%%Key%%", token="once")
    gm_client.post(reverse("party_page", args=[d10.key]), {"seen": seen, "text": f"# Loot\n{seen}"})
    whole = "Gold: 15\nGold: 20\nPlan: wait\nLamp\n%%Key%%"
    assert sorted(party_text(d10).splitlines()) == sorted(["# Loot", *whole.splitlines()])
    assert "%%Key%%" in bob.get().text
    assert "Lamp" in gm_client.get(reverse("overview", args=[d10.key])).text
    run(d10, "undo")
    assert party_text(d10) == whole
    too_long = bob.post("seat_party_page", text="x" * limits.PARTY_PAGE)
    assert ("Shorten it" in too_long.text, party_text(d10)) == (True, whole)


def test_a_merge_keeps_every_new_line_in_order_and_no_line_that_was_taken_out():
    chance = Random(0)

    def edited(lines, who):
        kept = [[line] * (chance.random() < 0.7) + [f"{who} {line}"] * (chance.random() < 0.3) for line in lines]
        return [f"{who} first"] * (chance.random() < 0.3) + [line for each in kept for line in each]

    for _ in range(300):
        seen = [str(number) for number in range(chance.randrange(8))]
        mine, theirs = edited(seen, "my"), edited(seen, "their")
        result = merged(*map("\n".join, (seen, mine, theirs))).splitlines()
        gone = set(seen) - (set(mine) & set(theirs))
        assert sorted(result) == sorted({*mine, *theirs} - gone)
        for side in (mine, theirs):
            assert [line for line in result if line in side] == [line for line in side if line not in gone]


def test_a_long_notebook_is_paged_and_a_wound_reads_none_of_it(d10):
    with journal.unrecorded():
        pages = Page.objects.bulk_create(Page(campaign=d10, title=f"Page {n}") for n in range(2 * LISTED + 1))
        PageKnowledge.objects.bulk_create(PageKnowledge(campaign=d10, page=page) for page in pages)
    run(d10, f"scene {the_cafe(d10).title}", "clue cups > all")
    bob = Phone(d10, "Bob")
    older = [bob.client.get(bob.url("seat_notebook", "pages"), {"start": n * LISTED}) for n in (1, 2)]
    titles = [title for answer in (bob.get(), *older) for title in listed(answer, "data-page")]
    assert titles == [page.title for page in reversed(pages)]
    assert ['data-part="older"' in answer.text for answer in older] == [True, False]

    bob.news()
    with CaptureQueriesContext(connection) as queries:
        run(d10, "bob -1", "bob dex")
        assert "status" in bob.news()
    tables = ("knowledge", "meeting", "jotting", "partypage", "campaign_page", "campaign_label", "campaign_clue")
    assert [query["sql"] for query in queries if any(name in query["sql"] for name in tables)] == []

    codex.save_page(by_gm(d10), Revision({"title": "Renamed"}), pages[-1].key)
    news = json.loads(bob.news().removeprefix("data: "))
    assert [part[0] for part in news["pages"] if part[1:]] == [pages[-1].key]
    run(d10, "undo")
    assert pages[-1].title in bob.news()


def test_a_search_of_the_party_page_gives_back_what_the_players_wrote(d10):
    codex.add_page(by_gm(d10), "Vesper lies", kind="conclusion")
    bob = Phone(d10, "Bob")
    bob.post("seat_party_page", text="Hunch: [[Vesper lies]] %%maybe%%")
    found = bob.client.get(bob.url("seat_search"), {"q": "hunch"}).text
    assert "Vesper lies" in found
    assert "maybe" in found
