from django.urls import reverse
from playwright.sync_api import expect

from rolls.demo.services import add_demos
from tests.browser.checks import CLIPPED_HINTS
from tests.browser.gm_screen import GmScreen
from tests.rolls.commands.box import run
from tests.seated import Phone

IS_ON_TOP = """part => {
  const { left, bottom } = part.getBoundingClientRect();
  return part.contains(document.elementFromPoint(left + 9, bottom - 3));
}"""


def test_a_party_roll_fits_a_laptop(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    screen.click(screen.button("Everyone"))
    expect(screen.heading).to_have_text("Everyone")
    screen.choose("Perception", "Alertness")
    expect(screen.chances).to_have_count(4)
    assert screen.page.locator("#choices").evaluate("column => column.scrollHeight - column.clientHeight") == 0


def test_a_scene_leaves_the_difficulty_in_view_and_a_fold_opens_above_the_odds(open_page, gm):
    screen = GmScreen.of(open_page(gm), add_demos(gm)["d10"])
    screen.act(screen.page.get_by_role("button", name="Play the scene"))
    expect(screen.page.locator("[data-scene]")).to_be_visible()
    screen.pick("Bob")
    assert screen.page.locator("#difficulty").evaluate(IS_ON_TOP)
    screen.pick("Maëlle")
    screen.choose("Magic")
    screen.page.click("#spell summary")
    targets = screen.page.locator("#targets").element_handle()
    screen.page.wait_for_function(IS_ON_TOP, arg=targets)


def test_a_loaded_spell_marks_its_difficulty_and_a_failed_fetch_is_forgotten_once_it_comes(open_page, gm):
    screen = GmScreen.of(open_page(gm), add_demos(gm)["d10"])
    screen.page.route("**/panel/*", lambda route: route.abort("internetdisconnected"), times=1)
    screen.card("Bob").locator("[data-who]").click()
    expect(screen.page.get_by_role("alert")).to_contain_text("did not answer")
    screen.page.evaluate("document.dispatchEvent(new Event('live:connected'))")
    expect(screen.page.get_by_role("alert")).to_have_count(0)

    screen.choose("Dexterity")
    expect(screen.chances).to_be_visible()
    screen.page.route("**/roll/", lambda route: route.abort("internetdisconnected"), times=1)
    screen.page.click("#roll")
    expect(screen.page.get_by_role("alert")).to_be_visible()
    screen.page.route("**/panel/*", lambda route: route.abort("internetdisconnected"), times=1)
    with screen.page.expect_event("requestfailed"):
        screen.choose("Strength")
    screen.choose("Wits")
    expect(screen.page.locator(".odds")).to_contain_text("Wits")
    screen.page.get_by_role("alert").get_by_label("Close").click()  # The roll is still lost, so this stays until now.

    screen.pick("Maëlle")
    screen.click(screen.button("Adjust Follow the thread"))
    expect(screen.page.locator("[name=magic_difficulty][value='5']")).to_be_checked()


def test_a_refusal_goes_once_the_gm_has_done_something_else(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    screen.page.click("#roll")
    expect(screen.alert).to_be_visible()
    screen.act(screen.button("Wound Bob by 1"))
    expect(screen.alert).to_have_count(0)


def test_on_a_phone_the_header_takes_two_lines_and_french_hints_are_whole(open_page, gm, d10):
    page = GmScreen.of(open_page(gm, phone=True, locale="fr"), d10).page
    assert page.locator("header").bounding_box()["height"] < 100
    page.click("[data-character=Bob] [aria-haspopup]")
    expect(page.locator("dialog .controls")).to_be_visible()
    assert page.evaluate(CLIPPED_HINTS) == []
    page.keyboard.press("Escape")
    page.locator("[data-part=muster] [aria-haspopup]").click()
    expect(page.locator("dialog .roster")).to_be_visible()
    page.locator("#dialog-title").evaluate("title => title.append(' Et qui donc paie les naufrageurs ?')")
    title, cross = (page.locator(part).bounding_box() for part in ("#dialog-title", "dialog [data-close]"))
    assert cross["x"] >= title["x"] + title["width"]
    assert page.locator(".roster .scroll").evaluate("table => table.scrollWidth <= table.clientWidth")
    page.keyboard.press("Escape")

    page.fill("[name=command]", "bob dex")
    page.keyboard.press("Enter")
    expect(page.locator("#command-result .die").first).to_be_in_viewport()
    Phone(d10, "Bob").post("seat_ask", reason="Hello?")
    page.get_by_role("button", name="Demandes en attente 1").tap()
    expect(page.locator("[data-request=Bob]")).to_be_in_viewport(ratio=0.99)
    expect(page.locator("#to-requests")).to_be_hidden()
    run(d10, "!note Kerbrat est receleuse.")
    assert page.locator(".entry.secret .told p").bounding_box()["height"] < 30, "It should take one line."
    page.goto(reverse("new_character", args=[d10.key]))
    assert page.locator("header").bounding_box()["height"] < 110
    assert page.evaluate(CLIPPED_HINTS) == []


def test_on_a_phone_a_fight_opens_on_its_targets_and_nothing_covers_attack(open_page, gm, d20):
    run(d20, "fight thorveld,dalyrus,3x pirate")
    Phone(d20, "Dalyrus").post("seat_ask", reason="Hello?")
    page = GmScreen.of(open_page(gm, phone=True, locale="fr"), d20).page
    for part in ("#to-requests", "#target > .traits", "#roll"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.locator("#typed").evaluate(IS_ON_TOP)
    page.locator("[data-adjust]").tap()
    expect(page.locator("#panel h2")).to_have_text("Dalyrus")
    expect(page.locator("#to-requests")).to_be_hidden()


def test_a_quick_second_click_counts_beside_the_first_but_not_on_it(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    mouse = screen.page.mouse
    screen.choose("Dexterity", "Athletics")
    expect(screen.chances).to_have_text("88\u00a0%")
    screen.dice.click()
    screen.button("Roll").hover()
    for count in (2, 3):
        mouse.down(click_count=count)
        mouse.up(click_count=count)
        expect(screen.entries).to_have_count(1)
        expect(screen.page.locator(".htmx-request")).to_have_count(0)
    screen.act(screen.button("Wound Bob by 1"))
    expect(screen.entries).to_have_count(2)
