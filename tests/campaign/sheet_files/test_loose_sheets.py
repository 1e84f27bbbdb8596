"""Sheets as people write them: nothing is lost, and nothing is guessed in silence."""

import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from campaign.models import Campaign
from campaign.sheet_files.drafts import Briefing
from campaign.sheet_files.formats import read_sheets
from campaign.sheet_files.vocabulary import Vocabulary
from campaign.sheets.new_campaign import starter_gear, starter_headings
from tests.campaign.sheet_files.samples import TRAITS, actor, refusal

CAMPAIGN = Campaign(system="d10")
MAGES = Vocabulary.of(TRAITS, starter_gear(CAMPAIGN, TRAITS), 10, headings=starter_headings(CAMPAIGN))
ADA = {"name": "Ada", "value.strength": 3, "value.mind": 2}


def read(text):
    return read_sheets(text.encode(), "sheet", MAGES, Briefing(lenient=True))


def sheet(text):
    (draft,) = read(text).drafts
    return draft.values, [f"{line.heading} > {line}" for line in draft.lines]


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ada\nFlesh: Str 3\nMind 2",
        "Name\nAda\nStrength\n●●●○○\nMind\n2",
        "Name: Ada    Strength: 3    Mind: 2",
        "Name: Ada\nStrength ~~2~~ 3\n[s]Mind 1[/s]\nMind <del>4</del> 2\n[s]\nLaw 4\n[/s]",
        "~~~~[ Fiche de Ada ]~~~~\nForce....3   Psyché....2",
        "Re: Our cabal\nby wyrm42 » Tue Mar 03, 2020 9:14 pm\nwyrm42\nPosts: 12\nAda\nStrength 3, Mind 2",
        "Character Sheet\n**Ada**\nStrength 3, Mind 2\nLast edited by wyrm42",
        "# Ada\n| Trait | Rating |\n|---|---|\n| **Strength** | 3 |\n| Mind | ●●○○○ |",
        "# Ada\n| Strength | Mind |\n|:-:|:-:|\n| 3 | 2 |",
        "Ada\nStrength\t3\nMind\t2",
        "---\nname: 'Ada' # born Adèle\nstrength: 3\n---\n## Spheres\n- Mind ●●",
        "spheres:\n- name: Mind\n  dots: 2\nname: Ada\nphysical: {str: 3}",
        "name:\xa0Ada\nstrength: 3\nspheres:\n\xa0\xa0- name: Mind\n\xa0\xa0\xa0\xa0dots: 2",
        "base: &base {strength: 3}\ncast:\n- <<: *base\n  name: Ada\n  mind: 2",
        '{"character": {"characterName": "Ada", "stats": [{"name": "Strength", "value": 3}], "mind": {"level": 2}}}',
        '{"name": "Our cabal", "characters": [{"bio": {"name": "Ada"}, "Force": "3", "spheres": ["Mind 2"]}]}',
    ],
)
def test_ways_of_writing_a_sheet(text):
    assert sheet(text) == (ADA, [])


