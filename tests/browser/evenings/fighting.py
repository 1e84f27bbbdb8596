"""Four heroes against six foes, with the accidents of a real evening."""

from playwright.sync_api import expect

from tests.browser.evenings.games import LONG_NAME


def start_the_fight(evening):
    page, screen = evening.page, evening.screen
    evening.button("Prepare…").click()
    page.get_by_label(f"{evening.say('Copies')} (Bandit)").fill("5")
    evening.look(page)
    screen.act(evening.button("Start the fight"))
    expect(page.locator("[data-fighter]")).to_have_count(10)
    bob = evening.phones["Bob"].page
    expect(bob.locator("[data-fighter]")).to_have_count(9)
    assert "Vesper" not in bob.content()
    evening.look(bob, axe=False)


def make_mistakes(evening):
    screen = evening.screen
    for target in ("Bandit 2", "Bandit 1"):
        expect(screen.heading).to_have_text("Bob")
        screen.choose(target)
        attack = screen.roll(evening.dice("{good} 4"))
        screen.expect_vitality(target, 0)
        if target == "Bandit 2":
            evening.button("Undo", attack).click()
            screen.expect_vitality(target, 4)

    expect(evening.page.locator("#next")).to_be_in_viewport(ratio=1)

    evening.type("idriss -9")
    evening.phones["Idriss"].expect_vitality(3)
    evening.type("{undo}")
    evening.phones["Idriss"].expect_vitality(12)

    spell = evening.type("maelle {magic} > bandit2,bandit3 1d6 = 7 8 2 / 3")
    evening.type("idriss > bandit2 = {good} 2")
    screen.expect_vitality("Bandit 2", 0)
    evening.button("Undo", spell).click()
    expect(spell.get_by_role("alert")).to_contain_text("Idriss")
    evening.look(evening.page, axe=False)
    screen.act(spell.get_by_role("alert").locator("[type=submit]"))
    screen.expect_vitality("Bandit 2", 4)
    expect(screen.heading).to_have_text("Maëlle")


def edit_in_the_admin_site(evening):
    admin = evening.page.context.new_page()
    admin.goto("/admin/campaign/character/")
    evening.look(admin)
    admin.get_by_role("link", name="Maëlle", exact=True).click()
    admin.fill("[name=vitality]", "7")
    evening.look(admin, axe=False)  # Django's own tables of inline rows give their fields no label.
    admin.locator("[name=_save]").first.click()
    expect(admin.locator(".messagelist .success")).to_be_visible()
    admin.close()
    evening.screen.expect_vitality("Maëlle", 7)
    evening.phones["Maëlle"].expect_vitality(7)


def restart_in_mid_fight(evening):
    screen, phones = evening.screen, evening.phones.values()
    evening.type("maelle > bandit2 = {good} 4", "idriss > bandit3 {parry} = {great} {bad} 3")
    expect(screen.heading).to_have_text(LONG_NAME)
    with evening.outage():
        evening.server.stop()
        for phone in phones:
            expect(phone.offline).to_be_visible()
        evening.look(evening.phones["Bob"].page, axe=False)
        evening.server.start()
        evening.type("jeanne > bandit3 = {good} 1", "bandit4 > bob = {good} 5")
        for phone in phones:
            expect(phone.newest).to_contain_text("Bandit 4")
            expect(phone.offline).to_be_hidden()
            assert not phone.reloaded
    evening.phones["Bob"].expect_vitality(7)


def win_the_fight(evening):
    page, screen = evening.page, evening.screen
    evening.type("bandit5 > idriss = {bad}", "bob {dazed}")
    screen.choose("Bob")
    evening.look(page)
    evening.type("{next}", "bandit4,bandit5 -4", "vesper -9")
    summary = screen.act(page.locator("#end-fight"))
    expect(summary).to_contain_text("Bandit 5")
    expect(page.locator("[data-character]")).to_have_count(6)
    for phone in evening.phones.values():
        expect(phone.page.locator("[data-fighter]")).to_have_count(0)
