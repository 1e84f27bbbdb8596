"""Playing a scene, searching it, and giving and sharing its clues."""

import json
import re
from dataclasses import replace
from fractions import Fraction

import pytest
from django.db import transaction
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign.codex.services import add_page
from campaign.journal.revisions import Conflict
from campaign.journal.undo import Blocked, undo
from campaign.models import Knowledge
from campaign.refusal import Refusal
from campaign.sheets.services import create_sheet, edit_sheet
from rolls.clues import services as knowledge
from rolls.clues.services import save_clue
from rolls.play.table import Table
from rolls.rules import pool
from rolls.scenes import services as edits
from rolls.scenes import stage
from rolls.screen.views import SECRET_COOKIE
from tests.pictures import picture_in
from tests.rolls.commands.box import reading, run
from tests.scenes import prepare_clue, prepare_scene, the_cafe
from tests.seated import Phone, amend
from tests.tables import by_gm, named

# Bob 1 success, Idriss none, Jeanne 3, Maëlle 2.
DICE = "6 2 2 / 2 2 / 6 6 6 2 2 2 2 / 7 7 2"


def on_stage(campaign):
    return sorted(campaign.characters.filter(is_player=False, in_scene=True).values_list("name", flat=True))


def clues_on(phone):
    return re.findall(r'data-clue="([^"]*)"', phone.get().text)


def chances(campaign, line):
    return [(clue.title, chance) for clue, chance in reading(campaign, line).about["preview"].ready.finds]


def test_playing_swaps_the_npcs_in_one_entry_that_undo_takes_back(d10):
    the_cafe(d10)
    prepare_scene(d10, "The docks", "Sbire")
    first = run(d10, "scène cafe")
    assert (on_stage(d10), Table(d10).scene.title) == (["Mère Cottivet"], "At the café")
    assert len(Table(d10).party) == 4

    second = run(d10, "scene docks")
    assert list(d10.scenes.values_list("status", flat=True)) == ["played", "playing"]
    with pytest.raises(Refusal, match="already playing"):
        run(d10, "scene docks")
    with pytest.raises(Blocked):
        undo(by_gm(d10), first.key)
    undo(by_gm(d10), first.key, frozenset([second.key]))
    assert (on_stage(d10), Table(d10).scene) == (["Sbire", "Vesper"], None)


def test_no_undo_leaves_two_scenes_playing(d10):
    one, _ = prepare_scene(d10, "One"), prepare_scene(d10, "Two")
    run(d10, "scene one")
    ended = stage.end(by_gm(d10), one.key)
    run(d10, "scene two")
    with pytest.raises(Blocked):
        undo(by_gm(d10), ended.key)


def test_a_swap_spares_fighters_and_is_refused_once_it_differs_from_what_was_shown(d10):
    scene = the_cafe(d10)
    shown = stage.foresee(Table(d10), scene.key).fingerprint
    run(d10, "fight bob,sbire")
    with pytest.raises(Refusal, match="changed since it was shown"):
        stage.play(by_gm(d10), scene.key, shown)
    run(d10, "scene cafe")
    assert on_stage(d10) == ["Mère Cottivet", "Sbire"]


def test_the_chance_that_anyone_finds_a_clue_is_exact(d10):
    the_cafe(d10)
    run(d10, "scene cafe")
    edit_sheet(by_gm(d10), named(d10, "Bob").key, {"value.investigation": 2})
    edit_sheet(by_gm(d10), named(d10, "Idriss").key, {"value.investigation": 2})
    (_, easy), (_, hard) = chances(d10, "bob,idriss search")
    assert (round(float(easy), 3), round(float(hard), 3)) == (0.971, 0.613)
    assert hard == 1 - (1 - pool.chance(5, 6, 3)) * (1 - pool.chance(4, 6, 3))


def test_a_d20_clue_needs_a_margin(d20):
    scene = prepare_scene(d20, "The hold")
    prepare_clue(d20, scene, "Chart", "finesse mental", needed=6, difficulty=-2)
    run(d20, "scene hold")
    # Dalyrus has chances 13 and Thorveld 7: they reach a margin of 6 on 7 faces and on 1.
    assert chances(d20, "search") == [("Chart", 1 - Fraction(13, 20) * Fraction(19, 20))]
    run(d20, "fouille = 8 / 1")
    assert [row.knower.name for row in Knowledge.objects.all()] == ["Thorveld"]


@pytest.mark.both_databases
def test_each_character_learns_what_their_own_roll_reaches_until_it_is_undone(d10):
    the_cafe(d10)
    phones = [Phone(d10, name) for name in ("Bob", "Idriss", "Jeanne", None)]
    searched = run(d10, "scene cafe", f"search = {DICE}")
    assert [clues_on(phone) for phone in phones] == [["Two cups"], [], ["The ticket", "Two cups"], []]
    assert "Jeanne, Maëlle know it too" in phones[0].get().text
    assert chances(d10, "jeanne search") == []

    ticket = d10.clues.get(title="The ticket")
    assert phones[0].post("seat_share", ticket.key).text == phones[0].post("seat_share", "nothing").text
    assert phones[2].post("seat_share", ticket.key).status_code == 204
    assert [clues_on(phone)[0] for phone in phones] == ["The ticket"] * 4
    with pytest.raises(Blocked) as blocked:
        undo(by_gm(d10), searched.key)
    undo(by_gm(d10), searched.key, frozenset(each.key for each in blocked.value.blockers))
    assert [clues_on(phone) for phone in phones] == [[]] * 4