@pytest.mark.parametrize(
    ("rest", "lines"),
    [
        ("Realms: Actor 1, Life 3", ["Realms > Actor 1", "Realms > Life 3"]),
        ("Paths: Fire 1, Life 3", ["Paths > Fire 1", "Paths > Life 3"]),
        (
            "Rotes\nHush\nSpheres: Life 1\nNo sound.\nBlink",
            ["Rotes > Hush: Spheres: Life 1\nNo sound.", "Rotes > Blink"],
        ),
        ("## Rotes\n### Hush\n\nLife 1, Mind 1\n### Blink", ["Rotes > Hush: Life 1, Mind 1", "Rotes > Blink"]),
        ("Rotes:\nName: Hush\nSpheres: Life 1", ["Rotes > Hush: Spheres: Life 1"]),
        ("## Spells\n| Spell | Cost |\n|-|--|\n| Hush | Life 1 |", ["Spells > Hush: Life 1"]),
        ("Tradition: Verbena   Nature: Sage", ["identity > Tradition: Verbena", "identity > Nature: Sage"]),
        (
            "Historiques\n- Alliés ●● : Léa, Max\n- Avatar 3",
            ["backgrounds > Alliés 2: Léa, Max", "backgrounds > Avatar 3"],
        ),
        ("Nature: Sage / Demeanor: Judge", ["identity > Nature: Sage", "identity > Demeanor: Judge"]),
        ("Player: Kaelis69", ["identity > Player: Kaelis69"]),
        ("## Weapons\n- Darts - 1d4", ["belongings > Darts: 1d4"]),
        ("Merits: Lucky (3 pts)\nFlaws: Shy 1", ["merits-and-flaws > Lucky 3", "merits-and-flaws > Shy 1: Flaw"]),
    ],
)
def test_what_is_no_trait_goes_to_a_list(rest, lines):
    assert sheet(f"Name: Ada\nStrength 3, Mind 2\n\n{rest}") == (ADA, lines)


def test_traits_go_on_after_a_list():
    values, lines = sheet("Name: Ada\nBackgrounds\nAvatar 3\nStrength 3\nRotes\nHush\n\nArete 2\nSpheres\nMind 2")
    assert (values, lines) == (ADA | {"entelechie": 2}, ["backgrounds > Avatar 3", "Rotes > Hush"])


def test_gear_as_bullets_and_as_labels():
    values, lines = sheet("Nom : Ada\nÉquipement :\n- Couteau\n- Craies 12\nArme : Épée | Armure : Blouson de cuir")
    assert values == {"name": "Ada", "gear.knife": "carried", "gear.sword": "readied", "gear.leather-jacket": "readied"}
    assert lines == ["belongings > Craies 12"]


def test_a_weapon_that_the_campaign_lacks_and_letters_for_dots_are_not_passed_over_in_silence():
    reading = read("Name: Ada\nArtisanat 2\nMind ooooo\nWeapon: Rapier (1d6+2)")
    assert reading.drafts[0].values == {"name": "Ada", "value.crafts": 2}
    assert [(doubt.label, doubt.text) for doubt in reading.doubts] == [("Mind", "ooooo")]
    assert ([guess.correction for guess in reading.guesses], reading.weapons) == (
        ["Crafts", "1d6+2"],
        {"Rapier": "1d6+2"},
    )


def test_a_story_after_a_list_of_bullets_is_the_description():
    story = "Born in Vienne in 1991, she Awakened at nineteen, in the fire that took her father's workshop."
    values, lines = sheet(f"Name: Ada\nRotes:\n- Hush\n\n{story}\n\n- Ward: Life 2")
    assert (values, lines) == ({"name": "Ada", "description": story}, ["Rotes > Hush", "Rotes > Ward: Life 2"])


def test_a_guessed_label_or_a_figure_with_no_space_spoils_nothing_else():
    assert sheet("Name,Artisanat,Strength,Mind\nAda,Stained glass,3,2") == (
        ADA,
        ["identity > Artisanat: Stained glass"],
    )
    assert sheet("Name: Ada\nStrength 3 Mind 2 Avatar3")[0] == ADA
    assert sheet("Name: Ada\nLaw 1\nBackgrounds: Avatar3")[1] == ["backgrounds > Avatar 3"]


@pytest.mark.parametrize("title", ["", "Flaws\n"])
def test_a_slash_does_not_cut_a_secret_in_two(title):
    (draft,) = read(f"Name: Ada\nLaw 1\n{title}Mentor (GM only): a spy / Real name: Voormas").drafts
    assert [line.gm_only for line in draft.lines] == [True]


