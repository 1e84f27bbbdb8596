"""From the GM's Enter to the change on five players' pages and the GM's own, on the browser's own clock."""

from statistics import median

from playwright.sync_api import sync_playwright

from tests.bench.figures import Figure, ratio
from tests.bench.server_share import server_delays
from tests.bench.stage import Table, seat_cookies
from tests.browser.conftest import DESKTOP, FLAGS, PHONE, find_chromium

WARM_UP, ROLLS, AT_MOST = 5, 30, 1.5
# The GM's page must not get slower than it was at 25c429c.
GM_AT_MOST = 3.3
LINE = "bob dex+ath"
WATCH = """
  const now = () => performance.timeOrigin + performance.now();
  addEventListener("keydown", () => (window.pressed = now()), true);
  window.changes = [];
  new MutationObserver((records) => {
    const added = records.flatMap((record) => [...record.addedNodes]);
    if (added.some((node) => node.matches?.("[data-entry]"))) changes.push(now());
  }).observe(document, { childList: true, subtree: true });
"""


def key_press_to_phones(server):
    table = Table()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS)

        def opened(path, cookies, device):
            context = browser.new_context(base_url=server.url, **device)
            context.add_cookies([{"name": name, "value": value, "url": server.url} for name, value in cookies.items()])
            context.add_init_script(WATCH)
            page = context.new_page()
            page.goto(path)
            page.wait_for_selector("body[data-connected]", state="attached")
            return page

        bare = [opened("/bare/", table.cookies, DESKTOP), *(opened("/bare/", {}, PHONE) for _ in table.seats)]
        real = [opened(table.path, table.cookies, DESKTOP)]
        real += [opened(seat.get_absolute_url(), seat_cookies(seat), PHONE) for seat in table.seats]
        times = [[delays(*pages) for pages in (bare, real)] for _ in range(WARM_UP + ROLLS)]
        browser.close()
    baseline, measured = medians([[pages[1:] for pages in roll] for roll in times])
    yield ratio("key press to a player's page / bare page", measured, baseline, AT_MOST)
    _, own = medians([[pages[:1] for pages in roll] for roll in times])
    yield ratio("key press to the GM's own page / bare page", own, baseline, GM_AT_MOST)

    # What the figure above would be if the pages did no more work than the bare one.
    bare_share, share = medians(server_delays(server, table, LINE, WARM_UP + ROLLS))
    value = round((baseline - bare_share + share) / baseline, 3)
    detail = f"with no browser, {share:.3g} ms against {bare_share:.3g} ms"
    yield Figure("key press, counting only what the server adds / bare page", value, AT_MOST, detail)


def medians(times):
    return [median(delay for roll in kind for delay in roll) for kind in zip(*times[WARM_UP:], strict=True)]


def delays(gm, *phones):
    gm.fill("[name=command]", LINE)
    gm.wait_for_timeout(700)  # As a person would: the preview is shown, and the last roll has been drawn.
    gm.keyboard.press("Enter")
    gm.wait_for_timeout(400)  # Asking the pages sooner would slow them down.
    for page in (gm, *phones):
        page.wait_for_function("() => changes.length")
    pressed = gm.evaluate("pressed")
    return [page.evaluate("changes.splice(0)[0]") - pressed for page in (gm, *phones)]
