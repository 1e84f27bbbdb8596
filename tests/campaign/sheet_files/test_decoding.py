import pytest

from campaign.sheet_files.charsets import decode


@pytest.mark.parametrize("name", ["Éloïse", "ÉLOÏSE", "Ðór Ægisson", "Íñigo", "Ôde à Zoë", "L’Œil"])
def test_a_name_saved_by_windows_is_not_taken_for_another_encoding(name):
    assert decode(f"Nom\n{name}".encode("cp1252")) == f"Nom\n{name}"


@pytest.mark.parametrize("encoding", ["mac_roman", "cp850"])
def test_french_saved_as_a_macintosh_or_dos_csv(encoding):
    assert decode("Nom;Dextérité\nÉloïse;2".encode(encoding)) == "Nom;Dextérité\nÉloïse;2"
