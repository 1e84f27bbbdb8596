"""A turn by post, from a phone and from the GM screen."""

from playwright.sync_api import expect

from campaign.models import Seat
from campaign.sheets.services import edit_sheet
from rolls.house_rules.services import change_settings
from rolls.magic.services import save_spell
from rolls.models import Request
from rolls.post.services import narrate
from tests.browser.checks import assert_accessible, assert_fits_a_phone
from tests.browser.gm_screen import GmScreen
from tests.browser.phone import Phone
from tests.rolls.commands.box import run
from tests.rolls.post.test_thread import fill
from tests.rolls.post.test_waiting import until_it_acts
from tests.tables import by_gm, named


def test_a_first_roll_into_a_task_is_in_sight_of_the_traits(open_page, d10):
    change_settings(by_gm(d10), {"pace": "post"})
    bob = Phone.of(open_page(phone=True), d10, "Bob")
    run(d10, "task ritual *9")
    expect(bob.page.locator("#into")).to_be_attached()
    bob.choose("Dexterity")
    expect(bob.page.locator("#unchoose")).to_be_visible()
    expect(bob.page.locator("#into")).to_be_in_viewport(ratio=1)


def test_only_post_sends_and_the_thread_follows_it(open_page, d10):
    change_settings(by_gm(d10), {"pace": "post"})
    save_spell(by_gm(d10), named(d10, "Maëlle").key, {"name": "Spark", "spheres": {"forces": 2}})
    run(d10, "task ritual *99")
    run(d10, "maelle wits into ritual")
    run(d10, "fight maelle,sbire")
    until_it_acts(d10, "Maëlle")
    phone = Phone.of(open_page(phone=True), d10, "Maëlle").page
    posts, dock = phone.locator("[data-kind=post][data-post]"), phone.locator("#outlook")
    expect(phone.locator("[data-post]").first).to_be_attached()
    fill(d10, range(45))
    narrate(by_gm(d10), "Dawn.")
    expect(phone.locator("[data-post]").last).to_contain_text("Dawn.")
    expect(phone.locator("#unchoose")).to_have_count(0)
    picks = {".own-roll": "ritual", "#ask-parry": "parry", "[data-spell]": "Spark"}
    for sent, (button, name) in enumerate(picks.items()):
        phone.locator("#intent").fill("Half a sent")
        phone.locator(button).first.click()
        expect(dock).to_contain_text(name)
        assert Request.objects.count() == sent
        phone.get_by_label("Who reads it").select_option(label="GM only")
        phone.locator("#intent").fill(f"Sentence {sent}")
        phone.locator("#ask").click()
        expect(posts.filter(has_text=f"Sentence {sent}")).to_be_in_viewport()
        expect(phone.locator("#unchoose")).to_have_count(0)
    into, parry, cast = Request.objects.filter(private=True)
    assert (bool(into.planned.task), parry.kind, cast.planned.spell.name) == (True, "parry", "Spark")
    phone.locator("[data-spell]").click()
    expect(dock).to_contain_text("Spark")
    phone.locator("#mode-attack").click()
    expect(dock).to_contain_text("Sbire")


