from django.urls import reverse
from playwright.sync_api import expect

from rolls.mystery.parts import MOST_WHOLE
from tests.rolls.commands.box import run
from tests.rolls.mystery.test_conclusions import NOTHING, TITLE, conclude
from tests.scenes import the_cafe


def test_a_gm_prepares_a_conclusion_and_sees_it_reached(open_page, d10, gm):
    scene, page = the_cafe(d10), open_page(gm)
    overview, card = reverse("overview", args=[d10.key]), page.locator(f'[data-conclusion="{TITLE}"]')
    page.goto(reverse("pages", args=[d10.key]))
    page.get_by_role("button", name="New page").click()
    page.select_option("dialog [name=kind]", "conclusion")
    page.locator("dialog [name=title]").fill(TITLE)
    page.locator("dialog").get_by_role("button", name="Save").click()
    expect(page.get_by_role("link", name=TITLE)).to_be_visible()
    page.goto(overview)
    expect(card).to_contain_text("too few clues")

    page.goto(scene.get_absolute_url())
    page.get_by_role("button", name="Edit The ticket").click()
    page.locator("dialog").get_by_label(TITLE).check()
    expect(page.locator("[data-foreseen]")).to_contain_text("0 % → 76 %")
    page.locator("dialog [name=needed]").fill("2")
    expect(page.locator("[data-foreseen]")).to_contain_text("0 % → 96 %")
    page.locator("dialog").get_by_role("button", name="Save").click()
    expect(card).to_contain_text("96 %")
    expect(page.locator('[data-clue="The ticket"] [data-leads]')).to_contain_text(TITLE)

    page.goto(overview)
    run(d10, "scene cafe")
    run(d10, f"search = {NOTHING}")
    expect(card).to_contain_text("Out of reach")
    page.get_by_role("button", name="Give “The ticket” to Bob").click()
    expect(card).to_contain_text("Reached")
    expect(page.get_by_role("button", name="Bob knows “The ticket”")).to_be_focused()

    for number in range(MOST_WHOLE + 1):
        conclude(d10, "Two cups", title=f"Other {number}")
    expect(page.locator("[data-conclusion]")).to_have_count(MOST_WHOLE + 2)
    page.reload()
    expect(card.locator("table")).to_have_count(0)
    card.get_by_role("checkbox").check()
    expect(page.locator("table")).to_have_count(MOST_WHOLE + 1)
