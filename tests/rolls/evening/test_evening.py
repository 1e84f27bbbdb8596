"""Rest, loot, and closing the evening."""

import pytest
from django.urls import reverse

from campaign import journal
from campaign.sheets.services import edit_sheet
from rolls.cast import services as switches
from rolls.combat import loot
from rolls.combat import summary as fight_summary
from rolls.evening import recap
from rolls.house_rules.services import change_settings
from rolls.play.table import Table
from rolls.post.entries import Narration, Post
from tests.campaign.forms import filled_in
from tests.rolls.commands.box import run
from tests.rolls.play.script import refused, state_of
from tests.scenes import the_cafe
from tests.seated import Phone
from tests.tables import by_gm, named


def actor(campaign, name):
    key = named(campaign, name).key
    return Table(campaign).state([key]).actors[key]


def test_a_rest_heals_refills_and_lifts_in_one_entry_and_revives_nobody(d10):
    run(d10, "bob -5", "jeanne -1", "idriss -99", "bob willpower -2", "bob quintessence +1")
    run(d10, "bob is tired -1 rest", "bob is cursed -1", "bob is dazed -1 2r")
    before = state_of(d10)
    entry = run(d10, "repos 3")
    bob = actor(d10, "Bob")
    assert [named(d10, name).vitality for name in ("Bob", "Jeanne", "Idriss")] == [13, 14, 0]
    assert (bob.gauges["willpower"], bob.gauges["quintessence"].points) == ((5, 5), 1)
    assert ([one.name for one in bob.conditions], entry.for_players.days) == (["Cursed"], 3)
    run(d10, "undo")
    assert state_of(d10) == before


def test_the_gm_sets_the_rate_and_a_hero_who_is_down_gets_up(d10):
    change_settings(by_gm(d10), {"rest_vitality": 2, "heroes_down": True})
    run(d10, "bob,jeanne -99", "bob rest 3 days")
    assert (named(d10, "Bob").vitality, named(d10, "Jeanne").vitality) == (6, 0)
    run(d10, "fight idriss,sbire")
    for line, cause in (("rest", "Idriss is in the fight"), ("bob rest 1000", "999")):
        with refused(d10, cause):
            run(d10, line)


@pytest.mark.both_databases
def test_the_fallen_foes_gear_is_listed_for_the_gm_and_each_piece_is_given_once(d10):
    run(d10, "fight bob,3x sbire", "sbire1,sbire2 -99")
    ended = fight_summary.end(by_gm(d10))
    piles = [(spoil.gear.en, len(spoil.holders)) for spoil in ended.for_gm.loot]
    assert (piles, ended.for_players.loot) == ([("Club", 2), ("Leather jacket", 2)], ())

    first, second = ended.for_gm.looted
    bob, jeanne = named(d10, "Bob").key, named(d10, "Jeanne").key
    given = loot.hand_over(by_gm(d10), [first], "club", bob)
    assert (actor(d10, "Bob").weapon.key, given.for_players.receiver.name) == ("knife", "Bob")
    assert "club" in [weapon.key for weapon in actor(d10, "Bob").weapons]
    for giver, cause in ((first, "already changed hands"), (second, "Jeanne already has one")):
        with refused(d10, cause):
            loot.hand_over(by_gm(d10), [giver], "club", jeanne)
    run(d10, "undo")
    assert len(loot.piles_of(d10, [first])) == 2


def test_what_passes_between_npcs_or_from_the_hidden_is_not_told(d10):
    vesper, sbire, jeanne = (named(d10, name).key for name in ("Vesper", "Sbire", "Jeanne"))
    assert loot.hand_over(by_gm(d10), [sbire], "club", vesper).told is None
    loot.hand_over(by_gm(d10), [vesper], "knife", jeanne)
    assert "Vesper" not in Phone(d10, "Jeanne").everything()


