"""An import shows no player what the file kept for the GM, and puts no NPC in the party."""

import json

import pytest

from tests.campaign.sheet_files.samples import actor, refusal, xlsx
from tests.campaign.sheet_files.samples import read as read_bytes
from tests.campaign.sheet_files.test_loose_sheets import read, sheet
from tests.campaign.text.test_secrets import PASSAGES


def assert_kept_for_the_gm(text):
    (draft,) = read(text).drafts
    values = dict(draft.values)
    private = repr([values.pop("gm_notes", ""), [line for line in draft.lines if line.gm_only]])
    assert "traitor" not in repr([values, [line for line in draft.lines if not line.gm_only]]).lower()
    assert "traitor" in private.lower()
    assert values["value.strength"] == 2


@pytest.mark.parametrize("passage", PASSAGES)
@pytest.mark.parametrize(
    "holder",
    [
        lambda text: f"# Ada\nStrength 2\n\n## Description\nTall.\n\n{text}",
        lambda text: f"Name: Ada\nStrength 2\nBackgrounds\n- Mentor 2\n\n{text}",
        lambda text: f"---\nname: Ada\nstrength: 2\n---\n{text}",
        lambda text: 'Name,Strength,Description\nAda,2,"{}"'.format(text.replace('"', '""')),
        lambda text: json.dumps({"name": "Ada", "strength": 2, "allies": [{"name": "Roche", "note": text}]}),
        lambda text: actor(background=text),
        lambda text: actor([{"type": "Rote", "name": "Hush", "system": {"description": text}}]),
    ],
    ids=["markdown", "list", "front matter", "cell", "json", "actor", "item"],
)
def test_every_passage_in_every_format(holder, passage):
    assert_kept_for_the_gm(holder(passage))


@pytest.mark.parametrize(
    "text",
    [
        "Name: Ada %% traitor %%\nSecrets: traitor\ntraitor\nOwes: traitor\nStrength 2",
        "Name: Ada\nStrength 2\nBackgrounds\n- Secret allies: Roche 2, traitor 1",
        "Name: Ada\nStrength 2\nSecrets:\nNotes: traitor\nBackground: traitor",
        "Name: Ada\nStrength 2\n## GM notes\nName: Traitor\nA spy.",
        "name: Ada\nstrength: 2\n# GM only\nmentor: traitor",
        "Name,Ada\nStrength,2\nWits,2\nSecrets,\nDebt,traitor",
        "Name: Ada\nStrength 2\n\x1b[1mGM only\x1b[0m\ntraitor",
        "Storyteller: traitor\nName: Ada\nStrength 2",
        "Name: Ada\nStrength 2\nAllies\n- Roche 2: a cop <!-- traitor -->",
        "Name: Ada\nStrength 2\nHistory\n- Secret: traitor",
        "Name: Ada\nStrength 2\nDescription: [quote]Tall.\nSecret: traitor[/quote]",
        "Name: Ada\nStrength 2 | ST only: traitor",
        "# Ada\nStrength 2\n## Plot\nA traitor",
        "# Ada\nStrength 2\n## Plot\n- She is a traitor.\n- Motive: money for the traitor.",
        "# Ada\nStrength 2\n## Plot\nDebts 2\nShe is a traitor.",
        "# Ada\nStrength 2\n## History\nBorn at sea.\n### The truth\nA traitor",
        "# Ada\nStrength 2\n## Allies\n| Who | GM notes |\n|-|-|\n| Roche | traitor |",
        'Name,Strength,Conteur,Plot,Backgrounds\nAda,2,traitor,She is a traitor.,"Allies 2 %% a, traitor %%"',
        '{"nom": "Ada", "force": 2, "secrets_mj": {"la_dette": "traitor", "astuce": 5}}',
        '{"name": "Ada", "strength": 2, "history": [{"text": "traitor", "secret": true}, {"dmNotes": "traitor"}]}',
        "name: Ada\nstrength: 2\nplot: She is a traitor.",
    ],
)
def test_other_ways_of_keeping_a_secret(text):
    assert_kept_for_the_gm(text)


def test_what_stands_around_a_secret_is_still_read():
    text = (
        "Name: Ada\nGM: Léa\nNature: Sage\nFlaws\n- Dark Secret 1: a death\n## Secrets\nA spy\nName: Ben\nLaw 2 %%a%%"
    )
    ada, ben = read(text).drafts
    assert [(line.name, line.number, line.gm_only) for line in ada.lines] == [
        ("Nature", None, False),
        ("Dark Secret", 1, True),
        ("GM", None, True),
        ("Secrets", None, True),
    ]
    assert ben.values == {"name": "Ben", "value.law": 2, "gm_notes": "a"}


def test_a_sheet_that_is_all_secret_is_refused_with_the_cause():
    assert "Line 2: a secret passage starts here" in refusal("\n[spoiler]\nName: Ada\nLaw 2\n[/spoiler]")


def test_a_row_that_is_commented_out_is_no_sheet():
    reading = read("| Name | Law |\n|-|-|\n| Ada | 1 |\n<!-- | Ben | 2 | -->")
    assert ([draft.name for draft in reading.drafts], len(reading.unread)) == (["Ada"], 1)


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(
            xlsx([["Name", "Law"], ["Ada", 1]], [["Name", "Law"], ["Roche", 2]], titles=["PJ", "PNJ de Lyon"]), id="tab"
        ),
        "Name,Law\nAda,1\nGM only\nRoche,2",
        "Name,Law\nAda,1\nNPCs\nRoche,2",
        "Name,Law\nAda,1\n— PNJ —\nLaw,Name\n2,Roche",
        "NPCs\nName,Law\nRoche,2\nPlayers\nAda,1",
        "Name,Type,Law\nAda,PC,1\nRoche,NPC,2",
        ",PJ,PNJ\nNom,Ada,Roche\nDroit,1,2\nForce,1,2",
        "Name,Law\nAda,1\nRoche (NPC),2",
        "Name: Ada\nLaw 1\n\nName: Roche [PNJ]\nLaw 2",
        "Name: Ada\nLaw 1\n\nName: Roche\nType: NPC\nLaw 2",
        "# Party\n## Ada\nLaw 1\n# NPCs\n## Roche\nLaw 2",
        '{"party": [{"name": "Ada", "law": 1}], "npcs": [{"name": "Roche", "law": 2}]}',
        "- name: Ada\n  law: 1\n- name: Roche\n  type: npc\n  law: 2",
    ],
)
def test_marks_of_an_npc(data):
    drafts = read_bytes(data).drafts
    assert {draft.name: draft.values.get("is_player", True) for draft in drafts} == {"Ada": True, "Roche": False}
    assert not any(draft.lines for draft in drafts)


def test_a_label_outweighs_a_mark_and_another_type_is_kept():
    values, lines = sheet("Name,NPC,Type,Law\nNPCs\nAda,no,Mage,1")
    assert (values["is_player"], lines) == (True, ["identity > Type: Mage"])
