"""Which row a note stands for, once it was renamed, moved or copied, or has a namesake."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign.sheets.services import edit_sheet, set_archived
from tests.rolls.vault.vaults import NOTES, bring, exported, import_vault, ratings_of, zipped
from tests.tables import by_gm, named


def test_a_note_sent_again_without_its_folder_updates_what_it_gave(d10):
    bring(d10, {"Scenes/Quay.md": "Rain.", "Places/Mill.md": "Flour."})
    assert set(bring(d10, {"Quay.md": "Snow.", "Mill.md": "Dust."}).values()) == {"changed"}
    assert (d10.scenes.get().gm_text, d10.pages.get(kind="place").text) == ("Snow.", "Dust.")


def test_a_namesake_from_elsewhere_replaces_nothing_unasked_and_no_note_joins_the_party(d10):
    bring(d10, {"A/Read me.md": "One.", "B/Read me.md": "Two."})
    assert [page.text for page in d10.pages.all()] == ["One.", "Two."]
    vault = {"C/Read me.md": "Three.", "NPCs/Bob.md": "A traitor.", "PCs/Zoé.md": "Strength 2"}
    assert bring(d10, vault) == {"C/Read me.md": "contested", "PCs/Zoé.md": "new"}
    assert "traitor" not in named(d10, "Bob").description
    assert not named(d10, "Zoé").is_player


@pytest.mark.parametrize("how", ["a namesake", "the NPC itself"])
def test_an_npcs_note_never_reaches_a_players_sheet(d10, how):
    bring(d10, {"NPCs/Salazar.md": "A convict."})
    key = named(d10, "Salazar").key
    if how == "a namesake":
        set_archived(by_gm(d10), key, True)
        edit_sheet(by_gm(d10), key := named(d10, "Bob").key, {"name": "Salazar"})
    else:
        edit_sheet(by_gm(d10), key, {"name": "Sal", "is_player": True})
    before = d10.characters.get(key=key).description
    assert not any(import_vault(by_gm(d10), {"NPCs/Salazar.md": "A convict."}, replaces=bool))
    vault = {"NPCs/Salazar.md": "A traitor."}
    (cause,) = import_vault(by_gm(d10), vault, replaces=bool).unread
    assert ("who would read it" in cause, d10.characters.get(key=key).description) == (True, before)
    bring(d10, vault, {"NPCs/Salazar.md": "pc"}, replaces=bool)
    assert d10.characters.get(key=key).description == "A traitor."


@pytest.mark.parametrize("is_ticked", [True, False])
def test_a_note_that_was_renamed_and_edited_is_recognised_by_its_text(d10, gm_client, is_ticked):
    bring(d10, NOTES)
    quay, address = d10.scenes.get(title="Le quai"), reverse("import_notes", args=[d10.key])
    edit_sheet(by_gm(d10), named(d10, "Commissaire Roche").key, {"value.wits": 5})
    moves = {"Scènes/Le quai.md": "Scènes/Le port.md", "PNJ/Commissaire Roche.md": "PNJ/Préfet.md"}
    vault = {moves.get(path, path): text for path, text in NOTES.items() if "librairie" not in path}
    vault["Scènes/Le port.md"] += "\nIl pleut sur les quais."
    vault["Scènes/Le toit.md"] = "Une tout autre scène."
    page = LexborHTMLParser(gm_client.post(address, {"files": SimpleUploadedFile("a.zip", zipped(vault))}).text)
    offered = [box.attrs["value"] for box in page.css("[name=rename]")]
    assert sorted(offered) == sorted(moves.values())
    form = {field.attrs["name"]: field.attrs["value"] for field in page.css("#vault-preview [type=hidden]")}
    gm_client.post(address, form | {"confirm": "", "token": "once", "rename": offered * is_ticked})
    port = d10.scenes.get(title="Le port")
    assert (port == quay, d10.scenes.count(), d10.clues.count()) == ((True, 3, 3) if is_ticked else (False, 4, 5))
    assert ("Il pleut" in port.gm_text, port.roles.count()) == (True, 1)
    assert ratings_of(named(d10, "Préfet"))["wits"] == (5 if is_ticked else 3)
    assert set(bring(d10, vault).values()) == {"same"}


def test_a_renamed_note_renames_its_row_and_a_copy_replaces_nothing_unasked(d10):
    bring(d10, NOTES)
    vault, count = exported(d10), (d10.pages.count(), d10.characters.count(), d10.scenes.count())
    assert bring(d10, {"Copy.md": vault["Idées.md"] + b"More."}) == {"Copy.md": "contested"}
    moves = {
        "Idées.md": "Pistes.md",
        "PNJ/Commissaire Roche.md": "PNJ/Préfet.md",
        "Scènes/Le quai.md": "Scènes/Port.md",
    }
    vault = {moves.get(path, path): data for path, data in vault.items()}
    assert {path for path, state in bring(d10, vault).items() if state == "changed"} == set(moves.values())
    assert (d10.pages.count(), d10.characters.count(), d10.scenes.count()) == count
    assert d10.scenes.get(title="Port").roles.get().character == named(d10, "Préfet")
    assert "lumignons" in d10.pages.get(title="Pistes").text
    assert bring(d10, vault | {"Other.md": vault["Pistes.md"]})["Other.md"] == "new"
