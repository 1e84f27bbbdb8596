"""Saved spells and long tasks outside play: on the sheet, in the admin site and in the campaign file."""

import json
import re

import pytest
from django.urls import reverse

from campaign import journal, limits
from campaign.catalog.services import save_trait
from campaign.journal.readers import GM
from campaign.journal.undo import Blocked, blockers_of, undo
from campaign.models import SavedSpell
from campaign.refusal import Refusal
from campaign.sheets.catalog import Catalog
from campaign.sheets.services import duplicate_sheet, edit_sheet
from campaign.sheets.sheet import Sheet
from rolls.combat import services as fights
from rolls.house_rules.services import change_settings
from rolls.magic.services import delete_spell, save_spell
from rolls.models import HouseRules, Pin, Task
from rolls.play.acts import perform
from rolls.rules.dice.faces import TypedCup
from rolls.rules.plans import Recruit, Side
from rolls.rules.tasks import Opening
from rolls.tasks import services as tasks
from tests.campaign.admin.admin_page import AdminPage
from tests.rolls.campaign_file.test_round_trip import round_trip
from tests.rolls.campaign_file.whole import export_campaign, import_campaign
from tests.rolls.play.script import roll
from tests.sheet_of_a_mage import BOLT, mage_with_a_bolt
from tests.tables import by_gm, render_entry


@pytest.fixture
def bolt(empty_d10):
    return mage_with_a_bolt(empty_d10)


@pytest.fixture
def mage(bolt):
    return bolt.character


@pytest.fixture
def author(empty_d10):
    return by_gm(empty_d10)


def words(html):
    return " ".join(re.sub(r"<[^>]*>", "", html).split())


def newest(campaign):
    return campaign.entries.order_by("pk").last()


def dialog(client, spell):
    """As AdminPage holds a form, but for the radio buttons, which it does not read."""
    page = AdminPage.__new__(AdminPage)
    super(AdminPage, page).__init__()
    url = reverse("edit_spell", args=[spell.character.campaign.key, spell.character.key, spell.key])
    page._read(client.get(url))
    held = page.values | dict(re.findall(r'type="radio" name="(\w+)" value="(\w*)" checked', page.html))
    return page.html, lambda changes: client.post(url, {k: v for k, v in (held | changes).items() if v is not False})


def test_the_page_and_the_printout_word_a_spell(gm_client, empty_d10, mage):
    for view in ("character", "print_character"):
        page = gm_client.get(reverse(view, args=[empty_d10.key, mage.key])).text
        assert "Forces 3, Prime 2, vulgar · Quintessence 1 Wounds · 1D6 per success &lt;b&gt;Loud" in words(page)


def test_a_character_without_magic_shows_nothing_of_it(gm_client, author, mage, bolt):
    edit_sheet(author, mage.key, {"entelechie": 0})
    assert "Saved spells" in gm_client.get(mage.get_absolute_url()).text
    delete_spell(author, mage.key, bolt.key)
    assert "Saved spells" not in gm_client.get(mage.get_absolute_url()).text


def test_retired_gauges_hide_the_spheres_and_an_edit_keeps_them(gm_client, author, mage, bolt):
    for key in ("quintessence", "paradox"):
        save_trait(author, key, {"retired": True})
    html, send = dialog(gm_client, bolt)
    shown = words(html + gm_client.get(mage.get_absolute_url()).text.partition('id="spells"')[2])
    assert "1D6" in shown
    assert not re.search("Forces|vulgar|Quintessence", shown, re.IGNORECASE)
    assert send({"name": "Spark"}).status_code == 204
    assert SavedSpell.objects.filter(**BOLT | {"name": "Spark"}).exists()


def test_an_edit_keeps_someone_elses_or_asks_first(gm_client, author, mage, bolt):
    _, send = dialog(gm_client, bolt)
    save_spell(author, mage.key, {"note": "Theirs", "spheres": {"forces": 1}}, bolt.key)
    assert send({"effect": "condition", "condition": "Dazed"}).status_code == 204
    bolt.refresh_from_db()
    assert (bolt.note, bolt.spheres, bolt.condition, bolt.dice) == ("Theirs", {"forces": 1}, "Dazed", "")
    refused = send({"manner": "witnessed"})
    assert (refused.status_code, "Spheres used Forces 1" in words(refused.text)) == (422, True)
    overrides = re.search(r'name="overrides" value="(\w+)"', refused.text)[1]
    assert send({"manner": "witnessed", "overrides": overrides}).status_code == 204
    bolt.refresh_from_db()
    assert (bolt.spheres, bolt.manner, bolt.effect) == (BOLT["spheres"], "witnessed", "condition")
    assert "whole number" in send({"spheres.forces": "x"}).text


def test_a_deletion_counts_once_and_is_undone(gm_client, author, empty_d10, mage, bolt):
    url = reverse("delete_spell", args=[empty_d10.key, mage.key, bolt.key])
    assert [gm_client.post(url, {"token": token * 20}).status_code for token in "aab"] == [204, 204, 422]
    undo(author, newest(empty_d10).key)
    assert mage.spells.get(**BOLT).key == bolt.key


def test_copies_have_spells_of_their_own(author, empty_d10, mage, bolt):
    before = Sheet(mage, Catalog(empty_d10)).contents
    duplicate_sheet(author, mage.key)
    fights.start(author, [Recruit(mage.key, copies=2)])
    started = newest(empty_d10)
    assert len({spell.key for spell in SavedSpell.objects.filter(**BOLT)}) == 4
    save_spell(author, mage.key, {"note": ""}, bolt.key)
    assert Sheet(mage, Catalog(empty_d10)).contents != before
    assert blockers_of(started) == []


