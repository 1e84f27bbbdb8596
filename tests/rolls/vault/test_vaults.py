import json
import re
import unicodedata
from dataclasses import replace
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.forms import model_to_dict
from django.urls import reverse
from django.utils import translation
from selectolax.lexbor import LexborHTMLParser

from campaign import journal, limits
from campaign.codex import services as pages
from campaign.codex.drawing import draw
from campaign.codex.viewers import Viewer
from campaign.journal import AlreadyDone
from campaign.journal.as_text import lines_of
from campaign.journal.recorder import Interrupted
from campaign.journal.revisions import Revision
from campaign.journal.undo import undo
from campaign.models import Page
from campaign.sheets.new_campaign import found_campaign
from campaign.sheets.services import edit_sheet, set_archived
from campaign.text.markdown import plain
from rolls.campaign_file.steps import finish
from rolls.clues.services import delete_clue, save_clue
from rolls.demo.services import add_demos
from rolls.house_rules.services import change_settings
from rolls.vault.services import importing, planning
from rolls.vault.shapes.kinds import KINDS
from tests.pictures import png
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.commands.box import run, sides
from tests.rolls.vault.vaults import MURDER, NOTES, bring, exported, files_of, import_vault, ratings_of, written, zipped
from tests.scenes import prepare_scene
from tests.seated import Phone
from tests.tables import by_gm, named, save_line


def import_notes(path, campaign, *options):
    call_command("import_notes", path, "--campaign", campaign.key, "--json", *options, stdout=(output := StringIO()))
    return json.loads(output.getvalue())


def edit_page(campaign, title, /, **fields):
    pages.save_page(by_gm(campaign), Revision(fields), campaign.pages.get(title=title).key)


@pytest.mark.both_databases
@pytest.mark.parametrize("form", ["folder", "zip"])
def test_a_vault_comes_in_unseen_and_one_undo_takes_it_back(d10, tmp_path, form):
    path = written(MURDER, tmp_path / "Lyon")
    if form == "zip":
        as_on_a_mac = {unicodedata.normalize("NFD", f"Lyon/{name}"): text for name, text in MURDER.items()}
        (path := tmp_path / "lyon.zip").write_bytes(zipped(as_on_a_mac | {"__MACOSX/Lyon/._Idées.md": b"\0\5"}))
    phone = Phone(d10, "Bob")
    seen, characters = phone.everything(), d10.characters.count()

    report = import_notes(path, d10, "--dry-run")
    assert not any((d10.entries.all(), d10.pictures.all()))
    assert import_notes(path, d10) == report == import_notes(path, d10)
    assert report == {
        "pages": [
            {"title": "Idées", "kind": "other"},
            {"title": "La Navette a tué", "kind": "conclusion"},
            {"title": "La Navette", "kind": "group"},
            {"title": "Quai Saint-Vincent", "kind": "place"},
        ],
        "scenes": [
            {"title": "Le quai", "clues": ["Soie rouge", "Poumons secs"]},
            {"title": "La librairie", "clues": ["Le registre (déchiré)"]},
        ],
        "characters": ["Commissaire Roche"],
        "dangling": ["Odile"],
        "unread": [],
    }
    roche, (quay, _) = named(d10, "Commissaire Roche"), d10.scenes.all()
    assert ratings_of(roche) == {"strength": 3, "wits": 3, "intimidation": 2}
    assert (roche.is_player, roche.in_scene, roche.shows_description) == (False, False, False)
    assert roche.description == "Il doit de **l'argent** à tout le monde."
    assert roche.gm_notes == "[[La Navette]] paie ses dettes."
    assert (quay.title, quay.players_text) == ("Le quai", "La Saône rend un corps.")
    assert quay.gm_text == "[[Commissaire Roche|Le commissaire]] garde le [[quai saint-vincent]]."
    assert (quay.roles.get().character, quay.picture.width) == (roche, 48)
    assert list(quay.clues.values_list("first_trait__key", "second_trait__key", "difficulty", "needed")) == [
        ("perception", "investigation", None, 1),
        ("intelligence", "medicine", 7, 3),
    ]
    assert d10.pages.get(kind="conclusion").needs == 2
    assert "<img" in draw(d10.pages.get(kind="place").text, Viewer.gm(d10))
    ideas = d10.pages.get(title="Idées").text
    assert ("{{date}}" in draw(ideas, Viewer.gm(d10)), "{{date}}" in draw(ideas, Viewer(d10))) == (True, False)
    assert phone.everything() == seen

    undo(by_gm(d10), d10.entries.get().key)
    assert d10.characters.count() == characters
    assert not any(rows.exists() for rows in (d10.pages, d10.scenes, d10.clues, d10.attachments))


