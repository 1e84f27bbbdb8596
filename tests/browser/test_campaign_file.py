from playwright.sync_api import expect

from campaign.models import Campaign
from tests.rolls.commands.box import run
from tests.seated import seat_of


def test_export_delete_and_import_again(open_page, gm, d10):
    run(d10, "note Rain on the quay")
    watcher, page = open_page(gm), open_page(gm)
    watcher.goto(seat_of(d10, "Bob").get_absolute_url())
    expect(watcher.get_by_text("Rain on the quay").first).to_be_attached()
    page.goto(f"{d10.get_absolute_url()}settings/")
    page.get_by_role("link", name="Delete the campaign").click()
    with page.expect_download() as download:
        page.get_by_role("main").get_by_role("link", name="Export the campaign").click()
    page.get_by_label("type the campaign's name").fill(d10.name)
    page.get_by_role("button", name="Delete for good").click()
    expect(page.get_by_text("is deleted")).to_be_visible()
    expect(watcher.get_by_text("Rain on the quay")).to_have_count(0)
    assert not Campaign.objects.filter(pk=d10.pk).exists()

    page.get_by_role("link", name="Import a campaign").click()
    page.get_by_label("Campaign file").set_input_files({"name": "a.json", "mimeType": "text/plain", "buffer": b"{}"})
    page.get_by_role("button", name="Import the campaign").click()
    expect(page.get_by_role("alert").filter(has_text="not a Paravent campaign file")).to_be_visible()
    page.get_by_label("Campaign file").set_input_files(download.value.path())
    page.get_by_role("button", name="Import the campaign").click()
    expect(page.get_by_role("article").get_by_text("Rain on the quay")).to_be_visible()
