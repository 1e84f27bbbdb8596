import re
from urllib.parse import urlsplit

from django.urls import reverse
from playwright.sync_api import expect

from campaign.sheets.services import edit_sheet
from rolls.demo.services import add_demos
from rolls.house_rules.services import change_settings
from rolls.magic.services import save_spell
from rolls.models import Request
from tests.browser.checks import assert_fits_a_phone, assert_no_sideways_scroll
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.rolls.commands.box import run
from tests.seated import seat_of
from tests.tables import by_gm, named

PAGE_BUDGET = 45_000
TRANSFERRED = """[...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")]
  .filter(({ name }) => !name.includes("/stream/") && !name.includes("/chances/"))
  .map(({ name, encodedBodySize }) => [name, encodedBodySize])"""
OVERLAPS = """[".player > :not(script)", "#ask-form > *"].flatMap((selector) => {
  const boxes = [...document.querySelectorAll(selector)].map((part) => [part.getBoundingClientRect(), part.className])
    .filter(([box]) => box.height).sort(([one], [other]) => one.top - other.top);
  return boxes.filter(([box], at) => box.bottom > (boxes[at + 1]?.[0].top ?? innerHeight) + 1).map(([, name]) => name);
})"""


def wound(screen, name):
    return screen.act(screen.button(f"Wound {name} by 1"))


def test_a_gm_and_two_phones_ask_roll_wound_undo_and_lose_the_network(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    bob, maelle = (Phone.of(open_page(phone=True), d10, name) for name in ("Bob", "Maëlle"))
    request = screen.page.locator("[data-request]")
    bob.choose("Dexterity", "Athletics")
    expect(bob.chart.locator(".chosen")).to_contain_text("88")
    expect(bob.chart).to_be_in_viewport(ratio=1)
    bob.ask("I climb the <b>drainpipe</b>")
    expect(request).to_contain_text("I climb the <b>drainpipe</b>")
    expect(maelle.requests).to_have_count(0)
    place = maelle.choice("Strength").bounding_box()
    entry = screen.act(request.get_by_role("button", name="Roll", exact=True))
    for phone in (bob, maelle):
        expect(phone.newest).to_have_attribute("data-score", entry.get_attribute("data-score"))
        expect(phone.latest).to_contain_text("drainpipe")
        expect(phone.requests).to_have_count(0)

    bob.page.fill("#intent", "half a thought")
    entry = wound(screen, "Bob")
    bob.expect_vitality(14)
    screen.undo(entry)
    bob.expect_vitality(15)

    bob.go_offline()
    expect(bob.offline).to_be_visible()
    wound(screen, "Bob")
    expect(maelle.page.locator("[data-character=Bob]")).to_have_attribute("data-vitality", "14")
    bob.expect_vitality(15)
    bob.page.context.set_offline(False)
    bob.expect_vitality(14)
    expect(bob.offline).to_be_hidden()
    expect(bob.entries).to_have_count(maelle.entries.count())
    expect(bob.page.locator("#intent")).to_have_value("half a thought")
    assert not bob.reloaded

    expect(bob.page.locator("#chances [name^=trait]:checked")).to_have_count(0)
    bob.choose("Dexterity", "Athletics")
    bob.ask("Again, in the rain")
    request.get_by_role("button", name="Adjust").click()
    expect(screen.chances).to_have_text("88 %")
    screen.choose("8")
    expect(screen.chances).to_have_text("69 %")
    screen.roll("3 9 5 7 5 6")
    expect(bob.newest).to_have_attribute("data-score", "1")
    expect(bob.requests).to_have_count(0)
    expect(maelle.latest).to_contain_text("in the rain")
    assert maelle.choice("Strength").bounding_box() == place

    maelle.choose("Magic")
    maelle.ask("I put out the sun")
    request.get_by_text("Reply…").click()
    request.get_by_label("Reply to Maëlle").fill("Too far away")
    request.get_by_role("button", name="Decline").click()
    expect(maelle.page.locator("#messages")).to_contain_text("Too far away")
    expect(maelle.requests).to_have_count(0)

    bob.ask("Is it raining?")
    screen.act(request.get_by_label("I have answered aloud"))
    expect(bob.newest).to_contain_text("answered aloud")
    expect(bob.page.locator("#private")).to_be_hidden()


def test_joining_playing_and_editing_fit_a_french_phone(open_page, d10):
    edit_sheet(by_gm(d10), named(d10, "Maëlle").key, {"open_to_player": True})
    change_settings(by_gm(d10), {"wide_difficulty": True})
    page, link = open_page(phone=True, locale="fr"), seat_of(d10, "Maëlle").invite_path
    page.goto(link)
    assert_fits_a_phone(page)
    phone = Phone.by_link(page, link)
    phone.choose("Dextérité")
    expect(phone.chart).to_be_in_viewport(ratio=1)
    assert phone.chart.locator("li").evaluate_all("bars => bars.every((bar) => bar.scrollWidth <= bar.clientWidth)")
    assert_fits_a_phone(page)
    phone.open("sheet")
    page.locator("[data-part=sheet] a.primary").tap()
    page.wait_for_url("**/sheet/")
    assert_fits_a_phone(page)


def test_a_player_rolls_in_a_fight_and_no_banner_moves_a_button_being_tapped(open_page, gm, d20):
    screen = GmScreen.of(open_page(gm), d20)
    phone = Phone.of(open_page(phone=True), d20, "Thorveld")
    phone.choose("Power")
    place = phone.choice("Power").bounding_box()["y"]
    # The finger stays busy however long the GM takes.
    finger = phone.choice("Power").evaluate(
        "label => setInterval(() => label.dispatchEvent(new Event('pointerdown', { bubbles: true })), 200)"
    )
    screen.act(screen.button("Start a fight"))
    expect(phone.status).to_contain_text("Your turn")
    expect(phone.choice("Attack")).to_be_visible()
    assert abs(phone.choice("Power").bounding_box()["y"] - place) <= 1
    phone.page.evaluate("timer => clearInterval(timer)", finger)

    expect(screen.heading).to_have_text("Thorveld")
    screen.choose("Pirate", within="#target")
    phone.open("journal")
    screen.page.click("#hand-over")
    expect(phone.requests.get_by_role("button", name="Roll")).to_be_in_viewport()
    phone.open("play")
    assert_fits_a_phone(phone.page)
    phone.roll("10")
    expect(phone.requests).to_contain_text("Roll the damage")
    phone.roll("2 2")
    expect(phone.requests).to_have_count(0)
    screen.expect_vitality("Pirate", 5)
    expect(phone.latest).to_contain_text("Pirate")
    assert phone.latest.evaluate("box => box.scrollHeight <= box.clientHeight"), "The wound should show whole."


def test_a_turn_opens_on_the_attack_in_sight_and_sends_what_it_shows(open_page, d20):
    run(d20, "fight all,pirate,capitaine")
    phone = Phone.of(open_page(phone=True, locale="fr"), d20, "Thorveld")
    page, dock = phone.page, phone.page.locator("#outlook")
    expect(dock).to_contain_text("cible à choisir")
    expect(page.locator("#target")).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="Sans jet").tap()
    phone.ask("Rendez-vous !")
    assert Request.objects.get().is_words

    page.reload()
    expect(dock).to_contain_text("cible à choisir")
    page.fill("#intent", "Je frappe")
    page.locator("#play .pane").evaluate("pane => pane.scrollTo(0, pane.scrollHeight)")
    expect(page.locator("#target")).not_to_be_in_viewport(ratio=1)
    page.tap("#ask")
    expect(page.get_by_role("alert")).to_be_visible()
    expect(page.locator("#target")).to_be_in_viewport(ratio=0.99)
    phone.choose("Pirate")
    expect(dock).to_contain_text("→ Pirate")
    expect(page.get_by_role("alert")).to_have_count(0)
    phone.ask("Je frappe")
    attack = Request.objects.latest("pk").planned
    assert (attack.kind, attack.reason) == ("attack", "Je frappe")