def test_importing_again_follows_the_vault_and_asks_before_replacing_an_edit(d10, gm):
    bring(d10, NOTES)
    edit_page(d10, "Idées", text="Mine.")
    edit_page(d10, "La Navette", title="The Shuttle")
    edit_sheet(by_gm(d10), named(d10, "Commissaire Roche").key, {"value.wits": 5})
    delete_clue(by_gm(d10), d10.clues.get(title="Soie rouge").key)
    entries = d10.entries.count()
    assert set(bring(d10, NOTES).values()) == {"same"}
    assert d10.entries.count() == entries

    edits = {"lumignons": "bougies", "amicale": "ligue", "Force 3": "Force 4", "pas noyé": "pas pendu", "r: 1": "r: 3"}
    later = dict(NOTES)
    for old, new in edits.items():
        later |= {path: text.replace(old, new) for path, text in later.items() if path.endswith(".md")}
    # What an import remembers goes with the campaign's file.
    for campaign in (round_trip(d10, gm), d10):
        assert {path: state for path, state in bring(campaign, later).items() if state != "same"} == {
            "Idées.md": "contested",
            "La Navette.md": "changed",
            "PNJ/Commissaire Roche.md": "changed",
            "Scènes/Le quai.md": "changed",
        }
    assert d10.pages.get(title="Idées").text == "Mine."
    assert "ligue" in d10.pages.get(title="The Shuttle").text
    assert ratings_of(named(d10, "Commissaire Roche")) == {"strength": 4, "wits": 5, "intimidation": 2}
    assert [scene.title for scene in d10.scenes.all()] == ["La librairie", "Le quai"]
    assert "pas pendu" in d10.scenes.last().clues.get().text

    assert bring(d10, later, replaces=lambda path: path == "Idées.md")["Idées.md"] == "contested"
    assert "bougies" in d10.pages.get(title="Idées").text
    undo(by_gm(d10), d10.entries.latest("pk").key)
    assert bring(d10, later)["Idées.md"] == "contested"
    assert d10.pages.get(title="Idées").text == "Mine."


TALES = {f"Lore/Tale {number}.md": f"See [[Tale {number + 1}]]. {'Rain. ' * 1000}" for number in range(60)}


def half_imported(author, vault, is_half, **options):
    steps = importing(author, files_of(vault), **options)
    while not is_half():
        next(steps)
    return steps


@pytest.mark.both_databases
def test_a_long_vault_comes_in_steps_under_one_entry_while_play_goes_on(d10):
    long = "Fog. " * 1900
    vault = {"Maps/City.md": "> [!room] Inn\n> 10,10 40,10 40,30\n> page: [[Tale 59]]", **TALES}
    vault |= {f"NPCs/Extra {n}.md": f"Strength 3\n\n{long}" for n in range(10)}
    vault |= {f"Scenes/Act {n}.md": f"---\norder: {10 - n}\nnpcs: [Extra {n}]\n---\n{long}" for n in range(10)}
    author, characters = replace(by_gm(d10), token="once"), d10.characters.count()
    steps = half_imported(author, vault, d10.scenes.exists)
    assert 0 < d10.scenes.count() < 10
    run(d10, "bob -1")
    finish(steps)
    entry = d10.entries.get(kind="vault")
    assert (entry.for_gm.created, len(entry.for_gm.seen)) == (81, 81)
    assert "not finished" not in str(lines_of(entry.for_gm))
    assert [scene.roles.get().character.name for scene in d10.scenes.all()] == [f"Extra {9 - n}" for n in range(10)]
    assert d10.pages.get(kind="map").rooms.get().about.title == "Tale 59"
    assert set(bring(d10, vault).values()) == {"same"}
    with pytest.raises(AlreadyDone):
        import_vault(author, vault)
    undo(by_gm(d10), entry.key)
    assert (d10.pages.count(), d10.scenes.count(), d10.characters.count()) == (0, 0, characters)


