from playwright.sync_api import expect

from tests.browser.checks import assert_accessible, assert_no_sideways_scroll
from tests.browser.command_box import CommandBox
from tests.browser.gm_screen import GmScreen
from tests.browser.network import holding


def fighter(screen, name):
    return screen.page.locator(f'[data-fighter="{name}"]')


def test_the_box_suggests_gives_odds_remembers_and_keeps_an_unclear_line(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    page = screen.page
    screen.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("bob dex+bra")
    screen.press("Escape")
    box = CommandBox(screen)
    box.write("mae")
    expect(box.suggestions).to_contain_text(["Maëlle"])
    screen.press("Tab")
    expect(box.field).to_have_value("Maëlle")
    box.write("6d10")
    expect(box.suggestions).to_contain_text(["Count successes"])
    screen.press("Tab")
    expect(box.field).to_have_value("6d")
    box.write("bob dex+ath")
    expect(box.reading).to_contain_text("88\u00a0%")
    box.keyboard.type(" @8")
    expect(box.reading).to_contain_text("69\u00a0%")
    assert_accessible(page)
    box.keyboard.type(" = 3 9 5 7 5 6 # drainpipe")
    expect(box.enter()).to_have_attribute("data-score", "1")

    box.write("bob dex+in")
    screen.press("Enter")
    for candidate in ("Intimidation", "Investigation"):
        expect(box.alert).to_contain_text(candidate)
    expect(box.field).to_have_value("bob dex+in")
    expect(screen.entries).to_have_count(1)
    box.keyboard.type("tim")
    expect(box.enter()).to_contain_text("Intimidation")

    expect(box.run("!all per+alert")).to_contain_text("secret")
    expect(box.run("bob,jeanne per+alert")).not_to_contain_text("Idriss")
    expect(box.run("bob str+ath vs idriss vs jeanne")).to_contain_text("Jeanne")
    page.reload()
    box = CommandBox(GmScreen(page))
    box.keyboard.type("half")
    for key, line in (("Up", "bob str+ath vs idriss vs jeanne"), ("Down", "half")):
        screen.press(f"Arrow{key}")
        expect(box.field).to_have_value(line)
    page.set_viewport_size({"width": 360, "height": 740})
    box.write("all per+alert")
    expect(box.reading).to_contain_text("Jeanne")
    assert_no_sideways_scroll(page)


def test_typing_faster_than_the_server_answers_garbles_nothing(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    box, page = CommandBox(screen), screen.page

    def type_ahead(keys):
        held = holding(page, lambda url: "/command/" in url)
        for key in keys:
            box.keyboard.press({"\n": "Enter", "\t": "Tab"}.get(key, key))
        while held:
            held.pop(0).continue_()
        page.unroute_all()

    type_ahead("bob -1\n\nbob -2\nbob -1\nidr")
    screen.expect_vitality("Bob", 11)
    expect(screen.entries).to_have_count(3)
    expect(box.field).to_have_value("idr")
    expect(box.suggestions).to_contain_text(["Idriss"])

    type_ahead("iss dex\t+ath")
    expect(box.field).to_have_value("idriss Dexterity+ath")
    expect(box.enter()).to_contain_text("Athletics")

    # What follows a refused line may depend on it, so it waits in the history.
    type_ahead("zed -1\nbob -5\n")
    expect(box.alert).to_contain_text("zed")
    expect(box.field).to_have_value("zed -1")
    screen.press("ArrowDown")
    expect(box.field).to_have_value("bob -5")
    box.enter()
    screen.expect_vitality("Bob", 6)
    box.alert.get_by_role("button", name="Close").click()

    type_ahead("zed -1\nbob")
    expect(box.alert).to_contain_text("zed -1")
    box.keyboard.type(" +1")
    expect(box.alert).to_be_visible()
    box.enter()
    screen.expect_vitality("Bob", 7)


def test_a_whole_d20_fight_without_the_mouse(open_page, gm, d20):
    screen = GmScreen.of(open_page(gm), d20)
    box = CommandBox(screen)
    box.run("fight", "capitaine hide")
    box.write("thorveld > pirate")
    expect(box.reading.locator("[data-kill-chance]")).to_have_text("22\u00a0%")
    order = screen.acting.bounding_box()
    assert box.reading.bounding_box()["y"] >= order["y"] + order["height"], "The order should stay in sight."
    box.run("thorveld > pirate = 5 5 4")
    expect(fighter(screen, "Pirate")).to_contain_text("dying, one last action")
    box.run("> thorveld = 3 2", "join 2x pirate", "capitaine is dazed -2 1r")
    screen.expect_vitality("Thorveld", 11)
    expect(screen.card("Capitaine")).to_contain_text("Dazed")
    box.run("dalyrus magic > pirate1,pirate2 1d6 = 7 8 3")
    screen.expect_vitality("Pirate 2", 5)
    box.run("capitaine brief")
    expect(screen.card("Capitaine")).not_to_contain_text("Dazed")
    box.run("thorveld > pirate1 parry ko = 1 20 6 6")
    screen.expect_vitality("Pirate 1", 1)
    box.run("pirate2 > dalyrus dodge = 14 1")
    screen.expect_vitality("Dalyrus", 12)
    expect(box.run("end")).to_contain_text("2 rounds")
    expect(screen.acting).to_have_count(0)


def test_a_whole_d10_fight_without_the_mouse(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    box = CommandBox(screen)
    box.run("fight bob,jeanne,maelle,vesper,2x sbire")
    expect(fighter(screen, "Vesper")).to_contain_text("Hidden")
    box.run("vesper > bob = 7 7 7 2 2 2 2 / 5")
    screen.expect_vitality("Bob", 11)
    expect(fighter(screen, "Vesper")).not_to_contain_text("Hidden")
    box.run("bob > sbire1 parry ko = 7 7 7 7 2 2 / 2 2 2 2 / 10", "jeanne draw club")
    expect(fighter(screen, "Sbire 1")).to_have_attribute("data-state", "spent")
    box.run("maelle magic > vesper 1d10 = 7 8 2 / 6")
    screen.expect_vitality("Vesper", 12)
    box.write("undo")
    screen.press("Enter")
    screen.expect_vitality("Vesper", 18)
    box.run("maelle pass", "next")
    expect(screen.acting).to_contain_text("Vesper")
    box.run("vesper leave")
    expect(screen.heading).to_have_text("Bob")
    expect(box.run("end")).to_contain_text("Vesper · dealt 4")