def test_secrets_stay_out_of_the_description():
    text = "# Ada\nLaw 1\n## History\nBorn at sea.\n## GM notes\nA spy.\n\n### History\nTurned.\n## Secrets\nIll."
    (draft,) = read(text).drafts
    assert (draft.values["description"], draft.values["gm_notes"]) == (
        "History\nBorn at sea.",
        "A spy.\n\n### History\nTurned.",
    )
    assert [(line.note, line.gm_only) for line in draft.lines] == [("Ill.", True)]


def test_each_guess_is_said():
    reading = read("== Sheet for Ada ==\nStrength ~~2~~ 3\nPaths: Fire 1, Life 3\nGifts of mine: Mind 2")
    assert [str(line) for line in reading.unread] == ["Line 2: 2 (struck through)"]
    assert [(guess.why, guess.correction) for guess in reading.guesses] == [
        ("“Ada” is read as a character's name.", "Ada"),
        ("Line 3: “Life” stands under “Paths”, so it is not read as a trait.", ""),
        ("Line 4: “Mind” stands under “Gifts of mine”, so it is not read as a trait.", ""),
    ]


def test_a_tree_keeps_its_lists_and_a_familiar_gives_no_rating():
    data = {
        "name": "Ada",
        "willpower": {"current": 4, "max": 6},
        "skills": [{"name": "Law", "rating": 2, "specialty": "leases"}],
        "backgrounds": {"avatar": 3},
        "rotes": [{"name": "Hush", "spheres": {"life": 1}}],
        "familiar": {"name": "Puck", "strength": 1},
        "equipment": ["Knife", "Chalk"],
    }
    values, lines = sheet(json.dumps(data))
    assert values == {
        "name": "Ada",
        "current.willpower": 4,
        "value.willpower": 6,
        "value.law": 2,
        "speciality.law": "leases",
        "gear.knife": "carried",
        "gm_notes": "Familiar\nName: Puck\nStrength 1",
    }
    assert lines == [
        "backgrounds > Avatar 3",
        "Rotes > Hush: Spheres: Life: 1",
        "belongings > Chalk",
    ]


def test_an_actor_keeps_its_lists_and_its_emptied_pools():
    items = [
        {"type": "Feature", "name": "Node", "system": {"type": "wod.types.background", "level": "2"}},
        {"type": "Feature", "name": "Shy", "system": {"type": "wod.types.flaw", "level": 1}},
        {"type": "Rote", "name": "Hush", "system": {"life": 1, "mind": 0, "description": "<p>No&nbsp;sound</p>"}},
        {"type": "Melee Weapon", "name": "Knife", "system": {"isequipped": True}},
        {"type": "Advantage", "system": {"id": "paradox", "temporary": 0}},
    ]
    values, lines = sheet(actor(items, quintessence={"temporary": 0}, bio={"nature": "Sage", "background": "At sea"}))
    assert (values["current.quintessence"], values["current.paradox"], values["gear.knife"]) == (0, 0, "readied")
    assert (values["description"], "value.life" in values) == ("At sea", False)
    assert lines == [
        "backgrounds > Node 2",
        "merits-and-flaws > Shy 1: Flaw",
        "Rotes > Hush: Life 1\nNo\xa0sound",
        "identity > Nature: Sage",
    ]


BOMB = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(12))
CHAIN = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        pytest.param(BOMB, "200000 values", id="aliases"),
        pytest.param(BOMB.replace("x", "x" * 100), "at most 5 MB", id="aliases of a long text"),
        pytest.param(CHAIN, "50 levels", id="deep through aliases"),
        pytest.param("name: " + "[" * 60 + "]" * 60, "50 levels", id="deep"),
        ("name: Ada\nspheres:\n  - name: Mind\n rating: 2", "Line 4: this YAML is damaged"),
    ],
)
def test_yaml_is_bounded(text, message):
    assert message in refusal(text)


@pytest.mark.parametrize("text", ["spheres:\n- name: Mind\n  dots: 2", '{"name": null, "mind": 2}'])
def test_a_tree_without_a_name_takes_no_other(text):
    assert "this sheet has no name" in refusal(text)


