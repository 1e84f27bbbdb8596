import pytest
from django.contrib.auth.models import User
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse
from django.views.defaults import server_error

from campaign.accounts.owner import crown, issue_token
from tests.conftest import PASSWORD

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

ACCOUNT = {"username": "Éloïse", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def link():
    return reverse("welcome", args=[issue_token()])


def test_the_link_creates_the_owner_and_logs_them_in(client, link):
    assert client.get(link).status_code == 200
    assert not User.objects.exists()
    assert client.post(link, ACCOUNT).url == "/"
    assert client.get("/admin/").status_code == 200
    assert issue_token() is None


def test_the_link_stays_spent_even_if_the_owner_is_deleted(client, link):
    client.post(link, ACCOUNT)
    User.objects.all().delete()
    assert Client().post(link, ACCOUNT).status_code == 404
    assert not User.objects.exists()


def test_the_link_ends_when_an_owner_is_made_another_way(client, link, owner):
    assert client.post(link, ACCOUNT).status_code == 404


def test_of_two_valid_forms_only_the_first_makes_an_owner():
    token = issue_token()
    assert [crown(User(username=name), token) for name in ("first", "second")] == [True, False]


def test_a_mistyped_link_is_refused(client, link):
    assert client.post(link[:-2] + "/", ACCOUNT).status_code == 404


def test_a_short_password_does_not_spend_the_link(client, link):
    assert "too short" in client.post(link, ACCOUNT | {"password1": "abc", "password2": "abc"}).text
    assert client.post(link, ACCOUNT).status_code == 302


def test_logging_in_and_out(client, gm):
    assert "correct username" in client.post("/accounts/login/", {"username": "gm", "password": "wrong"}).text
    assert client.post("/accounts/login/", {"username": "gm", "password": PASSWORD}).url == "/"
    assert client.cookies["paravent_session"]["httponly"]
    client.post(reverse("logout"))
    assert "_auth_user_id" not in client.session


def test_the_login_page_says_how_to_get_a_first_account(client):
    assert "no account yet" in client.get("/accounts/login/").text
    User.objects.create_user("gm")
    assert "no account yet" not in client.get("/accounts/login/").text


def test_the_language_comes_from_the_browser_unless_a_cookie_chooses(client):
    french = {"Accept-Language": "fr-CA,fr"}
    assert "Mot de passe" in client.get("/accounts/login/", headers=french).text
    client.cookies["django_language"] = "en"
    assert "Password" in client.get("/accounts/login/", headers=french).text


def test_pages_allow_nothing_inline_and_nothing_foreign(client):
    response = client.get("/accounts/login/")
    sources = {word for rule in response["Content-Security-Policy"].split(";") for word in rule.split()[1:]}
    assert sources == {"'self'", "'none'", "data:"}
    assert response["Referrer-Policy"] == "strict-origin"


def test_the_health_check_reads_the_database(client):
    def database_down(*query):
        raise OperationalError

    assert client.get("/healthz").status_code == 200
    with connection.execute_wrapper(database_down):
        assert client.get("/healthz").status_code == 503


def test_error_pages_explain_themselves(client, rf):
    assert "Page not found" in client.get("/nowhere/").text
    assert "Bad request" in client.get("/healthz", headers={"Host": "elsewhere.invalid"}).text
    assert "form has expired" in Client(enforce_csrf_checks=True).post("/accounts/login/").text
    assert b"Something went wrong" in server_error(rf.get("/")).content
