import pytest

from tests.campaign.sheet_files.samples import actor, read, refusal, unread, values

MAGE = {
    "name": "Maël",
    **dict.fromkeys(("value.strength", "value.dexterity", "value.stamina"), 2),
    "value.crafts": 3,
    "speciality.crafts": "forge",
    "value.mind": 1,
    "entelechie": 2,
    "value.willpower": 6,
    "current.willpower": 4,
    "vitality": 10,
    "max_vitality": 10,
}
CRAFT = {"value": 3, "speciality": "forge"}
WILLPOWER = {"permanent": 6, "temporary": 4}


@pytest.mark.parametrize(
    "abilities", [{"craft": CRAFT}, {"skill": {"craft": CRAFT}, "talent": {"craft": {"value": 0}}}]
)
def test_the_older_layout(abilities):
    advantages = {"arete": {"permanent": 2}, "willpower": WILLPOWER}
    assert values(actor(abilities=abilities, spheres={"mind": {"value": 1}}, advantages=advantages)) == [MAGE]


@pytest.mark.parametrize("wrapping", ["```json\n%s\n```\n", "// exported today\n%s"])
def test_an_actor_pasted_from_a_chat_is_still_an_actor(wrapping):
    assert values(wrapping % actor()) == values(actor())
    assert "Line 2: this JSON is damaged" in refusal(wrapping % '{"name": Ada}')


def test_the_pc_layout_goes_by_key_and_lists_the_rest():
    data = actor(
        [
            {"type": "Ability", "name": "Droit", "system": {"id": "craft", **CRAFT}},
            {"type": "Sphere", "system": {"id": "mind", "value": 1}},
            {"type": "Advantage", "system": {"id": "arete", "permanent": 2}},
            {"type": "Advantage", "system": {"id": "willpower", **WILLPOWER}},
            {"type": "Ability", "system": {"id": "intuition", "value": 2}},
            {"type": "Rote", "name": "Pas de côté"},
            {"type": "Experience", "name": "Séance 3"},
        ]
    )
    assert values(data) == [MAGE]
    assert [str(line) for line in read(data).drafts[0].lines] == ["intuition (Foundry) 2", "Pas de côté"]
    assert unread(data) == ["Maël, items[6]: Séance 3 (Experience)"]


@pytest.mark.parametrize(("lethal", "vitality"), [(1, 8), (5, 2), (6, 0)])
def test_wounds_keep_their_share(lethal, vitality):
    reading = read(actor(health={"damage": {"bashing": 1, "lethal": lethal}}))
    assert reading.drafts[0].values["vitality"] == vitality
    assert f"vitality {vitality}/10" in reading.remarks[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("{}", "not an actor"),
        ('{"name": "Elf", "system": {"attributes": {"hp": {"value": 7}}}}', "not an actor"),
        ('{"paravent": "campaign"}', "“Import a campaign” on the home page"),
        ('{"name": "Ada",\n', "Line 2: this JSON is damaged"),
        ('{"name": "Ada", "name": "Ben"}', "two values for “name”"),
        pytest.param("[" * 100_000, "50 levels", id="very deep"),
        pytest.param("[" * 60 + "]" * 60, "50 levels", id="deep"),
        pytest.param(actor(abilities={"law": {"value": 9}}), "system.abilities.law: law goes from 0 to 5", id="range"),
        pytest.param(actor(health={"damage": {"lethal": 8}}), "8 wounds", id="wounds"),
    ],
)
def test_other_json_is_refused(data, message):
    assert message in refusal(data)


def test_an_older_mage():
    def trait(name, kind, value):
        return {"type": "Trait", "name": name, "system": {"type": f"wod.types.{kind}", "value": value}}

    data = actor(
        [trait("Law", "knowledgesecondability", 3), trait("Dynamic", "resonance", 2), trait("Quiet", "othertraits", 1)],
        abilities={"law": {"value": 0}},
        advantages={"quintessence": {"permanent": 0, "temporary": 0}},
        quintessence={"permanent": 0, "temporary": 4},
        affiliation="custom",
        custom={"affiliation": "The Weavers", "sect": ""},
        sect="wod.bio.mage.hermes",
        affinity="wod.spheres.forces",
        focus={"paradigm": "<p>All that exists is a number.</p>", "practice": ""},
        background="<p>Taught by @UUID[Actor.a1B2]{Porthos}.</p>",
    )
    (draft,) = read(data).drafts
    wanted = {"current.quintessence": 4, "value.law": 3, "description": "Taught by Porthos."}
    assert wanted.items() <= draft.values.items()
    assert list(map(str, draft.lines)) == [
        "Dynamic 2",
        "Quiet 1",
        "Affiliation: The Weavers",
        "Sect: Order of Hermes",
        "Affinity: Forces",
        "Paradigm: All that exists is a number.",
    ]