def test_the_recap_is_drafted_from_what_the_whole_table_knows_since_the_last(d10):
    the_cafe(d10)
    run(d10, "note Before")
    recap.write(by_gm(d10), "Last week")
    run(
        d10,
        "scene cafe",
        "note It rains",
        "!note She lies",
        "note Oops",
        "undo",
        "clue cups > all",
        "clue ticket > bob",
    )
    run(d10, "task ritual *2", "!task plot *9", "maelle magic into ritual = 7 7 2", "maelle magic into plot = 7 7 2")
    switches.flip(by_gm(d10), [named(d10, "Sbire").key], "in_scene", on=True)
    run(d10, "bob -99", "bob +1", "sbire -99", "vesper -99", "!jeanne -99")
    assert recap.draft(d10).split("\n– ") == [
        "At the café",
        "The party meets Mère Cottivet.",
        "It rains",
        "Clue: Two cups",
        "Achieved: ritual",
        "The party meets Sbire.",
        "Sbire dies.",
    ]
    assert [clue.title for clue in recap.Evening(Table(d10)).known_to_some()] == ["The ticket"]


def test_one_page_awards_rests_and_recaps_once_or_not_at_all(d10, gm_client):
    run(d10, "bob -5", "note It rains")
    address, bob, jeanne = reverse("close_evening", args=[d10.key]), named(d10, "Bob").key, named(d10, "Jeanne").key
    form = filled_in(gm_client.get(address).text) | {"experience": 2, f"extra.{bob}": 1, "days": 2, "token": "a"}
    del form[f"played.{jeanne}"]

    run(d10, "fight bob,sbire")
    before = state_of(d10)
    assert "Bob is in the fight" in gm_client.post(address, form).text
    assert state_of(d10) == before
    run(d10, "undo")

    assert [gm_client.post(address, form).status_code for _ in range(2)] == [302, 302]
    assert "closed while the page was open" in gm_client.post(address, form | {"token": "b"}).text
    assert [actor(d10, name).gauges["experience"].points for name in ("Bob", "Idriss", "Jeanne")] == [3, 2, 0]
    assert (named(d10, "Bob").vitality, recap.newest(d10).for_players.text) == (12, "– It rains")


def test_the_page_ticks_whoever_played_and_offers_no_rest_in_a_fight(d10, gm_client):
    run(d10, "idriss dex")
    recap.write(by_gm(d10), "Last week")
    run(d10, "idriss leave", "bob dex", "bob leave", "fight jeanne,sbire")
    form = filled_in(gm_client.get(reverse("close_evening", args=[d10.key])).text)
    assert [f"played.{named(d10, name).key}" in form for name in ("Idriss", "Bob", "Maëlle")] == [False, True, True]
    assert "days" not in form


def test_an_evening_with_no_recap_is_closed_once_too(d10, gm_client):
    address = reverse("close_evening", args=[d10.key])
    form = filled_in(gm_client.get(address).text) | {"experience": 2, "token": "a"}
    nobody = {name: value for name, value in form.items() if not name.startswith("played.")}
    assert "Tick the characters" in gm_client.post(address, nobody).text
    assert gm_client.post(address, form).status_code == 302
    assert "closed while the page was open" in gm_client.post(address, form | {"token": "b"}).text
    assert actor(d10, "Bob").gauges["experience"].points == 2


def test_the_recap_forgets_a_death_that_was_corrected_on_the_sheet(d10):
    run(d10, "bob -99")
    assert recap.draft(d10) == "– Bob dies."
    edit_sheet(by_gm(d10), named(d10, "Bob").key, {"vitality": 4})
    assert recap.draft(d10) == ""


def test_the_recap_counts_the_dead_of_a_mob(d10):
    run(d10, "fight bob,3x sbire", "sbire1,sbire2,bob -99", "note Dawn", "sbire3 -99", "end")
    assert recap.draft(d10) == "– Dawn\n– A fight: Bob and 3 Sbires.\n– Bob dies.\n– 3 Sbires die."


