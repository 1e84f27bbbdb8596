"""Lists that a long campaign outgrows come a page at a time, and all of each can still be reached."""

from urllib.parse import urljoin

from django.urls import reverse
from playwright.sync_api import expect

from campaign import journal
from campaign.models import Scene
from campaign.sheets.services import copy_character
from rolls.play.table import Table
from tests.browser.gm_screen import GmScreen
from tests.rolls.commands.box import run
from tests.tables import named


def test_a_long_cast_is_paged_and_the_roster_keeps_its_ticks_through_a_search(open_page, gm, d20):
    with journal.locked(d20), journal.unrecorded():
        for number in range(40):
            copy_character(named(d20, "Pirate"), f"Zealot {number}")
        d20.characters.filter(name__startswith="Zealot").update(in_scene=False, copy_of=None)
    page = GmScreen.of(open_page(gm), d20).page
    page.locator(f'[hx-get="{reverse("roster", args=[d20.key])}"]').first.click()
    page.get_by_label("Copies (Zealot 0)").fill("2")
    page.get_by_label("Pirate", exact=True).uncheck()
    expect(page.get_by_label("Zealot 39", exact=True)).to_have_count(0)
    page.get_by_label("Find another fighter").fill("zealot 39")
    page.get_by_label("Find another fighter").press("Enter")
    page.get_by_label("Zealot 39", exact=True).check()
    page.get_by_role("button", name="Start the fight").click()
    expect(page.locator("#dialog")).to_be_hidden()
    fighters = {one.name for one in Table(d20).cast if one.key in Table(d20).fighter_keys}
    assert {"Thorveld", "Zealot 39"} <= fighters
    assert "Pirate" not in fighters
    assert d20.characters.filter(copy_of=named(d20, "Zealot 0")).count() == 2

    page.goto(urljoin(page.url, reverse("characters", args=[d20.key])))
    expect(page.locator('[data-character="Zealot 39"]')).to_have_count(0)
    page.get_by_role("link", name="Next").click()
    expect(page.locator('[data-character="Zealot 39"], [data-character="Thorveld"]')).to_have_count(2)


def test_scenes_chapters_and_the_ledger_lead_to_their_older_rows(open_page, gm, d10):
    with journal.unrecorded():
        Scene.objects.bulk_create(
            Scene(campaign=d10, title=f"Act {n}", order=n, status="played" if n < 35 else "prepared") for n in range(40)
        )
    run(d10, *(line for n in range(32) for line in (f"chapter Night {n}", "bob experience +1")))
    page = GmScreen.of(open_page(gm), d10).page
    for name, key, older, rows, counts in (
        ("choose_scene", [], "[rel=next]", ".scene-choice", (30, 10)),
        ("experience", [named(d10, "Bob").key], "[data-ledger] button", "[data-ledger] tr:not(.soft)", (30, 32)),
    ):
        opener = page.locator("[hx-target='#dialog']:visible").first
        opener.evaluate(
            "(source, url) => htmx.ajax('GET', url, {source, target: '#dialog'})", reverse(name, args=[d10.key, *key])
        )
        expect(page.locator(rows)).to_have_count(counts[0])
        page.locator(older).dispatch_event("click")
        expect(page.locator(rows)).to_have_count(counts[1])
        page.keyboard.press("Escape")

    page.goto(urljoin(page.url, reverse("scenes", args=[d10.key])))
    expect(page.locator("[data-pager]")).to_contain_text("31–40 / 40")
    page.get_by_role("link", name="Previous").click()
    page.get_by_label("Move Act 1 up").click()
    expect(page.locator(".listed .name").first).to_have_text("Act 1")

    page.goto(urljoin(page.url, reverse("journal", args=[d10.key])))
    expect(page.locator(".chapters li[id]")).to_have_count(30)
    page.get_by_role("link", name="Older chapters").click()
    run(d10, "chapter Dawn")
    expect(page.locator(".chapters li[id]")).to_have_count(33)
