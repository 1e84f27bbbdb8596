import json
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaign import limits
from campaign.catalog.services import save_trait
from campaign.journal import AlreadyDone
from campaign.journal.as_text import lines_of
from campaign.journal.recorder import extend
from campaign.journal.undo import Blocked, undo
from campaign.refusal import Refusal
from campaign.sheet_files.importing import services
from campaign.sheet_files.importing.plans import SheetFile
from campaign.sheet_files.importing.services import import_sheets, write_sheets
from campaign.sheets.catalog import Catalog
from campaign.sheets.new_campaign import found_campaign
from campaign.sheets.services import create_sheet, edit_sheet
from campaign.sheets.sheet import sheets_of
from campaign.sheets.values import values_of
from tests.tables import by_gm, named

pytestmark = pytest.mark.both_databases

PARTY = "Nom;Force;Dextérité;Entéléchie;PV\nBob;3;4;0;15\nÉloïse;1;2;3;9/12\n"


def bring(campaign, text, token="", **answers):
    import_sheets(by_gm(campaign, token), SheetFile(text.encode(), "cast.csv", **answers))
    return campaign.entries.order_by("pk").last()


def cast_of(campaign):
    return {sheet.name: values_of(sheet) for sheet in sheets_of(campaign.characters.all(), Catalog(campaign))}


def command(*arguments):
    out = StringIO()
    call_command("import_sheets", *arguments, stdout=out)
    return out.getvalue()


@pytest.fixture
def party_file(tmp_path):
    path = tmp_path / "party.csv"
    path.write_text(PARTY, encoding="utf-8")
    return str(path)


def test_one_undo_takes_back_new_sheets_changes_and_new_traits(empty_d10):
    start = {"name": "Éloïse", "value.strength": 4, "value.wits": 3, "gear.knife": "readied"}
    create_sheet(by_gm(empty_d10), start)
    before = cast_of(empty_d10)
    text = "Nom;Force;Dextérité;Cuisine;Équipement\nBob;3;4;7;Couteau\nELOISE;2;5;1;Pistolet (en main)\n"
    entry = bring(empty_d10, text, added={"Cuisine": "skill"}, as_players=False)
    cooking, cast = empty_d10.traits.get(name_fr="Cuisine"), cast_of(empty_d10)
    assert (cast["Bob"][f"value.{cooking.key}"], cooking.maximum, cast["Bob"]["is_player"]) == (7, 7, False)
    names = ("value.strength", "value.dexterity", "value.wits", "is_player", "gear.pistol")
    assert [cast["Éloïse"][name] for name in names] == [2, 5, 3, True, "readied"]
    assert cast["Éloïse"]["gear.knife"] != "readied"
    undo(by_gm(empty_d10), entry.key)
    assert cast_of(empty_d10) == before


def test_an_imported_sheet_is_the_same_as_a_typed_one(empty_d10):
    bring(empty_d10, "Nom;Force;Volonté max;PV max\nBob;3;6;15\n")
    create_sheet(by_gm(empty_d10), {"name": "Rob", "value.strength": 3, "value.willpower": 6, "max_vitality": 15})
    cast = cast_of(empty_d10)
    assert cast["Bob"] | {"name": "Rob"} == cast["Rob"]


@pytest.mark.parametrize(("row", "cause"), [("Zoé;9;2;0;10", "1 to 5"), ("bob;1;1;0;10", "(?i)bob")])
def test_one_bad_row_imports_nothing_and_is_named(empty_d10, row, cause):
    with pytest.raises(Refusal, match=cause) as refused:
        bring(empty_d10, PARTY + row)
    assert "4" in str(refused.value)
    assert not empty_d10.characters.exists()
    assert not empty_d10.entries.exists()


def test_the_campaigns_room_counts_those_already_there(empty_d10, monkeypatch):
    create_sheet(by_gm(empty_d10), {"name": "Zoé"})
    monkeypatch.setattr(limits, "CHARACTERS", 2)
    with pytest.raises(Refusal, match="at most 2 characters"):
        bring(empty_d10, PARTY)


def test_sending_twice_or_importing_again_adds_no_entry(empty_d10):
    entry = bring(empty_d10, PARTY, token="once")
    with pytest.raises(AlreadyDone):
        bring(empty_d10, PARTY, token="once")
    assert bring(empty_d10, PARTY) == entry


def test_undo_knows_what_an_import_uses_and_what_uses_it(empty_d10):
    save_trait(by_gm(empty_d10), None, {"name": "Cuisine", "kind": "skill"})
    trait_added = empty_d10.entries.get()
    imported = bring(empty_d10, "Nom;Force;Cuisine\nBob;2;3")
    edit_sheet(by_gm(empty_d10), named(empty_d10, "Bob").key, {"value.strength": 4})
    for entry in (trait_added, imported):
        with pytest.raises(Blocked):
            undo(by_gm(empty_d10), entry.key)