def test_a_search_picks_the_roll_that_is_named_or_still_has_something_to_find(d10):
    scene = prepare_scene(d10, "Library")
    prepare_clue(d10, scene, "Dust", "perception investigation")
    prepare_clue(d10, scene, "Rune", "occult intelligence", difficulty=8)
    run(d10, "scene library")
    assert [title for title, _ in chances(d10, "search")] == ["Dust"]
    assert chances(d10, "maelle search occ+intel") == [("Rune", pool.chance(7, 8))]
    assert chances(d10, "search dex+ath") == []
    run(d10, "clue dust > all")
    assert [title for title, _ in chances(d10, "search")] == ["Rune"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("scene", "title of a scene is missing"),
        ("scene moon", "No scene is called"),
        ("search *3", "each clue has its own"),
        ("sbire search", "made by player characters"),
        ("clue cups", "Say who gets it"),
        ("clue cups > sbire", "Only a player character"),
        ("tell bob, jeanne lies", "no space after a comma"),
        ("tell bob,sbire Run", "no player to write to"),
        ("clue t > bob", "could be: Two cups, The ticket"),
    ],
)
def test_a_line_is_refused_with_its_cause(d10, line, cause):
    the_cafe(d10)
    with pytest.raises(Refusal, match=cause):
        run(d10, line)


def test_a_character_called_scene_keeps_its_lines(d10):
    create_sheet(by_gm(d10), {"name": "Scene"})
    assert reading(d10, "scene -1").verb == "wound"


def test_nothing_prepared_or_given_to_another_changes_a_byte(d10):
    phones = [Phone(d10, "Bob"), Phone(d10)]
    cafe = the_cafe(d10)
    run(d10, "scene cafe", "clue cups > bob")
    before = [(phone.everything(), phone.news())[0] for phone in phones]
    picture = picture_in(d10).pk
    cellar = prepare_scene(d10, "The cellar", "Vesper", gm_text="Secret", players_text="Later", picture_id=picture)
    prepare_clue(d10, cellar, "A key", picture_id=picture)
    prepare_clue(d10, cafe, "A stain", "perception investigation", picture_id=picture)
    edits.edit_scene(by_gm(d10), cafe.key, edits.Revision({"gm_text": "She tells the truth."}))
    edits.move_scene(by_gm(d10), cellar.key, up=True)
    run(d10, "clue cups > jeanne", "clue key > idriss,maelle", f"!search = 2 2 2 / {DICE.split('/', 1)[1]}")
    assert [phone.news() for phone in phones] == ["", ""]
    assert [phone.everything() for phone in phones] == before
    assert "cellar" not in Phone(d10, "Idriss").everything()


def test_a_search_looks_the_same_whatever_was_missed(d10):
    scene, idriss = prepare_scene(d10, "Empty room"), Phone(d10, "Idriss")
    run(d10, "scene empty")

    def seen(*clues):
        with transaction.atomic():
            for needed in clues:
                prepare_clue(d10, scene, "Hidden", "perception investigation", needed=needed)
            entry = run(d10, f"search inv+per = {DICE}")
            received = idriss.everything().replace(entry.key, "KEY")
            transaction.set_rollback(True)
        return received

    assert seen() == seen(1, 3, 9)


def test_deleting_a_scene_leaves_known_clues_on_the_phones(d10):
    scene = the_cafe(d10)
    run(d10, "clue cups > bob")
    edits.delete_scene(by_gm(d10), scene.key)
    assert [(clue.title, clue.scene) for clue in d10.clues.all()] == [("Two cups", None)]
    run(d10, "undo")
    assert (scene.clues.count(), scene.roles.count()) == (2, 1)


def test_two_editors_keep_both_changes_unless_they_wrote_in_the_same_place(d10):
    scene = the_cafe(d10)
    seen = {"title": scene.title, "gm_text": scene.gm_text}
    edits.edit_scene(by_gm(d10), scene.key, edits.Revision(seen | {"gm_text": "Theirs"}, seen))
    edits.edit_scene(by_gm(d10), scene.key, edits.Revision(seen | {"title": "Renamed"}, seen))
    mine = edits.Revision(seen | {"gm_text": "Mine"}, seen)
    with pytest.raises(Conflict) as conflict:
        edits.edit_scene(by_gm(d10), scene.key, mine)
    assert conflict.value.theirs == {"gm_text": "Theirs"}
    edits.edit_scene(by_gm(d10), scene.key, replace(mine, overrides=conflict.value.fingerprint))
    assert d10.scenes.values_list("title", "gm_text").get(pk=scene.pk) == ("Renamed", "Mine")


