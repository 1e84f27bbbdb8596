import pytest
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.urls import reverse

from campaign.accounts.forms import AccountForm

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]
PASSWORDS = {"password1": "correct horse", "password2": "correct horse"}
TAKEN = "An account named “Élodie” already exists"


def rename(client, account, username):
    fields = {"username": username, "is_active": "on", "date_joined_0": "2020-01-01", "date_joined_1": "12:00"}
    return client.post(reverse("admin:auth_user_change", args=[account.pk]), fields)


@pytest.mark.parametrize("twin", ["élodie", "ELODIE"])
def test_no_way_of_naming_an_account_makes_a_twin(admin_client, gm, twin):
    User.objects.create(username="Élodie")
    assert TAKEN in AccountForm({"username": twin} | PASSWORDS).errors["username"][0]
    assert TAKEN in admin_client.post(reverse("admin:auth_user_add"), {"username": twin} | PASSWORDS).text
    assert TAKEN in rename(admin_client, gm, twin).text
    with pytest.raises(CommandError, match=TAKEN):
        call_command("createsuperuser", interactive=False, username=twin, email="")
    assert not User.objects.filter(username=twin).exists()


def test_stored_twins_log_in_and_can_be_edited(admin_client, client):
    for name in ("Élodie", "élodie"):
        account = User.objects.create_user(name, password=name)
        assert rename(admin_client, account, name).status_code == 302
        client.post(reverse("login"), {"username": name, "password": name})
        assert client.get("/").context["user"] == account


def test_an_account_may_change_its_own_capitals(admin_client):
    assert rename(admin_client, User.objects.create(username="élodie"), "Élodie").status_code == 302
