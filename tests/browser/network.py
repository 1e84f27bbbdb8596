"""A slow or unreliable network, and the Back button."""

from contextlib import contextmanager


def slow_down(page, milliseconds=250):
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


@contextmanager
def late(page, address):
    """The next POST to `address` arrives at once, but its answer only when the block ends."""
    held = []

    def hold(route):
        if route.request.method != "POST" or held:
            return route.continue_()
        return held.append((route, route.fetch()))

    page.route(address, hold)
    yield
    route, answer = held[0]
    route.fulfill(response=answer)