@pytest.mark.both_databases
@pytest.mark.parametrize("meanwhile", ["a crash", "an undo", "an edit", "the same import", "a limit"])
def test_an_import_that_stops_midway_says_what_came_in_and_the_next_brings_the_rest(d10, monkeypatch, meanwhile):
    author = replace(by_gm(d10), token="once")
    vault = TALES | {"Lore/Guilt.md": "---\ntype: conclusion\n---\nHe did it."}
    steps = half_imported(author, vault, lambda: d10.pages.count() > 20)
    entry, count = d10.entries.get(), d10.pages.count()
    {
        "a crash": steps.close,
        "an undo": lambda: undo(by_gm(d10), entry.key),
        "an edit": lambda: pages.add_page(by_gm(d10), "Tale 59"),
        "the same import": lambda: bring(d10, vault),
        "a limit": lambda: monkeypatch.setattr(limits, "CONCLUSIONS", 0),
    }[meanwhile]()
    if meanwhile != "a crash":
        with pytest.raises(Interrupted, match=r"stopped midway\. (Something was edited|A campaign holds at most)"):
            finish(steps)
    monkeypatch.undo()
    count = d10.pages.count() if meanwhile == "a limit" else count
    facts = d10.entries.get(pk=entry.pk).for_gm
    assert facts.created == len(facts.seen) == count < len(vault)
    assert "not finished" in str(lines_of(facts))
    if meanwhile == "a crash":
        undo(by_gm(d10), entry.key)
        assert not d10.pages.exists()
    assert import_vault(author, vault, replaces=bool).unread == []
    assert sorted(d10.pages.values_list("text", flat=True)) == sorted(["He did it.", *map(str.strip, TALES.values())])


def test_a_later_step_overwrites_no_edit(d10):
    bring(d10, TALES)
    later = {path: text.replace("Rain", "Snow") for path, text in TALES.items()}
    steps = half_imported(by_gm(d10), later, d10.pages.filter(text__contains="Snow").exists)
    edit_page(d10, "Tale 59", text="Mine.")
    with pytest.raises(Interrupted):
        finish(steps)
    assert bring(d10, later)["Tale 59.md"] == "contested"
    assert list(d10.pages.exclude(text__contains="Snow").values_list("text", flat=True)) == ["Mine."]


def test_saved_spells_go_out_and_come_in(d10, gm):
    bob, twin = named(d10, "Bob"), found_campaign(gm, "Twin", "d10")
    bolt = {"spheres": {"prime": 2, "forces": 3}, "manner": "vulgar", "effect": "wound", "dice": "2D6", "difficulty": 7}
    with journal.unrecorded():
        bob.spells.create(name="Bolt", note="Loud.\n\nneeded: none", per_success=True, **bolt)
        bob.spells.create(name="Hunch", note="needed: 3")

    def spells(campaign):
        return [model_to_dict(spell, exclude=("id", "character")) for spell in named(campaign, "Bob").spells.all()]

    vault = exported(d10)
    assert import_vault(by_gm(twin), vault).unread == []
    assert spells(twin) == spells(d10)
    edited = vault["PCs/Bob.md"].replace(b"2D6", b"3D6") + b"\n> [!saved-spell] Odd\n> Forces: many"
    assert "Odd: A sphere's level" in import_vault(by_gm(twin), {"PCs/Bob.md": edited}).unread[-1]
    assert [spell["dice"] for spell in spells(twin)] == ["3D6", ""]
    undo(by_gm(twin), twin.entries.latest("pk").key)
    assert spells(twin) == spells(d10)


