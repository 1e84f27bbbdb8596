"""The demo's first scene: how little is on the screen at rest, and what going on from there costs."""

import pytest
from django.utils import translation
from playwright.sync_api import expect

from rolls.demo.services import add_demos
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.browser.test_steps import costing
from tests.rolls.commands.box import run

MOST_CONTROLS = 45
# A line to click in the story counts, and so does a control that only a scroll would show.
CONTROLS = """[...document.querySelectorAll("a[href], button, input, select, textarea, summary, .scene-text code")]
  .filter((control) => !control.matches(".skip"))
  .filter((control) => (control.closest(".choice") || control)
    .checkVisibility({ visibilityProperty: true, opacityProperty: true }))
  .map((control) => control.ariaLabel || control.textContent.trim())"""
CLIPPED = """[...document.querySelectorAll("html, body *:not(.sr-only, .skip)")]
  .filter((box) => box.checkVisibility() && (box.matches("html") || getComputedStyle(box).overflow !== "visible"))
  .filter((box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
  .map((box) => box.outerHTML.slice(0, 80))"""


def in_the_first_scene(page, campaign):
    page.set_viewport_size({"width": 1280, "height": 720})
    screen = GmScreen.of(page, campaign)
    screen.act(page.locator(".scene-offer .primary"))
    expect(page.locator("[data-scene]")).to_be_visible()
    return screen


@pytest.mark.parametrize("language", ["en", "fr"])
def test_at_rest_there_are_few_controls_and_nothing_is_clipped(open_page, gm, language):
    with translation.override(language):
        demos = add_demos(gm)
    page = open_page(gm, locale=language)
    for campaign in demos.values():
        in_the_first_scene(page, campaign)
        page.mouse.move(0, 0)
        expect(page.locator("#roll")).to_be_hidden()
        controls = page.evaluate(CONTROLS)
        assert len(controls) <= MOST_CONTROLS, controls
        assert page.evaluate(CLIPPED) == []


def test_from_the_story_no_common_thing_costs_more_than_is_promised(open_page, gm):
    campaign = add_demos(gm)["d10"]
    screen, tv = in_the_first_scene(open_page(gm), campaign), Phone.of(open_page(), campaign, None)
    page, dialog = screen.page, screen.page.locator("#dialog")
    with costing(screen, 4):
        screen.pick("Bob")
        screen.choose("Dexterity", "Athletics")
        screen.roll()
    expect(page.locator("#roll")).to_be_hidden()
    with costing(screen, 1):
        screen.act(page.locator("[data-search]").first)
    with costing(screen, 2):
        screen.pick("Maëlle")
        spell = screen.act(screen.panel.get_by_role("button", name="Follow the thread").first)
    expect(tv.latest).to_contain_text("Maëlle")
    with costing(screen, 1):
        screen.undo(spell)
    expect(tv.latest).to_contain_text("A roll was taken back.")
    expect(tv.latest.locator(".die, .name")).to_have_count(0)
    with costing(screen, 1):
        screen.click(spell.get_by_role("button", name="Restore"))
    expect(tv.latest).to_contain_text("Maëlle")
    with costing(screen, 1):
        screen.click(page.locator(".playing").get_by_role("button", name="Show on the TV"))
    expect(tv.page.locator("[data-stage] img")).to_be_in_viewport(ratio=1)

    run(campaign, "task ritual *90", "bob dex into ritual = 7 7 7 7")
    with costing(screen, 1):
        expect(screen.act(screen.button("Continue"))).to_contain_text("ritual")
    with costing(screen, 2):
        screen.click(screen.button("Next scene…"))
        screen.act(dialog.locator(".scene-choice", has_text="The loom"))

    run(campaign, "fight bob,3x sbire", "bob pass")
    expect(screen.heading).to_contain_text("×3")
    with costing(screen, 1):
        attack = screen.roll()
    expect(attack).to_have_attribute("data-kind", "attack")
