from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from campaign import limits
from campaign.accounts import services
from campaign.models import Invitation, Member
from campaign.refusal import Refusal
from tests.conftest import PASSWORD

pytestmark = [pytest.mark.django_db, pytest.mark.both_databases]

SERVER = "/accounts/"


def account(name):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD}


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def new_link(client, page):
    assert client.post(page, {"invite": "1"}).url == page
    return Invitation.objects.latest("pk").get_absolute_url()


@pytest.fixture
def page(empty_d10):
    return reverse("campaign_gms", args=[empty_d10.key])


def test_the_servers_link_makes_one_plain_account(owner, client, settings):
    settings.PARAVENT_URL = "https://club.example"
    link = new_link(client_of(owner), SERVER)
    assert f"https://club.example{link}" in client_of(owner).get(SERVER).text
    assert client.get(link).status_code == 200
    assert "still works" in client_of(owner).post(link, follow=True).text
    assert client.post(link, account("owner")).status_code == 422
    assert client.post(link, account("Éloïse")).url == "/"
    assert client.get(SERVER).status_code == 404
    assert Client().post(link, account("second")).status_code == 404


@pytest.mark.parametrize("end", ["expired", "withdrawn", "demoted", "closed"])
def test_a_link_ends(gm_client, gm, page, outsider, end):
    link = new_link(gm_client, page)
    {
        "expired": lambda: Invitation.objects.update(expires=timezone.now() - timedelta(seconds=1)),
        "withdrawn": lambda: gm_client.post(page, {"withdraw": Invitation.objects.get().key}),
        "demoted": lambda: Member.objects.update(role="co-gm"),
        "closed": lambda: User.objects.filter(pk=gm.pk).update(is_active=False),
    }[end]()
    assert "no longer works" in client_of(outsider).post(link, follow=True).text
    assert Member.objects.count() == 1


def test_of_two_people_who_race_only_the_first_gets_in(owner):
    invitation = services.issue_invitation(owner, None)
    services.accept_invitation(invitation, User(username="first"))
    with pytest.raises(Refusal, match="just been used"):
        services.accept_invitation(invitation, User(username="second"))
    assert User.objects.count() == 2


def test_a_co_gm_logs_in_on_the_invitation_and_accepts(gm_client, page, empty_d10, outsider, client):
    link = new_link(gm_client, page)
    assert "outsider" not in gm_client.get(page).text
    assert f'name="next" value="{link}"' in client.get(link).text
    answer = client.post(reverse("login"), {"username": "outsider", "password": PASSWORD, "next": link}, follow=True)
    assert "Accept as outsider" in answer.text
    assert client.get(page).status_code == 404
    assert client.post(link).url == empty_d10.get_absolute_url()
    assert empty_d10.members.get(user=outsider).role == "co-gm"


def test_a_newcomer_gets_in_only_while_the_servers_owner_allows_it(gm_client, page, empty_d10, owner, client):
    link = new_link(gm_client, page)
    assert gm_client.post(SERVER, {"allow": "gm"}).status_code == 404
    assert "Ask the owner" in client.post(link, account("new")).text
    client_of(owner).post(SERVER, {"allow": "gm"})
    assert client.post(link, account("new")).url == empty_d10.get_absolute_url()
    link = new_link(gm_client, page)
    client_of(owner).post(SERVER, {"forbid": "gm"})
    assert "Ask the owner" in Client().post(link, account("newer")).text
    assert not User.objects.filter(username="newer").exists()


def test_a_co_gm_may_leave_but_neither_chooses_gms_nor_deletes(gm_client, page, empty_d10, outsider):
    helper = client_of(outsider)
    helper.post(new_link(gm_client, page))
    assert new_link(gm_client, page) not in helper.get(page).text
    for change in ({"invite": "1"}, {"remove": "gm"}, {"withdraw": Invitation.objects.get().key}):
        assert helper.post(page, change).status_code == 403
    assert helper.post(reverse("delete_campaign", args=[empty_d10.key]), {"name": empty_d10.name}).status_code == 403
    assert helper.post(page, {"remove": "outsider"}).url == "/"
    gm_client.post(page, {"remove": "gm"})
    assert [str(member) for member in empty_d10.members.all()] == ["gm"]


def test_waiting_links_are_limited(gm, gm_client, page, empty_d10):
    for _ in range(limits.INVITATIONS):
        services.issue_invitation(gm, empty_d10)
    assert "At most 20 links" in gm_client.post(page, {"invite": "1"}).text