def test_the_player_page_is_light_cacheable_and_asks_no_other_host(open_page, site, gm_client, d10):
    for number in range(35):
        roll = {"who": named(d10, "Bob").key, "mode": "action", "trait_0": "dexterity", "trait_1": "athletics"}
        gm_client.post(reverse("roll", args=[d10.key]), roll | {"token": f"roll{number}"})
    assert d10.entries.filter(kind="roll").count() == 35
    joined = Phone.of(open_page(phone=True), d10, "Bob").page
    page, responses = open_page(phone=True, locale="fr"), []
    page.context.add_cookies(joined.context.cookies())
    page.set_extra_http_headers({"Accept-Encoding": "gzip"})
    page.on("response", lambda response: responses.append(response))  # noqa: PLW0108 (Playwright refuses built-ins)
    page.goto(joined.url)
    assert 0 < Phone(page).entries.count() < 35, "The page should hold as much journal as it ever does."

    sizes = dict(page.evaluate(TRANSFERRED))
    assert all(sizes.values())
    assert sum(sizes.values()) <= PAGE_BUDGET, sizes
    assert {urlsplit(url).netloc for url in [*sizes, *(each.url for each in responses)]} == {urlsplit(site).netloc}
    assets = [response for response in responses if re.search(r"\.(css|js)$", response.url)]
    assert assets
    for asset in assets:
        assert asset.headers.get("content-encoding") == "gzip", asset.url
        assert "immutable" in asset.headers["cache-control"], asset.url


def test_a_small_phone_opens_on_the_scene_picks_weapon_member_and_patient_and_never_goes_back_to_joining(open_page, gm):
    campaign = add_demos(gm)["d10"]
    save_spell(by_gm(campaign), named(campaign, "Maëlle").key, {"name": "Mend", "effect": "heal", "dice": "1D6"})
    run(campaign, "scene traboule", "bob -4", "maelle draw syringe 1d6")
    page = open_page(phone=True)
    page.set_viewport_size({"width": 320, "height": 568})
    page.goto(reverse("login"))
    phone = Phone.of(page, campaign, "Maëlle")
    expect(page.locator("#play [data-scene]")).to_be_in_viewport(ratio=1)
    expect(page.locator("#play .scene img")).to_be_in_viewport()

    def asked():
        expect(phone.requests).to_have_count(1)
        plan = Request.objects.latest("pk").plan
        phone.requests.get_by_role("button").tap()
        expect(phone.requests).to_have_count(0)
        return str(plan)

    page.select_option("#aim", label="→ Bob")
    page.tap("[data-spell=Mend]")
    assert named(campaign, "Bob").key in asked()

    run(campaign, "fight all,3x sbire")
    phone.choose("Attack")
    page.locator("#target summary").tap()
    member, weapon = page.get_by_label("Sbire 2"), page.locator("#weapon input:not([value=''])").first
    member.check()
    weapon.check()
    keys = member.get_attribute("value"), weapon.get_attribute("value")
    phone.ask()
    assert page.evaluate(OVERLAPS) == []
    assert_no_sideways_scroll(page)
    plan = asked()
    assert all(key in plan for key in keys)

    page.go_back()
    assert urlsplit(page.url).path != seat_of(campaign, "Maëlle").invite_path
