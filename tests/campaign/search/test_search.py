"""One search, for the GM and for the seats."""

import pytest
from django.db import transaction
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from campaign import journal
from campaign.journal.corrections import correct
from campaign.journal.notes import write_note
from campaign.journal.reveals import reveal
from campaign.journal.undo import undo
from campaign.models import Knowledge
from campaign.search.services import SearchQuery
from campaign.search.views import PAGE
from campaign.seats.services import save_notes, version_of
from campaign.sheets.services import edit_sheet
from tests.campaign.admin.admin_page import AdminPage
from tests.campaign.search.truth import assert_the_index_is_true
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.campaign_file.whole import delete_campaign
from tests.rolls.commands.box import run
from tests.scenes import prepare_clue
from tests.seated import MASKED_CSRF_TOKEN, Phone, amend, seat_of
from tests.tables import by_gm, named, save_line

pytestmark = pytest.mark.both_databases


def texts(answer, selector):
    assert answer.status_code == 200
    return [each.text() for each in LexborHTMLParser(answer.text).css(selector)]


def titles(campaign, words, seat=None):
    return [LexborHTMLParser(each.title).text() for each in SearchQuery(campaign, words, seat).rows(99)[0]]


def entries(campaign, words, seat=None):
    return [entry.key for entry in SearchQuery(campaign, words, seat).newest(99)]


def add_clues(campaign, **clues):
    with journal.unrecorded():
        return [campaign.clues.create(title=title, text=text) for title, text in clues.items()]


def test_each_reader_finds_what_they_may_read(gm_client, d10, d20):
    bob, table, hero = Phone(d10, "Bob"), Phone(d10), named(d10, "Bob")
    amend(hero, description="Smells of zinc", gm_notes="An ambush")
    amend(named(d10, "Vesper"), gm_notes="Hoards zinc")
    amend(named(d10, "Maëlle"), description="Plans an ambush")
    add_clues(d20, Elsewhere="zinc")
    for name, gm_only in (("Flask", False), ("Curse", True)):
        line = {"heading_id": d10.headings.first().pk, "name": name, "note": "zinc", "gm_only": gm_only}
        save_line(by_gm(d10), hero.key, line)
    with journal.unrecorded():
        hero.spells.create(name="Rust", note="Spares zinc")
        d10.scenes.create(title="<Docks>", players_text="Thick zinc fog", gm_text="An ambush", status="played")
        d10.scenes.create(title="Zinc works", players_text="An ambush")
        for title, knower in (("Ticket", hero), ("Cups", None), ("Letter", named(d10, "Maëlle"))):
            Knowledge.objects.create(campaign=d10, clue=d10.clues.create(title=title, text="Zinc"), knower=knower)
    assert texts(bob.get("seat_search", q="ZINC"), ".name") == ["<Docks>", "Bob", "Cups", "Flask", "Rust", "Ticket"]
    assert texts(table.get("seat_search", q="zinc"), ".name") == ["<Docks>", "Cups"]
    assert texts(bob.get("seat_search", q="ambush"), ".match") == []
    answer = gm_client.get(reverse("search", args=[d10.key]), {"q": "zinc"})
    everything = ["Zinc works", "<Docks>", "Bob", "Cups", "Curse", "Flask", "Letter", "Rust", "Ticket", "Vesper"]
    assert texts(answer, ".name") == everything
    letter = d10.clues.get(title="Letter")
    assert f'data-tab="clue-{letter.key}"' in answer.text
    assert titles(d10, 'docks "an ambush"') == ["<Docks>"]


def test_a_page_is_found_without_its_secrets_by_those_who_were_given_it(d10):
    bob, text = seat_of(d10, "Bob"), "Silk, says [[Roche|a man]] or [a [b] c](Judas.md).\n\n## GM\nPoison"
    with journal.unrecorded():
        page = d10.pages.create(title="Weavers", aliases="Canuts", text=text)
    words = ("silk", "man", "roche", "judas", "poison", "canuts")
    assert [word for word in words if titles(d10, word)] == list(words)
    assert titles(d10, "silk", bob) == []
    with journal.unrecorded():
        page.knowledge.create(campaign=d10, knower=bob.character)
    assert [word for word in words if titles(d10, word, bob)] == ["silk", "man"]


def test_an_npcs_description_is_found_only_once_the_gm_shows_it(d10):
    bob, vesper = seat_of(d10, "Bob"), named(d10, "Vesper")
    amend(vesper, description="Smells of zinc")
    with journal.unrecorded():
        vesper.meetings.create(campaign=d10, knower=bob.character, day=1)
    assert (titles(d10, "vesper", bob), titles(d10, "zinc", bob)) == (["Vesper"], [])
    amend(vesper, shows_description=True)
    assert titles(d10, "zinc", bob) == ["Vesper"]


def test_private_notes_are_found_by_their_player_alone(gm_client, d10):
    bob = Phone(d10, "Bob")
    save_notes(bob.seat, "Secret: the GM bluffs", [version_of("")])
    assert texts(bob.get("seat_search", q="bluff"), ".match .soft") == ["Secret: the GM bluffs"]
    assert titles(d10, "bluff") == titles(d10, "bluff", seat_of(d10, "Maëlle")) == []
    for key in (bob.seat.key, bob.seat.preview_key):
        assert texts(gm_client.get(reverse("seat_search", args=[key]), {"q": "bluff"}), ".match") == []


