import unicodedata

import pytest

from campaign.names import fold, sort_key


def test_an_accent_does_not_send_a_name_to_the_end():
    assert sorted(["Furtivité", "Érudition", "Droit"], key=sort_key) == ["Droit", "Érudition", "Furtivité"]


def test_copies_sort_by_number():
    assert sorted(["Pirate 10", "pirate 2", "Pirate"], key=sort_key) == ["Pirate", "pirate 2", "Pirate 10"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("dexterite", "Dextérité"),
        ("DEXTÉRITÉ", "Dextérité"),
        (unicodedata.normalize("NFD", "Éloïse"), "Éloïse"),
        ("coeur", "CŒUR"),
        ("sabre d'abordage", "Sabre d’abordage"),
        ("  epee   longue ", "Épée\u00a0longue"),
    ],
)
def test_a_name_is_found_however_it_is_typed(typed, name):
    assert fold(typed) == fold(name)


def test_other_scripts_keep_their_letters():
    assert (fold("Иван"), fold("忍者")) == ("иван", "忍者")
