"""Which backups are kept, and what the pages say of them."""

from datetime import UTC, datetime, timedelta

import pytest
from django.urls import reverse

from campaign.hosting.backups import retention, snapshots, sqlite_files
from campaign.hosting.backups.snapshots import Backup, Sort
from campaign.models import Campaign

NOW = datetime(2030, 6, 20, 20, tzinfo=UTC)


def made(sort=Sort.DAILY, **ago):
    return Backup(None, NOW - timedelta(**ago), sort, 100)


def kept_one_by_one(backups, room):
    kept = []
    for backup in sorted(backups, key=lambda each: each.made):
        kept = sorted(retention.kept([*kept, backup], backup.made, room), key=lambda each: each.made)
    return kept


def test_two_years_and_an_evening_of_restarts_leave_ten_a_week_and_twelve_months():
    restarts = [made(Sort.START, minutes=-minute) for minute in range(1, 31)]
    deletions = [made(Sort.DELETION, days=days, hours=-1) for days in (100, 60)]
    kept = kept_one_by_one([*(made(days=days) for days in range(730)), *restarts, *deletions], room=10_000)
    months = [each for each in kept if each.made.day == 1]
    assert [each.made.month for each in months] == [7, 8, 9, 10, 11, 12, 1, 2, 3, 4, 5, 6]
    assert set(kept) == {*months, deletions[1], *(made(days=days) for days in range(7)), *restarts[-10:]}


@pytest.mark.parametrize(("room", "count"), [(650, 6), (0, 3)])
def test_a_lack_of_room_keeps_some_of_each_age(room, count):
    restarts = [made(Sort.START, minutes=-minute) for minute in range(1, 31)]
    deletion = made(Sort.DELETION, days=3, hours=-1)
    kept = kept_one_by_one([*(made(days=days) for days in range(60)), deletion, *restarts], room)
    assert len(kept) == count
    assert set([restarts[-1], made(days=1), deletion, made(days=0)][:count]) <= set(kept)


def test_restarts_do_not_evict_the_last_five_evenings():
    evenings = [made(Sort.EVENING, days=7 * weeks, hours=-2) for weeks in range(6)]
    starts = [made(Sort.START, days=7 * weeks, minutes=-late) for weeks in range(6) for late in (0, *range(121, 132))]
    kept = kept_one_by_one([*evenings, *starts], room=10_000)
    assert [each for each in evenings if each in kept] == evenings[:5]


def test_a_tight_disk_keeps_a_backup_from_before_today_even_on_the_first_of_the_month():
    older = made(days=26)
    restarts = [made(Sort.START, days=19, minutes=-minute) for minute in range(5)]
    assert restarts[0].made.day == 1
    assert older in kept_one_by_one([older, *restarts], room=300)


def test_the_room_is_a_tenth_of_the_disk_or_half_of_what_is_left():
    assert retention.room_for([made(days=1)], total=10_000, free=9000) == 1000
    assert retention.room_for([made(days=1)], total=10_000, free=300) == 200


@pytest.fixture
def folder(settings, tmp_path, db):
    if sqlite_files.live_file() is None:
        pytest.skip("Only SQLite is backed up.")
    settings.DATA_DIR = tmp_path
    return snapshots.folder()


def test_only_the_owner_sees_and_gets_the_newest(folder, admin_client, admin_user, gm_client, empty_d10):
    empty_d10.members.create(user=admin_user)
    assert "No backup yet" in admin_client.get("/").text
    assert admin_client.get(reverse("newest_backup")).status_code == 404
    folder.mkdir()
    for year in (2020, 2021):
        (folder / f"{year}-01-01T000000.000000Z-daily.sqlite3").write_text(str(year))
    assert "The daily backup is not being made" in admin_client.get("/").text
    assert admin_client.get(reverse("newest_backup")).text == "2021"
    assert "data-backups" not in gm_client.get("/").text
    assert gm_client.get(reverse("newest_backup")).status_code == 404


@pytest.mark.both_databases
def test_the_home_page_says_that_postgresql_is_not_backed_up(admin_client):
    assert ("pg_dump" in admin_client.get("/").text) == (sqlite_files.live_file() is None)


def test_a_campaign_is_not_deleted_without_its_backup(folder, gm_client, empty_d10):
    folder.touch()
    answer = gm_client.post(reverse("delete_campaign", args=[empty_d10.key]), {"name": empty_d10.name})
    assert "Nothing was deleted" in answer.text
    assert Campaign.objects.filter(pk=empty_d10.pk).exists()
