from playwright.sync_api import expect

from campaign.accounts.owner import issue_token
from campaign.sheets.services import create_sheet, edit_sheet
from tests.browser.gm_screen import GmScreen
from tests.conftest import PASSWORD
from tests.tables import by_gm, named

CLIMBS = [
    ("3 9 5 7 5 6", "success", 3),
    ("3 8 1 9 2 5", "success", 1),
    ("3 5 6 4 6 0 7", "success", 4),
    ("3 4 5 2 3 4", "failure", 0),
]
# Longer than the pause between the two halves of a double click usually is, so the server answers in between.
SLOW_DOUBLE_CLICK_MS = 150


def expect_result(entry, outcome, score):
    expect(entry).to_have_attribute("data-outcome", outcome)
    expect(entry).to_have_attribute("data-score", str(score))


def test_a_new_gm_rolls_bobs_climb_then_wounds_the_demos_pirate(open_page):
    page = open_page()
    page.goto(f"/accounts/welcome/{issue_token()}/")
    for name, text in {"username": "gm", "password1": PASSWORD, "password2": PASSWORD}.items():
        page.fill(f"[name={name}]", text)
    page.keyboard.press("Enter")
    page.get_by_role("link", name="New campaign").click()
    page.get_by_label("Name").fill("Lyon")
    page.keyboard.press("Enter")
    page.get_by_role("link", name="Add a player character").click()
    page.fill("[name=name]", "Bob")
    for trait, dots in {"Dexterity": "4", "Athletics": "2"}.items():
        page.get_by_role("radiogroup", name=trait, exact=True).get_by_role("radio", name=dots, exact=True).click()
    page.get_by_role("button", name="Save", exact=True).click()
    screen = GmScreen(page)
    screen.pick("Bob")
    screen.choose("Dexterity", "Athletics")
    expect(screen.roll()).to_contain_text("Dexterity 4 + Athletics 2")
    assert screen.steps == 4

    page.goto("/")
    page.get_by_role("button", name="Try the demo").click()
    page.get_by_role("link", name="The Wreckers' Coast").click()
    screen = GmScreen(page)
    screen.act(screen.button("Start a fight"))
    expect(screen.acting.locator("[data-fighter]")).to_have_text(["Thorveld", "Pirate"], use_inner_text=True)
    expect(screen.heading).to_have_text("Thorveld")
    screen.choose("Pirate", within="#target")
    screen.roll("10 2 2")
    screen.expect_vitality("Pirate", 5)
    expect(screen.heading).to_have_text("Pirate")


