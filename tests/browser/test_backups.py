import pytest

from campaign.hosting.backups import automatic
from campaign.hosting.backups.snapshots import Sort


def test_the_owner_downloads_the_newest_backup(open_page, owner, d10):
    if (backup := automatic.back_up(Sort.DAILY)) is None:
        pytest.skip("Only SQLite is backed up.")
    page = open_page(owner, phone=True)
    page.goto("/")
    with page.expect_download() as download:
        page.locator("[data-backups]").get_by_role("link").click()
    assert download.value.path().read_bytes() == backup.read_bytes()
