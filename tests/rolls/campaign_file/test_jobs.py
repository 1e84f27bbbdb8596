"""Heavy jobs are all or nothing, hold nothing between their steps, and show their progress."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO, StringIO

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.urls import reverse

from campaign.models import Campaign, Entry
from campaign.refusal import Refusal
from campaign.web import downloads
from rolls.campaign_file import exports, imports, job_files
from rolls.campaign_file import views as jobs
from rolls.campaign_file.deletion import erasing, sweeping, withdraw
from rolls.campaign_file.exports import exporting
from rolls.campaign_file.imports import importing
from rolls.campaign_file.steps import finish
from tests.rolls.campaign_file.test_pages import rows
from tests.rolls.campaign_file.test_round_trip import FORMAT_1
from tests.rolls.campaign_file.whole import delete_campaign, export_campaign
from tests.rolls.commands.box import run

BROWSER = {"Accept": "text/html,*/*"}


def half_imported(owner):
    steps = importing(owner, BytesIO(FORMAT_1))
    while not Entry.objects.exists():
        next(steps)
    return steps


@pytest.mark.both_databases
def test_half_an_import_is_seen_by_nobody_and_is_swept_once_its_process_is_gone(owner, client):
    client.force_login(owner)
    steps = half_imported(owner)
    name, before = json.loads(FORMAT_1)["name"], rows()
    for page in ("/", "/admin/campaign/campaign/", "/admin/campaign/character/", "/admin/campaign/entry/"):
        text = client.get(page).text
        assert (name in text, "Thorveld" in text) == (False, False), page
    with pytest.raises(CommandError, match="No campaign"):
        call_command("export_campaign", name)
    finish(sweeping())
    assert rows() == before
    steps.close()  # As when the process dies: nothing is cleaned up, and the lock is free.
    assert rows() == before
    finish(sweeping())
    assert (rows(), Campaign._base_manager.count()) == ({}, 0)


def test_half_a_deletion_is_final(d20, gm_client):
    run(d20, "2d6")
    withdraw(d20)
    next(erasing(d20))
    assert gm_client.get(d20.get_absolute_url()).status_code == 404
    with pytest.raises(Refusal, match="no longer exists"):
        run(d20, "2d6")
    finish(sweeping())
    assert not Campaign._base_manager.filter(pk=d20.pk).exists()


def test_a_campaign_deleted_during_its_export_gives_no_file(d20):
    next(steps := exporting(d20, BytesIO()))
    delete_campaign(d20)
    with pytest.raises(Refusal, match="no longer exists"):
        finish(steps)


@pytest.mark.both_databases
@pytest.mark.django_db(transaction=True)
def test_an_export_is_one_moment_and_play_does_not_wait_for_it(d20, monkeypatch):
    run(d20, "thorveld -1")
    before, table_of = export_campaign(d20), exports.table_of

    def play():
        run(d20, "undo", "thorveld -2")
        connection.close()

    def overtaken(campaign):
        with ThreadPoolExecutor(1) as other:
            other.submit(play).result()
        return table_of(campaign)

    monkeypatch.setattr(exports, "table_of", overtaken)
    assert export_campaign(d20) == before
    assert d20.entries.filter(kind="undo").exists()


def wait_for_jobs():
    for thread in threading.enumerate():
        if thread.name == "job":
            thread.join(30)


@pytest.mark.django_db(transaction=True)
def test_long_jobs_show_their_progress_to_their_own_account(gm_client, client, outsider, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0)
    show, reached, go_on = imports._show, threading.Event(), threading.Event()
    monkeypatch.setattr(imports, "_show", lambda *given: (reached.set(), go_on.wait(30), show(*given)))

    def send(data):
        fields = {"file": SimpleUploadedFile("a.json", data), "token": "once"}
        return gm_client.post(reverse("import_campaign"), fields, headers=BROWSER).url

    page = send(FORMAT_1)
    reached.wait(30)
    assert send(FORMAT_1) == page
    assert "Under way" in gm_client.get(page).text
    client.force_login(outsider)
    assert client.get(page).status_code == 404
    go_on.set()
    refused = send(b"{}")
    wait_for_jobs()
    assert "not a Paravent campaign" in gm_client.get(refused).text
    assert gm_client.get(page, headers={"HX-Request": "true"})["HX-Refresh"]
    campaign = Campaign._base_manager.get()
    assert gm_client.get(page).url == campaign.get_absolute_url()

    export = reverse("export_campaign", args=[campaign.key])
    page = gm_client.get(export, headers=BROWSER).url
    wait_for_jobs()
    file = export + gm_client.get(page)["Refresh"].removeprefix("0; url=")
    assert gm_client.get(file).content == gm_client.get(export).content == export_campaign(campaign).content
    assert client.get(file).status_code == 404

    page = gm_client.post(reverse("delete_campaign", args=[campaign.key]), {"name": campaign.name}, headers=BROWSER).url
    wait_for_jobs()
    assert "is deleted" in gm_client.get(page, follow=True).text
    assert (rows(), Campaign._base_manager.count()) == ({}, 0)
    monkeypatch.setattr(job_files, "KEPT_SECONDS", 0)
    job_files.tidy()
    assert not list(job_files.folder().glob("*.export"))
    assert "cut short" in gm_client.get(page).text


def test_a_large_download_is_read_as_it_is_sent(tmp_path):
    (path := tmp_path / "file").write_bytes(b"a" * 3 * 2**20)
    response = downloads.file_attachment(path, "a.json", "application/json")

    async def first_block():
        return await anext(aiter(response))

    with response.file_to_stream as file:
        assert len(async_to_sync(first_block)()) == file.tell() < int(response["Content-Length"])


def test_a_terminal_sees_progress(gm, tmp_path):
    (file := tmp_path / "a.json").write_bytes(FORMAT_1.replace(b'"journal": [', b'"journal": [' + b" " * 2**17))
    terminal = StringIO()
    terminal.isatty = lambda: True
    call_command("import_campaign", file, owner="gm", stdout=StringIO(), stderr=terminal)
    shown = [int(part[:3]) for part in terminal.getvalue().split("\r") if "%" in part]
    assert shown == sorted(shown)
    assert shown[0] < shown[-1] <= 100
