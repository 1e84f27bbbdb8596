"""What an iPhone does otherwise, imitated in Chromium."""

from playwright.sync_api import expect

from tests.browser.checks import SMALL_FIELDS
from tests.browser.gm_screen import GmScreen

# A second tap comes 200 ms after the first on the events' own clock, however busy the machine is.
AS_ON_IOS = """
  const { get: detail } = Object.getOwnPropertyDescriptor(UIEvent.prototype, "detail");
  Object.defineProperty(UIEvent.prototype, "detail", { get() { return Math.min(1, detail.call(this)); } });
  Object.defineProperty(PointerEvent.prototype, "timeStamp", { get() { return this.at ??= performance.now(); } });
  addEventListener("pointerup", (event) => (window.liftedAt = event.timeStamp), true);
  addEventListener("pointerdown", (event) => (event.at = (window.liftedAt || 0) + (window.pause || 1000)), true);
"""
DARK, LIGHT = "rgb(21, 19, 26)", "rgb(246, 241, 229)"


def test_a_double_tap_rolls_once_no_field_zooms_and_choices_outlast_a_week(open_page, gm, d10):
    page = open_page(gm, phone=True)
    page.add_init_script(AS_ON_IOS)
    screen = GmScreen.of(page, d10)
    screen.choose("Dexterity", "Athletics")
    expect(screen.chances).to_have_text("88\u00a0%")
    # A first roll adds a row above the button, which must not move between the two taps.
    page.tap("#roll")
    expect(page.locator("#repeats .repeat")).to_be_visible()
    for pause, rolls in [(1000, 2), (200, 2), (1000, 3)]:
        page.evaluate("pause => (window.pause = pause)", pause)
        page.tap("#roll")
        expect(page.locator(".htmx-request")).to_have_count(0)
        assert d10.entries.filter(kind="roll").count() == rolls
        expect(screen.entries).to_have_count(rolls)

    # The box covers its whole button: it takes the tap that unchooses, and draws the mark where :has() is unknown.
    box = page.locator("[name=trait_0][value=dexterity]")
    assert box.bounding_box() == box.locator("..").bounding_box()
    assert page.evaluate(SMALL_FIELDS) == []
    expect(page.locator("[name=command]")).to_have_attribute("autocorrect", "off")

    body = page.locator("body")
    expect(body).to_have_css("background-color", DARK)
    page.emulate_media(color_scheme="light")
    expect(body).to_have_css("background-color", LIGHT)
    page.tap(".menu summary")
    with page.expect_response("**/preferences/") as kept:
        page.tap("[data-switch-theme]")
    expect(body).to_have_css("background-color", DARK)
    assert "paravent_theme=dark" in kept.value.header_value("set-cookie")
    page.tap("[data-language=fr]")
    expect(page.locator("html")).to_have_attribute("lang", "fr")
    expect(body).to_have_css("background-color", DARK)
