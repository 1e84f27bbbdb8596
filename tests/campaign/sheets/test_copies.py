import pytest
from django.urls import reverse

from campaign.models.characters import DETAILS
from campaign.sheets.services import duplicate_sheet
from tests.seated import Phone, amend
from tests.tables import by_gm, named


@pytest.mark.parametrize("unseen", [{"in_scene": False}, {"hidden": True}, {"archived": True}])
def test_the_duplicate_of_an_unseen_npc_is_unseen(d20, gm_client, unseen):
    captain, phone = named(d20, "Capitaine"), Phone(d20, "Thorveld")
    amend(captain, **{"in_scene": True} | unseen)
    before = phone.everything()
    duplicate_sheet(by_gm(d20), captain.key)
    assert named(d20, "Capitaine 2")
    assert phone.everything() == before


def test_copies_for_a_fight_show_though_their_original_is_out_of_the_scene(d20, gm_client):
    amend(named(d20, "Pirate"), in_scene=False)
    gm_client.post(reverse("command", args=[d20.key]), {"command": "fight thorveld, 2x pirate"})
    assert named(d20, "Pirate 2").in_scene
    assert "Pirate 2" in Phone(d20, "Thorveld").everything()


def test_a_duplicate_has_what_is_declared_copied_and_is_unhurt(d20):
    original = named(d20, "Capitaine")
    changes = {"entelechie": 3, "description": "Tall", "gm_notes": "Lies", "in_scene": False, "hidden": True}
    amend(original, vitality=1, shows_vitality=True, open_to_player=True, **changes)
    twin = duplicate_sheet(by_gm(d20), original.key)
    differing = {name for name in DETAILS if getattr(twin, name) != getattr(original, name)}
    assert differing == {"name", "vitality", "open_to_player"}
    assert twin.vitality == original.max_vitality
    for rows, columns in (("ratings", ("trait", "value", "current", "speciality")), ("carried", ("gear", "readied"))):
        copied, own = (set(getattr(one, rows).values_list(*columns)) for one in (twin, original))
        assert copied == own != set()
