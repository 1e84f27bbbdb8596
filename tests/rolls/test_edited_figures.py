"""What follows from an edit of a sheet, wherever it is made."""

import pytest
from django.core.management import call_command
from django.urls import reverse

from campaign.journal.readers import GM, Reader
from campaign.journal.undo import undo
from campaign.refusal import Refusal
from campaign.sheets.services import create_sheet, edit_sheet
from campaign.sheets.values import values_of
from rolls.growth.ledger import ledger_of
from rolls.play.table import Table
from tests.campaign.admin.admin_page import AdminPage
from tests.campaign.forms import filled_in
from tests.tables import by_gm

pytestmark = pytest.mark.both_databases


@pytest.fixture
def ada(empty_d10):
    values = {"name": "Ada", "max_vitality": 20, "value.willpower": 6, "current.experience": 5, "current.paradox": 4}
    return create_sheet(by_gm(empty_d10), values | {"open_to_player": True})


def left(ada):
    values = values_of(Table(ada.campaign).sheet(ada.key))
    return values["vitality"], values["current.willpower"]


def row_of(page, ada, trait):
    pk = str(ada.ratings.get(trait__key=trait).pk)
    return next(
        name[:-3].replace("-", "__")
        for name, value in page.values.items()
        if name.startswith("ratings") and name.endswith("-id") and value == pk
    )


def test_what_is_left_comes_down_with_its_maximum_in_the_editor(gm_client, ada):
    address = reverse("edit_character", args=[ada.campaign.key, ada.key])

    def save(typed):
        return gm_client.post(address, filled_in(gm_client.get(address).text) | typed).status_code

    assert (save({"max_vitality": 15, "value.willpower": 4}), left(ada)) == (302, (15, 4))
    undo(by_gm(ada.campaign), ada.campaign.entries.latest("pk").key)
    assert (save({"max_vitality": 15, "vitality": 18}), left(ada)) == (422, (20, 6))
    assert (save({"vitality": 8}), save({"max_vitality": 15}), left(ada)) == (302, 302, (8, 6))


def test_what_is_left_comes_down_with_its_maximum_in_the_admin_site(admin_client, ada):
    page = AdminPage(admin_client, ada)
    assert page.save(max_vitality=15, **{f"{row_of(page, ada, 'willpower')}__value": 4})
    assert left(ada) == (15, 4)


def test_a_player_cannot_shed_paradox_by_lowering_its_maximum(ada):
    edit_sheet(by_gm(ada.campaign), ada.key, {"current.experience": 0})
    with pytest.raises(Refusal, match="Only the GM can lower"):
        edit_sheet(by_gm(ada.campaign), ada.key, {"value.paradox": 1}, for_player=True)


def test_the_ledger_has_a_line_for_the_admin_site_and_for_an_import(admin_client, gm_client, ada, tmp_path):
    def points(reader=GM):
        return [line.points for line in ledger_of(Table(ada.campaign), ada.key, reader).lines]

    page = AdminPage(admin_client, ada)
    assert page.save(**{f"{row_of(page, ada, 'experience')}__current": 12})
    (sheets := tmp_path / "sheets.csv").write_text("Name,Experience\nAda,9/99\n")
    call_command("import_sheets", sheets, campaign=ada.campaign.key)
    page = AdminPage(admin_client, ada)
    assert page.save(**{f"{row_of(page, ada, 'experience')}__DELETE": True})
    assert (points(), points(Reader(character=ada.key))) == ([-9, -3, 7], [])
    undo(by_gm(ada.campaign), ada.campaign.entries.latest("pk").key)
    assert points() == [-3, 7]
    assert gm_client.get(reverse("experience", args=[ada.campaign.key, ada.key])).text.count("Corrected on") == 2