def test_the_recap_names_a_scene_again_only_for_news(d10):
    run(d10, "new scene Cellar", "new scene Chapel", "note Bell", "scene cellar", "scene chapel", "note Prayer")
    run(d10, "scene cellar", "note Rats", "scene chapel", "scene cellar")
    assert recap.draft(d10) == "Cellar\n\nChapel\n– Bell\n– Prayer\n\nCellar\n– Rats"


def test_the_recap_of_a_trial_has_its_judge_its_new_hero_and_its_duel(d20, gm_client):
    run(d20, "dalyrus leave", "new scene Trial", "new npc Judge c9", "new npc Jehan c8", "task Jury *30")
    edit_sheet(by_gm(d20), named(d20, "Jehan").key, {"is_player": True})
    gm_client.post(reverse("put_task_away", args=[d20.key, *Table(d20).tasks]))
    run(d20, "fight thorveld,jehan,judge", "judge surrenders", "end")
    assert recap.draft(d20).split("\n– ") == [
        "Trial",
        "The party meets Judge.",
        "Given up: Jury (0/30)",
        "Jehan joins the party.",
        "A fight: the party and Judge. The party wins. Judge surrenders.",
    ]


def test_a_closed_evening_shows_its_recap_and_no_second_form(d10, gm_client):
    address = reverse("close_evening", args=[d10.key])
    form = filled_in(gm_client.get(address).text) | {"recap": "They fled.", "token": "a"}
    page = gm_client.post(address, form, follow=True).text
    assert ("The evening is closed." in page, "They fled." in page, "Days of rest" in page) == (True, True, False)
    assert "Days of rest" in gm_client.get(address).text


def test_the_recap_has_what_every_hero_learnt_apart_and_nothing_that_one_lacks(d10):
    the_cafe(d10)
    run(d10, "scene cafe", "new page Weavers", "new page Plot", "clue ticket > bob", "page plot > bob")
    run(d10, "clue cups > bob,jeanne", "clue cups > idriss,maelle", "page weavers > all", "new npc Roche 5d")
    told = "– Clue: Two cups\n– In the notebook: Weavers\n– The party meets Roche."
    assert recap.draft(d10) == "At the café\n– The party meets Mère Cottivet.\n" + told
    assert [clue.title for clue in recap.Evening(Table(d10)).known_to_some()] == ["The ticket"]


def test_the_recap_tells_a_fall_and_a_running_fight_under_present_names(d10, gm_client):
    change_settings(by_gm(d10), {"heroes_down": True})
    run(d10, "bob -99", "bob +1", "fight bob,jeanne,2x sbire")
    assert recap.draft(d10) == "– Bob goes down.\n– The fight is not over."
    assert "A fight is still running" in gm_client.get(reverse("close_evening", args=[d10.key])).text
    run(d10, "sbire1 flees", "sbire2 surrenders", "end")
    edit_sheet(by_gm(d10), named(d10, "Sbire 2").key, {"name": "Louis"})
    edit_sheet(by_gm(d10), named(d10, "Sbire 1").key, {"name": "The traitor", "hidden": True})
    assert "Sbire 1 flees. Louis surrenders." in recap.draft(d10)


def test_the_recap_opens_each_post_and_tells_a_backlash(d10):
    for text, aside in (
        ("The [[Crypt|bell]] [url=http://a.test]tolls." + " On" * 40 + "[/url]", False),
        ("Back on Monday", True),
    ):
        with journal.record(by_gm(d10)) as recording:
            recording.facts = facts = Narration(text=text, out_of_character=aside)
            recording.tell(facts)
    with journal.record(by_gm(d10)) as recording:
        recording.facts = post = Post(who=named(d10, "Bob").who, text="I *run*. %% Fast")
        recording.tell(post)
    run(d10, "maelle paradox +5", "maelle backlash")
    assert recap.draft(d10) == f"– The bell tolls.{' On' * 22}…\n– Bob · I run.\n– Paradox lashes back at Maëlle."
