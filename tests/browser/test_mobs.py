from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.browser.gm_screen import GmScreen
from tests.rolls.commands.box import run


def test_the_turn_of_eight_pirates_takes_two_clicks_and_one_undo(open_page, gm, d20):
    run(d20, "fight all,8x pirate")
    screen = GmScreen.of(open_page(gm), d20)
    row = screen.page.locator(".cast [data-mob=Pirates]")
    expect(row.locator(".pip:visible")).to_have_count(8)

    screen.click(row.get_by_role("button", name="Pirates", exact=True))
    expect(screen.panel.locator("[data-target]")).to_contain_text(["Dalyrus ×4", "Thorveld ×4"])
    expect(screen.panel.locator("[data-kill-chance]")).to_have_count(2)
    entry = screen.roll()
    assert (screen.steps, d20.entries.filter(kind="attack").count()) == (2, 1)
    expect(entry).to_contain_text("Pirates ×8 attack")
    expect(entry.locator(".die").first).to_be_hidden()
    entry.get_by_text("The dice").click()
    expect(entry.locator(".die.d20:visible")).to_have_count(8)

    screen.undo(entry)
    screen.expect_vitality("Thorveld", 14)
    expect(screen.heading).to_have_text("Pirates ×8")
    screen.panel.get_by_role("button", name="Thorveld +1").click()
    expect(screen.panel.locator("[data-target]")).to_contain_text(["Dalyrus ×3", "Thorveld ×5"])
    screen.choose("Dalyrus")
    expect(screen.panel.locator("[data-target]")).to_contain_text(["Thorveld ×8"])
    assert_accessible(screen.page)


def test_a_mob_is_attacked_swept_and_waited_for(open_page, gm, d20):
    run(d20, "fight dalyrus,capitaine,3x pirate", "pirate2 -5")
    screen = GmScreen.of(open_page(gm), d20)
    expect(screen.heading).to_have_text("Pirates ×3")
    expect(screen.act(screen.button("Wait"))).to_contain_text("Pirates ×3 wait, to act after Dalyrus")
    expect(screen.heading).to_have_text("Dalyrus")

    screen.choose("Pirates")
    entry = screen.roll("1 6")
    expect(entry).to_contain_text("Dalyrus attacks Pirate 2")
    expect(screen.page.locator(".cast .pip:visible")).to_have_count(2)
    expect(screen.heading).to_have_text("Pirates ×2")

    screen.undo(entry)
    expect(screen.heading).to_have_text("Dalyrus")
    screen.panel.get_by_text("Several targets…").click()
    screen.choose("Pirates", within="#sweep")
    expect(screen.panel.locator("[data-target]")).to_contain_text(["Pirate 1", "Pirate 2", "Pirate 3"])
    screen.roll("1 2")
    for name, points in {"Pirate 1": 6, "Pirate 2": 1, "Pirate 3": 6}.items():
        screen.expect_vitality(name, points)
