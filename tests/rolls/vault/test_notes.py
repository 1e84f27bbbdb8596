import pytest

from tests.pictures import png
from tests.rolls.vault.vaults import bring, exported, import_vault
from tests.tables import by_gm, named


@pytest.mark.parametrize(
    ("lines", "is_kept"),
    [
        ("Arete 4\nSpheres: Entropy 3, Life 3", False),
        ("- **Physical:** Str 3", False),
        ("Weapon: Pistol", False),
        ("Arme : Pistolet", False),
        ("Skills: Melee 3, Juggling 2", True),
        ("Wits 2 or 3", True),
        ("| Trait | Rating |\n|---|---|\n| Wits | 2 |", True),
    ],
)
def test_a_line_that_gives_a_figure_leaves_the_description_and_the_gm_keeps_what_else_it_says(d10, lines, is_kept):
    bring(d10, {"NPCs/Markus.md": f"Mayor, with 3 dogs.\n\n{lines}"})
    markus = named(d10, "Markus")
    assert (markus.description, markus.gm_notes) == ("Mayor, with 3 dogs.", lines * is_kept)


def test_a_weapon_is_read_from_a_note_with_no_rating_or_named_as_unknown(d10):
    plan = import_vault(by_gm(d10), {"NPCs/Guard.md": "Militia.\n\nWeapon: Pistol\nArmour: Barrel"})
    assert list(named(d10, "Guard").carried.values_list("gear__key", "readied")) == [("pistol", True)]
    assert plan.unread == ["NPCs/Guard.md: This campaign has no weapon or armour named “Barrel”."]


@pytest.mark.parametrize("end", ["> > [!gm] His.", ">\n> > [!gm]\n> > His.", "> >[!GM]- His."])
def test_a_callout_that_ends_a_clue_is_its_note_for_the_gm(d10, end):
    vault = {"Scenes/House.md": f"> [!clue] Ring\n> It hums.\n{end}"}
    bring(d10, vault)
    assert list(d10.clues.values_list("text", "gm_note")) == [("It hums.", "His.")]
    assert bring(d10, {path: text.replace("hums", "sings") for path, text in vault.items()}) == {
        "Scenes/House.md": "changed"
    }


def test_an_export_puts_notes_and_pictures_back_where_they_were(d10):
    vault = {
        "Act/Scenes/House.md": "![[estate.png]]",
        "Act/NPCs/Beasts/Hound.md": "Big.",
        "Act/Clues/Letter.md": "Dear you.",
        "Act/Maps/Estate.md": '---\npicture: "[[estate.png]]"\n---',
        "Act/estate.png": png(),
        "Read me.md": "Hello.",
    }
    bring(d10, vault)
    out = exported(d10)
    assert {path for path in out if not path.startswith(("PCs/", "NPCs/", "Journal/"))} == vault.keys()
    assert b'picture: "[[Act/estate.png]]"' in out["Act/Maps/Estate.md"]
    assert set(bring(d10, out).values()) == {"same"}
