"""What the admin site may not leave behind."""

import pytest
from django.contrib.auth.models import User

from campaign.journal.as_text import lines_of
from campaign.models import Member
from campaign.sheets.services import create_sheet
from tests.campaign.admin.admin_page import AdminPage, admin_url
from tests.campaign.journal.edits import everything
from tests.campaign.sheets.test_edits import stored
from tests.tables import by_gm
from tests.visitor import parse


@pytest.fixture
def client(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def bob(empty_d10):
    return create_sheet(by_gm(empty_d10), {"name": "Bob", "value.strength": 3})


@pytest.mark.parametrize(("field", "value", "cause"), [("current", 2, "no points"), ("speciality", "Iron", "no spec")])
def test_an_attribute_takes_neither_points_nor_a_speciality(client, bob, field, value, cause):
    start, page = everything(), AdminPage(client, bob)
    assert not page.save(description="Tall", **{f"ratings__0__{field}": value})
    assert cause in parse(page.html).css_first(f"#ratings-0 .field-{field} .errorlist").text()
    assert (everything(), page.values["description"], "successfully" in page.html) == (start, "Tall", False)
    assert page.save(ratings__0__current=0, ratings__0__speciality="")
    assert stored(bob.campaign)["description"] == "Tall"


def test_a_new_row_has_its_problem_beside_its_field(client, bob):
    page, art = AdminPage(client, bob), bob.campaign.traits.get(key="art")
    assert not page.save(add=[("ratings", {"trait": art.pk, "value": 6, "current": 0})])
    assert "Art goes from 0 to 5" in parse(page.html).css_first("#ratings-1 .field-value .errorlist").text()


def test_a_traits_new_default_spares_existing_sheets(client, bob):
    page = AdminPage(client, bob.campaign.traits.get(key="art"))
    assert not page.save(minimum=1)
    assert "Bob has 0" in parse(page.html).css_first(".field-minimum .errorlist").text()
    assert page.save(minimum=0, start=2)
    assert stored(bob.campaign)["value.art"] == 0
    assert len(lines_of(bob.campaign.entries.latest("pk").for_gm)) == 2


def delete(client, *users):
    if len(users) == 1:
        return client.post(admin_url(users[0], "delete"), {"post": "yes"})
    chosen = {"action": "delete_selected", "_selected_action": [user.pk for user in users], "post": "yes"}
    return client.post(admin_url(User, "changelist"), chosen)


@pytest.mark.both_databases
def test_the_last_owner_of_a_campaign_cannot_be_deleted(client, empty_d10, gm, outsider):
    second = Member.objects.create(campaign=empty_d10, user=outsider, role=Member.Role.CO_GM)
    assert "“Empty D10” would be left with no owner" in delete(client, gm).text
    second.role = Member.Role.OWNER
    second.save()
    assert "“Empty D10” would be left with no owner" in delete(client, gm, outsider).text
    assert empty_d10.members.count() == 2
    assert delete(client, gm).status_code == 302
    assert empty_d10.members.get().user == outsider