def test_a_french_export_names_its_own_folders_in_french(d10):
    bring(d10, {"Scenes/Quai.md": '---\npicture: "[[quai.png]]"\n---', "quai.png": png()})
    prepare_scene(d10, "Toit")
    with translation.override("fr"):
        assert {path.partition("/")[0] for path in exported(d10)} == {
            "Images",
            "Journal",
            "PJ",
            "PNJ",
            "Scenes",
            "Scènes",
        }


def test_an_export_names_files_in_its_links_as_obsidian_needs(d10):
    bring(d10, NOTES | {"All.md": "[[Roche]] [[PNJ/Commissaire Roche#Debts|he]] [[idees]] [[soie rouge]] [[le quai]]"})
    vault = exported(d10)
    assert vault["All.md"].decode().splitlines()[-1] == (
        "[[Commissaire Roche|Roche]] [[Commissaire Roche#Debts|he]] [[Idées|idees]] "
        "[[Le quai#Soie rouge|soie rouge]] [[le quai]]"
    )
    assert set(bring(d10, vault).values()) == {"same"}


def test_health_levels_go_out_and_come_in(d10, gm):
    twin = found_campaign(gm, "Twin", "d10")
    for campaign in (d10, twin):
        change_settings(by_gm(campaign), {"wounds": "levels"})
    edit_sheet(by_gm(d10), named(d10, "Bob").key, {"vitality": 4, "bashing": 1, "aggravated": 1, "soaks": "all"})
    assert import_vault(by_gm(twin), exported(d10)).unread == []
    bob = named(twin, "Bob")
    assert (bob.vitality, bob.bashing, bob.aggravated, bob.soaks) == (4, 1, 1, "all")


def test_gear_is_read_from_a_section_with_no_figure(d20):
    weapon = d20.gear.filter(kind="weapon").last()
    story = "## Past\n- sailed far\n- came back"
    bring(d20, {"NPCs/Ogre.md": f"{story}\n## Figures\nPower: 5\n## Weapons\n- {weapon.name}"})
    ogre = named(d20, "Ogre")
    assert (ogre.carried.get().gear, ratings_of(ogre), story in ogre.description) == (weapon, {"power": 5}, True)


def test_every_kind_of_page_can_be_a_note():
    assert set(Page.Kind.values) <= KINDS.keys()


def test_a_picture_or_a_note_may_be_named_from_the_root_of_the_vault(d10):
    text = "![house](/src/assets/House.png) [the inn](/src/Inn.md) ![far](//example.org/House.png)"
    vault = {"src/City.md": text, "src/Inn.md": "Ale.", "src/assets/House.png": png(), "src/a/House.png": b"no"}
    assert import_vault(by_gm(d10), vault).unread == []
    drawn = draw(d10.pages.get(title="City").text, Viewer.gm(d10))
    assert (drawn.count("<img"), d10.pages.get(title="Inn").key in drawn) == (1, True)


def test_the_preview_gives_a_note_one_line_of_problems_and_folds_those_of_unchanged_notes(d10, gm_client):
    vault = {"NPCs/Ogre.md": "Strength: d4\nWits: d6\nBrawl: d8\nStamina: 2", "Binary.md": b"\0\1\xff"}
    for is_new in (True, False):
        sent = {"files": SimpleUploadedFile("a.zip", zipped(vault))}
        page = LexborHTMLParser(gm_client.post(reverse("import_notes", args=[d10.key]), sent).text)
        (line,) = page.css("#vault-partial .remarks summary")
        assert re.fullmatch(r"NPCs/Ogre.md .*“d4”\. \+2", line.text())
        assert ("open" in page.css_first("#vault-partial").attrs) == is_new
        assert [each.text() for each in page.css("ul.remarks b")] == ["Binary.md"]
        bring(d10, vault)


