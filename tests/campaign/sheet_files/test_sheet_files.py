import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse

from campaign.sheets.new_campaign import found_campaign
from campaign.sheets.services import create_sheet, edit_sheet
from tests.tables import by_gm, named

MB = 1024 * 1024


@pytest.fixture
def url(empty_d10):
    return reverse("import_sheets", args=[empty_d10.key])


def upload(data):
    return {"file": SimpleUploadedFile("cast.csv", data)}


def sent_back(answer):
    """The page's hidden fields, with its file still ticked."""
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', answer.text)
    return {name: unescape(value) for name, value in hidden} | {"use_kept": "on", "confirm": "", "token": "once"}


@pytest.mark.both_databases
def test_an_upload_is_previewed_then_imported_once(gm_client, empty_d10, url):
    create_sheet(by_gm(empty_d10), {"name": "Éloïse", "value.strength": 4})
    preview = gm_client.post(url, upload("Nom;Force\nÉLOÏSE;2\n<i>Bob;3".encode("utf-16")))
    assert "Strength 4 → 2" in preview.text
    assert "<i>Bob" not in preview.text
    assert empty_d10.characters.count() == 1
    for _ in range(2):
        assert gm_client.post(url, sent_back(preview)).status_code == 302
    assert (empty_d10.characters.count(), empty_d10.entries.filter(kind="import").count()) == (2, 1)


def test_what_was_not_previewed_is_not_imported(gm_client, empty_d10, url):
    preview = gm_client.post(url, upload(b"Nom;Force\nBob;3"))
    answer = gm_client.post(url, sent_back(preview) | {"side": "npcs"})
    assert "changed since the preview" in answer.text
    assert not empty_d10.characters.exists()


def test_a_refusal_keeps_the_paste_or_the_upload(gm_client, url):
    text = "Nom;Force\nBob;3;3"
    pasted, uploaded = gm_client.post(url, {"text": text}), gm_client.post(url, upload(text.encode()))
    assert (pasted.status_code, uploaded.status_code) == (422, 422)
    assert text in pasted.text
    assert "more cells than the header" in gm_client.post(url, sent_back(uploaded)).text


@pytest.mark.parametrize("pasted", [True, False])
def test_five_megabytes_are_imported_and_more_is_refused(gm_client, empty_d10, url, pasted):
    def post(text, **more):
        return gm_client.post(url, ({"text": text} if pasted else upload(text.encode())) | more)

    rows = "".join(f"Garde {number};2;{'x' * 9990}\n" for number in range(523))
    text = f"Nom;Force;Description\n{rows}".ljust(5 * MB, "\n")
    for too_long in (text + "\n", text.ljust(14 * MB)):
        refused = post(too_long)
        assert refused.status_code in (413, 422)
        assert re.search(r'role="alert">\s*(<p><b>)?[^<]*5 MB', refused.text)
    again = {"text": text, "use_kept": ""} if pasted else {}
    assert gm_client.post(url, sent_back(post(text)) | again).status_code == 302
    assert empty_d10.characters.count() == 523


@pytest.mark.both_databases
@pytest.mark.django_db(transaction=True)
def test_a_long_file_is_read_and_written_by_another_process(gm_client, empty_d10, url, monkeypatch):
    monkeypatch.delattr("campaign.sheet_files.views.plan_import")
    data = "Nom;Force;Description\n" + "".join(f"Garde {number};2;{'x' * 200}\n" for number in range(300))
    preview = gm_client.post(url, upload(data.encode()), headers={"Accept-Language": "fr"})
    assert "300 nouvelles fiches" in preview.text
    for _ in range(2):
        assert gm_client.post(url, sent_back(preview), headers={"Accept-Language": "fr"}).status_code == 302
    assert empty_d10.characters.count() == empty_d10.entries.get().facts["created"] == 300


def test_the_import_page_checks_the_csrf_token(gm, url):
    client = Client(enforce_csrf_checks=True)
    client.force_login(gm)
    assert client.post(url, {"text": "Nom;Force\nBob;3"}).status_code == 403


@pytest.mark.parametrize(("name", "filename"), [('Cœur "noir"\r\n/..', "coeur-noir.csv"), ("龍", "paravent.csv")])
def test_the_cast_downloads_under_a_plain_name(gm_client, gm, name, filename):
    answer = gm_client.get(reverse("export_cast", args=[found_campaign(gm, name, "d10").key]))
    assert answer["Content-Disposition"] == f'attachment; filename="{filename}"'


def test_importing_the_exported_cast_changes_nothing(gm_client, demos):
    for campaign in demos.values():
        exported = gm_client.get(reverse("export_cast", args=[campaign.key])).content
        assert (
            "just as they are" in gm_client.post(reverse("import_sheets", args=[campaign.key]), upload(exported)).text
        )


def test_forum_text_stays_text_and_leaves_out_the_gms_notes(gm_client, d10):
    bob = named(d10, "Bob")
    edit_sheet(by_gm(d10), bob.key, {"description": "</textarea>", "gm_notes": "owes-the-duke"})
    text = gm_client.get(reverse("forum_text", args=[d10.key, bob.key])).text
    assert ("Bob" in text, text.count("</textarea>"), "owes-the-duke" in text) == (True, 1, False)
