"""SQLite takes a NUL character where PostgreSQL raises an error. Here both are watched for one."""

from collections import defaultdict

import pytest
from django.db import connection, transaction
from django.urls import reverse

from tests.seated import Phone
from tests.test_routes import filled, plant_secrets, routes

pytestmark = pytest.mark.both_databases

NUL = "a\0b"
# The fields that a view reads by itself, and those that forms most often take.
FIELDS = (
    "along_with", "beat", "campaign", "command", "kind", "name", "page", "password", "previewed", "q", "reason",
    "text", "token", "username",
)  # fmt: skip


@pytest.fixture(autouse=True)
def _none_reaches_the_database(db):
    def watch(execute, sql, parameters, *rest):
        assert "campaign_picturefile" in sql or "\\x00" not in repr(parameters), sql
        return execute(sql, parameters, *rest)

    with connection.execute_wrapper(watch):
        yield


@pytest.mark.parametrize("address", ["/admin/auth/user/?q=a%00b", "/admin/auth/group/a%00b/change/", "/?a%00b=1"])
def test_an_address_with_one_is_refused(client, owner, address):
    client.force_login(owner)
    answer = client.get(address)
    assert (answer.status_code, answer.text) == (400, "An address cannot hold a null character.")


def test_a_cookie_with_one_counts_for_nothing(client):
    answer = client.get("/", HTTP_COOKIE='paravent_session="abcdefgh\\000"')
    assert answer["Location"].startswith(reverse("login"))


def test_no_route_passes_a_posted_one_on(d20, gm, gm_client):
    gm.is_staff = gm.is_superuser = True
    gm.save()
    keys = plant_secrets(d20)
    seat = Phone(d20, "Thorveld", gm_client).seat
    keys |= {"campaign_key": d20.key, "seat_key": seat.key, "secret": seat.secret, "invite": seat.key}
    keys = defaultdict(lambda: "unknown", keys)
    for name, pattern in routes():
        if "logout" in name or (name.startswith("admin:") and set("<(") & set(pattern)):
            continue
        with transaction.atomic():
            answer = gm_client.post(filled(pattern, keys), dict.fromkeys(FIELDS, NUL))
            transaction.set_rollback(True)
        assert answer.status_code < 500, name
