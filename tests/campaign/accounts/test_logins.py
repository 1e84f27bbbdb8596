from datetime import timedelta

import pytest
from axes.models import AccessAttempt
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from tests.conftest import PASSWORD

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

LOGIN, NEW = "/accounts/login/", "battery staple"


def log_in(name, password=PASSWORD, url=LOGIN, **extra):
    return Client().post(url, {"username": name, "password": password, "next": "/join/the-secret/"}, **extra)


def lock(name, url=LOGIN):
    assert [log_in(name, "wrong", url).status_code for _ in range(5)] == [200, 200, 200, 200, 429]


@pytest.mark.parametrize("url", [LOGIN, "/admin/login/"])
def test_five_failures_lock_one_name_at_one_address_for_a_while(owner, gm, url):
    lock("owner", url)
    assert "up to 15 minutes" in log_in("owner", url=url).text
    assert "Trop d" in log_in("owner", headers={"Accept-Language": "fr"}).text
    assert log_in("gm").status_code == 302
    assert log_in("owner", REMOTE_ADDR="192.0.2.7").status_code == 302
    assert not [word for word in ("the-secret", "wrong") if word in AccessAttempt.objects.get().post_data]
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert log_in("owner", url=url).status_code == 302


def test_a_reset_in_the_terminal_lifts_the_lock_and_ends_sessions(gm_client, monkeypatch):
    lock("gm")
    assert gm_client.get("/").status_code == 200
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", "gm")
    assert not gm_client.session.exists(gm_client.session.session_key)
    assert (log_in("gm").status_code, log_in("gm", NEW).status_code) == (200, 302)


def test_changing_a_password_keeps_only_this_device(gm_client, gm, client):
    client.force_login(gm)
    change = {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW}
    assert "incorrectly" in gm_client.post(reverse("change_password"), change | {"old_password": "wrong"}).text
    assert "password is changed" in gm_client.post(reverse("change_password"), change, follow=True).text
    assert (gm_client.get("/").status_code, client.get("/").status_code) == (200, 302)
    assert log_in("gm", NEW).status_code == 302


def try_from(browser, name, password=PASSWORD, url=LOGIN):
    return browser.post(url, {"username": name, "password": password}).status_code


@pytest.mark.parametrize("url", [LOGIN, "/admin/login/"])
def test_a_stranger_at_the_same_address_cannot_lock_out_a_known_browser(owner, client, url):
    assert try_from(client, "owner", url=url) == 302
    del client.cookies["paravent_session"]
    lock("owner", url)
    assert try_from(client, " owner ", url=url) == 302
    assert log_in("owner", url=url).status_code == 429


def test_a_known_browser_has_five_tries_of_its_own(gm_client):
    gm_client.post(reverse("logout"))
    assert [try_from(gm_client, "gm", "wrong") for _ in range(5)] == [200, 200, 200, 200, 429]
    assert (try_from(gm_client, "gm"), log_in("gm").status_code) == (429, 302)


def test_a_browser_is_known_to_one_account_and_one_password(owner, gm, client):
    try_from(client, "gm")
    client.post(reverse("logout"))
    lock("owner")
    for value in (client.cookies[f"paravent_device_{gm.pk}"].value, "100::1"):
        client.cookies[f"paravent_device_{owner.pk}"] = value
        assert try_from(client, "owner") == 429
    gm.set_password(NEW)
    gm.save()
    lock("gm")
    assert try_from(client, "gm", NEW) == 429


def test_the_browser_that_changes_a_password_stays_known(gm_client):
    gm_client.post(reverse("change_password"), {"old_password": PASSWORD, "new_password1": NEW, "new_password2": NEW})
    del gm_client.cookies["paravent_session"]
    lock("gm")
    assert try_from(gm_client, "gm", NEW) == 302
