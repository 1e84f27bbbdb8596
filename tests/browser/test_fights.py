from playwright.sync_api import expect

from tests.browser.gm_screen import GmScreen


def fighter(screen, name):
    return screen.page.locator(f'[data-fighter="{name}"]')


def test_the_slain_pirate_strikes_back_before_he_falls(open_page, gm, d20):
    screen = GmScreen.of(open_page(gm), d20)
    screen.act(screen.button("Start a fight"))
    expect(screen.acting.locator("[data-fighter]")).to_contain_text(["Thorveld", "Pirate"])
    expect(screen.heading).to_have_text("Thorveld")
    screen.choose("Pirate")
    expect(screen.panel.locator("[data-kill-chance]")).to_have_text("22\u00a0%")
    screen.choose("Parry")
    expect(screen.panel.locator("[data-kill-chance]")).to_have_text("14\u00a0%")
    screen.choose("None")
    screen.roll("5 5 4")
    expect(fighter(screen, "Pirate")).to_contain_text("dying, one last action")

    screen.page.reload()
    expect(screen.heading).to_have_text("Pirate")
    screen.choose("Thorveld")
    expect(screen.panel).to_contain_text("Thorveld has no action left to parry with.")
    expect(screen.page.locator("#parry")).to_have_count(0)
    expect(screen.roll("3 6")).to_contain_text("Pirate falls")
    screen.expect_vitality("Thorveld", 7)
    expect(screen.heading).to_have_text("Dalyrus")

    summary = screen.act(screen.button("End the fight"))
    expect(summary).to_contain_text("1 round")
    expect(summary).to_contain_text("Thorveld · dealt 8 · took 7")
    expect(summary).to_contain_text("Pirate · dealt 7 · took 8 · dead")


def test_an_attack_takes_two_clicks_three_with_a_parry_and_one_to_undo(open_page, gm, d20):
    screen = GmScreen.of(open_page(gm), d20)
    screen.act(screen.button("Start a fight"))
    for choices, steps in ((["Capitaine"], 2), (["Capitaine", "Parry"], 3)):
        expect(screen.heading).to_have_text("Thorveld")
        screen.steps = 0
        screen.choose(*choices)
        attack = screen.roll()
        assert screen.steps == steps
        expect(screen.heading).to_have_text("Pirate")
        expect(fighter(screen, "Capitaine")).to_have_attribute("data-state", "spent" if steps == 3 else "waiting")

        screen.steps = 0
        screen.undo(attack)
        expect(fighter(screen, "Thorveld")).to_have_attribute("data-state", "acting")
        screen.expect_vitality("Capitaine", 12)
        assert screen.steps == 1


def test_a_fight_is_prepared_then_started_in_a_click(open_page, gm, d20):
    screen = GmScreen.of(open_page(gm), d20)
    page = screen.page
    screen.click(screen.button("Prepare…"))
    page.get_by_label("Copies (Pirate)").fill("4")
    page.get_by_label("Hidden (Capitaine)").check()
    page.get_by_label("Name of the fight").fill("Night raid")
    screen.act(screen.button("Keep for later"))

    screen.steps = 0
    screen.act(screen.button("Night raid"))
    assert screen.steps == 1
    expect(screen.acting.locator("[data-fighter]")).to_contain_text(
        ["Thorveld", *(f"Pirate {n}" for n in (1, 2, 3, 4))]
    )
    expect(fighter(screen, "Capitaine")).to_contain_text("Hidden")

    screen.click(screen.card("Thorveld").locator("[aria-haspopup]"))
    page.get_by_label("Condition", exact=True).fill("Dazed")
    page.get_by_label("Modifier").fill("-4")
    page.get_by_label("Rounds").fill("1")
    screen.act(screen.button("Add"))
    screen.press("Escape")
    screen.choose("Pirate 2")
    expect(screen.chances).to_have_text("60\u00a0%")
    screen.roll("1 2 2")
    screen.expect_vitality("Pirate 2", 5)
    screen.expect_vitality("Pirate 1", 8)
    screen.act(page.locator("#next"))
    expect(screen.card("Thorveld")).not_to_contain_text("Dazed")
    screen.act(screen.button("End the fight"))
    expect(page.locator("[data-character]")).to_have_count(4)