def test_a_yaml_tag_builds_nothing():
    assert sheet("name: !!python/name:os.sep Ada\nstrength: 3\nmind: 2") == (ADA, [])


def test_a_word_that_yaml_takes_for_a_tag_stays():
    assert sheet("name: Ada\nstrength: 3\nmind: 2\nconcept: !Kung shaman") == (
        ADA,
        ["identity > Concept: !Kung shaman"],
    )


# Each `@` becomes a word found nowhere else, and must come out somewhere.
SHAPES = [
    *("@", "@.", "- @", "  - @ 2", "@ 3", "@ ●●", "@: @", "@: @ 2, @ 1", "@: Time 3, @ 1", "@ (@) 2", "@, @ 2: @"),
    *("# @", "## @", "### @", "[u]@[/u]", "**@**", "@:", "== @ ==", "~~@~~", "[s]@", "[/s] @", "> @", "@\t@", "- @\\"),
    *("| @ | @ |", "| @ | 2 | @ |", "| @ | Rating |", "| 1 | 2 |", "|---|---|", "Law 2 (@)", "Wits 2 @", "Wits: @"),
    *(
        "Name: @",
        "Description: @",
        "GM notes: @",
        "Gear: @, Knife",
        "Rotes: @",
        "Secret: @",
        "Posted by @",
        "@: {a: @}",
    ),
    *(
        "",
        "",
        "Rotes",
        "Backgrounds:",
        "Équipement :",
        "Description",
        "## Secrets",
        "Spheres",
        "History",
        "Name\n@",
        "---",
    ),
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.sampled_from(["Name: Ada\nStamina 2", "# Ada\nStamina 2", "---\nname: Ada\n---", "name: Ada\nstamina: 2"]),
    st.lists(st.sampled_from(SHAPES), max_size=8),
)
def test_every_line_is_read_kept_or_listed(start, shapes):
    pieces = "\n".join([start, *shapes]).split("@")
    marks = [f"zq{chr(97 + index // 26)}{chr(97 + index % 26)}" for index in range(len(pieces) - 1)]
    text = "".join(piece + mark for piece, mark in zip(pieces, [*marks, ""], strict=True))
    # Ratings above several names are refused aloud, since they could be anybody's.
    assume(not start.startswith("#") or sum(shape.startswith("Name") for shape in shapes) < 2)
    reading = read(text)
    shown = repr((reading.drafts, reading.unread, reading.doubts)).lower()
    assert [mark for mark in marks if mark not in shown] == [], text


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ada\nStr 3\nFlaws\n- Cursed (GM only)\n- Shy",
        "Name: Ada\nStr 3\nBackgrounds\n- Mentor 2: a traitor (MJ)\n- Allies 1: a secret society",
        '{"name": "Ada", "str": 3, "merits": [{"name": "Fate", "gm_only": true}, {"name": "Luck", "secret": false}]}',
    ],
)
def test_a_line_that_is_marked_secret_is_for_the_gm_alone(text):
    assert [line.gm_only for line in read(text).drafts[0].lines] == [True, False]


@pytest.mark.parametrize(("title", "guessed"), [("Familiar", {}), ("Raw numbers", {"value.strength": 1})])
def test_a_rating_under_an_unknown_title_is_a_guess_that_the_gm_can_change(title, guessed):
    data, ada = f"Name: Ada\nMind 2\n## {title}\nStrength 1".encode(), {"name": "Ada", "value.mind": 2}

    def rated(corrections):
        (draft,) = read_sheets(data, "sheet", MAGES, Briefing(corrections=corrections)).drafts
        return {name: value for name, value in draft.values.items() if name != "gm_notes"}

    (guess,) = read(data.decode()).guesses
    assert [rated({}), rated({guess.key: ""}), rated({guess.key: "4"})] == [
        ada | guessed,
        ada,
        ada | {"value.strength": 4},
    ]


