from django.urls import reverse
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.tables import named


def test_the_preview_follows_a_correction_and_a_move(open_page, gm, empty_d10):
    page = open_page(gm)
    page.goto(reverse("import_sheets", args=[empty_d10.key]))
    page.fill("[name=text]", "Name;Strength;Tradition;Allies\nAda;9;Verbena;2")
    page.get_by_role("button", name="Show the preview").click()
    page.get_by_label("Ada · Strength").fill("4")
    page.keyboard.press("Tab")
    expect(page.locator("#preview")).to_contain_text("Read as “4”")
    page.get_by_label("Allies 2").select_option(label="Backgrounds")
    expect(page.locator("li.arrival")).to_contain_text("Backgrounds · Allies 2")
    assert_accessible(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Import", exact=True).click()
    ada = named(empty_d10, "Ada")
    assert ada.ratings.get(trait__key="strength").value == 4
    assert ada.lines.get(name="Allies").heading.key == "backgrounds"


def test_the_gm_picks_another_encoding_and_each_side(open_page, gm, empty_d10):
    page = open_page(gm)
    page.goto(reverse("import_sheets", args=[empty_d10.key]))
    data = "Name;Strength\nZdeněk;2\nRoche (NPC);3\nAda;1".encode("cp1250")
    page.set_input_files("[name=file]", {"name": "cast.csv", "mimeType": "text/csv", "buffer": data})
    page.get_by_role("button", name="Show the preview").click()
    expect(page.get_by_label("not in Unicode")).to_have_value("cp1250")
    page.get_by_label("not in Unicode").select_option(label="Windows-1252")
    expect(page.get_by_label("Side of Zdenìk")).to_be_visible()
    page.get_by_label("not in Unicode").select_option(label="Windows-1250")
    expect(page.get_by_label("Side of Roche")).to_have_value("")
    page.get_by_label("Side of Zdeněk").select_option(label="NPC")
    expect(page.get_by_text("Out of the scene")).to_have_count(2)
    page.get_by_label("Side of Roche").select_option(label="Player character")
    expect(page.get_by_text("Out of the scene")).to_have_count(1)
    assert_accessible(page)
    with page.expect_navigation():
        page.get_by_role("button", name="Import", exact=True).click()
    sides = set(empty_d10.characters.values_list("name", "is_player", "in_scene"))
    assert sides == {("Zdeněk", False, False), ("Roche", True, True), ("Ada", True, True)}