@pytest.mark.both_databases
def test_a_spell_that_makes_no_sense_is_refused(author, mage, monkeypatch):
    for values, cause in [
        ({"name": "BÔLT"}, "already in use"),
        ({"spheres": {"strength": 1}}, "not one of this campaign's spheres"),
        ({"spheres": {"forces": 0}}, "from 1 to 99"),
        ({"manner": "vulgar"}, "Name a sphere"),
        ({"quintessence": 1}, "Name a sphere"),
        ({"effect": "heal"}, "needs dice"),
        ({"effect": "condition"}, "Name the condition"),
        ({"dice": "1D6"}, "Say what the spell does"),
    ]:
        with pytest.raises(Refusal, match=cause):
            save_spell(author, mage.key, {"name": "New"} | values)
    monkeypatch.setattr(limits, "SPELLS", 2)
    save_spell(author, mage.key, {"name": "Beyond her", "spheres": {"forces": 5}})
    with pytest.raises(Refusal, match="at most 2 spells"):
        save_spell(author, mage.key, {"name": "Third"})


def test_a_sphere_is_not_undone_without_the_spells_that_use_it(author, empty_d10, mage, bolt):
    sphere = save_trait(author, None, {"name": "Dream", "kind": "sphere"})
    added = newest(empty_d10)
    save_spell(author, mage.key, {"spheres": {sphere.key: 1}}, bolt.key)
    with pytest.raises(Blocked) as blocked:
        undo(author, added.key)
    undo(author, added.key, frozenset(each.key for each in blocked.value.blockers))
    assert mage.spells.get().spheres == BOLT["spheres"]


def test_no_edit_or_undo_reopens_one_task_too_many(author, monkeypatch):
    monkeypatch.setattr(limits, "OPEN_TASKS", 1)
    tasks.open_task(author, Opening("Lock", 3))
    lock = Task.objects.get()
    finished = tasks.edit(author, lock.key, {"progress": 3})
    other = tasks.open_task(author, Opening("Chase", 3))
    with pytest.raises(Refusal, match="At most 1 tasks"):
        tasks.edit(author, lock.key, {"total": 4})
    with pytest.raises(Blocked) as blocked:
        undo(author, finished.key)
    assert blocked.value.blockers == [other]


def test_the_admin_site_edits_spells_and_tasks(client, owner, author, empty_d10, mage, bolt):
    client.force_login(owner)
    assert AdminPage(client, SavedSpell).save(character=mage.pk, name="Ward")
    assert not AdminPage(client, SavedSpell).save(character=mage.pk, name="ward")
    assert not AdminPage(client, SavedSpell).save(name="Nobody's")
    stale, page = AdminPage(client, bolt), AdminPage(client, bolt)
    assert not page.save(**{"spheres.forces": "", "spheres.prime": ""})
    assert "Name a sphere" in page.html
    assert page.save(**{"spheres.life": "4"})
    edited = newest(empty_d10)
    assert "spheres Forces 3, Prime 2 → Life 4" in words(render_entry(edited, empty_d10, GM))
    assert stale.save(note="Quiet")
    assert mage.spells.get(note="Quiet").spheres == {"life": 4}
    undo(author, edited.key, frozenset([newest(empty_d10).key]))
    assert mage.spells.filter(**BOLT).exists()

    assert AdminPage(client, Task).save(campaign=empty_d10.pk, name="Lock", total=5)
    assert AdminPage(client, Task.objects.get()).save(progress=2)
    assert "progress 0 → 2" in words(render_entry(newest(empty_d10), empty_d10, GM))
    undo(author, newest(empty_d10).key)
    assert Task.objects.get().progress == 0


@pytest.fixture
def ritual(author, empty_d10, mage):
    roll(empty_d10, "7 7 2", Side(mage.key, magic=True), opens=Opening("Ritual", 10))
    return Task.objects.get()


@pytest.mark.both_databases
def test_the_file_brings_them_back(gm, author, empty_d10, mage, ritual):
    change_settings(author, {"paradox": "revised"})
    with journal.locked(empty_d10):
        pin = Pin.objects.create(character=mage, side={"who": mage.key, "traits": ["occult"], "speciality": True})
    twin = round_trip(empty_d10, gm)
    assert SavedSpell.objects.filter(character__campaign=twin, **BOLT).exists()
    assert (HouseRules.of(twin).paradox, Pin.objects.get(character__campaign=twin).side) == ("revised", pin.side)
    task = Task.objects.get(campaign=twin)
    perform(by_gm(twin), tasks.next_roll(task), TypedCup("8 8 8"))
    assert dict(Task.objects.values_list("campaign", "progress")) == {empty_d10.pk: 2, twin.pk: 5}


def test_a_campaign_with_none_says_nothing_of_them(author, empty_d10, mage, bolt):
    delete_spell(author, mage.key, bolt.key)
    assert not re.search(rb'"(spells|tasks|paradox)":', export_campaign(empty_d10).content)


def test_a_damaged_spell_or_task_is_refused_at_its_place(gm, empty_d10, ritual):
    content = export_campaign(empty_d10).content
    for changes, place in [
        ({"spheres": {"forces": "3"}}, "spells[0].spheres.forces"),
        ({"spheres": {"dream": 1}}, "spells[0].spheres"),
        ({"dice": "1D"}, "spells[0].dice"),
        ({"sides": [{"who": "nobody"}]}, "last_roll.sides[0].who"),
        ({"sides": []}, "last_roll.sides"),
        ({"task": "other"}, "last_roll.task"),
        ({"odd": 1}, "last_roll.odd"),
    ]:
        file = json.loads(content)
        (file["characters"][0]["spells"][0] if "spells" in place else file["tasks"][0]["last_roll"]).update(changes)
        with pytest.raises(Refusal, match=re.escape(f".{place}. ")):
            import_campaign(gm, json.dumps(file).encode())
