"""Conclusions as the GM meets them, and as the players never do."""

import re
from fractions import Fraction
from html import unescape

import pytest
from django.urls import reverse
from django.utils import translation

from campaign import limits
from campaign.codex.conclusions import Ties
from campaign.codex.services import add_page, save_page
from campaign.journal.revisions import Revision
from campaign.journal.undo import undo
from campaign.refusal import Refusal
from campaign.sheets.new_campaign import found_campaign
from campaign.sheets.services import edit_sheet
from rolls.clues.services import delete_clue, save_clue
from rolls.demo.services import add_demos
from rolls.models import HouseRules
from rolls.mystery.outlook import Mystery
from rolls.mystery.parts import MOST_LISTED, MOST_WHOLE
from rolls.play.table import Table
from rolls.scenes.services import edit_scene
from tests.pictures import picture_in
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.commands.box import reading, run
from tests.rolls.vault.vaults import bring, exported
from tests.scenes import prepare_clue, prepare_scene, the_cafe
from tests.seated import MASKED_CSRF_TOKEN, Phone, amend
from tests.tables import by_gm, named

TITLE = "Vesper did it"
# Bob, Idriss, Jeanne and Maëlle search the café with 3, 2, 7 and 3 dice.
NOTHING, THE_CUPS, BOTH = (f"2 2 2 / 2 2 / {jeanne} 2 2 2 2 / 2 2 2" for jeanne in ("2 2 2", "6 2 2", "6 6 6"))


def outlooks_of(campaign):
    return Mystery(Table(campaign)).outlooks(list(campaign.pages.values_list("key", flat=True)))


def conclude(campaign, *clues, needs=1, title=TITLE, **fields):
    text = "\n".join(f"- [[{clue}]]" for clue in clues)
    return add_page(by_gm(campaign), title, kind="conclusion", needs=needs, text=text, **fields)


def outlook(campaign):
    return outlooks_of(campaign)[0]


def chance(campaign):
    return outlook(campaign).prospect.chance


def states(campaign):
    return [trail.state for trail in outlook(campaign).trails]


def page_of(client, campaign, route="overview", *keys, **query):
    answer = client.get(reverse(route, args=[campaign.key, *keys]), query)
    assert answer.status_code == 200
    return answer.text


