"""A slow or unreliable network, and the Back button."""

from contextlib import contextmanager
from weakref import WeakSet

from tests.browser.conftest import TIMEOUT_MS

# On these pages a test means to act before an answer comes, so nothing waits for them to settle.
HELD_UP = WeakSet()


def slow_down(page, milliseconds=250):
    HELD_UP.add(page)
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    conditions = {"offline": False, "latency": milliseconds, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", conditions)


@contextmanager
def losing(page, address, *, arrives):
    """The next POST to `address` gets no answer, and the block ends once that has happened."""

    def lose(route):
        if route.request.method != "POST" or lost:
            return route.continue_()
        lost.append(route.request)
        if arrives:
            route.fetch(max_redirects=0)
        return route.abort("internetdisconnected")

    lost = []
    page.route(address, lose)
    with page.expect_event("requestfailed", lambda request: request in lost):
        yield


def go_back(page, steps=1):
    """To a page in the back/forward cache, and fails if it was not there. Playwright would wait for it to load."""
    page.evaluate("steps => { sessionStorage.removeItem('cached'); setTimeout(() => history.go(-steps)); }", steps)
    page.wait_for_function("() => sessionStorage.cached")


def watch_cache(page):
    page.add_init_script("addEventListener('pageshow', (event) => event.persisted && (sessionStorage.cached = 1))")
    return page


def holding(page, address):
    """Gives the list in which requests to `address` will wait."""
    held = []
    HELD_UP.add(page)
    page.route(address, lambda route: held.append(route))  # noqa: PLW0108 (Playwright refuses built-ins)
    return held


def first_of(page, held):
    """Takes the oldest request that a route has held. Playwright hands it over a moment after the page sends it."""
    for _ in range(TIMEOUT_MS // 10):
        if held:
            return held.pop(0)
        page.wait_for_timeout(10)
    raise AssertionError("No request was held.")


@contextmanager
def late(page, address):
    """The next POST to `address` arrives at once, but its answer only when the block ends."""
    met, held = [], []

    def hold(route):
        if route.request.method != "POST" or met:
            return route.continue_()
        met.append(route)
        return held.append((route, route.fetch()))

    HELD_UP.add(page)
    page.route(address, hold)
    yield
    route, answer = first_of(page, held)
    route.fulfill(response=answer)
