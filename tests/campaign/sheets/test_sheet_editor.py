import pytest
from django.template.loader import render_to_string
from django.urls import reverse

from campaign.catalog.services import save_trait
from campaign.sheets.catalog import Catalog
from campaign.sheets.forms import SheetForm
from campaign.sheets.portraits import face_of
from campaign.sheets.services import create_sheet, edit_sheet
from campaign.sheets.sheet import Sheet
from campaign.sheets.values import values_of
from tests.campaign.forms import filled_in
from tests.campaign.journal.edits import record
from tests.scenes import prepare_scene
from tests.tables import by_gm, named


@pytest.fixture
def bob(empty_d10):
    values = {"name": "Bob", "description": "Tall.\nTired.", "gear.knife": "readied", "gear.sword": "carried"}
    return create_sheet(by_gm(empty_d10), values)


@pytest.fixture
def url(bob):
    return reverse("edit_character", args=[bob.campaign.key, bob.key])


@pytest.fixture
def opened(gm_client, url):
    return filled_in(gm_client.get(url).text)


def sheet_of(character):
    character.refresh_from_db()
    return Sheet(character, Catalog(character.campaign))


@pytest.mark.both_databases
def test_a_name_is_enough_and_a_double_click_makes_one_sheet(gm_client, empty_d20):
    url = reverse("new_character", args=[empty_d20.key]) + "?npc=1"
    sent = filled_in(gm_client.get(url).text) | {"name": "Pirate", "token": "once"}
    answers = [gm_client.post(url, sent) for _ in range(2)]
    pirate = empty_d20.characters.get()
    assert {answer.url for answer in answers} == {f"{empty_d20.get_absolute_url()}?who={pirate.key}"}
    assert (pirate.is_player, pirate.in_scene, pirate.vitality, pirate.max_vitality) == (False, True, 12, 12)
    gm_client.post(url, sent | {"name": "After the Back button"})
    assert empty_d20.characters.count() == 2


def test_an_npc_prepared_for_later_stays_out_of_the_scene(gm_client, empty_d20):
    scene, url = prepare_scene(empty_d20, "Later"), reverse("new_character", args=[empty_d20.key])
    ends = {}
    for name, query in {"Now": "", "Later": "&aside", "Ghost": f"&scene={scene.key}"}.items():
        address = f"{url}?npc=1{query}"
        ends[name] = gm_client.post(address, filled_in(gm_client.get(address).text) | {"name": name}).url
    assert [one.name for one in empty_d20.characters.filter(in_scene=True)] == ["Now"]
    assert ends["Ghost"] == reverse("edit_scene", args=[empty_d20.key, scene.key])
    assert [role.character.name for role in scene.roles.all()] == ["Ghost"]


@pytest.mark.parametrize(
    ("name", "initials"),
    [
        ("Élodie « Cendre »", "ÉC"),
        ('Maeve "Gull"', "MG"),
        ("???", "?"),
        ("Œnone d’Aubrac", "ŒA"),
        ("Aude de la Tour", "AT"),
        ("Pillard 12", "12"),
    ],
)
def test_initials_leave_out_quotation_marks_and_particles(empty_d20, name, initials):
    character = create_sheet(by_gm(empty_d20), {"name": name})
    assert face_of(Sheet(character, Catalog(empty_d20)), []).initials == initials


def test_saving_the_form_as_it_opened_changes_nothing(gm_client, bob, url, opened):
    assert gm_client.post(url, opened).url == bob.get_absolute_url()
    assert bob.campaign.entries.count() == 1


@pytest.mark.parametrize("mistake", [{"vitality": "11"}, {"value.art": "9"}, {"name": ""}, {"current.willpower": "6"}])
def test_an_error_sits_beside_its_field_and_keeps_what_was_typed(gm_client, url, opened, mistake):
    typed = {"gm_notes": "<b>Owes</b> money", "value.law": "3", "speciality.law": "Tax", "gear.club": "carried"}
    answer = gm_client.post(url, opened | typed | mistake)
    assert answer.status_code == 422
    assert answer.context["form"].errors.keys() == mistake.keys()
    assert filled_in(answer.text).items() >= (typed | {"seen": opened["seen"]}).items()


def test_a_sheet_saved_in_mid_fight_undoes_nothing(gm_client, bob, url, opened):
    with record(bob.campaign):
        bob.vitality = 3
        bob.save()
        bob.ratings.create(trait=bob.campaign.traits.get(key="willpower"), value=5, current=4)
        for row in bob.carried.all():
            row.readied = not row.readied
            row.save()
    assert gm_client.post(url, opened | {"value.willpower": "6", "max_vitality": "8"}).status_code == 302
    expected = {"vitality": 3, "max_vitality": 8, "value.willpower": 6, "current.willpower": 4, "gear.sword": "readied"}
    assert values_of(sheet_of(bob)).items() >= expected.items()


@pytest.mark.both_databases
def test_two_editors_get_a_conflict_then_keep_both_their_changes(gm_client, bob, url, opened):
    gm_client.post(url, opened | {"value.dexterity": "4", "gm_notes": "Their notes"})
    answer = gm_client.post(url, opened | {"value.art": "2", "gm_notes": "My notes"})
    assert answer.status_code == 409
    assert "Dexterity · 1 → 4" in " ".join(answer.text.split())
    assert "Their notes</blockquote>" in answer.text
    assert values_of(sheet_of(bob))["value.art"] == 0
    assert gm_client.post(url, filled_in(answer.text)).status_code == 302
    assert values_of(sheet_of(bob)).items() >= {"value.dexterity": 4, "value.art": 2, "gm_notes": "My notes"}.items()


def test_the_version_tells_an_edited_vitality_from_a_wound(gm_client, url, opened):
    gm_client.post(url, opened | {"vitality": "4"})
    assert gm_client.post(url, opened | {"vitality": "6"}).status_code == 409


def test_a_trait_added_meanwhile_does_not_stop_the_save(gm_client, bob, url, opened):
    save_trait(by_gm(bob.campaign), None, {"name": "Flying", "kind": "skill"})
    assert gm_client.post(url, opened | {"name": "Robert"}).status_code == 302
    assert named(bob.campaign, "Robert") == bob


@pytest.mark.parametrize(
    "seen", ["", "[]", '{"values": 3}', '{"values": {"name": []}}', pytest.param("[" * 5000, id="deep")]
)
def test_a_damaged_memory_of_the_sheet_falls_back_on_the_stored_one(gm_client, bob, url, opened, seen):
    gm_client.post(url, opened | {"seen": seen, "name": "Robert"})
    assert named(bob.campaign, "Robert") == bob


def test_a_players_form_and_sheet_are_the_same_bytes_whatever_the_gm_notes(bob):
    def shown():
        context = {"form": SheetForm(sheet_of(bob), for_player=True), "sheet": sheet_of(bob)}
        return render_to_string("sheets/fields.html", context) + render_to_string("sheets/sheet.html", context)

    before = shown()
    edit_sheet(by_gm(bob.campaign), bob.key, {"gm_notes": "A traitor", "shows_vitality": True, "in_scene": False})
    assert shown() == before
    assert "gm_notes" not in before
