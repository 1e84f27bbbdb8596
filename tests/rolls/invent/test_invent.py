"""Making up an NPC, a scene, a weapon or armour during play."""

import pytest
from django.urls import reverse
from django.utils import translation

from campaign.sheet_files.formats import read_sheets
from campaign.sheet_files.importing.plans import vocabulary_of
from campaign.sheets.services import edit_sheet
from rolls.combat import prepared
from rolls.play.table import Table
from rolls.rules.forecast.lineup import line_up
from rolls.rules.plans import Recruit
from tests.campaign.forms import filled_in
from tests.rolls.commands.box import preview, reading, run, sides
from tests.rolls.play.script import key_of, refused, state_of
from tests.scenes import prepare_scene
from tests.seated import Phone, amend
from tests.tables import by_gm, named


def size(campaign, line):
    return sides(campaign, line)[0][2]


def test_every_roll_has_the_figure_until_one_of_its_traits_is_set(d10):
    run(d10, "new npc Pharmacist 7d")
    lines = ("pharmacist", "pharmacist @8", "pharmacist per+alertness", "pharmacist str", "pharmacist vs bob str")
    assert [size(d10, line) for line in lines] == [7] * 5
    edit_sheet(by_gm(d10), key_of(d10, "Pharmacist"), {"value.perception": 3, "value.alertness": 1})
    assert [size(d10, line) for line in lines] == [7, 7, 4, 7, 7]


def test_an_invented_npc_fights_with_an_invented_weapon_and_all_is_undone(d20):
    before, gear = state_of(d20), d20.gear.count()
    run(d20, "nouveau pnj vieux Pêcheur c14", "vieux draw boat hook 2d6+1", "vieux porte ciré 2")
    run(d20, "fight thorveld,2x vieux")
    fisher = Table(d20).now.actors[key_of(d20, "Vieux Pêcheur 1")]
    assert (fisher.weapon.names.en, fisher.weapon.dice, fisher.vitality.protection) == ("Boat hook", "2D6+1", 2)
    assert Table(d20).now.fighter(fisher.key).score == 14
    assert run(d20, "vieux1 > thorveld = 14 1 1").for_gm.strikes[0].attack.size == 14
    assert [one.figure for one in line_up(Table(d20).now)[0].state.actors.values()].count(14) == 2
    run(d20, *["undo"] * 5)
    assert (state_of(d20), d20.gear.count()) == (before, gear)


def test_an_invented_scene_is_played_at_once_and_keeps_its_npcs_and_the_next_scene(d10):
    prepare_scene(d10, "Cellar", "Sbire")
    prepare_scene(d10, "Attic")
    run(d10, "scene cellar", "new scene Night pharmacy #2", "new npc Pharmacist")
    assert (Table(d10).scene.title, named(d10, "Sbire").in_scene) == ("Night pharmacy #2", False)
    assert "Night pharmacy" in Phone(d10).get().text
    assert [scene.title for scene in d10.scenes.all()][-3:] == ["Cellar", "Night pharmacy #2", "Attic"]
    run(d10, "scene attic", "scene pharmacy")
    assert named(d10, "Pharmacist").in_scene


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("new npc bob", "already"),
        ("new npc Roche c12", "written 5d"),
        ("new npc Roche 0d", "from 1 to 99"),
        (f"new npc {'x' * 81}", "1 to 80"),
        ("new scene", "1 to 80"),
        ("!new scene Quay", "in secret"),
        ("sbire draw knife 3d6", "already has “Knife”"),
        ("sbire wears apron", "needs a protection"),
        ("sbire wears knife", "already has “Knife”"),
    ],
)
def test_the_preview_refuses_what_cannot_be_made(d10, line, cause):
    with refused(d10, cause):
        reading(d10, line)


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("pharmacist per+alertness", "new npc Pharmacist 5d"),
        ("bob > pharmacist", "new npc Pharmacist 5d"),
        ("scene night pharmacy", "new scene Night pharmacy"),
        ("sbire draw big syringe", "sbire draw Big syringe 1d6"),
        ("sbire draw shotg", "sbire draw Shotgun 2D10"),
    ],
)
def test_an_unknown_name_is_offered_and_never_made_by_enter(d10, gm_client, line, offered):
    assert preview(gm_client, d10, line).context["offer"][1] == offered
    entries = d10.entries.count()
    assert gm_client.post(reverse("command", args=[d10.key]), {"command": line}).status_code == 422
    assert d10.entries.count() == entries
    run(d10, offered)
    assert d10.entries.count() == entries + 1


