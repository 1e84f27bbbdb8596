"""It needs the settings beside it, so `test_declarations` runs it in a process of its own."""

import json

import pytest
from django.utils.html import strip_tags

from campaign import journal
from campaign.journal.undo import undo
from campaign.refusal import Refusal
from campaign.search.services import SearchQuery
from tests.campaign.admin.admin_page import AdminPage, admin_url
from tests.declared.models import Letter, Rumour, Tale, Verse
from tests.pictures import picture_in
from tests.rolls.campaign_file.test_round_trip import FORMAT_1, round_trip
from tests.rolls.campaign_file.whole import delete_campaign, export_campaign, import_campaign
from tests.seated import seat_of
from tests.tables import by_gm, named


@pytest.fixture
def tale(gm):
    """Its campaign comes from a file that is older than its model."""
    campaign = import_campaign(gm, FORMAT_1)
    hero, picture = named(campaign, "Thorveld"), picture_in(campaign)
    with journal.unrecorded():
        texts = {"title": "Wreck", "text": "A storm", "truth": "Sabotage", "password": "sesame"}
        tale = Tale.objects.create(campaign=campaign, told=True, picture=picture, heroes=[hero.key], **texts)
        tale.sequel = Tale.objects.create(campaign=campaign, title="Revenge", text="Another storm")
        tale.save()
        tale.verses.create(singer=hero, words="Heave")
    Rumour.objects.create(campaign=campaign)
    Letter.objects.create(campaign=campaign, address="hook")
    return tale


def test_it_is_exported_imported_and_deleted(tale, gm):
    twin, heard = round_trip(tale.campaign, gm), Rumour.objects.earliest("pk").heard
    content = export_campaign(tale.campaign).content
    assert (b"sesame" in content, b'"hook"' in content) == (False, False)
    delete_campaign(tale.campaign)
    copy = Tale.objects.get(title="Wreck")
    assert (copy.campaign, copy.heroes, copy.truth, copy.password) == (twin, tale.heroes, "Sabotage", "")
    assert (copy.sequel.title, copy.picture.key) == ("Revenge", tale.picture.key)
    assert (Verse.objects.get().singer, Rumour.objects.get().heard) == (named(twin, "Thorveld"), heard)
    assert not Letter.objects.exists()


def test_its_faults_are_named(tale, gm):
    content = export_campaign(tale.campaign).content
    for change, fault in [
        ({"heroes": ["nobody"]}, r"tales\[0\].heroes\[0\]. “nobody” is the key of nothing"),
        ({"verses": [{"key": "a", "singer": "nobody", "words": "a"}]}, r"tales\[0\].verses\[0\].singer. “nobody”"),
        ({"title": "a" * 51}, r"tales\[0\].title. A text of at most 50"),
        ({"password": "sesame"}, r"tales\[0\].password. Paravent knows nothing"),
    ]:
        file = json.loads(content)
        file["tales"][0] |= change
        with pytest.raises(Refusal, match=fault):
            import_campaign(gm, json.dumps(file).encode())


def test_it_is_edited_in_the_admin_site(tale, owner, client, empty_d10):
    client.force_login(owner)
    assert AdminPage(client, Tale).save(campaign=empty_d10.pk, title="Elsewhere")
    assert list(client.get(admin_url(Tale, "changelist"), {"q": "REVENGE"}).context["cl"].result_list) == [tale.sequel]
    page = AdminPage(client, tale)
    assert page.options["sequel"] == {"", str(tale.pk), str(tale.sequel_id)}
    assert page.save(title="Reef", verses__0__words="Ho", password="rosebud")
    assert b"rosebud" not in export_campaign(tale.campaign).content
    assert list(Verse.objects.values_list("tale__title", "words")) == [("Reef", "Ho")]
    undo(by_gm(tale.campaign), tale.campaign.entries.latest("pk").key)
    assert list(Verse.objects.values_list("tale__title", "words")) == [("Wreck", "Heave")]


def test_each_reader_finds_what_they_may_read(tale):
    def found(seat, words):
        return [strip_tags(each.title) for each in SearchQuery(tale.campaign, words, seat).rows(9)[0]]

    table = seat_of(tale.campaign, None)
    assert (found(None, "storm"), found(None, "sabotage")) == (["Revenge", "Wreck"], ["Wreck"])
    assert (found(table, "storm"), found(table, "sabotage")) == (["Wreck"], [])
