from playwright.sync_api import expect

from campaign.owner import issue_token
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