def test_a_hesitation_is_not_read_and_belongings_may_start_with_their_number():
    found = read("Name: Ada\nMind 2\nFirearms 1 or 2 (ask)\nBelongings\n- 150 euros\n- 9 mm rounds")
    assert [(each.label, each.text) for each in found.doubts] == [("Firearms", "1 or 2 (ask)")]
    assert [(line.name, line.number) for line in found.drafts[0].lines] == [("euros", 150), ("9 mm rounds", None)]


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ada\nStrength ooo\nMind oo",
        "Name: Ada\nLaw Strength ●●● Drive Occult Mind ●● Stealth",
        "Name: Ada\nStrength: 🟥🟥🟥⬜⬜ 3/5\nMind 2",
        "Case file: Ada\n\nStrength 3, Mind 2",
        "# Ada — Keeper of Keys\nStrength 3, Mind 2",
        "Name,Key attributes,Spheres\nAda,Strength 3,Mind 2",
        "# Ada\n| Trait | Dots |\n|-|-|\n| Strength | 3 |\n| Mind | 2 |",
        '{"name": "Ada", "sheet": {"attributes": {"strength": 3}, "points": {"mind": 2}}}',
    ],
)
def test_more_ways_of_writing_a_sheet(text):
    assert sheet(text) == (ADA, [])


def test_a_full_name_shares_its_line():
    assert sheet("Full Name: Ada    Nature: Sage\nStrength 3, Mind 2") == (ADA, ["identity > Nature: Sage"])


@pytest.mark.parametrize("gear", ["Gear: Glock 17, Rope, 50 ft", "Gear:\n- Glock 17\n- Rope, 50 ft"])
def test_a_model_number_and_a_length_stay_with_their_item(gear):
    (draft,) = read(f"Name: Ada\n{gear}").drafts
    assert [(line.name, line.number) for line in draft.lines] == [("Glock 17", None), ("Rope, 50 ft", None)]


def test_the_peers_of_a_name_are_sheets_and_keep_their_secrets_even_with_no_rating():
    names = ["Roche", "Old Tom", "Vesper", "Léa", "Sbire", "Max"]
    figures = ["", "Strength 2\n"] * 3
    parts = (f"### {name}\n{rated}Secret: of {name}\n" for name, rated in zip(names, figures, strict=True))
    drafts = read("# The docks\n" + "".join(parts)).drafts
    assert [(each.name, [line.note for line in each.lines]) for each in drafts] == [(n, [f"of {n}"]) for n in names]


def test_a_sheet_ends_where_its_traits_start_again():
    drafts = read("### Golem\nStr 5, Wits 1\n#### Ferret\nStr 1, Wits 3").drafts
    assert [(each.name, each.values["value.strength"]) for each in drafts] == [("Golem", 5), ("Ferret", 1)]


def test_unknown_headings_inside_a_sheet_are_nobody():
    text = "# Ada\n## Raw Numbers\nStrength 3, Mind 2\n## Early Life\nAt sea.\n## Best Tricks\nMind 1, Life 1"
    assert [each.name for each in read(text).drafts] == ["Ada"]


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ada\nStrength 🟦🟦🟦⬛⬛\nMind ⚫⚫⚪",
        "| Name | Strength | Mind |\n|---|---|\n| Ada | 3 | 2 |",
        "Name: Ada\nStrength ▰▰▰▱▱\nMind 2",
        '{"name": "Ada", "stats": [{"id": "strength", "dots": 3}, {"sphere": "Mind", "level": 2}]}',
        "# Ada\n## Physical attribute\nStrength 3\n## Sphere\nMind 2",
    ],
)
def test_other_dots_keys_and_titles(text):
    assert sheet(text) == (ADA, [])


@pytest.mark.parametrize("signs", ["[x][x][ ]", "🔥🔥🔥", "▲▲△"])
def test_unknown_signs_beside_a_trait_get_a_box(signs):
    assert [(each.label, each.text) for each in read(f"Name: Ada\nMind 2\nWits {signs}").doubts] == [("Wits", signs)]