def test_a_turn_by_post(open_page, gm, d10):
    phone, desk = open_page(phone=True), open_page(gm)
    bob = Phone.of(phone, d10, "Bob")
    box, posts = phone.locator("textarea[name=reason]"), phone.locator("[data-post]")
    box.fill("I [i]climb[/i].")
    change_settings(by_gm(d10), {"pace": "post"})
    expect(phone.locator("#thread")).to_contain_text("Nobody has written yet")
    phone.get_by_label("Who reads it").select_option(label="GM only")
    phone.reload()
    expect(box).to_have_value("I [i]climb[/i].")
    expect(phone.get_by_label("Who reads it")).to_have_value("on")
    phone.get_by_label("Who reads it").select_option(label="To all")

    screen = GmScreen.of(desk, d10)
    desk.get_by_label("Your post").fill("A **wall**.")
    desk.reload()
    desk.get_by_label("Who speaks").select_option(label="Sbire")
    desk.get_by_label("Your post").press("Control+Enter")
    expect(posts.locator("strong")).to_have_text("wall")
    expect(desk.get_by_label("Your post")).to_have_value("")

    bob.choose("Dexterity")
    box.press("Control+Enter")
    expect(phone.locator("[data-waiting=gm]")).to_contain_text("1 min")
    expect(desk.locator("[data-waiting=Bob]")).to_have_count(0)
    expect(desk.locator("[data-request=Bob] time")).to_have_text("1 min")
    desk.locator("[data-request=Bob]").get_by_role("button", name="Roll", exact=True).click()
    for page in (phone, desk):
        expect(page.locator("#thread [data-kind=post] > [data-kind=roll]")).to_be_in_viewport()
    posts.get_by_label("Correct").click()
    phone.locator("dialog textarea").fill("I leap.")
    phone.keyboard.press("Control+Enter")
    expect(desk.locator("#thread [data-kind=post]")).to_contain_text("I leap.")
    desk.get_by_role("button", name="Away Jeanne").click()
    expect(phone.locator("[data-waiting=Jeanne]")).to_have_count(0)
    assert_fits_a_phone(phone)
    assert_accessible(desk)

    with phone.expect_response("**/thread/read/"):
        narrate(by_gm(d10), "Dawn.")
    address = phone.url
    phone.goto("about:blank")
    fill(d10, range(130))
    Seat.objects.update(read_through=d10.entries.get(facts__text="Post 49").pk)
    phone.goto(address)
    expect(phone.locator(".unread-line + [data-post]")).to_contain_text("Post 50")
    expect(phone.locator(".unread-line")).to_be_in_viewport()
    phone.get_by_role("button", name="Earlier posts").click()
    for last in ("Post 127", "Post 129"):
        phone.get_by_role("button", name="Read on").click()
        expect(posts.last).to_contain_text(last)
    assert posts.locator(".text").all_inner_texts() == [f"Post {number}" for number in range(8, 130)]
    box.fill("Still here.")
    box.press("Control+Enter")
    expect(posts.filter(has_text="Still here.")).to_be_in_viewport()
    desk.get_by_role("tab", name="Thread").click()
    expect(desk.locator("#thread")).to_be_visible()
    run(d10, "fight bob,sbire")
    expect(desk.locator("[data-part=order]")).to_be_visible()
    assert desk.locator(".story").bounding_box()["height"] > 400
    screen.pick("Sbire")
    assert desk.locator(".story").bounding_box()["height"] > 150


def test_a_long_paste_is_kept_whole_and_refused(open_page, d10):
    change_settings(by_gm(d10), {"pace": "post"})
    phone = Phone.of(open_page(phone=True), d10, "Bob").page
    # Django's own widgets have the attribute.
    phone.locator("#intent").evaluate("box => box.maxLength = 10000")
    phone.locator("#intent").focus()
    phone.keyboard.insert_text("x" * 10_001)
    phone.locator("#ask").click()
    expect(phone.locator(".dock .alert")).to_contain_text("at most 10000 characters (it has 10001)")
    expect(phone.locator("#intent")).to_have_value("x" * 10_001)


def test_a_whisper_at_the_table_is_still_one_after_a_reload(open_page, d10):
    phone = open_page(phone=True)
    Phone.of(phone, d10, "Bob")
    phone.locator("#intent").fill("I steal it")
    phone.get_by_label("GM only").check()
    phone.reload()
    assert_fits_a_phone(phone)
    phone.locator("#ask").click()
    expect(phone.locator("[data-request]")).to_contain_text("for the GM alone")
    expect(phone.get_by_label("GM only")).not_to_be_checked()


def test_a_draft_for_a_hero_never_becomes_one_for_all(open_page, d10):
    change_settings(by_gm(d10), {"pace": "post"})
    phone = Phone.of(open_page(phone=True), d10, "Bob").page
    phone.locator("#intent").fill("At midnight")
    phone.get_by_label("Who reads it").select_option(label="To Jeanne")
    phone.reload()
    assert_fits_a_phone(phone)
    phone.locator("#ask").click()
    expect(phone.locator("[data-post]")).to_contain_text("for Jeanne and the GM")
    expect(phone.locator("#intent")).to_have_value("")
    readers = phone.get_by_label("Who reads it")
    run(d10, "jeanne leave")
    edit_sheet(by_gm(d10), named(d10, "Maëlle").key, {"is_player": False})
    expect(readers).not_to_contain_text("Maëlle")
    expect(readers).to_have_value(f"@{named(d10, 'Jeanne').key}")
    edit_sheet(by_gm(d10), named(d10, "Jeanne").key, {"is_player": False})
    expect(readers).to_have_value("on")
    phone.reload()
    expect(readers).to_have_value("on")
    edit_sheet(by_gm(d10), named(d10, "Maëlle").key, {"is_player": True})
    expect(readers).to_contain_text("To Maëlle")
    expect(readers).to_have_value("on")
