"""What the common things cost, in clicks from the open GM screen."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_no_sideways_scroll
from tests.browser.gm_screen import GmScreen
from tests.browser.network import holding
from tests.browser.phone import Phone
from tests.seated import seat_of


@contextmanager
def costing(screen, steps):
    screen.steps = 0
    yield
    assert screen.steps == steps


@pytest.mark.parametrize(
    ("system", "hero", "friend", "traits", "steps"),
    [
        ("d10", "Bob", "Jeanne", ("Dexterity", "Athletics"), 4),
        ("d20", "Thorveld", "Dalyrus", ("Finesse", "Physique", "Sword"), 5),
    ],
    ids=["d10", "d20"],
)
def test_rolls_requests_and_joining_cost_what_is_promised(request, open_page, gm, system, hero, friend, traits, steps):
    campaign = request.getfixturevalue(system)
    screen = GmScreen.of(open_page(gm), campaign)
    page, repeat = screen.page, screen.panel.locator(".repeat button")
    with costing(screen, steps):
        screen.pick(hero)
        screen.choose(*traits)
        first = screen.roll()
    expect(first).to_contain_text(traits[-1])
    with costing(screen, 1):
        expect(screen.act(first.get_by_role("button", name="Roll again"))).to_contain_text(traits[-1])

    for pinned in ("false", "true"):
        expect(repeat.last).to_have_attribute("aria-pressed", pinned)
        screen.pick(friend)
        with costing(screen, 2):
            screen.pick(hero)
            expect(screen.act(repeat.first)).to_contain_text(hero)
        repeat.last.click()

    screen = GmScreen.of(page, campaign)
    with costing(screen, steps):
        screen.click(screen.button("Everyone"))
        expect(screen.heading).to_have_text("Everyone")
        screen.choose(*traits)
        party = screen.roll()
    for name in (hero, friend):
        expect(party).to_contain_text(name)

    invited = open_page(phone=True)
    invited.goto(seat_of(campaign, hero).invite_path)
    invited.locator("main [type=submit]").tap()
    phone = Phone(invited)
    expect(phone.status).to_contain_text(hero)
    screen.choose(friend, within="#among")
    page.get_by_label("Secret").check()
    secret = screen.roll()
    expect(secret).to_contain_text("secret")
    expect(secret).not_to_contain_text(friend)
    page.get_by_label("Secret").uncheck()

    phone.choose(*traits)
    phone.ask("Over the wall")
    with costing(screen, 1):
        screen.act(page.locator("[data-request] .primary"))
    expect(phone.newest).to_contain_text("Over the wall")
    expect(phone.entries).to_have_count(screen.entries.count() - 1)


def test_a_d10_fight_by_mouse_costs_two_clicks_an_attack(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    screen.act(screen.button("Ambush in the traboule"))
    for choices in (["Bob"], ["Bob", "Parry"], ["Bob", "Dodge"]):
        expect(screen.heading).to_have_text("Vesper")
        with costing(screen, len(choices) + 1):
            screen.choose(*choices)
            attack = screen.roll()
        expect(screen.heading).to_have_text("Idriss")
        with costing(screen, 1):
            screen.undo(attack)
            expect(screen.heading).to_have_text("Vesper")
            screen.expect_vitality("Bob", 15)
    screen.choose("Bob")

    screen.click(screen.button("Add fighters"))
    screen.page.get_by_label("Copies (Sbire)").fill("1")
    screen.act(screen.button("Join the fight"))
    screen.act(screen.button("Brief action"))
    expect(screen.heading).to_have_text("Idriss")
    screen.choose("Sbire 4")
    screen.page.get_by_label("Knock out").check()
    screen.roll()
    expect(screen.heading).to_have_text("Bob")
    # The GM clicks the next caster before the panel has heard that the turn moved on to Jeanne and her.
    held = holding(screen.page, "**/panel/*")
    screen.act(screen.button("Pass"))
    screen.click(screen.card("Maëlle").locator("[data-who]"))
    while held:
        held.pop().continue_()
    screen.page.unroute_all()
    expect(screen.heading).to_have_text("Maëlle")
    screen.choose("Magic")
    screen.page.get_by_text("Wounds, heals or gives a condition…").click()
    screen.page.get_by_label("Dice", exact=True).fill("1D10")
    screen.choose("Vesper", "Sbire 1", within="#spell")
    screen.roll("7 8 2 6")
    screen.expect_vitality("Vesper", 12)
    screen.page.set_viewport_size({"width": 360, "height": 740})
    assert_no_sideways_scroll(screen.page)
    expect(screen.act(screen.button("End the fight"))).to_contain_text("Maëlle · dealt")


def test_players_ask_for_an_attack_and_a_parry_and_roll_their_own_dice(open_page, gm, d20):
    screen = GmScreen.of(open_page(gm), d20)
    thorveld, dalyrus = (Phone.of(open_page(phone=True), d20, name) for name in ("Thorveld", "Dalyrus"))
    screen.act(screen.button("Start a fight"))
    expect(thorveld.page.locator("[name=mode][value=attack]")).to_be_checked()
    thorveld.page.fill("#intent", "Have at you")
    thorveld.choose("Capitaine")
    thorveld.ask()
    expect(thorveld.page.locator("[name=mode][value=action]")).to_be_checked()
    with costing(screen, 1):
        screen.click(screen.button("Let them roll"))
        expect(thorveld.requests).to_contain_text("Roll your attack")
    thorveld.roll("4")
    expect(thorveld.requests).to_contain_text("Roll the damage")
    thorveld.roll("5 4")
    screen.expect_vitality("Capitaine", 6)

    dalyrus.page.tap("#ask-parry")
    expect(screen.page.locator("[data-request=Dalyrus]")).to_contain_text("Dalyrus asks to parry")
    expect(screen.heading).to_have_text("Pirate")
    screen.choose("Dalyrus", within="#target")
    expect(screen.page.locator("#parry input")).to_be_checked()
    screen.click(screen.page.locator("#hand-over"))
    expect(dalyrus.requests.last).to_contain_text("Roll your parry")
    dalyrus.roll("1")
    expect(screen.page.locator('[data-fighter="Dalyrus"]')).to_have_attribute("data-state", "spent")
    expect(dalyrus.requests).to_have_count(0)
    expect(screen.heading).to_have_text("Capitaine")

    screen.page.click("[data-character=Thorveld] [data-who]")
    screen.choose("Opposed", "Power", "Physique")
    screen.choose("Dalyrus", "Capitaine", within="#versus")
    expect(screen.panel.locator(".odds")).to_contain_text("Capitaine")
    contest = screen.roll("10 6 1")
    for name in ("Thorveld", "Dalyrus", "Capitaine"):
        expect(contest).to_contain_text(name)
