import pytest

from campaign.sheet_files.decoding import decode


@pytest.mark.parametrize("name", ["Éloïse", "ÉLOÏSE", "Ðór Ægisson", "Íñigo", "Ôde à Zoë", "L’Œil"])
def test_a_name_saved_by_windows_is_not_taken_for_another_encoding(name):
    assert decode(f"Nom\n{name}".encode("cp1252")) == f"Nom\n{name}"


@pytest.mark.parametrize("encoding", ["mac_roman", "cp850"])
def test_french_saved_as_a_macintosh_or_dos_csv(encoding):
    assert decode("Nom;Dextérité\nÉloïse;2".encode(encoding)) == "Nom;Dextérité\nÉloïse;2"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", "Иван Петров,Ольга"),
        ("cp1250", "Łukasz Żółć,Małgorzata"),
        ("cp1250", "Jiří Dvořák,Šťěpán Černý"),
        ("cp1252", "Hélène,Maël"),
    ],
)
def test_other_alphabets(encoding, names):
    text = "Name,Strength,Dexterity,Wits,Vitality\n" + "".join(f"{name},2,3,2,9\n" for name in names.split(","))
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman", "cp850"])
@pytest.mark.parametrize("text", ["# Ada · Keeper of Keys\nWits 2", "Nom : Ada\nSon frère", "Nom : Ada\nUn dos voûté."])
def test_one_or_two_signs_are_enough(text, encoding):
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *(("cp1252", name) for name in ("Peña", "João", "Søren", "Siobhán", "Müller", "¿Qué?")),
        *(("cp1251", name) for name in ("Иван", "Лев")),
        ("cp1250", "Łukasz"),
    ],
)
def test_one_name_is_enough(encoding, name):
    text = f"Name,Strength\n{name},3\n"
    assert decode(text.encode(encoding)) == text
