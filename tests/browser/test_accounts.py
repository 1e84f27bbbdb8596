import time

from django.db.backends.signals import connection_created
from playwright.sync_api import expect

from campaign.accounts.owner import issue_token
from tests.conftest import PASSWORD


def test_the_first_link_leads_to_the_home_page(open_page, site, django_user_model):
    page = open_page()
    page.goto(f"/accounts/welcome/{issue_token()}/")
    page.fill("[name=username]", "Éloïse")
    page.fill("[name=password1]", PASSWORD)
    page.fill("[name=password2]", PASSWORD)
    page.get_by_role("button", name="Create my account").click()
    expect(page).to_have_url(f"{site}/")
    assert django_user_model.objects.get(username="Éloïse").is_superuser


def test_the_admin_works_under_the_content_security_policy(open_page, owner):
    page = open_page(owner)
    for path in ("/admin/", "/admin/auth/user/", f"/admin/auth/user/{owner.pk}/change/"):
        assert page.goto(path).ok
    expect(page.locator("#id_groups_from")).to_be_visible()  # Built by the admin's scripts.


def test_an_error_page_gives_its_database_connection_back(open_page, gm):
    used = []

    def note(connection, **details):
        used.append(connection)

    page = open_page(gm)
    connection_created.connect(note)
    assert page.goto("/nowhere/").status == 404
    connection_created.disconnect(note)
    deadline = time.monotonic() + 5
    while any(each.connection for each in used) and time.monotonic() < deadline:
        time.sleep(0.01)
    assert used
    assert not any(each.connection for each in used)
