import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import translation

from campaign.journal.undo import undo
from campaign.models import Clue, Knowledge, Picture, Role, Scene
from rolls.models import Fight
from tests.campaign.admin.admin_page import AdminPage, admin_url
from tests.campaign.admin.test_admin import reads
from tests.campaign.journal.edits import change
from tests.pictures import picture_in, png
from tests.seated import amend
from tests.tables import by_gm, named


@pytest.fixture
def client(client, owner):
    client.force_login(owner)
    return client


def newest(campaign):
    return campaign.entries.latest("pk")


def test_a_scene_its_cast_and_its_fight(client, gm_client, d10, d20):
    assert AdminPage(client, Scene).save(campaign=d20.pk, title="Docks")
    scene, captain = d20.scenes.last(), named(d20, "Capitaine")
    upload = reverse("admin:upload_picture", args=[d20.key])
    key = client.post(upload, {"file": SimpleUploadedFile("a.png", png())}).json()["key"]
    address = reverse("admin:picture", args=[key])
    assert [each.get(address).status_code for each in (client, gm_client)] == [200, 302]
    assert address in client.get(admin_url(Picture, "changelist")).text

    page = AdminPage(client, scene)
    npcs = d20.characters.filter(is_player=False)
    assert page.options["roles-__prefix__-character"] == {"", *(str(npc.pk) for npc in npcs)}
    assert not page.save(picture=picture_in(d10, "blue").key)
    assert page.save(picture=key, gm_text="a\r\nb", status="playing", add=[("roles", {"character": captain.pk})])
    edit = newest(d20)
    assert reads(edit) == [
        "Docks (scene) edited in the admin site",
        f"GM's text (new text) · picture — → 48 × 32 ({key[:4]}) · status Prepared → Playing",
        "+ Capitaine in the cast",
    ]
    assert (edit.told, d20.scenes.last().gm_text) == (None, "a\nb")
    assert not AdminPage(client, scene).save(add=[("roles", {"character": captain.pk})])

    stale, green = AdminPage(client, scene), picture_in(d20, "green")
    replacement = change(d20, scene, picture=green)
    assert stale.save()
    assert (newest(d20), d20.scenes.last().picture) == (replacement, green)

    amend(other := Scene(campaign=d20, title="Inn"))
    page = AdminPage(client, other)
    assert not page.save(status="playing")
    assert "Only one scene can be playing." in page.html

    amend(fight := Fight(campaign=d20, name="Ambush"))
    amend(Scene(campaign=d10, title="Elsewhere"))
    page = AdminPage(client, fight)
    assert page.options["scene"] == {"", *(str(each.pk) for each in d20.scenes.all())}
    assert page.save(scene=scene.pk)
    assert reads(newest(d20)) == ["Ambush (fight) edited in the admin site", "scene — → Docks"]

    for entry in (newest(d20), replacement, edit):
        undo(by_gm(d20), entry.key)
    assert not Role.objects.filter(scene=scene).exists()
    assert not Fight.objects.filter(scene=scene).exists()
    assert Scene.objects.filter(pk=scene.pk, picture=None, status="prepared", gm_text="").exists()


def test_a_clue_and_those_who_know_it(client, d20):
    assert AdminPage(client, Clue).save(campaign=d20.pk, title="Map")
    clue, hero, finesse = d20.clues.last(), named(d20, "Thorveld"), d20.traits.get(key="finesse").pk
    page = AdminPage(client, clue)
    rolled = d20.traits.filter(kind__in=("attribute", "skill"))
    assert page.options["first_trait"] == {"", *(str(trait.pk) for trait in rolled)}
    assert not page.save(first_trait=finesse, second_trait=finesse)
    assert "Choose two different traits." in page.html

    assert AdminPage(client, clue).save(add=[("knowledge", {"knower": who}) for who in (hero.pk, "all", "")])
    assert reads(newest(d20))[1:] == ["+ Known to Thorveld", "+ Known to everyone"]
    with translation.override("fr"):
        assert reads(newest(d20))[2] == "+ Connu de tout le monde"
    for who in (hero.pk, "all", named(d20, "Capitaine").pk):
        assert not AdminPage(client, clue).save(add=[("knowledge", {"knower": who})])

    assert AdminPage(client, clue).save(knowledge__0__DELETE=True)
    assert reads(newest(d20))[1:] == ["− Known to Thorveld"]
    undo(by_gm(d20), newest(d20).key)
    assert [row.knower for row in Knowledge.objects.filter(clue=clue)] == [hero, None]
