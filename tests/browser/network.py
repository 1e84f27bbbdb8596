"""A slow or unreliable network."""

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
