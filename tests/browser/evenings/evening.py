"""The people at one table, each with a browser of their own, and what every page they open must satisfy."""

import re
from contextlib import contextmanager

from django.utils import translation
from playwright.sync_api import expect

from tests.browser.checks import COLOUR_RULES, assert_accessible, assert_no_sideways_scroll
from tests.browser.command_box import CommandBox
from tests.browser.conftest import DESKTOP, EXPECTED_ERROR, TIMEOUT_MS
from tests.browser.evenings.english import english_on

OUTAGE_ERROR = re.compile(r"Failed to load resource: net::ERR_(CONNECTION|INCOMPLETE|EMPTY)")


class Evening:
    def __init__(self, chromium, server, game):
        self.chromium, self.server, self.game = chromium, server, game
        self.contexts, self.errors = [], []
        self.page = self.open_page(DESKTOP)
        self.screen = None
        self.phones = {}

    def open_page(self, device):
        tastes = {"locale": self.game.language, "color_scheme": self.game.theme, "reduced_motion": "reduce"}
        context = self.chromium.new_context(base_url=self.server.url, **tastes, **device)
        self.contexts.append(context)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("console", self.note)
        context.on("weberror", lambda failure: self.errors.append(str(failure.error)))
        return context.new_page()

    def note(self, message):
        if message.type == "error" and not EXPECTED_ERROR.match(message.text):
            self.errors.append(message.text)

    def close(self):
        for context in self.contexts:
            context.close()

    @contextmanager
    def outage(self):
        """Meanwhile, and only then, a browser may complain that it reaches no server."""
        before = len(self.errors)
        yield
        self.errors[before:] = [error for error in self.errors[before:] if not OUTAGE_ERROR.match(error)]

    def say(self, english):
        with translation.override(self.game.language):
            return translation.gettext(english)

    def button(self, english, within=None):
        return (within or self.page).get_by_role("button", name=self.say(english), exact=True)

    def link(self, english):
        return self.page.get_by_role("link", name=self.say(english), exact=True).first

    def dice(self, blanks):
        return blanks.format_map(self.game.words)

    def type(self, *lines):
        """Runs lines in the command box, and gives the last entry."""
        self.page.evaluate("document.activeElement.blur()")
        return CommandBox(self.screen).run(*(line.format_map(self.game.words) for line in lines))

    def look(self, page, *, axe=True):
        """Axe is slow: the script asks for it once on each page, and leaves the players' pages to the phones' tests."""
        expect(page.locator("html")).to_have_attribute("lang", self.game.language)
        page.wait_for_load_state()
        assert_no_sideways_scroll(page)
        english = english_on(page)
        assert bool(english) == (self.game.language == "en"), f"{page.url}: {english}"
        if axe:  # The English evening sees the same pages, in other colours.
            assert_accessible(page, **({"runOnly": COLOUR_RULES} if self.game.language == "en" else {}))
