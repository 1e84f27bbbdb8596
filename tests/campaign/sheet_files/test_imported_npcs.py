import pytest
from django.core.management import call_command
from django.urls import reverse

CAST = "Nom;PNJ;En scène;Force\nAnna;non;;2\nOgre;oui;;3\nGuard;oui;oui;2\nGhost;oui;non;1"


def in_scene(campaign):
    return set(campaign.characters.filter(in_scene=True).values_list("name", flat=True))


@pytest.mark.parametrize(
    ("choice", "shown"), [({}, {"Anna", "Guard"}), ({"npcs_in_scene": "on"}, {"Anna", "Guard", "Ogre"})]
)
def test_imported_npcs_stay_out_of_the_scene_unless_the_file_or_the_gm_says(gm_client, empty_d10, choice, shown):
    url, fields = reverse("import_sheets", args=[empty_d10.key]), {"text": CAST} | choice
    preview = gm_client.post(url, fields)
    assert preview.text.count("Out of the scene") == 4 - len(shown)
    gm_client.post(url, fields | {"confirm": "", "previewed": preview.context["digest"]})
    assert in_scene(empty_d10) == shown


@pytest.mark.parametrize(("options", "shown"), [([], {"Anna", "Guard"}), (["--in-scene"], {"Anna", "Guard", "Ogre"})])
def test_the_command_line_does_as_the_page_does(empty_d10, tmp_path, options, shown):
    (tmp_path / "cast.csv").write_text(CAST, encoding="utf-8")
    call_command("import_sheets", tmp_path / "cast.csv", "--campaign", empty_d10.key, "--npcs", *options)
    assert in_scene(empty_d10) == shown


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", '{"name": "Roche", "strength": 2, "description": "Tall.", "notes": "He is the killer."}'),
        ("a.yaml", "name: Roche\nstrength: 2\ndescription: Tall.\nnotes:\n- He is the killer."),
        ("a.csv", "Name,Strength,Description,Notes\nRoche,2,Tall.,He is the killer."),
        ("a.md", "# Roche\nStrength 2\n## Description\nTall.\n## Notes\nHe is the killer."),
        ("a.txt", "Name: Roche\nStrength 2\nDescription: Tall.\nNotes: He is the killer."),
    ],
)
def test_notes_add_to_the_gms_since_players_may_be_shown_the_description(empty_d10, tmp_path, name, text):
    for file, content in (("first.txt", "Name: Roche\nGM notes: Mine."), (name, text)):
        (tmp_path / file).write_text(content, encoding="utf-8")
        call_command("import_sheets", tmp_path / file, "--campaign", empty_d10.key, "--npcs")
    roche = empty_d10.characters.get()
    assert (roche.description, roche.gm_notes[:5], "killer" in roche.gm_notes) == ("Tall.", "Mine.", True)