def test_a_bad_note_is_listed_with_its_cause_and_the_rest_comes_in(d10, monkeypatch):
    monkeypatch.setattr(limits, "NOTE_FILE_MB", 1)
    scene = "---\nnpcs: [Nobody]\n---\n> [!clue] Ash (Wits + Juggling, 2)\n\n> [!clue] Oil (Wits @40)"
    plan = import_vault(
        by_gm(d10),
        {
            "Binary.md": b"\x89PNG\0\0\xff\1\2",
            "Heavy.md": "x" * 2**21,
            "Long.md": "x" * (limits.PAGE_TEXT + 1),
            "Needs.md": "---\ntype: conclusion\nneeds: many\n---",
            "Old.md": "Éloïse à l'été".encode("cp1252"),
            "NPCs/Ogre.md": "Strength 18, Wits 2",
            "Scenes/Fire.md": f"{scene}\n\n![[a.gif]] ![[b.png]]",
            "a.gif": b"GIF89a",
        },
    )
    causes = [
        "Binary.md: This file is damaged, or is not text",
        "Heavy.md: This file weighs more than 1 MB",
        "Long.md: Text: This is longer than 200000",
        "NPCs/Ogre.md: .*Strength",
        "Needs.md: Clues needed: .*many",
        "Fire.md: Ash .*“Juggling”",
        "Fire.md: Oil .*difficulty goes from",
        "Fire.md: No NPC is named “Nobody”",
        "Fire.md: a.gif: This file is not a JPEG",
        "Fire.md: b.png: This picture is not in the vault",
    ]
    assert len(plan.unread) == len(causes), plan.unread
    assert [line for line, cause in zip(plan.unread, causes, strict=True) if not re.search(cause, line)] == []
    assert d10.pages.get().text == "Éloïse à l'été"
    assert (ratings_of(named(d10, "Ogre")), named(d10, "Ogre").gm_notes) == ({"wits": 2}, "Strength 18, Wits 2")
    assert list(d10.clues.values_list("title", "first_trait")) == [("Ash", None), ("Oil", None)]


def test_only_what_stands_in_the_open_is_read_aloud_or_made_a_clue(d10):
    note = (
        "> [!read-aloud]\n> Rain.\n\n```\n> [!clue] In code\n```\n\n%%\n> [!clue] Dropped\n%%\n\n"
        "## Secrets\n> [!read-aloud]\n> If they guess.\n\n> [!clue] The secret door\n> ![[door.png]]\n> Oak."
    )
    bring(d10, {"Scenes/Hall.md": note, "door.png": png()})
    assert d10.scenes.get().players_text == "Rain."
    assert [(clue.title, clue.text, bool(clue.picture)) for clue in d10.clues.all()] == [
        ("The secret door", "Oak.", True)
    ]


def test_a_comment_in_a_title_stays_a_secret(d10):
    plot = "## Mill %%haunted%%\nFlour.\n## Inn <!-- a\nfront -->\nAle."
    hall = "> [!clue] Dust %%ashes%% (Perception, 1)\n> Grey."
    bring(d10, {"Plot.md": plot, "Scenes/Hall.md": hall}, {"Plot.md": "split"})
    rows = [*d10.pages.all(), d10.clues.get(needed=1)]
    assert [(row.title, plain(row.text)) for row in rows] == [("Mill", "Flour."), ("Inn", "Ale."), ("Dust", "Grey.")]
    assert all(word in row.text for word, row in zip(("haunted", "front", "ashes"), rows, strict=True))


def test_importing_again_does_not_bring_back_what_was_removed_here(d10):
    vault = {"NPCs/Zed.md": "A man.", "Mill.md": "Flour.", "Inn.md": "Ale."}
    bring(d10, vault)
    set_archived(by_gm(d10), d10.characters.get(name="Zed").key, True)
    pages.delete_page(by_gm(d10), d10.pages.get(title="Mill").key)
    pages.save_page(by_gm(d10), Revision({"text": ""}), d10.pages.get(title="Inn").key)
    assert bring(d10, vault) == {"Inn.md": "same"}
    assert ["deleted or archived" in line for line in finish(planning(d10, files_of(vault))).unread] == [True, True]
    assert bring(d10, vault | {"Mill.md": "Oats.", "Inn.md": "Wine."}) == {"Mill.md": "new", "Inn.md": "contested"}


