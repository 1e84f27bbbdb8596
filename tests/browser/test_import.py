import re

from django.urls import reverse
from playwright.sync_api import expect

from campaign.sheets.services import edit_sheet
from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.tables import by_gm, named


def test_the_gm_pastes_a_table_maps_a_trait_imports_and_undoes(open_page, gm, empty_d10):
    page = open_page(gm)
    page.goto(empty_d10.get_absolute_url())
    page.get_by_role("link", name="Import sheets").click()
    page.get_by_label("Choose a file").set_input_files(
        {"name": "huge.csv", "mimeType": "text/csv", "buffer": b"x" * (5 * 1024 * 1024 + 1)}
    )
    expect(page.get_by_role("alert")).to_contain_text("5 MB")
    page.get_by_label("Choose a file").set_input_files([])
    page.get_by_label("Or paste").fill("Nom\tForce\tGrimpe\tPV\nÉloïse\t2\t3\t9/12")
    page.get_by_role("button", name="Show the preview").click()
    expect(page.locator(".arrival")).to_contain_text("Grimpe")
    page.get_by_label("Grimpe").select_option(label="Athletics")
    expect(page.locator(".arrival")).to_contain_text("Athletics 3")
    assert_accessible(page)
    page.set_viewport_size({"width": 360, "height": 740})
    assert_no_sideways_scroll(page)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("[data-character='Éloïse']")).to_have_attribute("data-vitality", "9")
    assert named(empty_d10, "Éloïse").ratings.get(trait__key="athletics").value == 3

    page.get_by_role("link", name="Journal").click()
    page.locator("[data-kind=import]").get_by_role("button", name="Undo").click()
    expect(page.locator("[data-kind=undo]")).to_be_visible()
    assert not empty_d10.characters.exists()


def test_a_sheet_prints_on_one_page_however_long_its_description(open_page, gm, d10):
    page, maelle = open_page(gm), named(d10, "Maëlle")
    for description in ("", "Une très longue histoire. " * 384, "ligne\n" * 1600):
        edit_sheet(by_gm(d10), maelle.key, {"description": description, "gm_notes": "owes-the-duke"})
        page.goto(reverse("print_character", args=[d10.key, maelle.key]))
        assert "owes-the-duke" not in page.content()
        assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
    edit_sheet(
        by_gm(d10), maelle.key, {"name": "Maëlle-Marguerite Wilhelmine de Montmorency-Beaumont, dite la Bibliothécaire"}
    )
    page.reload()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True))) == 1
    expect(page.get_by_text("The description is shortened")).to_be_visible()
    assert_accessible(page)
