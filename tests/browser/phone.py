"""The player's page as a player works it."""

import re

from playwright.sync_api import expect

from tests.seated import seat_of


class Phone:
    def __init__(self, page):
        self.page = page
        self.status = page.locator("[data-part=status]")
        self.chart = page.locator("#outlook .chart")
        self.requests = page.locator("[data-request]")
        self.latest = page.locator("#latest")
        self.entries = page.locator("[data-entry]")
        self.newest = self.entries.first
        self.offline = page.locator("#offline")
        page.wait_for_selector("body[data-connected]")
        page.evaluate("window.neverReloaded = true")

    @classmethod
    def by_link(cls, page, link):
        page.goto(link)
        page.locator("main [type=submit]").click()
        return cls(page)

    @classmethod
    def of(cls, page, campaign, name):
        return cls.by_link(page, seat_of(campaign, name).invite_path)

    @property
    def reloaded(self):
        return not self.page.evaluate("window.neverReloaded")

    def tab(self, name):
        return self.page.locator(f"#tab-{name}")

    def open(self, name):
        self.tab(name).click()

    def unread(self):
        """The page marks its tabs a moment after an update, and does its chores in the order in which they came."""
        self.page.evaluate("new Promise((resolve) => paravent.whenIdle(resolve))")
        dots = self.page.locator("[role=tab] .dot:visible")
        return dots.evaluate_all("dots => dots.map((dot) => dot.parentElement.dataset.tab)")

    def choice(self, label):
        choices = self.page.locator("#chances label.choice:visible")
        return choices.filter(has_text=re.compile(rf"^\s*{re.escape(label)}(\s|$)")).first

    def choose(self, *labels):
        for label in labels:
            self.choice(label).tap()

    def ask(self, intent=""):
        before = self.requests.count()
        self.page.fill("#intent", intent)
        self.page.tap("#ask")
        expect(self.requests).to_have_count(before + 1)

    def roll(self, faces=""):
        """Answers the GM's call for a roll."""
        if faces:
            self.requests.locator("[name=typed]").fill(faces)
            self.page.keyboard.press("Enter")
        else:
            self.requests.locator("[type=submit]").tap()

    def go_offline(self):
        """Once the chances have caught up with the last change: a request cut short is logged as an error."""
        self.page.wait_for_timeout(200)
        expect(self.page.locator(".htmx-request")).to_have_count(0)
        self.page.context.set_offline(True)

    def expect_vitality(self, points):
        expect(self.status).to_have_attribute("data-vitality", str(points))
