"""Making, reading and giving pages; the date in the game; the campaign's own page."""

import json

import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign.codex import services
from campaign.journal.notes import open_chapter
from campaign.journal.revisions import Revision
from campaign.refusal import Refusal
from rolls.evening import recap
from tests.rolls.commands.box import preview, run
from tests.rolls.play.script import refused
from tests.scenes import prepare_scene
from tests.seated import Phone
from tests.tables import by_gm, named


def texts(answer, selector):
    return [" ".join(each.text().split()) for each in LexborHTMLParser(answer.text).css(selector)]


@pytest.mark.parametrize(
    ("page", "thread", "everyone"), [("new page", "new thread", "all"), ("nouvelle page", "nouvelle intrigue", "tous")]
)
def test_lines_make_open_and_give_pages(d10, gm_client, page, thread, everyone):
    run(d10, f"{page} The Weavers", f'{thread} "Who paid?"')
    assert list(d10.pages.values_list("title", "kind")) == [("The Weavers", "other"), ("Who paid?", "thread")]
    with pytest.raises(Refusal):
        run(d10, f"{page} the weavers")
    assert "The Weavers" in preview(gm_client, d10, "page weav").text
    opened = gm_client.post(reverse("command", args=[d10.key]), {"command": "page weav"})
    assert texts(gm_client.get(json.loads(opened["Paravent-Tab"])["url"]), "h2") == ["The Weavers"]

    phones = Phone(d10, "Bob"), Phone(d10, "Jeanne"), Phone(d10)
    for line, readers in (("page weavers > bob", 1), (f"page weavers > {everyone}", 3), ("undo", 1), ("undo", 0)):
        run(d10, line)
        assert [bool(texts(each.get(), '[data-page="The Weavers"]')) for each in phones] == [
            place < readers for place in range(3)
        ]


@pytest.mark.both_databases
def test_a_page_and_a_sheet_show_their_backlinks_and_scenes(d10, gm_client):
    page = services.add_page(by_gm(d10), "Weavers", text="Led by [[Vesper]].")
    services.add_page(by_gm(d10), "Quay", text="%%Watched by [[weavers]]%%")
    prepare_scene(d10, "Cellar", "Vesper", gm_text="A trap of the [[Weavers]].")
    assert texts(gm_client.get(page.get_absolute_url()), ".links a") == ["Cellar", "Quay"]
    assert texts(gm_client.get(named(d10, "Vesper").get_absolute_url()), ".links a") == ["Cellar", "Weavers"]
    names = gm_client.get(reverse("link_names", args=[d10.key]), {"q": "VÉS"}).json()["names"]
    assert names == [{"title": "Vesper", "link": "[[Vesper]]"}]


def test_the_date_shows_to_all_and_stays_with_its_chapter(d10, gm_client):
    run(d10, "date 9 December, dawn")
    answers = Phone(d10, "Bob").get(), Phone(d10).get(), gm_client.get(d10.get_absolute_url())
    assert [texts(answer, "[data-date]") for answer in answers] == [["9 December, dawn"]] * 3
    chapter = open_chapter(by_gm(d10), "The quay")
    assert open_chapter(by_gm(d10), "Next week").for_gm.date == ""
    run(d10, "date -", "rest 2")
    assert texts(Phone(d10, "Bob").get(), "[data-date]") == []
    assert "9 December, dawn" in texts(Phone(d10, "Bob").get(), f'[data-entry="{chapter.key}"]')[0]


@pytest.mark.both_databases
def test_the_campaigns_page_shows_open_threads_the_date_and_a_recap_that_links(d10, gm_client):
    run(d10, "new thread Who paid?", "new thread The fire", "new page Old Quay", "date Dawn")
    gm_client.post(reverse("close_thread", args=[d10.key, d10.pages.get(title="The fire").key]), {"on": True})
    recap.write(by_gm(d10), "Bob chased Vesper along the Old Quay. Vesper fled.")
    answer = gm_client.get(reverse("overview", args=[d10.key]))
    assert (texts(answer, "[data-thread] a"), texts(answer, "[data-date]")) == (["Who paid?"], ["Dawn"])
    assert texts(answer, "[data-recap] a") == ["Bob", "Vesper", "Old Quay"]
    run(d10, "page quay > bob")
    assert texts(Phone(d10, "Bob").get(), "#recap a") == ["Bob", "Old Quay"]


@pytest.mark.both_databases
def test_pages_are_listed_by_title_and_in_the_admin_site(d10, gm_client, admin_client):
    pages = [services.add_page(by_gm(d10), title, kind="place") for title in ("Zinc", "église", "Abbey")]
    assert texts(gm_client.get(reverse("pages", args=[d10.key])), "main a.link") == ["Abbey", "église", "Zinc"]
    assert "Zinc" in admin_client.get(reverse("admin:campaign_page_change", args=[pages[0].pk])).text


def test_a_rule_of_the_gms_shows_on_the_rules_page_of_those_who_were_given_it(d10, gm_client):
    services.add_page(by_gm(d10), "Ale", kind="rule", text="Each mug costs a die. %%Two for Bob%%")
    bob = Phone(d10, "Bob")
    assert "Two for Bob" in gm_client.get(reverse("rules", args=[d10.key])).text
    assert "Each mug" not in bob.get("seat_rules").text
    run(d10, "page ale > all")
    assert [words in bob.get("seat_rules").text for words in ("Each mug", "Two for Bob")] == [True, False]


def test_a_conclusion_is_handed_over_once_its_kind_is_changed(d10):
    page = services.add_page(by_gm(d10), "Truth", kind="conclusion", text="Lund did it.")
    with refused(d10, "change its kind"):
        run(d10, "page truth > all")
    services.save_page(by_gm(d10), Revision({"kind": "other"}), page.key)
    run(d10, "page truth > all")
    assert 'data-page="Truth"' in Phone(d10, "Bob").get().text


def test_the_rules_page_gives_the_gms_own_rules_ten_at_a_time(d10, gm_client):
    for number in range(11):
        services.add_page(by_gm(d10), f"Rule {number}", kind="rule")
    first = gm_client.get(reverse("rules", args=[d10.key]))
    assert len(texts(first, "[data-rule] h2 a")) == 10
    following = LexborHTMLParser(first.text).css_first("[data-pager] [rel=next]").attributes["href"]
    assert texts(gm_client.get(following), "[data-rule] h2 a") == ["Rule 10"]


def test_a_much_linked_page_lists_some_of_its_backlinks_and_counts_the_rest(d10, gm_client, monkeypatch):
    monkeypatch.setattr("campaign.codex.reading.MOST_LINKS", 2)
    city = services.add_page(by_gm(d10), "City")
    for title in ("Inn 10", "Inn 2", "Abbey"):
        services.add_page(by_gm(d10), title, text="In [[City]], the [[city|old town]].")
    assert texts(gm_client.get(city.get_absolute_url()), "[data-backlinks] a")[2:] == ["+1"]
    assert texts(gm_client.get(f"{city.get_absolute_url()}?all"), "[data-backlinks] a") == ["Abbey", "Inn 2", "Inn 10"]