def test_new_sheets_are_written_in_batches(gm):
    def queries(rows):
        campaign = found_campaign(gm, "Crowd", "d10")
        with CaptureQueriesContext(connection) as made:
            bring(campaign, "Nom;Force;Astuce\n" + "".join(f"Garde {number};2;3\n" for number in range(rows)))
        return len(made)

    assert queries(20) == queries(2)


def test_a_dry_run_prints_json_without_a_database(party_file):
    printed = json.loads(command(party_file, "--system", "d10", "--dry-run", "--json"))
    assert printed["unread"] == []
    assert printed["characters"][1] == {
        "name": "Éloïse",
        "traits": {"strength": 1, "dexterity": 2},
        "entelechie": 3,
        "vitality": 9,
        "max_vitality": 12,
    }


def test_the_command_imports_into_a_campaign_given_by_name_or_key(empty_d10, gm, party_file):
    assert "nothing written: 2 new" in command(party_file, "--campaign", "empty d10", "--dry-run")
    assert not empty_d10.characters.exists()
    found_campaign(gm, empty_d10.name, "d10")
    with pytest.raises(CommandError, match=empty_d10.key):
        command(party_file, "--campaign", "empty d10")
    with pytest.raises(CommandError, match="not a d20"):
        command(party_file, "--campaign", empty_d10.key, "--system", "d20")
    assert "Dexterity 4" in command(party_file, "--campaign", empty_d10.key)
    assert empty_d10.entries.get().facts["created"] == 2


def test_a_rote_becomes_a_saved_spell_once_and_undo_takes_it_back(empty_d10):
    text = "Name: Ada\nArete 2\nRotes\n- Spark (Forces 2, Prime 1)\n- Hush (Life 1) (GM only)"
    entry = bring(empty_d10, text)
    assert bring(empty_d10, text) == entry
    assert list(named(empty_d10, "Ada").spells.values_list("name", "spheres")) == [("Spark", {"forces": 2, "prime": 1})]
    undo(by_gm(empty_d10), entry.key)
    assert not empty_d10.characters.exists()


@pytest.fixture
def crowd(monkeypatch):
    """Each of these sheets is written in a step of its own."""
    monkeypatch.setattr(services, "_AT_ONCE", 0)
    monkeypatch.setattr(services, "_STEP", 1)
    return "Name,Strength,Cooking,Allies\nBob,4,1,2\nAda,2,2,1\nMax,3,3,\n"


def test_a_long_import_is_one_entry_and_one_undo(empty_d10, crowd):
    create_sheet(by_gm(empty_d10), {"name": "Bob"})
    before = cast_of(empty_d10)
    entry = bring(empty_d10, crowd, "once", added={"Cooking": "skill"})
    assert (entry.token, entry.facts["created"], entry.facts["updated"]) == ("once", 2, 1)
    assert "not finished" not in str(lines_of(entry.for_gm))
    strengths = {name: values["value.strength"] for name, values in cast_of(empty_d10).items()}
    assert (strengths, empty_d10.entries.count()) == ({"Bob": 4, "Ada": 2, "Max": 3}, 2)
    undo(by_gm(empty_d10), entry.key)
    assert cast_of(empty_d10) == before


def test_a_long_import_that_fails_midway_can_be_undone_or_sent_again(empty_d10, crowd, monkeypatch):
    def fail_at_max(recording, plan):
        write_sheets(recording, plan)
        if plan.arrivals[0].character.name == "Max":
            raise DatabaseError

    def fail():
        with monkeypatch.context() as patch:
            patch.setattr(services, "write_sheets", fail_at_max)
            with pytest.raises(DatabaseError):
                bring(empty_d10, crowd, token="once")
        entry = empty_d10.entries.get(kind="import", undone_by=None)
        assert (set(cast_of(empty_d10)), entry.facts["created"]) == ({"Bob", "Ada"}, 2)
        assert "not finished" in str(lines_of(entry.for_gm))
        return entry

    undo(by_gm(empty_d10), fail().key)
    assert not empty_d10.characters.exists()
    fail()
    assert (bring(empty_d10, crowd, token="once").facts["created"], len(cast_of(empty_d10))) == (1, 3)


def test_a_long_import_stops_at_an_edit_and_says_what_it_wrote(empty_d10, crowd, monkeypatch, gm_client):
    def edit_first(author, entry):
        edit_sheet(by_gm(empty_d10), named(empty_d10, "Bob").key, {"value.wits": 4})
        return extend(author, entry)

    with monkeypatch.context() as patch:
        patch.setattr(services, "extend", edit_first)
        address = reverse("import_sheets", args=[empty_d10.key])
        previewed = re.findall(r'name="previewed" value="(\w+)"', gm_client.post(address, {"text": crowd}).text)
        assert "stopped midway" in gm_client.post(address, {"text": crowd, "previewed": previewed, "confirm": ""}).text
    assert (list(cast_of(empty_d10)), empty_d10.entries.get(kind="import").facts["created"]) == (["Bob"], 1)
    bring(empty_d10, crowd)
    assert (len(cast := cast_of(empty_d10)), cast["Bob"]["value.wits"]) == (3, 4)
