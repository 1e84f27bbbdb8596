import pytest
from django.contrib import admin
from django.utils import translation

from campaign import journal
from campaign.journal.as_text import lines_of
from campaign.journal.undo import undo
from campaign.models import Campaign, Character, Entry, Gear, Trait
from campaign.models.journal import GM_ONLY
from rolls.models import Fight, HouseRules
from rolls.rules.initiative import Fighter, Order
from tests.campaign.admin.admin_page import AdminPage, admin_url
from tests.campaign.journal.edits import change, entry_of, everything
from tests.tables import by_gm, named

pytestmark = pytest.mark.both_databases


@pytest.fixture
def client(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def table(empty_d20):
    return empty_d20


@pytest.fixture
def hero(table):
    with journal.unrecorded():
        hero = Character.objects.create(campaign=table, name="Éloïse", vitality=12, max_vitality=12, gm_notes="A\nspy")
        hero.ratings.create(trait=table.traits.get(key="power"), value=9)
        hero.carried.create(gear=table.gear.get(key="long-sword"), readied=True)
        hero.conditions.create(name="Drunk", modifier=-2, rounds=3)
    return hero


def reads(entry):
    return ["".join(run.text for run in line) for line in lines_of(entry.for_gm)]


def test_only_superusers_get_in(gm, gm_client, hero):
    gm.is_staff = True
    gm.save()
    for url in ("/admin/", admin_url(Character, "changelist"), admin_url(hero, "change")):
        assert gm_client.get(url).url.startswith("/admin/login/")


@pytest.mark.parametrize(
    ("model", "typed", "found"),
    [
        (Character, "ELOISE", ["Éloïse"]),
        (Trait, "habilete", ["Finesse"]),
        (Gear, "LONGUE epee", ["Long sword"]),
        (Campaign, "émpty", ["Empty D20"]),
        (Character, "%", []),
    ],
)
def test_search_ignores_accents_and_case(client, hero, model, typed, found):
    assert [
        str(row) for row in client.get(admin_url(model, "changelist"), {"q": typed}).context["cl"].result_list
    ] == found


def test_lists_filter_by_campaign(client, table, empty_d10):
    listed = client.get(admin_url(Gear, "changelist"), {"campaign__id__exact": table.pk, "kind__exact": "armour"})
    assert set(listed.context["cl"].result_list) == set(table.gear.filter(kind="armour"))


def test_a_form_and_its_inlines_are_one_entry_that_can_be_undone(client, table, hero):
    start = everything()
    sword = {"trait": table.traits.get(key="sword").pk, "value": 2, "current": 0}
    changes = {"ratings__0__value": 7, "conditions__0__DELETE": True, "carried__0__readied": False}
    assert AdminPage(client, hero).save(vitality=0, gm_notes="Loyal", add=[("ratings", sword)], **changes)
    entry = table.entries.get()
    assert (entry.kind, entry.actor, entry.audience, entry.told) == ("admin", "owner", GM_ONLY, None)
    assert reads(entry) == [
        "Éloïse (character) edited in the admin site",
        "vitality 12 → 0 · GM's notes (new text)",
        "Power · value 9 → 7",
        "+ Sword · value 2",
        "Long sword · in hand or worn yes → no",
        "− Drunk",
    ]
    with translation.override("fr"):
        assert reads(entry)[2].startswith("Puissance")
    assert f"[{hero.key}]" in entry.facts_index
    undo(by_gm(table), entry.key)
    assert everything() == start


def test_saving_without_a_change_writes_nothing(client, table, hero):
    start = everything()
    for row in (hero, table, table.traits.first(), table.gear.first()):
        assert AdminPage(client, row).save()
    assert (everything(), table.entries.count()) == (start, 0)


def test_a_form_sent_twice_acts_once(client, table, hero):
    page = AdminPage(client, hero)
    for _ in range(2):
        assert page.save(add=[("conditions", {"name": "Blind", "modifier": -4})])
    assert (hero.conditions.count(), table.entries.count()) == (2, 1)


def test_a_form_opened_before_a_wound_does_not_undo_it_even_after_an_error(client, table, hero):
    page = AdminPage(client, hero)
    change(table, hero, vitality=4)
    change(table, hero.conditions.get(), rounds=1)
    assert not page.save(name="")
    assert page.save(name="Ann", conditions__0__modifier=-3)
    assert named(table, "Ann").vitality == 4
    assert list(hero.conditions.values_list("modifier", "rounds")) == [(-3, 1)]


def test_the_second_of_two_editors_is_warned_and_loses_nothing(client, table, hero):
    first, second = AdminPage(client, hero), AdminPage(client, hero)
    assert first.save(ratings__0__value=7)
    assert not second.save(description="Tall")
    assert "Someone else has edited this sheet" in second.html
    assert second.save()
    assert (named(table, "Éloïse").description, hero.ratings.get().value) == ("Tall", 7)


def test_rows_that_came_or_went_in_play_get_a_message(client, table, hero):
    page, dagger = AdminPage(client, hero), table.gear.get(key="dagger")
    entry_of(table, hero.conditions.get().delete)
    entry_of(table, lambda: hero.carried.create(gear=dagger))
    assert not page.save(description="Tall", add=[("carried", {"gear": dagger.pk})])
    assert "since been removed" in page.html
    assert "since been added" in page.html
    assert page.save(conditions__0__DELETE=True, carried__1__DELETE=True)
    assert named(table, "Éloïse").description == "Tall"


def test_it_validates_as_the_forms_do(client, table, empty_d10, hero):
    power, sword, dagger = table.traits.get(key="power"), table.traits.get(key="sword"), table.gear.get(key="dagger")
    foreign = empty_d10.traits.get(key="melee")
    start = everything()
    for row, changes, message in [
        (hero, {"vitality": 13}, "cannot be above its maximum"),
        (hero, {"ratings__0__value": 11}, "Power goes from 1 to 10"),
        (hero, {"add": [("ratings", {"trait": foreign.pk, "value": 1, "current": 0})]}, "Select a valid choice"),
        (hero, {"add": [("ratings", {"trait": power.pk, "value": 1, "current": 0})]}, "is there twice"),
        (hero, {"add": [("carried", {"gear": dagger.pk, "readied": True})]}, "Only one weapon"),
        (hero, {"add": [("conditions", {"name": "Ill", "modifier": 1})] * 10}, "at most 10 conditions"),
        (Character, {"campaign": table.pk, "name": "eloise", "vitality": 1, "max_vitality": 1}, "already in use"),
        (Character, {"campaign": "x", "name": "Ann", "vitality": 1, "max_vitality": 1}, "Select a valid choice"),
        (power, {"maximum": 5}, "Éloïse has 9"),
        (sword, {"retired": True}, "uses this skill"),
        (dagger, {"dice": "2D"}, "not dice notation"),
        (dagger, {"dice": ""}, "needs damage dice"),
        (dagger, {"skill": foreign.pk}, "Select a valid choice"),
        (table, {"members__0__DELETE": True}, "needs an owner"),
    ]:
        page = AdminPage(client, row)
        assert not page.save(**changes)
        assert message in page.html
    assert (everything(), Entry.objects.count()) == (start, 0)


@pytest.mark.parametrize(
    ("model", "values", "told"),
    [
        (Character, {"name": "Ann", "vitality": 5, "max_vitality": 9}, "vitality 5 · maximum vitality 9"),
        (Trait, {"name_en": "Luck", "name_fr": "Chance", "kind": "skill"}, "kind Skill · order 18"),
        (
            Gear,
            {"name_en": "Pike", "name_fr": "Pique", "kind": "weapon", "dice": "d6 + 2"},
            "kind Weapon · damage dice 1D6+2",
        ),
    ],
)
def test_an_addition_can_be_undone(client, table, model, values, told):
    start = everything()
    assert AdminPage(client, model).save(campaign=table.pk, **values)
    entry = table.entries.get()
    assert reads(entry)[0].endswith("added in the admin site")
    assert reads(entry)[1:] == [told]
    undo(by_gm(table), entry.key)
    assert everything() == start


def test_a_new_campaign_has_its_starter_set_and_an_owner(client, owner):
    assert AdminPage(client, Campaign).save(name="Saga", system="d20")
    saga = Campaign.objects.get()
    assert (saga.gear.get(key="long-sword").dice, saga.members.get().user) == ("2D6-1", owner)


def test_the_system_and_a_rows_campaign_are_fixed(client, table, empty_d10, hero):
    assert AdminPage(client, table).save(system="d10", name="Saga")
    assert AdminPage(client, hero).save(campaign=empty_d10.pk)
    assert Campaign.objects.filter(name="Saga", system="d20", characters=hero).exists()


def test_a_new_gm_bumps_the_revision_without_an_entry(client, table, outsider):
    assert AdminPage(client, table).save(add=[("members", {"user": outsider.pk, "role": "co-gm"})])
    table.refresh_from_db()
    assert (table.members.count(), table.revision, table.entries.count()) == (2, 1, 0)


def test_house_rules_start_from_the_systems_and_offer_the_campaigns_traits(client, table, empty_d10):
    assert AdminPage(client, HouseRules).save(campaign=table.pk)
    page = AdminPage(client, HouseRules.objects.get(players_roll=True))
    assert page.options["initiative_first"] <= {"", *(str(trait.pk) for trait in table.traits.all())}
    power, mental = table.traits.get(key="power"), table.traits.get(key="mental")
    assert not page.save(initiative_first=power.pk, initiative_second=power.pk)
    assert page.save(initiative_first=power.pk, initiative_second=mental.pk)
    assert "— → Power" in reads(table.entries.latest("pk"))[1]
    assert not AdminPage(client, HouseRules).save(campaign=table.pk)


def test_nothing_is_deleted_or_edited_from_a_list(client, table, hero):
    for row in (table, hero, table.traits.first(), table.gear.first()):
        assert client.post(admin_url(row, "delete"), {"post": "yes"}).status_code == 403
        assert client.get(admin_url(row, "changelist")).context["action_form"] is None
        assert not admin.site.get_model_admin(type(row)).list_editable


def test_the_journal_and_fights_can_be_read_but_not_changed(client, table, hero):
    assert AdminPage(client, hero).save(name="<i>Éloïse</i>")
    with journal.unrecorded():
        fight = Fight.objects.create(campaign=table, status="running", order=Order((Fighter(hero.key, 14),)))
    entry = table.entries.get()
    for row in (entry, fight):
        assert "&lt;i&gt;Éloïse&lt;/i&gt;" in AdminPage(client, row).html
        assert client.get(admin_url(row, "changelist")).context["cl"].result_count == 1
        assert {client.post(admin_url(row, view)).status_code for view in ("add", "change", "delete")} == {403}
    found = [client.get(admin_url(Entry, "changelist"), {"q": q}).context["cl"].result_count for q in ("ELOISE", "bob")]
    assert found == [1, 0]
    of_kind = [client.get(admin_url(Entry, "changelist"), {"kind": kind}) for kind in (entry.kind, "roll")]
    assert [page.context["cl"].result_count for page in of_kind] == [1, 0]
