import csv
import io

import pytest
from django.db import transaction
from django.utils import translation
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from campaign import journal
from campaign.models import Trait
from campaign.names import fold
from campaign.sheet_files.exporting import cast_csv, forum
from campaign.sheet_files.vocabulary import Vocabulary
from campaign.sheets.catalog import Catalog
from campaign.sheets.rows import write_sheet
from campaign.sheets.sheet import sheets_of
from campaign.sheets.values import GM_FIELDS, blank_sheet, values_of
from tests.campaign.sheet_files.samples import read

pytestmark = pytest.mark.django_db

PIECES = [*"aÉœ 3'\"=+-@;,|:()[]*_\\/<>&#●", "Nom", "Force 3", "Total", "[b]", "[/quote]", "&amp;", "oui"]
LINE = st.lists(st.sampled_from(PIECES), max_size=6).map(lambda pieces: " ".join("".join(pieces).split()))
TEXT = st.lists(LINE, max_size=3).map(lambda lines: "\n".join(lines).strip())
WRITERS = {"csv": cast_csv.write, "forum": lambda sheets, _: "\n".join(map(forum.write, sheets)).encode()}


@st.composite
def characters(draw, catalog):
    is_player, maximum = draw(st.booleans()), draw(st.integers(1, 999))
    values = {"name": draw(LINE.filter(bool)), "is_player": is_player, "hidden": not is_player and draw(st.booleans())}
    values |= {
        "max_vitality": maximum,
        "vitality": draw(st.integers(0, maximum)),
        "entelechie": draw(st.integers(0, 10)),
    }
    values |= {"description": draw(TEXT), "gm_notes": draw(TEXT)}
    values |= {switch: draw(st.booleans()) for switch in ("in_scene", "shows_vitality", "open_to_player")}
    for key in draw(st.lists(st.sampled_from([*reversed(catalog.traits)]), max_size=6, unique=True)):
        trait = catalog.traits[key]
        values[f"value.{key}"] = value = draw(st.integers(trait.minimum, trait.maximum))
        if trait.is_gauge:
            values[f"current.{key}"] = draw(st.integers(0, value))
        elif trait.kind == Trait.Kind.SKILL:
            values[f"speciality.{key}"] = draw(LINE)
    for index, key in enumerate(draw(st.lists(st.sampled_from([*catalog.gear]), max_size=3, unique=True))):
        values[f"gear.{key}"] = "carried" if index and catalog.gear[key].is_weapon else "readied"
    return values


def exported(campaign, cast, write):
    """The file and the stored values. Nothing is kept."""
    catalog = Catalog(campaign)
    with transaction.atomic(), journal.unrecorded():
        for values in cast:
            write_sheet(blank_sheet(campaign, catalog), values)
        sheets = sheets_of(campaign.characters.order_by("pk"), catalog)
        result = write(sheets, catalog), [values_of(sheet) for sheet in sheets]
        transaction.set_rollback(True)
    return result


@pytest.fixture(params=["empty_d10", "empty_d20"])
def campaign(request):
    campaign = request.getfixturevalue(request.param)
    awkward = {"Description": "skill", "Zone 51 (accès), =A": "skill", "-Chance": "gauge", "Nom": "attribute"}
    with journal.unrecorded():
        for name, kind in awkward.items():
            Trait.objects.create(campaign=campaign, kind=kind, name_fr=name, name_en=name, order=99)
    return campaign


@pytest.mark.parametrize("form", WRITERS)
@settings(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(data=st.data(), language=st.sampled_from(["fr", "en"]))
def test_export_import_export_gives_the_same(campaign, form, data, language):
    catalog = Catalog(campaign)
    cast = data.draw(st.lists(characters(catalog), min_size=1, max_size=2, unique_by=lambda one: fold(one["name"])))
    with translation.override(language):
        first, before = exported(campaign, cast, WRITERS[form])
        reading = read(first, Vocabulary.of(catalog.traits.values(), catalog.gear.values(), 10))
        second, after = exported(campaign, [draft.values for draft in reading.drafts], WRITERS[form])
    assert (reading.unread, reading.remarks, second) == ((), (), first)
    private = dict.fromkeys(set(GM_FIELDS) - {"is_player"} if form == "forum" else ())
    assert [values | private for values in after] == [values | private for values in before]


def test_a_french_excel_finds_columns_and_no_formula_or_date(empty_d10):
    with translation.override("fr"):
        data, _ = exported(empty_d10, [{"name": "=1+1", "description": "@A1", "vitality": 9}], cast_csv.write)
    assert data.startswith("\ufeffNom;Personnage joueur;PV;PV max;Entéléchie;Force;".encode())
    (row,) = csv.DictReader(io.StringIO(data.decode("utf-8-sig")), delimiter=";")
    assert (row["Nom"], row["Description"], row["PV"], row["Volonté max"]) == ("'=1+1", "'@A1", "9", "5")


def test_a_post_is_plain_to_read_and_keeps_the_gm_notes_out(empty_d10):
    ada = {"name": "Ada", "gm_notes": "traître", "value.law": 2, "speciality.law": "baux", "gear.knife": "readied"}
    with translation.override("fr"):
        post = exported(empty_d10, [ada], WRITERS["forum"])[0].decode()
    assert {"[b]Nom :[/b] Ada", "Droit : ●●○○○ (baux)", "[b]Équipement :[/b] Couteau (en main)"} < {*post.split("\n")}
    assert "traître" not in post


def test_an_english_excel_gets_commas_and_a_forum_no_backslash(empty_d10):
    ada = {"name": "Ada_1 [b]", "description": "a < b [/quote]"}
    table, post = (exported(empty_d10, [ada], write)[0].decode() for write in WRITERS.values())
    pasted, _ = exported(empty_d10, [{"name": "Eve", "description": "[\u2063b]"}], cast_csv.write)
    assert read(pasted).drafts[0].values["description"] == "[\u2063b]"
    assert table.startswith("\ufeffName,Player character,Vitality,")
    assert "[b]Name:[/b] Ada_1 [b]\n" in post.replace("\u2063", "")
    assert ("\\" in post, post.count("[/quote]")) == (False, 1)