def test_a_name_is_offered_in_the_language_of_the_gm(d10):
    english = run(d10, "new npc").for_gm.character.name
    with translation.override("fr"):
        french = run(d10, "nouveau pnj 4d").for_gm.character.name
    assert len({english, french, run(d10, "new npc").for_gm.character.name}) == 3
    assert named(d10, french).figure == 4


def test_a_character_whose_name_starts_with_new_still_rolls(d10):
    amend(named(d10, "Bob"), name="Newton")
    assert sides(d10, "new dex")[0][0] == "Newton"
    assert reading(d10, "new npc Roche").verb == "new-npc"


def test_the_sheet_can_be_fleshed_out_and_its_figure_removed(d10, gm_client):
    run(d10, "new npc Roche 6d")
    editor = reverse("edit_character", args=[d10.key, key_of(d10, "Roche")])
    gm_client.post(editor, filled_in(gm_client.get(editor).text) | {"figure": "", "value.strength": 4})
    assert (size(d10, "roche str"), size(d10, "roche wits")) == (4, 1)
    assert gm_client.get(editor).context["form"]["figure"].value() is None


def test_a_later_word_finds_a_name_only_if_nothing_starts_so(d20):
    run(d20, "new npc Gros Léon", "new npc Frère Anselme")
    assert sides(d20, "léon hab")[0][0] == "Gros Léon"
    prepared.prepare(by_gm(d20), "Anselme's flock", [Recruit(key_of(d20, "Pirate"), 2)])
    assert reading(d20, "fight anselme").about["text"] == "Anselme's flock"
    run(d20, "new npc Léonie")
    assert [sides(d20, f"{name} hab")[0][0] for name in ("léon", "anselme")] == ["Léonie", "Frère Anselme"]


@pytest.mark.parametrize("line", ["mère montre", "mère entre", "entre mère", "join mère"])
def test_an_npc_who_is_out_of_the_scene_is_brought_on(d20, line):
    run(d20, "new npc Mère Gwenn")
    edit_sheet(by_gm(d20), key_of(d20, "Mère Gwenn"), {"in_scene": False, "hidden": line != "mère montre"})
    with refused(d20, "cannot be done in secret"):
        run(d20, f"!{line}")
    run(d20, line)
    assert "Mère Gwenn" in [one.name for one in Table(d20).in_view]


@pytest.mark.parametrize(("also", "stays"), [("", False), (",chien", True)])
def test_the_sheet_that_a_mob_came_from_stays_only_if_it_fought(d20, also, stays):
    run(d20, "new npc Chien", f"combat tous,3x chien{also}", "chien1-3 fuient", "fin")
    assert named(d20, "Chien").in_scene == stays


def test_a_card_says_who_has_surrendered(d20, gm_client):
    run(d20, "new npc Gros Léon", "combat tous,léon", "léon se rend")
    assert all("has surrendered" in page.text for page in (gm_client.get(d20.get_absolute_url()), Phone(d20).get()))


def test_a_clue_is_invented_in_the_playing_scene_and_known_to_nobody(d20, gm_client):
    run(d20, "new scene Tavern")
    assert "New clue" in preview(gm_client, d20, "new clue Torn letter").text
    run(d20, "nouvel indice lettre déchirée")
    clue = d20.clues.get(title="Lettre déchirée")
    assert (clue.scene.title, clue.knowledge.count()) == ("Tavern", 0)


def test_the_form_takes_a_vitality(d20, gm_client):
    gm_client.post(reverse("invent_npc", args=[d20.key]), {"name": "Dog", "figure": 10, "vitality": 4})
    assert (named(d20, "Dog").vitality, named(d20, "Dog").max_vitality) == (4, 4)


def test_the_start_of_an_attribute_is_read_in_a_sheet_and_the_preview_says_so(d20):
    found = read_sheets(b"Nom : Ysolde\nPUI 5 / HAB 9", "a.txt", vocabulary_of(Table(d20).catalog, {}))
    assert sorted(value for name, value in found.drafts[0].values.items() if name.startswith("value.")) == [5, 9]
    assert [guess.why for guess in found.guesses] == ["“PUI” is read as Power.", "“HAB” is read as Finesse."]
