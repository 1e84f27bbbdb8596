import datetime
import io
import unicodedata
import zipfile

import pytest

from campaign.sheet_files.vocabulary import Vocabulary
from tests.campaign.sheet_files.samples import CAST, ROWS, TRAITS, delimited, read, refusal, values, xlsx

COLUMNS = list(zip(*ROWS, strict=True))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "mac_roman", "cp850", "utf-16", "utf-16-be"])
def test_every_encoding_gives_the_same_names(encoding):
    assert values(delimited().encode(encoding)) == CAST


@pytest.mark.parametrize("rows", [ROWS, COLUMNS])
@pytest.mark.parametrize("delimiter", [",", ";", "\t", " ; ", "|"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\n\n"])
def test_every_layout_gives_the_same_sheets(rows, delimiter, end):
    assert values(f"Saison 2, la suite{end}{end}" + delimited(rows, delimiter, end)) == CAST


@pytest.mark.parametrize(
    "data",
    [
        "sep=;\n" + delimited(delimiter=";"),
        unicodedata.normalize("NFD", delimited()),
        'NAME;stamina ;MELEE;PV_max;pv\nÉloïse;2,0;"3.00";12;9\nMaël;●●●●○;0/5;7,00E+00;7\nTotal;6;3;19;16',
        ",Éloïse,Maël\nVigueur,2,4\nCapacités,,\nMêlée,3,0\nPV,9/12,7/7",
        "Nom,Vigueur,Mêlée,PV\nÉloïse,2,3,9/12\nLyon\nMêlée,Nom,PV,Vigueur\n0,Maël,7,4",
        "| Nom | Vigueur | Mêlée | PV |\n|---|--:|---|---|\n| **Éloïse** | 2 | 3 | 9/12 |\n| Maël | 4 | 0 | 7/7 |",
        delimited([*ROWS, ROWS[1]]),
        "Éloïse;Nom;Maël;Remarques\n2;Vigueur;4;à revoir\n3;Mêlée;0;vu\n9/12;PV;7/7;",
        pytest.param(xlsx(ROWS), id="xlsx"),
        pytest.param(xlsx([["Titre"], [], *COLUMNS]), id="xlsx in columns"),
        pytest.param(xlsx([["Lisez-moi"]], ROWS[:2], [ROWS[0], ["Maël", 4.0, 0, 7]]), id="xlsx with tabs"),
    ],
)
def test_untidy_tables_give_the_same_sheets(data):
    assert values(data) == CAST


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("Nom;Force\nAda;6", "Row 2, column B: Force goes from 1 to 5, not 6."),
        ("Nom;Ada;Ben\nForce;1;-1", "Row 2, column C: Force goes from 1 to 5, not -1."),
        ("Nom;Force\nAda;2,5", "Row 2, column B: Force needs a whole number, not “2,5”."),
        ("Nom;PV\nAda;1.000", "needs a whole number"),
        ("Nom;Force\nAda;3/10", "is rated out of 5"),
        ("Nom;PV\nAda;13/12", "is 13, above its maximum, 12"),
        ("Nom;PV\nAda;09-déc", "looks like a date"),
        ("Nom;Force;Strength\nAda;2;3", "“3” here but “2” earlier (Row 2, column B)"),
        ("Nom;Force\nAda;2\nADA;3", "Row 3: “ADA” already has another sheet (Row 2)"),
        ("Nom;Force\n;2", "Row 2: this sheet has no name"),
        ("Force;Astuce\n1;2", "Row 2: this sheet has no name"),
        ("Nom,Force,Droit\nAda,3,0,2", "Row 2 has more cells than the header"),
        ('Nom;Force\n"Ada;2\nBen;3', "Row 2: a quotation mark is opened"),
        ("Nom;PJ\nAda;parfois", "needs yes or no"),
        (f"Nom;Force\n{'a' * 81};2", "at most 80 characters"),
    ],
)
def test_what_is_unclear_is_refused_with_its_place(data, message):
    assert message in refusal(data)


@pytest.mark.parametrize(
    ("cell", "message"),
    [(datetime.date(2024, 12, 9), "looks like a date"), ("=1+2", "has no result yet"), ("#REF!", "holds the error")],
)
def test_a_spoilt_workbook_cell_is_refused_only_where_it_is_read(cell, message):
    assert message in refusal(xlsx([["Nom", "PV"], ["Ada", cell]]))
    assert values(xlsx([["Nom", "Droit", "Vu le"], ["Ada", 1, cell]])) == [{"name": "Ada", "value.law": 1}]


def rewritten(data, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(out := io.BytesIO(), "w", 8) as copy:
        for name in source.namelist():
            copy.writestr(name, source.read(name).replace(old, new) if "worksheets" in name else source.read(name))
    return out.getvalue()


def test_a_computed_formula_gives_its_result():
    data = rewritten(xlsx([["Nom", "Droit"], ["Ada", "=1+2"]]), b"</f>", b"</f><v>3</v>")
    assert values(data) == [{"name": "Ada", "value.law": 3}]


def test_unknown_labels_are_kept_then_mapped_or_skipped():
    data = "Nom;Force;Pilotage;Âge;Joueur\nAda;2;3;40;Sam"
    assert read(data).unknown == ("Pilotage", "Âge")
    assert [line[:4] for line in read(data).drafts[0].lines] == [
        ("Other", "Pilotage", 3, ""),
        ("Other", "Âge", 40, ""),
        ("identity", "Joueur", None, "Sam"),
    ]
    reading = read(data, Vocabulary.of(TRAITS, [], 10, {"pilotage": "drive", "Âge": ""}))
    assert (reading.unknown, reading.drafts[0].values["value.drive"]) == ((), 3)


def test_one_number_fills_a_gauge_that_starts_full_and_counts_points_in_the_others():
    assert values("Nom;Volonté;Quintessence\nAda;6;3") == [
        {"name": "Ada", "value.willpower": 6, "current.quintessence": 3}
    ]


def test_limits_are_named():
    cast = "Nom;Force\n" + "".join(f"Garde {number};2\n" for number in range(2000))
    assert len(values(cast)) == 2000
    assert "2000 sheets" in refusal(cast + "Ada;2")
    assert "5 MB" in refusal(b" " * (5 * 2**20 + 1))
    assert "200000 lines" in refusal("\n" * 200_001)
    assert "1000000 cells" in refusal("Nom;Force\n" + ";" * 1_000_000)
    assert "50 MB" in refusal(rewritten(xlsx(ROWS), b"<sheetData>", b"<sheetData>" + b" " * 50 * 2**20))


def test_a_workbook_may_not_define_entities():
    data = rewritten(xlsx(ROWS), b"<worksheet ", b'<!DOCTYPE w [<!ENTITY a "b">]><worksheet ')
    assert "not a readable xlsx" in refusal(data)
