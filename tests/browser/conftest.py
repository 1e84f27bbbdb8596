"""A real server on the test database, and a real Chromium."""

import os
import re
import shutil
import threading
import time

import pytest
import uvicorn
from django.conf import settings
from django.db import connections
from django.test import Client
from django.utils.module_loading import import_string
from playwright.sync_api import expect, sync_playwright

from campaign.hosting import server, static_files

# Only a failure waits so long. On a busy machine, a first page can take over ten seconds.
TIMEOUT_MS = int(os.environ.get("PARAVENT_TEST_TIMEOUT_MS", "30000"))
# The headless shell is the same engine with no window around it, and opens a page much faster.
BROWSER_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
FLAGS = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
# With no graphics card, drawing is most of Chromium's work: it gets no emulated card, and no animation to draw.
FLAGS += ["--disable-gpu", "--disable-software-rasterizer", "--in-process-gpu"]
FLAGS += ["--disable-smooth-scrolling"]  # Chromium drops a key that would scroll while it is still gliding.
FLAGS += ["--js-flags=--max-opt=1"]  # No page lives long enough to repay the optimising compilers.
# Real browsers keep pages in a back/forward cache. Playwright turns it off, and the headless shell must be asked.
FLAGS += ["--enable-bfcache"]
DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# What Chromium and htmx log about a refusal or a lost network, both of which tests cause on purpose.
EXPECTED_ERROR = re.compile(
    r"Failed to load resource: (the server responded with a status of 4\d\d|net::ERR_(INTERNET_DISC|NETWORK_CHANGED))"
    r"|Response Status Error Code 4\d\d"
    r"|htmx:(sendError|afterRequest)\b"
)


def find_chromium():
    chosen = os.environ.get("PARAVENT_CHROMIUM")
    return next(filter(None, map(shutil.which, [chosen] if chosen else BROWSER_NAMES)), None)


@pytest.fixture(scope="package")
def chromium():
    path = find_chromium()
    if not path:
        pytest.skip("The browser tests need Chromium: put it on PATH, or its path in PARAVENT_CHROMIUM.")
    expect.set_options(timeout=TIMEOUT_MS)
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, which Django would take for asynchronous code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
        browser = playwright.chromium.launch(
            executable_path=path, args=FLAGS, ignore_default_args=["--disable-back-forward-cache"]
        )
        yield browser
        browser.close()
        connections.close_all()  # Those opened under that loop are out of reach once it is gone.


@pytest.fixture(scope="package")
def _web_server(chromium, django_db_setup):
    static_files.collect_if_changed()
    web_server = uvicorn.Server(server.configure(import_string(settings.ASGI_APPLICATION)))
    with server.listen(server.LOOPBACK, 0) as listener:
        thread = threading.Thread(target=web_server.run, args=[[listener]], daemon=True)
        thread.start()
        yield web_server, f"http://{server.LOOPBACK}:{listener.getsockname()[1]}"
        web_server.should_exit = True
        thread.join()


@pytest.fixture
def site(_web_server, transactional_db):
    """The server's address, without a final slash."""
    web_server, url = _web_server
    yield url
    # A request still running would write to the next test's database.
    deadline = time.monotonic() + 5
    while web_server.server_state.tasks and time.monotonic() < deadline:
        time.sleep(0.01)


@pytest.fixture
def open_page(chromium, site):
    """Opens a page in a browser of its own. An error in its console fails the test."""
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and not EXPECTED_ERROR.match(message.text):
            errors.append(f"{message.text} ({message.location['url']})")

    def open_page(user=None, *, phone=False, locale="en", scheme="dark"):
        device = PHONE if phone else DESKTOP
        context = chromium.new_context(
            base_url=site, locale=locale, color_scheme=scheme, reduced_motion="reduce", **device
        )
        contexts.append(context)
        context.grant_permissions(["clipboard-write"])  # Browsers grant it by default; the headless shell does not.
        context.set_default_timeout(TIMEOUT_MS)
        context.on("console", note)
        context.on("weberror", lambda failure: errors.append(str(failure.error)))
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": site}])
        return context.new_page()

    yield open_page
    seen = list(errors)  # Closing a page cuts its requests short, which is no fault.
    for context in contexts:
        context.close()
    assert not seen, f"The browser reported: {seen}"
