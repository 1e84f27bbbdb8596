"""What the GM screen shows is what it does."""

from playwright.sync_api import expect

from rolls.models import Request
from tests.browser.command_box import CommandBox
from tests.browser.gm_screen import GmScreen
from tests.rolls.commands.box import run
from tests.seated import Phone, amend
from tests.tables import named


def test_a_line_read_before_next_is_shown_afresh_instead_of_run(open_page, gm, d10):
    run(d10, "fight idriss,bob,2x sbire")
    screen = GmScreen.of(open_page(gm), d10)
    screen.page.on("dialog", lambda dialog: dialog.accept())
    box = CommandBox(screen)
    box.write("> sbire1")
    expect(box.reading).to_contain_text("Idriss attacks")
    screen.act(screen.page.locator("#next"))
    box.field.press("Enter")
    expect(box.alert).to_contain_text("changed since it was shown")
    expect(box.reading).to_contain_text("Bob attacks")
    assert not d10.entries.filter(kind="attack").exists()
    expect(box.enter()).to_contain_text("Bob attacks Sbire 1")


def test_a_panel_that_could_not_be_redrawn_shows_no_odds_and_rolls_nothing(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    screen.choose("Dexterity", "Athletics")
    expect(screen.chances).to_have_text("88\u00a0%")
    screen.page.route("**/panel/*", lambda route: route.abort("internetdisconnected"))
    screen.click(screen.card("Jeanne").locator("[data-who]"))
    expect(screen.page.locator("#panel[data-outdated=unanswered]")).to_be_visible()
    expect(screen.chances).to_be_hidden()
    screen.page.unroute("**/panel/*")
    screen.click(screen.page.locator("#roll"))
    expect(screen.heading).to_have_text("Jeanne")
    expect(screen.chances).to_have_text("65\u00a0%")
    assert not d10.entries.exists()
    expect(screen.roll()).to_contain_text("Jeanne")


def test_a_request_keeps_its_secret_and_its_link_to_the_panel(open_page, gm, d10):
    bob, screen = Phone(d10, "Bob"), GmScreen.of(open_page(gm), d10)
    card = screen.page.locator("[data-request]")
    screen.page.get_by_label("Secret").check()
    bob.post("seat_ask", trait_0="dexterity", willpower="on")
    expect(card).to_contain_text("Willpower −1")
    expect(screen.act(card.get_by_role("button", name="Roll", exact=True))).to_contain_text("secret")

    bob.post("seat_ask", trait_0="wits")
    card.get_by_role("button", name="Adjust").click()
    expect(screen.panel).to_contain_text("It answers the request of Bob")
    screen.pick("Jeanne")
    screen.pick("Bob")
    screen.choose("Strength")
    expect(screen.panel).to_contain_text("It answers the request of Bob")
    expect(screen.roll()).to_contain_text("secret")
    expect(card).to_have_count(0)
    assert not any(request.is_open for request in Request.objects.all())


def test_a_spells_targets_stay_with_its_caster_and_a_plus_sign_heals(open_page, gm, d10):
    amend(named(d10, "Bob"), entelechie=1, vitality=10)
    screen = GmScreen.of(open_page(gm), d10)
    screen.pick("Maëlle")
    screen.choose("Magic")
    screen.panel.get_by_text("Wounds, heals or gives a condition…").click()
    screen.panel.get_by_label("Dice", exact=True).fill("2d6")
    screen.choose("Sbire")
    expect(screen.panel.locator("[data-kill-chance]")).to_be_visible()
    screen.pick("Bob")
    expect(screen.panel.locator("[name=targets]:checked, [data-kill-chance]")).to_have_count(0)

    screen.card("Bob").locator("[aria-haspopup]").click()
    screen.page.get_by_label("Points or dice").fill("+3")
    expect(screen.button("Wound")).to_be_hidden()
    screen.press("Enter")
    screen.expect_vitality("Bob", 13)
