"""What is new reaches a phone whichever tab it shows, and a crowded table fits a television."""

from playwright.sync_api import expect

from campaign import journal
from campaign.sheets.services import copy_character
from rolls.clues.services import give
from rolls.requests.messages import write_to
from tests.browser.checks import COLOUR_RULES, assert_accessible, assert_fits_a_phone
from tests.browser.phone import Phone
from tests.pictures import picture_in
from tests.rolls.commands.box import run
from tests.scenes import prepare_clue, prepare_scene, the_cafe
from tests.tables import by_gm, named

# What is cut off, and the size of the smallest name or verdict as a share of the screen's height.
STAGE = """() => [
  [document.documentElement, ...document.querySelectorAll(".stage, [data-fit]")]
    .filter((box) => box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1)
    .map((box) => box.outerHTML.slice(0, 60)),
  Math.min(...[...document.querySelectorAll("[data-fit] :is(.name, .beat, .verdict b)")]
    .map((words) => parseFloat(getComputedStyle(words).fontSize))) / innerHeight,
]"""
RECORD_FALLS = """window.falls = [];
addEventListener("animationstart", ({ target }) => target.matches(".die") && falls.push(
  ["animationDelay", "animationDuration"].reduce((sum, name) => sum + parseFloat(getComputedStyle(target)[name]), 0)
))"""


def test_a_phone_shows_its_own_roll_first_and_keeps_what_is_unread(open_page, d10):
    jeanne, cafe = named(d10, "Jeanne").key, the_cafe(d10)
    page = open_page(phone=True)
    page.add_init_script("window.buzzes = 0; navigator.vibrate = () => ++window.buzzes")
    phone = Phone.of(page, d10, "Jeanne")
    expect(page.get_by_role("tab")).to_have_text(["Play", "Notebook", "Sheet", "Journal"])
    run(d10, f"scene {cafe.title}", "search = 7 7 7 / 2 2 / 6 6 6 2 2 2 2 / 9 9 9")
    expect(page.locator(".found")).to_have_text("2 clues found")
    expect(phone.latest.locator(".ranked .name")).to_have_text(["Jeanne", "Bob", "Maëlle", "Idriss"])
    expect(phone.latest).to_be_in_viewport(ratio=1)
    assert phone.unread() == ["clues"]
    page.tap(".found")
    expect(page.locator(".clue.new")).to_have_count(2)
    assert_fits_a_phone(page)

    write_to(by_gm(d10), jeanne, "You are being <b>followed")
    run(d10, "bob dex", "idriss dex", "maelle dex")
    expect(phone.newest).to_contain_text("Maëlle")
    page.reload()
    expect(page.locator("[data-clue]").first).to_be_visible()
    assert phone.unread() == ["play", "journal"]
    phone.tab("clues").press("ArrowLeft")
    give(by_gm(d10), prepare_clue(d10, None, "A key").key, [jeanne])
    run(d10, "jeanne dex vs bob")
    expect(phone.latest).to_contain_text("Opposed")
    expect(page.locator("#inbox")).to_contain_text("You are being <b>followed")
    expect(page.locator("#new-clues .name")).to_have_text("A key")
    page.tap("#read")
    page.tap("#new-clues .name")
    phone.open("journal")
    phone.open("play")
    expect(page.locator("#inbox > :visible")).to_have_count(0)
    assert phone.unread() == []
    give(by_gm(d10), prepare_clue(d10, None, "A lock").key, [jeanne])
    page.locator("#new-clues").get_by_label("Close").tap()
    expect(page.locator("#new-clues")).to_be_hidden()

    phone.choose("Dexterity")
    page.tap("#unchoose")
    expect(phone.chart).to_have_count(0)
    phone.ask("I ask her\nabout the fire")
    expect(phone.requests).to_contain_text("about the fire")

    run(d10, "fight jeanne,sbire")
    expect(page.locator("[data-fighter]")).to_have_count(2)
    page.check("#buzz")
    page.wait_for_function("() => buzzes === 1")  # Only the one that shows what it is like.
    run(d10, "next", "next")
    expect(page.locator("[data-part=order]")).to_contain_text("round 2")
    page.wait_for_function("() => buzzes === 2")

    run(d10, "jeanne str", "bob str", "undo")
    expect(phone.latest).to_contain_text("A roll was taken back.")
    expect(phone.latest).not_to_contain_text("Jeanne")


def test_ten_heroes_and_a_mob_fit_a_television(open_page, d20):
    with journal.unrecorded():
        for name in ("Aude", "Basile de la Tour", "Côme", "Dora", "Élie", "Fanch", "Gwen", "Hoël"):
            copy_character(named(d20, "Thorveld"), name)
    scene = prepare_scene(
        d20, "The wreck", "Pirate", "Capitaine", players_text="Gulls.", picture_id=picture_in(d20, "white").pk
    )
    prepare_clue(d20, scene, "The chart", picture_id=picture_in(d20, "blue", (900, 1200)).pk)
    page = open_page()
    page.add_init_script(RECORD_FALLS)
    television = Phone.of(page, d20, None)
    expect(page.locator(".menu > div")).to_have_css("position", "absolute")
    run(d20, "scene The wreck", "date Dusk", "all -3", "note Night", "note Dawn", "rest 1")
    expect(page.locator("#caption > .long")).to_be_visible()
    expect(page.locator("#setting")).to_be_visible()
    expect(page.locator(".game-date")).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    run(d20, "fight all,20x pirate,capitaine", "all power+physique")
    expect(television.latest.locator(".ranked")).to_have_count(10)
    expect(page.locator("[data-scene]")).to_be_in_viewport(ratio=1)
    expect(page.locator("[data-region=cast] .name:visible")).to_have_text(["Capitaine", "Pirates"])
    for width, height in ((1920, 1080), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        page.wait_for_function(f"() => !({STAGE})()[0].length")
        assert page.evaluate(STAGE)[1] >= 24 / 1080
    assert_accessible(page)
    assert page.evaluate("falls") == []

    page.emulate_media(reduced_motion="no-preference", color_scheme="light")
    run(d20, "3d6")
    page.wait_for_function("() => falls.length >= 3")
    assert max(page.evaluate("falls")) < 0.5
    run(d20, "clue The chart > all")
    expect(television.latest.get_by_role("img", name="The chart")).to_be_in_viewport(ratio=1)
    assert_accessible(page, runOnly=COLOUR_RULES)


def test_firefox_for_android_is_offered_no_buzz(open_page, d10):
    page = Phone.of(open_page(phone=True), d10, "Jeanne").page
    expect(page.locator("#buzz")).to_be_visible()
    firefox = "Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0"
    page.add_init_script(f"Object.defineProperty(navigator, 'userAgent', {{value: '{firefox}'}})")
    page.reload()
    expect(page.locator("#buzz")).to_be_hidden()
