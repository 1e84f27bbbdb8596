from django.urls import reverse
from playwright.sync_api import expect

from tests.rolls.vault.vaults import MURDER, written


def test_a_folder_is_chosen_previewed_and_imported(gm, d10, open_page, tmp_path):
    page = open_page(gm)
    page.goto(reverse("scenes", args=[d10.key]))
    page.get_by_role("link", name="Import notes").click()
    page.get_by_label("Choose a folder").set_input_files(written(MURDER, tmp_path / "Lyon"))
    expect(page.locator(".totals")).to_have_text("2 scenes 3 clues 1 character 4 pages 2 pictures")
    page.get_by_label("Idées").select_option("thread")
    page.get_by_role("button", name="Update the preview").click()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator("#prepared")).to_contain_text("Commissaire Roche · 2 clues")
    assert d10.pages.get(title="Idées").kind == "thread"

    page.get_by_role("link", name="Import notes").click()
    page.wait_for_load_state()
    page.evaluate(
        """() => {
          const dataTransfer = new DataTransfer();
          dataTransfer.items.add(new File(["# Mill\\nFlour.\\n# Inn\\nAle."], "Plot.md"));
          dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }"""
    )
    page.get_by_role("button", name="Split at its headings").click()
    expect(page.locator(".totals")).to_have_text("2 pages")

    page.get_by_role("link", name="Choose other notes").click()
    renamed = {path.replace("Idées", "Pistes"): text for path, text in MURDER.items()}
    page.get_by_label("Choose a folder").set_input_files(written(renamed, tmp_path / "Later"))
    expect(page.locator("#vault-counts")).to_have_text("New: 1 · Updated: 0")
    page.get_by_label("Idées → Pistes").check()
    expect(page.locator("#vault-counts")).to_have_text("New: 0 · Updated: 1")