def test_a_column_that_sorts_the_rows_hides_no_rating():
    text = "# Ada\n| Category | Trait | Dots |\n|-|-|-|\n| Physical | Strength | 3 |\n| Social | Lying | 4 |"
    assert sheet(text) == ({"name": "Ada", "value.strength": 3}, ["Other > Lying 4"])


def test_groups_of_attributes_under_unknown_titles_are_one_sheet():
    text = "# Ada\n## Attributes\n### Brawn\nStrength 3\n### Brains\nWits 2\n## Skills\nLaw 1"
    assert [each.name for each in read(text).drafts] == ["Ada"]


def test_markdown_with_commas_in_its_first_heading_is_no_table():
    assert "No sheet" in refusal("## [Name], [Title]\n### Looks\n- Hair: red, long\n- Eyes: grey, cold")


def test_a_sentence_that_quotes_a_rating_leaves_no_empty_remark():
    text = "Name: Ada\nMind 2\nShe has always hoped that, one day, somebody would teach her more than she knows."
    assert read(text).unread == ()


def test_a_dash_may_be_a_speciality():
    assert sheet("Name,Law,Law (speciality)\nAda,1,-")[0]["speciality.law"] == "-"


@pytest.mark.parametrize(
    ("start", "each"),
    [
        ("# NPCs\n", "## Guard @\nConcept: guard\n"),
        ("", "**Guard @**\nStr 2\n"),
        ("", "- name: Guard @\n  concept: guard\n"),
        ("|Name|Strength|\n|-|-|\n", "|Guard @|2|\n"),
    ],
)
def test_too_many_sheets_are_refused_before_they_are_read(start, each, monkeypatch):
    def cast(count):
        return start + "".join(each.replace("@", f"n{number}") for number in range(count))

    monkeypatch.setattr("campaign.limits.CHARACTERS", 120)
    assert len(read(cast(120)).drafts) == 120
    monkeypatch.delattr("campaign.sheet_files.formats.Outliner")
    assert "120 sheets" in refusal(cast(121))


@pytest.mark.parametrize(("answer", "rated"), [("Strength", "strength"), ("Streetwise", "streetwise"), ("", None)])
def test_an_abbreviation_has_one_box_for_the_whole_file(answer, rated):
    data = "Name,Stre,Mind\nAda,3,2\nBen,2,2"
    (guess,) = read(data).guesses
    ada = read_sheets(data.encode(), "a", MAGES, Briefing(corrections={guess.key: answer})).drafts[0]
    assert guess.correction == "Strength"
    assert ada.values == {"name": "Ada", "value.mind": 2} | ({f"value.{rated}": 3} if rated else {})
    assert list(map(str, ada.lines)) == ([] if rated else ["Stre 3"])


@pytest.mark.parametrize(
    "text", ["NPC,Strength,Mind\nAda,3,2", "|PNJ|Force|Mind|\n|-|-|-|\n|Ada|3|2|", "Enemy;Ada\nStrength;3\nMind;2"]
)
def test_names_under_npc_are_those_of_npcs(text):
    assert sheet(text) == (ADA | {"is_player": False}, [])


@pytest.mark.parametrize("menu", ["Home\n", "Home\nWiki\nCharacters\n\n", "Skip to content\nHome > Cast > Ada\n"])
def test_the_menu_of_a_pasted_page_names_nobody(menu):
    assert sheet(f"{menu}Ada\nStrength 3\nMind 2") == (ADA, [])


@pytest.mark.parametrize("line", ["Name: [Name]", "Name: Put the name of your mage here", "Name: Ada\nStealth: +2"])
def test_a_doubtful_name_or_a_bonus_is_a_guess(line):
    assert [guess.text for guess in read(f"{line}\nMind 2").guesses] == [line.rpartition(": ")[2]]
