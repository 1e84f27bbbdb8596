"""After an import, no phone holds a secret of the file, and each sheet has its own side and its own secrets."""

import json

import pytest
from django.core.management import call_command

from campaign.sheet_files.decoding import decode
from tests.campaign.sheet_files.samples import actor, read
from tests.seated import Phone
from tests.tables import named

A, M = "Name: Ada\nStrength 2\n", "# Ada\nStrength 2\n"


def imported(campaign, tmp_path, text, *options):
    (path := tmp_path / "cast.txt").write_text(text, encoding="utf-8")
    call_command("import_sheets", str(path), "--campaign", campaign.key, *options)


def tree(**more):
    return json.dumps({"name": "Ada", "strength": 2} | more)


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(A + "[b]Notes du MJ[/b]\nTradition : Xanadu", id="identity-label"),
        pytest.param(A + "[b]Notes du MJ[/b]\nTradition : x\nShe serves Xanadu.", id="prose-after-label"),
        pytest.param(A + "Secrets:\nAvatar: Xanadu", id="avatar"),
        pytest.param(A + "Secrets: x\nArete 5\nShe serves Xanadu.", id="prose-after-rating"),
        pytest.param(A + "GM only:\nFlaws\n- Xanadu 3", id="list"),
        pytest.param("Name,Ada\nStrength,2\nWits,2\nGM only,\nDescription,Xanadu", id="csv"),
        pytest.param(tree(history=[{"name": "Debt", "text": "Xanadu", "secret": True}]), id="flag"),
        pytest.param(tree(notes=[{"title": "GM only", "text": "Xanadu"}]), id="title"),
        pytest.param(tree(description=["Tall", "## Secrets", "Xanadu"]), id="array"),
        pytest.param("name: Ada\nstrength: 2\nallies:\n  # GM only\n  - Xanadu", id="yaml-indented"),
        pytest.param(actor([{"type": "Rote", "name": "Hush %% Xanadu %%", "system": {}}]), id="item-name"),
        pytest.param(M + "## Plot hooks\n- She sold her mentor to Xanadu and he does not know", id="no-full-stop"),
        pytest.param(A + "\nPlot\nShe serves Xanadu.", id="bare-title"),
        pytest.param(M + "## Maître du jeu\n- Xanadu", id="maitre-du-jeu"),
        pytest.param(M + "## Game Master only\n- Xanadu", id="game-master"),
        pytest.param(M + "## The twist\n- Xanadu 2\nNature: Xanadu\nGear: Xanadu", id="labels-under-unknown-title"),
        pytest.param(A + "\nThe twist:\nLover: Xanadu\n- Xanadu", id="unknown-title-with-colon"),
        pytest.param(tree(twist={"concept": "Xanadu", "backgrounds": ["Xanadu"]}), id="unknown-key"),
        pytest.param(A + "Law 2 (||Xanadu||)\nConcept: thief ||of\nXanadu||", id="spoiler"),
        pytest.param("Name,Strength,Description\nAda ||Xanadu||,2,Tall ||Xanadu||", id="spoiler-in-cells"),
    ],
)
def test_secret_reaches_no_phone(empty_d10, tmp_path, text):
    imported(empty_d10, tmp_path, text)
    name = empty_d10.characters.get().name
    assert "Xanadu" not in Phone(empty_d10, name).everything()


@pytest.mark.parametrize(
    "text",
    [
        "[b]Name:[/b] Roche\n[b]Player:[/b]\nStrength 2\n\n[b]Name:[/b] Vesper\nStrength 3",
        "Name: Roche\nPlayer:\nStrength 2\n\nName: Vesper\nStrength 3",
        "# Roche\nStrength 2\n## The party\nHe hates them.\n# Vesper\nStrength 3",
    ],
)
def test_npcs_option_puts_nobody_on_the_tv(empty_d10, tmp_path, text):
    imported(empty_d10, tmp_path, text, "--npcs")
    assert named(empty_d10, "Vesper")
    assert "Vesper" not in Phone(empty_d10).everything()


@pytest.mark.parametrize(
    "text", [M + "## Enemies\n- Roche\n# Ben\nStrength 3", "# Roche (NPC)\nStrength 2\n# Ben\nStrength 3"]
)
def test_a_mark_inside_one_sheet_leaves_the_next_hero_a_hero(empty_d10, tmp_path, text):
    imported(empty_d10, tmp_path, "Name: Ben\nStrength 1")
    imported(empty_d10, tmp_path, text)
    assert named(empty_d10, "Ben").is_player


@pytest.mark.parametrize(
    "text",
    [
        "Name: Roche\nPlayer: NPC\nStrength 2",
        "---\nname: Roche\ntags: [npc]\nstrength: 2\n---",
        "Name,Strength\nRoche (NPC ally),2",
    ],
)
def test_other_marks(text):
    assert read(text).drafts[0].values.get("is_player") is False


@pytest.mark.parametrize(
    "text",
    [
        "- name: Ada\n  strength: 2\n# GM only\n- name: Ben\n  strength: 3",
        "name: Ada\nstrength: 2\n# GM only\nplot: x\n---\nname: Ben\nstrength: 3",
        "# Ada\nStrength 2\n# Le Conteur\nStrength 4",
        "# Ada\nStrength 2\n# Dr Jane Roe, MD\nStrength 4",
    ],
)
def test_no_sheet_is_swallowed(text):
    assert len(read(text).drafts) == 2


def test_yaml_secret_stays_with_its_sheet():
    ada, _ = read("name: Ada\nstrength: 2\n# GM only\nplot: Xanadu\n# Next\n---\nname: Ben\nstrength: 3").drafts
    assert "Xanadu" in ada.values.get("gm_notes", "")


@pytest.mark.parametrize(
    ("page", "text"),
    [
        ("cp1252", "Nom;Force;Description\nLéa;2;Doit 50 € à Zoé\n"),
        ("cp1252", "Nom;Force;Description\nAda;2;Doit 50 € à Léa\n"),
        ("cp1252", "Name,Strength,Description\nAda,2,Owes £40\n"),
        ("cp1252", "Nom;Force;Description\nHélène;2;Doit 50 €\nJérôme;3;Prêtre à Lyon\nFrançois;1;Très âgé\n"),
        ("cp1250", "Name,Strength\nJiří Dvořák,2\nKateřina Černá,3\nZdeněk Němec,1\nVěra Svobodová,2\n"),
    ],
)
def test_encoding(page, text):
    assert decode(text.encode(page)) == text


def test_a_title_above_a_hero_who_is_already_here_does_not_change_sides(empty_d10, tmp_path):
    imported(empty_d10, tmp_path, "Name: Ben\nStrength 1")
    imported(empty_d10, tmp_path, "Name,Strength\nNPCs\nBen,3\nRoche,2")
    assert [named(empty_d10, name).is_player for name in ("Ben", "Roche")] == [True, False]


@pytest.mark.parametrize("line", ["Experience spent: Occult 3, Prime 7", "To call it: Spirit 3"])
def test_a_price_or_a_requirement_is_no_rating(line):
    values = read(f"Name: Ada\nChar. 2\n{line}").drafts[0].values
    assert values.pop("gm_notes").replace("\n", ", ") == line
    assert values == {"name": "Ada", "value.charisma": 2}
