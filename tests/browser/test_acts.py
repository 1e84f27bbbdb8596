"""Every deliberate act counts once, whatever the network does."""

import re
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import expect

from rolls.models import Task
from rolls.play.table import Table
from tests.browser.command_box import CommandBox
from tests.browser.gm_screen import GmScreen
from tests.browser.network import first_of, holding, late, losing, slow_down
from tests.browser.phone import Phone
from tests.rolls.commands.box import run
from tests.scenes import prepare_scene
from tests.seated import Phone as Seat
from tests.tables import named


def minus(screen, name):
    screen.card(name).hover()
    return screen.card(name).locator("[data-repeats]").first


def test_quick_clicks_all_count_on_a_slow_network(open_page, gm, d10):
    screen, phone = GmScreen.of(open_page(gm), d10), Phone.of(open_page(phone=True), d10, "Bob")
    slow_down(screen.page)
    minus(screen, "Bob").click(click_count=6)
    screen.expect_vitality("Bob", 9)
    phone.open("sheet")
    slow_down(phone.page)
    phone.page.get_by_label("Willpower −1").click(click_count=3)
    expect(screen.entries).to_have_count(9)


def test_an_act_tried_again_counts_once_and_says_so(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    card, button = screen.card("Bob"), minus(screen, "Bob")
    with losing(screen.page, "**/vitality/", arrives=True):
        button.click()
    expect(card.get_by_role("alert")).to_contain_text("Try again")
    button.click()
    expect(card).to_contain_text("first try had arrived")
    screen.expect_vitality("Bob", 14)

    # The click behind a lost one is no retry of it, and must not take its alert away.
    with losing(screen.page, "**/vitality/", arrives=False):
        button.evaluate("button => { button.click(); button.click(); }")
    screen.expect_vitality("Bob", 13)
    expect(screen.page.locator(".htmx-request")).to_have_count(0)
    expect(card.get_by_role("alert")).to_contain_text("Try again")
    button.click()
    screen.expect_vitality("Bob", 12)
    expect(card.get_by_role("alert")).to_have_count(0)


def test_a_key_typed_just_as_a_line_is_refused_leaves_the_refusal_in_sight(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    box = CommandBox(screen)
    screen.page.evaluate("""document.addEventListener("paravent:refused", () => {
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "n" }));
      document.execCommand("insertText", false, "n");
    })""")
    box.keyboard.type("zed -1\n")
    expect(box.alert).to_contain_text("zed -1")
    expect(screen.page.locator("[name=command]")).to_have_value("n")


def test_lines_behind_a_refused_one_are_announced(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    box, held = CommandBox(screen), holding(screen.page, "**/command/")
    box.keyboard.type("zed -1\nbob -5\njeanne -2\n")
    screen.press("Escape")
    first_of(screen.page, held).continue_()
    expect(box.alert).to_be_visible()
    expect(box.alert).to_contain_text(re.compile("zed.*Not sent.*bob -5.*jeanne -2"))
    assert not held
    screen.page.unroute("**/command/")
    box.keyboard.type("/")
    box.keyboard.press("Control+a")
    box.keyboard.type("bob -1\n")
    screen.expect_vitality("Bob", 14)
    box.alert.get_by_role("button", name="Close").click()
    expect(box.alert).to_have_count(0)


def test_a_line_is_sent_with_the_reading_on_show_and_read_again_once_refused(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    box, page, readings, sent = CommandBox(screen), screen.page, [], []

    def read(route):
        readings.append(route)
        reading = f'<div id="command-reading" data-line="next" data-shown="v{len(readings)}"><p>Read</p></div>'
        route.fulfill(body=reading, content_type="text/html")

    page.route("**/command/preview/*", read)
    page.on("request", lambda request: request.method == "POST" and sent.append(parse_qs(request.post_data)))
    box.write("next")
    for version in ("v1", "v2", "v3"):
        expect(box.reading).to_have_attribute("data-shown", version)
        expect(box.reading).to_be_visible()
        if version != "v3":
            screen.press("Enter")
    expect(box.alert).to_be_visible()
    box.write("end")
    with page.expect_response("**/command/"):
        screen.press("Enter")
    assert [each.get("shown") for each in sent] == [["v1"], ["v2"], None]


def test_what_is_done_while_an_answer_is_awaited_is_not_lost_unannounced(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    page, warnings = screen.page, []
    held = holding(page, re.compile("/(vitality|condition)/$"))
    screen.card("Bob").locator("[aria-haspopup]").click()
    name = page.locator("dialog").get_by_role("textbox", name="Condition")
    name.fill("Dazed")
    page.fill("dialog [name=modifier]", "-1")
    name.press("Enter")
    name.fill("Blind")
    first_of(page, held).continue_()
    expect(page.locator("dialog [name=modifier]")).to_have_value("")
    expect(name).to_have_value("Blind")
    screen.press("Escape")

    page.on("dialog", lambda dialog: (warnings.append(dialog.type), dialog.dismiss()))
    minus(screen, "Bob").click(click_count=2)
    with page.expect_event("dialog"):
        page.get_by_role("link", name="Sheets").click(no_wait_after=True)
    page.unroute_all()
    screen.expect_vitality("Bob", 13)
    assert warnings == ["beforeunload"]


@pytest.mark.parametrize(
    ("fight", "button", "address"),
    [
        ("thorveld,pirate", "#roll", "**/roll/"),
        ("thorveld,3x pirate|thorveld pass", "#roll", "**/roll/"),
        ("thorveld,pirate", "#pass", "**/turn/"),
        ("thorveld,capitaine", "#next", "**/next/"),
    ],
    ids=["attack", "mob", "pass", "next"],
)
def test_a_retry_is_the_first_act_although_the_turn_has_moved_on(open_page, gm, d20, fight, button, address):
    run(d20, "thorveld is shielded -20 against", "pirate is shielded -20 against", *f"fight {fight}".split("|"))
    screen, start = GmScreen.of(open_page(gm), d20), d20.entries.count()
    page, first = screen.page, screen.heading.inner_text()
    page.on("dialog", lambda question: question.accept())
    with losing(page, address, arrives=True):
        page.click(button)
    expect(screen.heading).not_to_have_text(first)
    expect(page.get_by_role("alert")).to_contain_text("nothing will be done twice")
    page.click(button)
    expect(page.get_by_role("status").filter(has_text="first try had arrived")).to_be_visible()
    assert d20.entries.count() == start + 1


def test_a_lost_act_is_sent_again_from_its_alert_or_forgotten_with_it(open_page, gm, d10):
    screen = GmScreen.of(open_page(gm), d10)
    page = screen.page
    screen.choose("Dexterity")
    screen.more()
    page.check("#add-up input")
    page.fill("#panel-total", "90")
    with losing(page, "**/roll/", arrives=False):
        page.click("#roll")
    run(d10, "bob -1")
    screen.expect_vitality("Bob", 14)
    with losing(page, "**/roll/", arrives=True):
        screen.button("Try again").click()
    expect(page.locator("[data-task]")).to_have_count(1)
    page.click("#roll")
    expect(screen.panel).to_contain_text("first try had arrived")
    assert [task.rolls for task in Task.objects.all()] == [1]

    with losing(page, "**/vitality/", arrives=True):
        minus(screen, "Bob").click()
    screen.card("Bob").get_by_role("button", name="Close").click()
    minus(screen, "Bob").click()
    screen.expect_vitality("Bob", 12)


def test_a_press_while_the_answer_is_late_does_not_play_the_next_turn(open_page, gm, d20):
    run(d20, "pirate is shielded -20 against", "fight thorveld,pirate")
    screen = GmScreen.of(open_page(gm), d20)
    with late(screen.page, "**/roll/"):
        screen.page.click("#roll")
        expect(screen.heading).to_have_text("Pirate")
        screen.page.click("#roll")
    expect(screen.page.locator(".htmx-request")).to_have_count(0)
    screen.act(minus(screen, "Thorveld"))
    assert d20.entries.filter(kind="attack").count() == 1


def test_a_slow_double_click_does_not_press_what_slides_under_the_pointer(open_page, gm, d10):
    run(d10, "bob,jeanne experience +20")
    for name in ("Bob", "Jeanne"):
        rating = Table(d10).sheet(named(d10, name).key).values["occult"]
        Seat(d10, name).post("seat_experience", trait="occult", rating=rating, price=2 * rating or 3)
    screen = GmScreen.of(open_page(gm), d10)
    page, cards = screen.page, screen.page.locator("[data-request]")
    expect(cards).to_have_count(2)
    # The second click is made in the page as soon as the card has gone, so that a slow machine cannot delay it.
    page.evaluate("""() => document.addEventListener("click", ({ clientX, clientY }) => {
        document.addEventListener("live:requests", () => {
            const click = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX, clientY });
            Object.defineProperty(click, "timeStamp", { value: window.firstAt + 300 });
            window.slid = document.elementFromPoint(clientX, clientY);
            window.slid.dispatchEvent(click);
        }, { once: true });
        window.firstAt = event.timeStamp;
    }, { once: true })""")
    screen.act(screen.button("Approve").first)
    assert page.evaluate("window.slid.textContent") == "Approve"
    screen.act(minus(screen, "Bob"))
    assert (cards.count(), d10.entries.filter(kind="purchase").count()) == (1, 1)


def test_secret_covers_every_control_and_outlasts_a_visit_to_another_page(open_page, gm, d10, d20):
    run(d10, "maelle paradox +6", "task lock *90", "bob dex into lock = 2 2 2 2", "bob str")
    screen, start = GmScreen.of(open_page(gm), d10), d10.entries.latest("pk").pk
    page = screen.page
    page.get_by_label("Secret").check()
    expect(page.locator("[data-task]")).to_contain_text("secret")
    screen.act(screen.button("Roll again").first)
    address = page.url
    page.goto(address.replace(d10.key, d20.key))
    expect(page.get_by_label("Secret")).not_to_be_checked()
    page.goto(f"{address}journal/")
    page.locator(f"a[href='{d10.get_absolute_url()}']:visible").first.click()
    expect(page.get_by_label("Secret")).to_be_checked()
    # Typed dice go to whichever button rolls next, and to that one alone.
    for button, faces in ((screen.button("Continue"), "7 7 7 2"), (page.locator(".backlash"), "2 2 2 2 2 7")):
        screen.dice.fill(faces)
        expect(screen.act(button)).to_contain_text("typed")
        expect(screen.dice).to_have_value("")
    screen.act(minus(screen, "Bob"))
    CommandBox(screen).run("bob is dazed")
    assert [entry.is_secret for entry in d10.entries.filter(pk__gt=start)] == [True] * 5
    page.get_by_label("Secret").uncheck()
    expect(screen.act(minus(screen, "Bob"))).not_to_contain_text("secret")
    page.reload()
    expect(page.get_by_label("Secret")).not_to_be_checked()


def test_alerts_keep_to_their_place_ask_once_and_go_when_they_are_no_longer_true(open_page, gm, d10):
    run(d10, "fight bob,sbire")
    screen, questions = GmScreen.of(open_page(gm), d10), []
    page, name = screen.page, screen.card("Bob").locator("[data-who]")
    page.on("dialog", lambda question: (questions.append(question.message), question.accept()))
    with losing(page, "**/next/", arrives=False):
        page.click("#next")
    screen.act(page.locator("#next"))
    assert len(questions) == 1

    place = name.bounding_box()
    with losing(page, "**/vitality/", arrives=False):
        minus(screen, "Bob").click()
    expect(screen.card("Bob").get_by_role("alert")).to_be_in_viewport(ratio=1)
    assert name.bounding_box() == place
    screen.click(screen.button("Close"))

    run(d10, "end")
    prepare_scene(d10, "The quay", "Sbire")
    page.get_by_label("Secret").check()
    screen.click(page.locator(".scene-offer button"))
    expect(page.get_by_role("alert")).to_contain_text("cannot be done in secret")
    page.get_by_label("Secret").uncheck()
    expect(page.get_by_role("alert")).to_have_count(0)
    wound = screen.act(minus(screen, "Vesper"))
    expect(wound.locator(".tag")).to_have_text("secret")
    expect(wound.get_by_role("button", name="Reveal")).to_be_visible()