def test_undoing_an_edit_cannot_hand_over_words_taken_out_before_the_clue_was_given(d10):
    clue = prepare_clue(d10, None, "Letter", text="Signed Vesper")
    save_clue(by_gm(d10), edits.Revision({"text": "Unsigned"}), clue.key)
    edited = d10.entries.latest("pk")
    run(d10, "clue letter > bob")
    with pytest.raises(Blocked):
        undo(by_gm(d10), edited.key)


def test_older_clues_come_as_titles_and_open_for_their_knower_alone(d10):
    clues = [prepare_clue(d10, None, f"Page {number}.", text=f"Words of {number}.") for number in range(13)]
    for clue in clues:
        knowledge.give(by_gm(d10), clue.key, [named(d10, "Bob").key])
    bob, jeanne = Phone(d10, "Bob"), Phone(d10, "Jeanne")
    assert (len(clues_on(bob)), "Words of 1." in bob.get().text, "Words of 0." in bob.get().text) == (13, True, False)
    assert "Words of 0." in bob.client.get(bob.url("seat_look_up", f"clue-{clues[0].key}")).text
    assert jeanne.client.get(jeanne.url("seat_look_up", f"clue-{clues[0].key}")).status_code == 404


def test_a_secret_search_by_the_button_goes_through_while_a_player_asks_for_its_roll(d10, gm_client):
    scene = the_cafe(d10)
    run(d10, "scene cafe")
    Phone(d10, "Bob").post("seat_ask", trait_0="perception", trait_1="investigation")
    gm_client.cookies[SECRET_COOKIE] = "on"
    screen = gm_client.get(d10.get_absolute_url()).text
    button = json.loads(re.search(r"data-search.*?hx-vals='(.*?)'", screen)[1])
    for _ in range(2):
        sent = gm_client.post(
            reverse("search_scene", args=[d10.key, scene.key]), button | {"secret": "on", "token": "a"}
        )
        assert sent.status_code == 204
    assert [entry.is_secret for entry in d10.entries.filter(kind="search")] == [True]


def test_the_screen_says_what_a_search_missed_and_a_phone_offers_no_needless_share(d10, gm_client):
    the_cafe(d10)
    add_page(by_gm(d10), "Vesper did it", kind="conclusion", needs=2, text="[[Two cups]] [[The ticket]]")

    def said():
        screen = LexborHTMLParser(gm_client.get(d10.get_absolute_url()).text)
        return [each.text() for each in screen.css(".sought .bad")]

    run(d10, "scene cafe")
    assert said() == []
    run(d10, "search = 6 2 2 / 6 2 / 6 2 2 2 2 2 2 / 6 2 2")
    assert said() == ["missed", "Vesper did it · Out of reach"]
    bob = Phone(d10, "Bob")
    assert bob.url("seat_share", d10.clues.get(title="Two cups").key) not in bob.get().text
    run(d10, "clue ticket > bob")
    assert said() == []
    assert bob.url("seat_share", d10.clues.get(title="The ticket").key) in bob.get().text


def test_each_who_is_told_gets_a_message_that_names_no_other(d10):
    run(d10, "tell bob,jeanne,bob Run, now")
    told = [
        (each.audience, each.told["to"]["name"], each.told["text"])
        for each in d10.entries.filter(kind="message").order_by("pk")
    ]
    assert told == [(named(d10, name).key, name, "Run, now") for name in ("Bob", "Jeanne")]


def test_a_hero_who_is_elsewhere_has_neither_the_scene_nor_its_cast(d10):
    def shown(phone):
        page = LexborHTMLParser(phone.get().text)
        return [bool(page.css(f"[data-region={name}] > *")) for name in ("scene", "cast")]

    the_cafe(d10)
    bob, jeanne, tv = (Phone(d10, name) for name in ("Bob", "Jeanne", None))
    run(d10, "scene cafe > bob")
    assert [shown(phone) for phone in (bob, jeanne, tv)] == [[True, True], [False, False], [True, True]]
    jeanne.news()
    run(d10, "join jeanne")
    assert "data-scene" in jeanne.news()


@pytest.mark.parametrize("reunion", ["scene cafe > all", "join bob", "scene docks > all"])
def test_those_who_left_at_a_split_come_back_with_the_last_hero(d10, reunion):
    the_cafe(d10)
    prepare_scene(d10, "The docks")
    amend(named(d10, "Sbire"), captive=True)
    run(d10, "new npc Rex 5d", "rex follows", "rex leave", "scene cafe > jeanne", "cottivet leave")
    run(d10, "scene cafe > jeanne,idriss", "join maelle")
    assert on_stage(d10) == []
    run(d10, reunion)
    assert (on_stage(d10), len(Table(d10).party)) == (["Sbire"], 4)
    run(d10, "undo")
    assert (on_stage(d10), len(Table(d10).party), Table(d10).scene.title) == ([], 3, "At the café")
