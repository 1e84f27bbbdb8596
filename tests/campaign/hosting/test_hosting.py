import os
import sqlite3
from contextlib import closing

import httpx
import pytest
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils.module_loading import import_string

from campaign.accounts import devices
from campaign.hosting import environment, server
from campaign.management.commands import serve
from tests.real_server import OWNER, OWNER_PASSWORD, template

PUBLIC = "https://club.example"
TOKEN = "a-Secret_token42"


@pytest.fixture
def public_server(tmp_path):
    hosted = template(sqlite=True).copy_to(tmp_path)
    hosted.environment |= {"PARAVENT_URL": PUBLIC, "PARAVENT_PROXY": "127.0.0.1"}
    hosted.start()
    yield hosted
    hosted.stop()


def test_a_public_server_behind_its_proxy(public_server, tmp_path):
    assert "no issues" in public_server.manage("check", "--deploy", "--fail-level", "WARNING")
    with httpx.Client(base_url=public_server.url, trust_env=False, timeout=60) as web:
        assert web.get("/healthz").text == "ok\n"
        assert web.get("/accounts/login/").headers["Location"] == f"{PUBLIC}/accounts/login/"
        proxied = {"Host": "club.example", "X-Forwarded-Proto": "https", "X-Forwarded-For": "192.0.2.7"}
        assert web.get("/accounts/login/", headers=proxied | {"Host": "other.example"}).status_code == 400
        page = web.get("/accounts/login/", headers=proxied)
        assert "Secure" in page.headers["Set-Cookie"]
        assert "max-age" in page.headers["Strict-Transport-Security"]
        token = page.cookies["csrftoken"]
        form = {"username": "gm", "password": "wrong", "csrfmiddlewaretoken": token}
        for origin, status in (("https://other.example", 403), (PUBLIC, 200)):
            headers = proxied | {"Cookie": f"csrftoken={token}", "Origin": origin}
            assert web.post("/accounts/login/", data=form, headers=headers).status_code == status
    with closing(sqlite3.connect(tmp_path / "paravent.sqlite3")) as database:
        assert database.execute("SELECT ip_address FROM axes_accessattempt").fetchall() == [("192.0.2.7",)]


def test_with_only_a_public_address_https_is_kept_to_and_no_stranger_locks_the_gm_out(idle_server):
    idle_server.start("--url", PUBLIC)
    with httpx.Client(base_url=idle_server.url, headers={"Host": "club.example"}, trust_env=False, timeout=60) as web:
        login, plain = "/accounts/login/", {"X-Forwarded-Proto": "http"}
        assert web.get(f"{login}?next=/", headers=plain).headers["Location"] == f"{PUBLIC}{login}?next=/"
        assert web.get(login, headers=plain | {"Sec-Fetch-Site": "none"}).status_code == 200
        assert web.get("/healthz", headers=plain).status_code == 200
        page = web.get(login)
        assert page.headers["Strict-Transport-Security"] == "max-age=31536000"
        token = page.cookies["csrftoken"]

        def log_in(password, cookie="other=1", claimed="192.0.2.7"):
            form = {"username": OWNER, "password": password, "csrfmiddlewaretoken": token}
            headers = {"Cookie": f"{cookie}; csrftoken={token}", "Origin": PUBLIC, "X-Forwarded-For": claimed}
            return web.post(login, data=form, headers=headers)

        device = next(each for each in log_in(OWNER_PASSWORD).headers.get_list("Set-Cookie") if "_device_" in each)
        assert {"Secure", "HttpOnly"} <= set(device.split("; "))
        assert [log_in("wrong", claimed=f"198.51.100.{n}, 192.0.2.7").status_code for n in range(5)] == [200] * 4 + [
            429
        ]
        assert log_in(OWNER_PASSWORD, device.partition(";")[0]).status_code == 302
        assert log_in(OWNER_PASSWORD).status_code == 429
        assert log_in(OWNER_PASSWORD, claimed="192.0.2.8").status_code == 302


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("url", "peer", "claimed", "tries"),
    [
        (PUBLIC, "127.0.0.1", "192.0.2.{}", devices.MOST_CLAIMED + 5),
        (PUBLIC, "127.0.0.1", "2001:db8::{}", 5),
        (PUBLIC, "127.0.0.1", "unknown{}", 5),
        (PUBLIC, "192.168.1.9", "192.0.2.{}", 5),
        ("", "127.0.0.1", "192.0.2.{}", 5),
    ],
)
def test_changing_addresses_give_few_more_tries(gm, settings, url, peer, claimed, tries):
    settings.PARAVENT_URL, form = url, {"username": gm.username, "password": "wrong"}
    browsers = (Client(REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=claimed.format(n)) for n in range(tries))
    assert [each.post("/accounts/login/", form).status_code for each in browsers] == [200] * (tries - 1) + [429]