def words(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


@pytest.mark.both_databases
def test_the_worked_example_on_the_campaigns_page(d10, gm_client):
    for name in ("Jeanne", "Maëlle"):
        amend(named(d10, name), in_scene=False)
    for name, investigation, wits in (("Bob", 2, 3), ("Idriss", 2, 2)):
        values = {"value.investigation": investigation, "value.wits": wits, "value.law": 0}
        edit_sheet(by_gm(d10), named(d10, name).key, values)
    the_cafe(d10)
    prepare_clue(d10, prepare_scene(d10, "The quay"), "Red silk", "wits law", difficulty=7, needed=2)
    conclude(d10, "Two cups", "At the café#The ticket", "red silk", "Bob", "Nothing at all", needs=2)

    page = page_of(gm_client, d10)
    assert round(float(re.search(f'data-conclusion="{TITLE}" data-chance="([^"]*)"', page)[1]), 4) == 0.7779
    assert "If they skip At the café : 0 %" in words(page)
    assert "If you hand out The ticket : 98 %" in words(page)
    run(d10, "scene quay")
    run(d10, "scene cafe")
    assert (round(float(chance(d10)), 4), states(d10)) == (0.6128, ["sought", "sought", "over"])


def test_the_chance_is_that_of_the_search_whatever_happens_to_the_party(d10):
    the_cafe(d10)
    conclude(d10, "The ticket")
    run(d10, "scene cafe")
    seen = [chance(d10)]
    for change in (
        lambda: edit_sheet(by_gm(d10), named(d10, "Bob").key, {"value.investigation": 4}),
        lambda: run(d10, "jeanne is dazed -2"),
        lambda: amend(HouseRules.of(d10), ones="off"),
        lambda: run(d10, "maelle -99"),
    ):
        change()
        assert chance(d10) == reading(d10, "search").about["preview"].ready.finds[1][1]
        seen.append(chance(d10))
    assert len(set(seen)) == len(seen)


def test_a_d20_margin_counts_as_successes_do(d20):
    scene, hero = prepare_scene(d20, "The wreck"), named(d20, "Thorveld")
    for other in d20.characters.filter(is_player=True).exclude(pk=hero.pk):
        amend(other, in_scene=False)
    prepare_clue(d20, scene, "The chest", "power physique", needed=0)
    prepare_clue(d20, scene, "The chart", "power physique", needed=5)
    conclude(d20, "The chest", "The chart", needs=2)
    assert chance(d20) == Fraction(17 - 5, 20)


@pytest.mark.parametrize("line", ["search", "search @9", "!search"])
def test_what_a_search_missed_is_lost_until_it_is_undone(d10, gm_client, line):
    the_cafe(d10)
    conclude(d10, "Two cups", "The ticket")
    run(d10, "scene cafe")
    before, first, second = chance(d10), run(d10, f"{line} = {NOTHING}"), run(d10, f"{line} = {NOTHING}")
    assert (chance(d10), states(d10)) == (0, ["missed", "missed"])
    assert "Out of reach" in page_of(gm_client, d10)
    assert outlook(d10).giving == ("Two cups", 1)
    undo(by_gm(d10), first.key)
    assert chance(d10) == 0
    undo(by_gm(d10), second.key)
    assert chance(d10) == before


def test_a_search_uses_up_only_its_own_roll(d10):
    prepare_clue(d10, the_cafe(d10), "A smell", "perception alertness")
    conclude(d10, "Two cups", "A smell")
    run(d10, "scene cafe")
    run(d10, f"search per+investigation = {NOTHING}")
    assert states(d10) == ["missed", "sought"]


def test_a_handout_counts_until_its_scene_is_over(d10):
    prepare_clue(d10, prepare_scene(d10, "The loom"), "The letter")
    prepare_clue(d10, None, "A rumour")
    prepare_scene(d10, "The stairs")
    conclude(d10, "The letter", "A rumour", needs=2)
    assert (chance(d10), outlook(d10).is_reached, outlook(d10).skipping) == (1, False, ("The loom", 0))
    run(d10, "scene loom")
    run(d10, "scene stairs")
    assert (chance(d10), states(d10)) == (0, ["over", "handout"])


@pytest.mark.both_databases
def test_the_gm_is_told_once_by_the_act_that_reaches_it(d10, gm_client):
    the_cafe(d10)
    conclude(d10, "Two cups", "The ticket", needs=2)
    run(d10, "scene cafe")
    assert len(re.findall(f"data-leads>.*{TITLE}", gm_client.get(d10.get_absolute_url()).text)) == 2
    found = run(d10, f"search = {BOTH}")
    assert found.for_gm.reached == (TITLE,)
    undo(by_gm(d10), found.key)
    acts = [f"search = {THE_CUPS}", "clue cups > bob", "clue ticket > idriss", "clue ticket > all"]
    assert [run(d10, line).for_gm.reached for line in acts] == [(), (), (TITLE,), ()]
    assert gm_client.get(d10.get_absolute_url()).text.count(f'data-reached="{TITLE}"') == 2
    assert "Reached" in page_of(gm_client, d10)


def test_a_clue_is_tied_and_untied_from_its_own_form_in_one_entry(d10, gm_client):
    scene = the_cafe(d10)
    page, entries = conclude(d10, "Two cups"), d10.entries.count()
    fields = {"title": "Two cups", "scene": prepare_scene(d10, "Home").pk, "needed": 1, "gm_note": "Hers."}
    assert gm_client.post(reverse("new_clue", args=[d10.key]), fields | {"leads_to": page.key}).status_code == 204
    clue = d10.clues.last()
    assert (clue.gm_note, d10.entries.count()) == ("Hers.", entries + 2)
    assert sorted(trail.scene for trail in outlook(d10).trails) == [scene.title, "Home"]

    renamed = fields | {"title": "A saucer", "leads_to": page.key}
    assert gm_client.post(reverse("edit_clue", args=[d10.key, clue.key]), renamed).status_code == 204
    edit_scene(by_gm(d10), clue.scene.key, Revision({"title": "Her home"}))
    assert [trail.title for trail in outlook(d10).trails] == ["Two cups", "A saucer"]

    gm_client.post(reverse("edit_clue", args=[d10.key, clue.key]), fields | {"title": "A spoon"})
    assert [trail.title for trail in outlook(d10).trails] == ["Two cups"]
    undo(by_gm(d10), d10.entries.latest("pk").key)
    assert [trail.title for trail in outlook(d10).trails] == ["Two cups", "A saucer"]


@pytest.mark.parametrize(
    ("text", "tied", "untied"),
    [
        ("", "- [[Ash]]", ""),
        ("Prose.", "Prose.\n\n- [[Ash]]", "Prose."),
        ("```\ncode", "- [[Ash]]\n\n```\ncode", "\n```\ncode"),
        ("See [[ash|the ashes]] and `[[Ash]]`.", None, "See the ashes and `[[Ash]]`."),
        ("- [[Ash]]\n- [[Bob]]\n- [[ASH]]", None, "- [[Bob]]"),
    ],
)
def test_ties_are_written_into_the_text_and_spare_the_rest(d10, text, tied, untied):
    clue, page = prepare_clue(d10, None, "Ash"), add_page(by_gm(d10), TITLE, kind="conclusion", text=text)
    for ties, expected in ((Ties(made=[page.key]), tied or text), (Ties(cut=[page.key]), untied)):
        save_clue(by_gm(d10), Revision({}), clue.key, ties)
        assert d10.pages.get().text == expected


def test_a_clue_that_no_link_can_name_is_refused_and_so_is_one_too_many(d10, monkeypatch):
    the_cafe(d10)
    page = conclude(d10, "Two cups")
    with pytest.raises(Refusal, match="Something else is called “Bob”"):
        save_clue(by_gm(d10), Revision({"title": "Bob"}), ties=Ties(made=[page.key]))
    monkeypatch.setattr(limits, "CONCLUSION_CLUES", 1)
    with pytest.raises(Refusal, match="links to at most 1 clues"):
        save_clue(by_gm(d10), Revision({"title": "Ash"}), ties=Ties(made=[page.key]))
    assert d10.clues.count() == 2


def test_the_form_foresees_what_saving_it_does(d10, gm_client):
    scene = the_cafe(d10)
    page, ticket = conclude(d10, "Two cups", "The ticket", needs=2), d10.clues.last()
    assert f'data-conclusion="{TITLE}"' in page_of(gm_client, d10, "edit_scene", scene.key)
    roll = {"scene": scene.pk, "first_trait": ticket.first_trait_id, "second_trait": ticket.second_trait_id}

    def foreseen(**fields):
        return words(page_of(gm_client, d10, "foresee_clue", clue=ticket.key, **roll, **fields))

    before, lower = round(chance(d10) * 100), foreseen(needed=2, leads_to=page.key)
    assert foreseen(needed=3).endswith(f"{before} % → 0 %")
    assert foreseen(needed="many") == ""
    save_clue(by_gm(d10), Revision({"needed": 2}), ticket.key)
    assert lower.endswith(f"{TITLE} {before} % → {round(chance(d10) * 100)} %")


def test_a_conclusion_that_has_lost_its_clues_says_so(d10, gm_client):
    conclude(d10, (clue := prepare_clue(d10, None, "Ash")).title)
    delete_clue(by_gm(d10), clue.key)
    assert "too few clues" in page_of(gm_client, d10)


def test_many_conclusions_all_have_their_chance_and_few_their_grid(d10, gm_client):
    the_cafe(d10)
    pages = [conclude(d10, "Two cups", title=f"<i>{number}") for number in range(MOST_WHOLE + 2)]
    page = page_of(gm_client, d10)
    assert (page.count("data-chance="), page.count("<table"), page.count("<i>0")) == (len(pages), MOST_WHOLE, 0)
    again = gm_client.get(reverse("overview", args=[d10.key]), {"open": pages[-1].key}, headers={"HX-Request": "true"})
    assert re.findall(r'id="trail-(\w+)-', again.text) == [pages[-1].key]


def test_with_no_conclusion_only_one_way_in_shows(d10, gm_client):
    scene = the_cafe(d10)
    run(d10, "scene cafe")
    shown = [
        gm_client.get(d10.get_absolute_url()).text,
        page_of(gm_client, d10, "edit_scene", scene.key),
        page_of(gm_client, d10, "edit_clue", d10.clues.first().key),
        page_of(gm_client, d10),
        page_of(gm_client, d10, "pages"),
    ]
    assert re.findall("(?i)conclusion|leads to", words("".join(shown))) == ["conclusion"]


def test_players_never_learn_that_conclusions_exist(d10):
    the_cafe(d10)
    cups, picture = d10.clues.first(), picture_in(d10)
    save_clue(by_gm(d10), Revision({"text": "See [[Zebra|this]]."}), cups.key)
    run(d10, "scene cafe")
    run(d10, "clue cups > all")
    phones = Phone(d10, "Jeanne"), Phone(d10)

    def received():
        pages = [phone.get("seat_search", q=word) for phone in phones for word in ("zebra", "cups", "conclusion")]
        pages += [
            phones[0].get("seat_journal"),
            phones[0].client.get(phones[0].url("seat_look_up", f"clue-{cups.key}")),
        ]
        return [MASKED_CSRF_TOKEN.sub("", page.text) for page in pages] + [phone.everything() for phone in phones]

    before, _ = received(), [phone.news() for phone in phones]
    page = conclude(d10, "The ticket", "Jeanne", title="Zebra", needs=2, picture_id=picture.pk)
    save_clue(by_gm(d10), Revision({"gm_note": "Zebra, says [[Jeanne]]."}), cups.key, Ties(made=[page.key]))
    save_page(by_gm(d10), Revision({"title": "Zebra crossing"}), page.key)
    assert [phone.news() for phone in phones] == ["", ""]
    assert received() == before
    assert phones[0].client.get(phones[0].url("seat_look_up", f"page-{page.key}")).status_code == 404
    for line in ("page zebra > all", "tv zebra"):
        with pytest.raises(Refusal):
            run(d10, line)

    for line in (f"search = {BOTH}", "clue ticket > all"):
        entry = run(d10, line)
        assert (entry.for_gm.reached, entry.for_players.reached) == (("Zebra crossing",), ())
        assert not re.search("(?i)crossing|reached", "".join([entry.told_index, *received()]))
        undo(by_gm(d10), entry.key)


def as_told(campaign):
    trails = [(each.title, each.state, each.lead.chance) for each in outlook(campaign).trails]
    return outlook(campaign).needs, trails, sorted(campaign.clues.values_list("title", "text", "gm_note"))


def test_conclusions_notes_and_searches_travel(d10, gm):
    note = "Hers.\n\n> She lies.\n- twice"
    prepare_clue(d10, the_cafe(d10), "A smell", "perception alertness", text="Tar.", gm_note=note)
    prepare_clue(d10, None, "A rumour", gm_note=note)
    conclude(d10, "At the café#Two cups", "A smell", "A rumour", needs=2)
    vault, other = exported(d10), found_campaign(gm, "Other", "d10")
    bring(other, vault)
    assert as_told(other) == as_told(d10)
    entries = d10.entries.count()
    bring(d10, vault)
    assert d10.entries.count() == entries

    run(d10, "scene cafe")
    run(d10, f"search per+investigation = {NOTHING}")
    assert states(d10) == ["missed", "sought", "handout"]
    assert as_told(round_trip(d10, gm)) == as_told(d10)


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_demo_has_two_conclusions_that_hang_on_the_dice(gm, language):
    with translation.override(language):
        outlooks = outlooks_of(add_demos(gm)["d10"])
    assert sorted(len(each.trails) for each in outlooks) == [2, 3]
    assert all(0 < each.prospect.chance < 1 for each in outlooks)


def test_a_conclusion_keeps_its_clue_when_a_page_takes_the_same_title(d10):
    the_cafe(d10)
    conclude(d10, "Two cups")
    add_page(by_gm(d10), "Two cups")
    assert [(trail.title, trail.scene) for trail in outlook(d10).trails] == [("Two cups", "At the café")]


def test_many_conclusions_come_a_page_at_a_time_the_newest_first(d10, gm_client):
    the_cafe(d10)
    for number in range(MOST_LISTED + 1):
        conclude(d10, "Two cups", title=f"Truth {number}")
    first, second = (gm_client.get(reverse("overview", args=[d10.key]), {"page": n}).text for n in (1, 2))
    assert 'id="new-conclusion"' in first
    assert (first.count("data-conclusion="), 'data-conclusion="Truth 0"' in first) == (MOST_LISTED, False)
    assert (second.count("data-conclusion="), 'data-conclusion="Truth 0"' in second) == (1, True)
