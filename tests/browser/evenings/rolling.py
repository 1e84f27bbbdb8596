"""Forty rolls, made in every way there is."""

from playwright.sync_api import expect

from tests.browser.evenings.games import LONG_NAME, PARTY

# Left to Paravent's dice: nothing later depends on how they fall.
LINES = (
    "bob {climb} {harder}",
    "idriss {climb} +2 # {why}",
    "jeanne {watch}",
    "{all} {watch}",
    "bob,maelle {climb}",
    "bob {climb} {vs} idriss {vs} jeanne",
    "maelle {magic} @8",
    "bandit {watch}",
    "{bare}",
    "2d6-1",
)
OUTCOMES = {
    "bob {climb} = {good}": "success",
    "idriss {climb} = {great} # {why}": "success",
    "jeanne {climb} = {bad}": "failure",
    "{bare} = {bad}": "failure",
    "maelle {magic} = 10 1 7 8": "success",
    "maelle {magic} = 1 6 2": "failure",
}


def roll_by_clicks(evening):
    """Nine rolls."""
    screen = evening.screen
    evening.type("{chapter}")
    screen.pick("Bob")
    screen.choose(*evening.game.buttons)
    screen.type(screen.dice, "77")
    screen.press("Enter")
    expect(screen.alert).to_contain_text("77")
    evening.look(evening.page, axe=False)
    for name, faces in zip(PARTY, ("{good}", "{bad}", "{great}", "{good}"), strict=True):
        screen.pick(name)
        entry = screen.roll(evening.dice(faces))
        expect(entry).to_have_attribute("data-outcome", "failure" if faces == "{bad}" else "success")
        expect(evening.phones[name].latest).to_contain_text(name)
    screen.act(evening.button("Roll again", entry))

    screen.click(evening.button("Everyone"))
    expect(screen.chances).to_have_count(4)
    evening.look(evening.page, axe=False)
    expect(screen.roll().locator(".ranked")).to_have_count(4)

    screen.pick("Maëlle")
    screen.choose(evening.say("Opposed"))
    screen.choose("Idriss", within="#versus")
    expect(screen.chances).to_have_count(2)
    evening.look(evening.page, axe=False)
    expect(screen.roll(evening.dice("{good} {bad}"))).to_contain_text(f"Maëlle {evening.say('wins')}")
    screen.choose(evening.say("Magic"))
    expect(screen.chances).to_have_count(1)
    expect(screen.roll("6 7 2")).to_have_attribute("data-score", "2")
    screen.roll()


def roll_by_commands(evening):
    """Twenty-six rolls."""
    evening.type(*LINES, *LINES)
    for line, outcome in OUTCOMES.items():
        expect(evening.type(line)).to_have_attribute("data-outcome", outcome)


def answer_requests(evening):
    """Four rolls."""
    screen, requests = evening.screen, evening.page.locator("[data-request]")
    for phone in evening.phones.values():
        phone.choose(*evening.game.buttons)
        expect(phone.chart).to_be_visible()
        phone.ask(evening.game.words["why"])
    expect(requests).to_have_count(4)
    evening.look(evening.page, axe=False)
    evening.look(evening.phones[LONG_NAME].page, axe=False)
    for name, phone in evening.phones.items():
        expect(screen.act(requests.filter(has_text=name).locator(".primary"))).to_contain_text(name)
        expect(phone.requests).to_have_count(0)


def keep_a_secret(evening):
    """One roll, which Bob alone is then shown."""
    bob, idriss = evening.phones["Bob"], evening.phones["Idriss"]
    secret = evening.type("!bandit {climb} = {good} # Xanadu")
    evening.type("note Minuit")
    expect(bob.newest).to_contain_text("Minuit")
    assert "Xanadu" not in bob.page.content()
    evening.button("Reveal", secret).click()
    to_bob = evening.page.get_by_role("dialog").get_by_role("button", name="Bob")
    expect(to_bob).to_be_visible()
    evening.look(evening.page, axe=False)
    evening.screen.act(to_bob)
    expect(bob.newest).to_contain_text("Bandit")
    evening.type("note Aurore")
    expect(idriss.newest).to_contain_text("Aurore")
    expect(idriss.entries.nth(1)).to_contain_text("Minuit")
