import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign.codex.conclusions import clues_of
from campaign.journal.undo import undo
from campaign.sheets.services import edit_sheet
from rolls.invent.services import note_on_character
from tests.rolls.commands.box import run
from tests.rolls.vault.vaults import bring, zipped
from tests.tables import by_gm, named

BRIDES = "> [!clue] Three brides\n> Every bride died within a year.\n\n"
LETTER = "> [!clue] Letter\n> Join us.\n\n"
ESTATE = {
    "Scenes/Archive.md": f"Dust and ledgers, from floor to roof.\n\n{BRIDES}",
    "Scenes/Crypt.md": LETTER,
    "Maps/Estate.md": "> [!room] Hall\n> 5,5 48,5 48,48",
    "Conclusions/Guilt.md": "[[Three brides]] [[Crypt#Letter]]",
}


def previewed(client, campaign, vault):
    sent = {"files": SimpleUploadedFile("a.zip", zipped(vault))}
    return LexborHTMLParser(client.post(reverse("import_notes", args=[campaign.key]), sent).text)


def texts(page, selector):
    return [each.text() for each in page.css(selector)]


@pytest.mark.parametrize("is_ticked", [True, False])
def test_a_clue_or_a_room_that_was_renamed_or_moved_stays_itself_if_the_gm_says_so(d10, gm_client, is_ticked):
    bring(d10, ESTATE)
    run(d10, "clue brides > bob")
    keys = list(d10.clues.values_list("key", flat=True))
    later = ESTATE | {"Scenes/Crypt.md": "Empty.", "Maps/Estate.md": ESTATE["Maps/Estate.md"].replace("Hall", "Nave")}
    later["Scenes/Library.md"] = later.pop("Scenes/Archive.md").replace("Three", "Four") + LETTER
    page = previewed(gm_client, d10, later)
    assert texts(page, "[name=rename] + span") == [
        "Archive → Library",
        "Three brides → Four brides Players know it, and will read the change.",
        "Crypt › Letter → Library › Letter",
        "Hall → Nave",
    ]
    form = {field.attrs["name"]: field.attrs["value"] for field in page.css("#vault-preview [type=hidden]")}
    ticks = [box.attrs["value"] for box in page.css("[name=rename]")] * is_ticked
    gm_client.post(reverse("import_notes", args=[d10.key]), form | {"confirm": "", "token": "once", "rename": ticks})
    assert (d10.clues.count(), d10.rooms.count()) == ((2, 1) if is_ticked else (4, 2))
    assert [clue.title for clue in d10.scenes.get(title="Library").clues.all()] == ["Four brides", "Letter"]
    assert d10.clues.get(title="Four brides").knowledge.exists() == is_ticked
    assert list(clues_of(d10, [d10.pages.get(title="Guilt").key]).values()) == [keys]
    assert set(bring(d10, later).values()) == {"same"}
    undo(by_gm(d10), d10.entries.latest("pk").key)
    assert list(d10.clues.values_list("scene__title", "title")) == [("Archive", "Three brides"), ("Crypt", "Letter")]


def test_what_the_gm_noted_at_the_table_outlasts_changes_to_the_note(d10):
    bring(d10, {"NPCs/Esme.md": "Old."})
    note_on_character(by_gm(d10), named(d10, "Esme").key, "Owes Bob.")
    for secret in ("A witch.", "A seer."):
        assert bring(d10, {"NPCs/Esme.md": f"Old. %%{secret}%%"}) == {"NPCs/Esme.md": "changed"}
        assert named(d10, "Esme").gm_notes == f"{secret}\n\nOwes Bob."


def test_the_preview_shows_what_a_tick_would_replace_and_folds_what_has_not_changed(d10, gm_client):
    vault = {"Lore/Mill.md": "Flour.", "NPCs/Abe.md": "Tall.", "NPCs/Esme.md": "Old.\nKind.\n\nWits 2"}
    bring(d10, vault)
    edit_sheet(by_gm(d10), named(d10, "Esme").key, {"description": "Old.\nSly.", "value.wits": 4})
    page = previewed(gm_client, d10, vault | {"NPCs/Esme.md": "Old.\nCruel.\n\nWits 3"})
    assert texts(page, ".difference > *") == ["− Sly.", "− Wits 4", "+ Cruel.", "+ Wits 3"]
    assert texts(page, "details:has(.whole) summary") == ["NPCs/ 2", "Lore/ 1 · no change"]
    assert [each.attrs["data-note"] for each in page.css("[open] li[data-note]")] == ["NPCs/Esme.md", "NPCs/Abe.md"]