def test_bobs_climbs_and_magic_show_their_odds_and_take_typed_dice(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    screen.pick("Bob")
    screen.choose("Dexterity", "Athletics")
    expect(screen.chances).to_have_text("88 %")
    expect(screen.entries).to_have_count(0)
    for faces, outcome, successes in CLIMBS:
        expect_result(screen.roll(faces), outcome, successes)

    expect(screen.page.locator("#mode-magic")).to_have_count(0)
    screen.pick("Maëlle")
    screen.choose("Magic")
    expect(screen.panel).to_contain_text("3 dice")
    expect_result(screen.roll("6 2 9"), "success", 2)
    expect(screen.entries).to_have_count(len(CLIMBS) + 1)


def test_one_roll_leaves_no_trap_for_the_next(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    odds = screen.panel.locator(".odds")
    screen.choose("Dexterity", "Athletics")
    screen.type(screen.page.locator("#panel-bonus"), "2")
    expect(odds).to_contain_text("8 dice")
    screen.roll()

    screen.pick("Idriss")
    screen.choose("Dexterity", "Athletics")
    expect(screen.roll()).to_contain_text("Dexterity 3 + Athletics 3 = 6 dice")
    screen.choose("Dexterity", "Melee")
    expect(odds).to_contain_text("Dexterity 3 + Melee 3 = 6 dice")
    screen.choose("Melee")
    expect(odds).to_contain_text("Dexterity 3 = 3 dice")

    screen.page.locator(".cast .skip").focus()
    screen.press("Enter")
    screen.press("Tab")
    expect(screen.panel.get_by_role("radio", name="Action")).to_be_focused()
    screen.click(screen.button("Improvised NPC"))
    screen.type(screen.page.locator("#panel-bare"), "2")
    expect(screen.chances).to_have_text("65 %")


def test_thorveld_lifts_a_load_and_wins_the_arm_wrestling(open_page, gm, d20):
    screen = GmScreen.of(open_page(gm), d20)
    screen.pick("Thorveld")
    screen.choose("Power", "Physique")
    expect(screen.chances).to_have_text("85 %")
    expect_result(screen.roll("17"), "success", 0)
    expect_result(screen.roll("18"), "failure", -1)

    screen.choose("Opposed", "Dalyrus")
    expect(screen.chances.nth(1)).to_have_text("22 %")
    bout = screen.roll("10 6")
    for words in ("Thorveld wins", "17 − 10 = 7", "11 − 6 = 5"):
        expect(bout).to_contain_text(words)


def test_the_long_sword_does_eight_and_undo_takes_it_back(open_page, gm, d20):
    screen = GmScreen.of(open_page(gm), d20)
    screen.act(screen.button("Start a fight"))
    screen.choose("Pirate", within="#target")
    expect(screen.chances).to_have_text("80 %")
    blow = screen.roll("10 5 4")
    expect(blow).to_contain_text("8 damage")
    screen.expect_vitality("Pirate", 0)
    expect(screen.acting.locator("[data-fighter=Pirate]")).to_have_attribute("data-state", "dying")
    screen.undo(blow)
    screen.expect_vitality("Pirate", 8)

    screen.pick("Thorveld")
    screen.choose("Capitaine", within="#target")
    blow = screen.roll("10 5 4")
    screen.expect_vitality("Capitaine", 6)
    screen.act(screen.page.locator("#next"))
    screen.undo(blow)
    expect(blow.get_by_role("alert")).to_contain_text("This later entry depends on it")
    screen.expect_vitality("Capitaine", 6)
    screen.click(screen.button("Undo all 2"))
    screen.expect_vitality("Capitaine", 12)
    expect(screen.acting).to_contain_text("Thorveld")


def test_a_refusal_a_live_update_and_a_double_click_lose_and_repeat_nothing(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    reason = screen.page.locator("#reason")
    screen.choose("Dexterity", "Athletics")
    screen.type(reason, "drainpipe")
    screen.type(screen.dice, "3 9 5 7 5 11")
    screen.press("Enter")
    expect(screen.alert).to_have_text("A D10 has no face 11.")
    expect(screen.entries).to_have_count(0)

    screen.press("Backspace")
    screen.press("Backspace")
    edit_sheet(by_gm(d10), named(d10, "Bob").key, {"name": "Bobby"})
    expect(screen.heading).to_have_text("Bobby")
    expect(screen.dice).to_be_focused()
    screen.press("6")
    expect(screen.dice).to_have_value("3 9 5 7 5 6")
    expect(reason).to_have_value("drainpipe")

    screen.button("Roll").dblclick(delay=SLOW_DOUBLE_CLICK_MS)
    expect(screen.alert).to_have_count(0)
    screen.act(screen.button("Wound Bobby by 1"))
    screen.expect_vitality("Bobby", 14)
    climb = screen.page.locator("[data-entry][data-kind=roll]")
    expect(climb).to_have_count(1)
    expect(climb).to_contain_text("drainpipe")
    expect_result(climb, "success", 3)


def test_five_heroes_and_six_foes_fit_a_laptop_and_a_phone_never_scrolls_sideways(open_page, gm, d10):
    create_sheet(by_gm(d10), {"name": "Noor", "entelechie": 2})
    for number in range(4):
        create_sheet(by_gm(d10), {"name": f"Acolyte {number}", "is_player": False, "entelechie": 1})
    screen = GmScreen.of(open_page(gm), d10)
    screen.act(screen.button("Start a fight"))
    expect(screen.button("Attack")).to_be_in_viewport(ratio=1)
    cards = screen.page.locator("[data-character]:visible")
    expect(cards).to_have_count(11)
    for card in cards.all():
        expect(card).to_be_in_viewport(ratio=1)
    assert screen.page.evaluate("document.documentElement.scrollHeight") == 768

    phone = GmScreen.of(open_page(gm, phone=True), d10)
    assert phone.page.evaluate("document.documentElement.scrollWidth") == 360
