import errno
from io import StringIO
from unittest.mock import Mock

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from campaign import limits
from campaign.models import Campaign, Member
from campaign.sheets.services import edit_sheet
from rolls.campaign_file import exports, job_files, parser
from tests.rolls.campaign_file.evening import play
from tests.seated import Phone, amend
from tests.tables import by_gm, named

pytestmark = pytest.mark.both_databases


def rows():
    models = [model for app in ("campaign", "rolls") for model in apps.get_app_config(app).get_models()]
    return {model.__name__: count for model in models if (count := model.objects.count())}


def test_a_download_has_a_safe_name_and_can_be_uploaded(d10, gm_client):
    amend(d10, name='Été "1"\r\nX: ../y')
    answer = gm_client.get(reverse("export_campaign", args=[d10.key]))
    assert answer["Content-Disposition"].startswith('attachment; filename="ete-1-x-y-20')
    sent = gm_client.post(reverse("import_campaign"), {"file": SimpleUploadedFile("a.json", answer.content)})
    assert sent.url == Campaign.objects.latest("pk").get_absolute_url() != d10.get_absolute_url()
    refused = gm_client.post(reverse("import_campaign"), {"file": SimpleUploadedFile("a.json", b"{}")})
    assert (refused.status_code, "not a Paravent campaign" in refused.text) == (422, True)


def test_an_upload_sent_twice_makes_one_campaign(d10, gm_client):
    content, before = gm_client.get(reverse("export_campaign", args=[d10.key])).content, Campaign.objects.count()

    def send(token):
        file = SimpleUploadedFile("a.json", content)
        return gm_client.post(reverse("import_campaign"), {"file": file, "token": token}).url

    assert send("first") == send("first") != send("second")
    assert Campaign.objects.count() == before + 2


def test_a_double_click_makes_the_demos_once(gm_client):
    before = Campaign.objects.count()
    assert [gm_client.post(reverse("demo"), {"token": token}).status_code for token in "aab"] == [302] * 3
    assert Campaign.objects.count() == before + 4


def test_an_unknown_campaign_is_refused_in_one_line_that_lists_the_keys(d10):
    with pytest.raises(CommandError, match=d10.key) as refused:
        call_command("export_campaign", "nowhere")
    assert "\n" not in str(refused.value)


def test_an_export_too_large_to_import_says_so(d10, gm_client, monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "CAMPAIGN_FILE_MB", 0)
    url, file, warning = reverse("export_campaign", args=[d10.key]), tmp_path / "lyon.json", StringIO()
    assert "would refuse it" in gm_client.get(url).text
    assert gm_client.get(url, {"anyway": 1}).json()["name"] == d10.name
    call_command("export_campaign", d10.name, file, stderr=warning)
    assert "--any-size" in warning.getvalue()
    with pytest.raises(CommandError, match="at most"):
        call_command("import_campaign", file, owner="gm")
    call_command("import_campaign", file, "--any-size", owner="gm")
    with pytest.raises(CommandError, match="2 campaigns"):
        call_command("export_campaign", d10.name)
    with pytest.raises(CommandError, match="File exists"):
        call_command("export_campaign", d10.key, file)


def test_only_the_owner_deletes_and_by_name(demos, gm_client, client, outsider):
    d10, d20 = demos.values()
    Phone(play(d10), "Bob")
    Member.objects.create(campaign=d10, user=outsider, role=Member.Role.CO_GM)
    client.force_login(outsider)
    url, before = reverse("delete_campaign", args=[d10.key]), rows()
    assert client.post(url, {"name": d10.name}).status_code == 403
    assert gm_client.post(url, {"name": d20.name}).status_code == 422
    assert rows() == before
    assert gm_client.post(url, {"name": d10.name}).url == reverse("home")
    assert d20.characters.count() == 4
    gm_client.post(reverse("delete_campaign", args=[d20.key]), {"name": d20.name})
    assert rows() == {}


def test_a_second_click_finds_the_export_and_the_deletion(d20, gm_client):
    export, delete = (reverse(route, args=[d20.key]) for route in ("export_campaign", "delete_campaign"))
    browser = {"Accept": "text/html"}
    first = gm_client.get(export, headers=browser).content
    d20.refresh_from_db()
    assert gm_client.get(export, {"job": d20.revision, "anyway": 1}, headers=browser).content == first
    for _ in range(2):
        assert "is deleted" in gm_client.post(delete, {"name": d20.name}, headers=browser, follow=True).text
    assert not list(job_files.folder().glob(f"{d20.pk}-*"))


def test_a_full_disk_does_not_stop_an_export(d20, gm_client, monkeypatch):
    address = reverse("export_campaign", args=[d20.key])
    whole = gm_client.get(address).content
    monkeypatch.setattr(job_files, "new_export", Mock(side_effect=OSError(errno.ENOSPC, "No space left on device")))
    assert gm_client.get(address).content == whole


def test_long_texts_do_not_count_as_many_values(d20, gm_client, monkeypatch):
    for name in ("Thorveld", "Pirate"):
        edit_sheet(by_gm(d20), named(d20, name).key, {"description": "a, " * 3000})
    for module in (exports, parser):
        monkeypatch.setattr(module, "HEAVIEST", 3000)
    file = SimpleUploadedFile("a.json", gm_client.get(reverse("export_campaign", args=[d20.key])).content)
    assert gm_client.post(reverse("import_campaign"), {"file": file}).status_code == 302
    table = SimpleUploadedFile("cast.csv", b"Name;Power\nAda;2")
    assert "go to Sheets" in gm_client.post(reverse("import_campaign"), {"file": table}).text