@pytest.mark.parametrize("is_logged", [True, False])
def test_the_owners_link_stays_out_of_the_system_log(monkeypatch, capfd, is_logged):
    output = os.fstat(1)
    monkeypatch.setenv("JOURNAL_STREAM", f"{output.st_dev}:{output.st_ino}" if is_logged else "8:1")
    serve.Command().announce(8000, TOKEN)
    printed = capfd.readouterr().out
    assert (TOKEN in printed, "owner-token" in printed) == (not is_logged, is_logged)


@pytest.mark.parametrize(("proxies", "scheme"), [([], "http"), (["10.0.0.0/8"], "http"), (["127.0.0.1/32"], "https")])
def test_only_the_configured_proxy_is_believed(settings, proxies, scheme):
    seen = {}

    async def application(scope, receive, send):
        seen.update(scope)

    settings.PARAVENT_PROXIES = proxies
    config = server.configure(application)
    config.load()
    scope = {"type": "http", "scheme": "http", "client": ("127.0.0.1", 1)}
    with pytest.raises(StopIteration):
        config.loaded_app(scope | {"headers": [(b"x-forwarded-proto", b"https")]}, None, None).send(None)
    assert seen["scheme"] == scheme


def test_a_proxy_is_an_address(monkeypatch):
    monkeypatch.setenv("PARAVENT_PROXY", "*")
    with pytest.raises(ImproperlyConfigured, match="PARAVENT_PROXY must list"):
        environment.proxies()


def test_the_usual_port_is_no_part_of_the_origin(monkeypatch):
    monkeypatch.setenv("PARAVENT_URL", f"{PUBLIC}:443")
    assert environment.public_url() == PUBLIC


@pytest.mark.django_db
@pytest.mark.parametrize("route", ["join", "invitation", "welcome"])
@pytest.mark.both_databases
def test_a_crash_is_explained_in_french_and_logged_without_the_token(route, caplog, monkeypatch):
    def crash(*anything):
        raise RuntimeError(f"No luck with {TOKEN}")

    monkeypatch.setattr("campaign.accounts.owner.accepts", crash)
    with connection.execute_wrapper(crash):
        client = Client(raise_request_exception=False, headers={"Accept-Language": "fr"})
        answer = client.get(reverse(route, args=[TOKEN]))
    assert (answer.status_code, answer["Referrer-Policy"]) == (500, "strict-origin")
    assert "accueil" in answer.text
    formatter = import_string(settings.LOGGING["formatters"]["plain"]["class"])()
    report = "".join(map(formatter.format, caplog.records))
    assert "No luck with [hidden]" in report
    assert TOKEN not in report


@pytest.mark.django_db
def test_error_pages_speak_french():
    client = Client(enforce_csrf_checks=True, headers={"Accept-Language": "fr"})
    answers = [client.get("/", headers={"Host": "other.example"}), client.post("/accounts/login/"), client.get("/no/")]
    assert [(each.status_code, "accueil" in each.text) for each in answers] == [(400, True), (403, True), (404, True)]