def test_a_long_file_splits_at_its_headings_and_choices_are_remembered(d10):
    text = "# Plot\nA start.\n## Scenes\n### Quay\nRain.\n### Attic\nDust.\n"
    text += "## Mill\nFlour.\n## Secrets\nBones.\n## Inn\nAle."
    vault, choices = {"Plot.md": text}, {"Plot.md": "split", "Plot/Mill.md": "place", "Plot/Inn.md": "skip"}
    assert finish(planning(d10, files_of(vault))).vault.listed["Plot.md"].can_split
    bring(d10, vault, choices)
    assert [scene.title for scene in d10.scenes.all()] == ["Quay", "Attic"]
    assert list(d10.pages.values_list("title", "kind", "text")) == [
        ("Plot", "other", "# Plot\nA start."),
        ("Mill", "place", "Flour.\n## Secrets\nBones."),
    ]
    assert set(bring(d10, vault).values()) == {"same"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: zipped({"a.md": "", "../b.md": ""}), "leads out"),
        (lambda: zipped({"C:\\b.md": ""}), "leads out"),
        (lambda: zipped({"/etc/b.md": ""}), "leads out"),
        (lambda: zipped({"a.md": "0" * 2**21}), "Unpacked, a vault weighs at most 1 MB"),
        (lambda: zipped(dict.fromkeys("abcdefghij", "")), "at most 8 files"),
        (lambda: zipped(dict.fromkeys(map(str, range(17)), "")), "at most 8 files"),
        (lambda: zipped({"a.md": "text"})[:-9], "damaged or cut short"),
        (lambda: zipped({"a.txt": "text"}), "No note was found"),
    ],
)
def test_a_bad_zip_is_refused_whole(d10, tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(limits, "UNPACKED_VAULT_MB", 1)
    monkeypatch.setattr(limits, "VAULT_FILES", 8)
    (tmp_path / "vault.zip").write_bytes(content())
    with pytest.raises(CommandError, match=cause):
        import_notes(tmp_path / "vault.zip", d10)
    assert not d10.entries.exists()


def _unsigned(vault):
    signature = re.compile(rb"paravent: .*\n")
    return {path: signature.sub(b"", data) for path, data in vault.items() if not path.startswith("Journal/")}


@pytest.mark.parametrize(("system", "language"), [("d10", "fr"), ("d20", "en")])
def test_out_and_in_again_changes_nothing(gm, tmp_path, system, language):
    with translation.override(language):
        campaign = add_demos(gm)[system]
        author, hero = by_gm(campaign), campaign.characters.first()
        assert not finish(planning(campaign, files_of(exported(campaign)))).vault.dangling
        bring(campaign, {path: text for path, text in NOTES.items() if "Scènes" not in path})
        for title in ("Who? Me/you", "CON", ".env", "Twin", "Twin"):
            pages.add_page(
                author, title, text=f"---\n[[Who? Me/you]] {campaign.pages.count()}", kind="thread", closed=True
            )
        prepare_scene(campaign, "Twin", players_text="One.\n\n[!clue] Two.")
        save_clue(author, Revision({"title": "A letter", "text": "Dear you."}))
        save_line(author, hero.key, {"heading_id": campaign.headings.first().pk, "name": "Debt", "gm_only": True})
        run(campaign, "note Before.", "chapter One: rain", f"{hero.name} -2", "!note Hush.")
        call_command("export_notes", campaign.key, tmp_path / "out", stdout=StringIO())
        vault, entries = exported(campaign), campaign.entries.count()
        assert {path.relative_to(tmp_path / "out").as_posix() for path in tmp_path.rglob("*.*")} >= vault.keys()
        assert not any(re.search(r'[:?*"<>|\\]|(^|/)(\.|CON\.)', path) for path in vault)
        assert [b"Hush" in vault[path] for path in vault if path.startswith("Journal/")] == [False, True]

        assert import_notes(tmp_path / "out", campaign)["unread"] == []
        assert campaign.entries.count() == entries
        bring(twin := found_campaign(gm, "Twin", system), vault)
        assert _unsigned(exported(twin)) == _unsigned(vault)
        # The signatures are not what makes it so: the form itself loses nothing.
        assert [each.changes for each in import_vault(by_gm(twin), _unsigned(vault)) if each.changes] == []

        # What is edited outside comes back unasked, since nothing was edited here meanwhile.
        path = next(path for path in vault if path.endswith("/A letter.md"))
        assert bring(campaign, vault | {path: vault[path].replace(b"Dear", b"Hello")})[path] == "changed"
        with pytest.raises(CommandError, match="is not empty"):
            call_command("export_notes", campaign.key, tmp_path / "out")


def test_the_page_imports_once_and_only_what_it_showed(d10, gm_client, demos):
    address = reverse("import_notes", args=[d10.key])

    def preview(**data):
        page = LexborHTMLParser(gm_client.post(address, data).text)
        return {field.attrs["name"]: field.attrs["value"] for field in page.css("#vault-preview [type=hidden]")}

    form = preview(files=SimpleUploadedFile("lyon.zip", zipped(MURDER))) | {"confirm": "", "token": "once"}
    assert "no longer kept" in gm_client.post(reverse("import_notes", args=[demos["d20"].key]), form).text
    pages.add_page(by_gm(d10), "Idées", text="Mine.")
    assert "Something changed since the preview" in gm_client.post(address, form).text
    assert not d10.scenes.exists()
    form |= preview(**form)
    assert [gm_client.post(address, form).status_code for _ in range(2)] == [302, 302]
    assert (d10.scenes.count(), d10.entries.count(), d10.pages.get(title="Idées").text) == (2, 2, "Mine.")
    assert gm_client.get(reverse("export_notes", args=[d10.key])).content.startswith(b"PK")


def test_the_page_says_that_an_import_stopped_midway_and_offers_the_rest(d10, gm_client, monkeypatch):
    address, vault = reverse("import_notes", args=[d10.key]), TALES | {"Conclusions/Guilt.md": "He did it."}
    page = LexborHTMLParser(gm_client.post(address, {"files": SimpleUploadedFile("a.zip", zipped(vault))}).text)
    form = {field.attrs["name"]: field.attrs["value"] for field in page.css("#vault-preview [type=hidden]")}
    monkeypatch.setattr(limits, "CONCLUSIONS", 0)
    first, again = (gm_client.post(address, form | {"confirm": "", "token": "once"}).text for _ in range(2))
    assert ("stopped midway" in first, "Nothing was imported" in first) == (True, False)
    assert f"New: {len(vault) - d10.pages.count()} " in again


def test_an_invented_npc_keeps_its_figure_and_gear_in_another_campaign(d20, gm):
    run(d20, "new npc Gros Léon c12", "gros draw Tabouret 1d6+1", "gros wears Tablier 2")
    vault, twin = exported(d20), found_campaign(gm, "Twin", "d20")
    shown, before = finish(planning(twin, files_of(vault))), twin.gear.count()
    assert import_vault(by_gm(twin), vault, previewed=shown.digest).unread == []
    fields = ("readied", "gear__name_fr", "gear__kind", "gear__dice", "gear__skill__key", "gear__protection")
    assert set(named(twin, "Gros Léon").carried.values_list(*fields)) == set(
        named(d20, "Gros Léon").carried.values_list(*fields)
    )
    assert sides(twin, "gros hab+phy")[0][2] == 12
    assert set(bring(twin, vault).values()) == {"same"}
    undo(by_gm(twin), twin.entries.get().key)
    assert twin.gear.count() == before


def test_an_item_or_a_trait_that_cannot_come_in_is_named(d20):
    note = "> [!sheet]\n> Puissance: 5\n> Juggling: 3\n\n> [!gm-weapon] Stool\n> dice: many"
    unread = " ".join(import_vault(by_gm(d20), {"NPCs/Ogre.md": note}).unread)
    assert "Stool: " in unread
    assert "no trait “Juggling”" in unread


def test_the_page_of_an_import_that_was_killed_points_to_the_journal(d10, gm_client):
    page = gm_client.get(reverse("import_notes", args=[d10.key]), {"job": "killed"}).text
    assert ("half imported" in page, reverse("journal", args=[d10.key]) in page) == (False, True)