def test_matches_are_ranked_paged_and_quoted(gm_client, empty_d10):
    far = f"{'Before. ' * 20_000}Un <b>**cœur**</b> d’Été {'after ' * 50}"
    add_clues(empty_d10, Aside=far, Song="cœur, cœur, cœur", **{"Cœur": "", "Au cœur": ""})
    add_clues(empty_d10, **{f"Scrap {number}": "coeurs" for number in range(PAGE)})
    address = reverse("search", args=[empty_d10.key])
    first = gm_client.get(address, {"q": "COEUR"})
    rest = gm_client.get(address, {"q": "COEUR", "start": first.context["following"]}, headers={"HX-Request": "true"})
    scraps = [f"Scrap {number}" for number in range(PAGE)]
    assert texts(first, ".name") + texts(rest, ".name") == ["Cœur", "Au cœur", "Song", "Aside", *scraps]
    assert (texts(first, "[role=status]")[0], rest.context["following"]) == (f"{PAGE + 4} matches", 0)
    ((match,), _) = SearchQuery(empty_d10, "d'ete").rows(9)
    assert "Un &lt;b&gt;cœur&lt;/b&gt; <mark>d</mark>’<mark>Été</mark> after" in match.excerpt
    assert (match.excerpt[:2], match.excerpt[-2:], len(match.excerpt) < 300) == ("… ", " …", True)
    found = {words: titles(empty_d10, words) for words in ('"ete after"', '"after ete"', '"afte"', "afte", "fter")}
    assert [words for words in found if found[words]] == ['"ete after"', "afte"]


@pytest.mark.parametrize(
    "words", ["", '"', "*", "a:* | !b & (c", "NEAR(a b) OR", "'; --%s\\", "é" * 80, "ﷺ" * 80, "\u0301"]
)
def test_no_question_is_read_as_the_databases_syntax(gm_client, empty_d10, words):
    write_note(by_gm(empty_d10), "Rain")
    assert texts(gm_client.get(reverse("search", args=[empty_d10.key]), {"q": words}), ".match") == []
    assert texts(gm_client.get(reverse("journal", args=[empty_d10.key]), {"q": words or "x"}), "[data-entry]") == []


def test_the_index_follows_every_way_of_writing(gm, owner, client, d10):
    author, bob = by_gm(d10), seat_of(d10, "Bob")
    edit_sheet(author, named(d10, "Vesper").key, {"name": "Zorblax"})
    assert (titles(d10, "zorblax"), titles(d10, "vesper")) == (["Zorblax"], [])
    undo(author, d10.entries.latest("pk").key)
    assert (titles(d10, "zorblax"), titles(d10, "vesper")) == ([], ["Vesper"])

    clue = prepare_clue(d10, None, "Zinc")
    client.force_login(owner)
    assert AdminPage(client, clue).save(text="Quartz")
    assert titles(d10, "quartz") == ["Zinc"]
    run(d10, "fight all,3x sbire")
    assert titles(d10, "sbire") == ["Sbire"]

    note = write_note(by_gm(d10, secret=True), "A traitor %% named Judas %%")
    assert (entries(d10, "traitor"), entries(d10, "traitor", bob)) == ([note.key], [])
    told = reveal(author, note.key)
    assert (entries(d10, "traitor", bob), entries(d10, "judas", bob)) == ([told.key], [])
    correct(author, note.key, "A spy")
    assert (entries(d10, "traitor", bob), entries(d10, "spy", bob)) == ([], [told.key])
    undo(author, told.key)
    assert entries(d10, "spy", bob) == []

    twin = round_trip(d10, gm)
    assert (titles(twin, "quartz"), entries(twin, "spy")) == (["Zinc"], entries(d10, "spy"))
    delete_campaign(d10)
    assert_the_index_is_true()


def test_words_that_are_no_command_show_their_matches(gm_client, d10):
    def shown(line):
        return texts(gm_client.get(reverse("command_preview", args=[d10.key]), {"command": line}), ".matches a")

    add_clues(d10, Ticket="Stamped in Fourvière", Drill="bob dex+ath")
    write_note(by_gm(d10), "Rain")
    assert shown("fourviere") == ["Ticket", "All that matches ›"]
    assert shown("rain") == ["Found in the journal ›"]
    assert shown("bob dex+ath") == shown("zorblax") == []


WORDS = st.sampled_from(["zinc", "zincs", "fog", "ash"])
PROSE = st.lists(WORDS, min_size=1, max_size=5).map(" ".join)
HIDINGS = st.sampled_from(
    ["%%{}%%", "<!-- {} -->", "\n\n> [!secret]\n> {}\n\n", "[spoiler]{}[/spoiler]", "![[{}.jpg]]", "![]({}.png)"]
)


def test_a_player_receives_the_same_bytes_with_and_without_secrets(d10):
    bob, other = Phone(d10, "Bob"), seat_of(d10, "Maëlle")

    @settings(max_examples=20)
    @given(st.lists(st.tuples(PROSE, PROSE, HIDINGS, PROSE), min_size=1, max_size=4), st.lists(PROSE, max_size=2))
    def check(known, questions):
        def received():
            answers = [bob.get("seat_search", q=words) for words in (known[0][1], *questions)]
            assert texts(answers[0], ".match")
            return [MASKED_CSRF_TOKEN.sub("", answer.text) for answer in answers]

        with transaction.atomic():
            with journal.unrecorded():
                scenes = [
                    d10.scenes.create(title=title, players_text=f"{text} [[Him|him]] end", status="played")
                    for title, text, *_ in known
                ]
            write_note(by_gm(d10), known[0][0])
            without = received()
            for scene, (title, text, hiding, secret) in zip(scenes, known, strict=True):
                amend(scene, players_text=f"{text} {hiding.format(secret)} [[{secret}|him]] end", gm_text=secret)
                add_clues(d10, **{title: secret})
                write_note(by_gm(d10, secret=True), secret)
                amend(other, notes=secret)
                amend(named(d10, "Bob"), gm_notes=secret)
            assert received() == without
            transaction.set_rollback(True)

    check()
