"""The command box as a GM types in it."""

from playwright.sync_api import expect


class CommandBox:
    """Only ever uses the keyboard, and never asks for the focus: a box that loses it fails the test."""

    def __init__(self, screen):
        self.screen = screen
        self.keyboard = screen.page.keyboard
        self.field = screen.page.locator("input[name=command]")
        self.reading = screen.page.locator("#command-reading")
        self.suggestions = self.reading.locator("[data-completion]")
        self.alert = screen.page.locator("#command").get_by_role("alert")
        screen.press("/")
        expect(self.field).to_be_focused()

    def write(self, line):
        self.keyboard.press("Control+a")
        self.keyboard.insert_text(line)

    def enter(self):
        """Sends what the box holds, and gives the entry that it wrote."""
        newest = self.screen.newest
        before = self.screen.entries.count() and newest.get_attribute("data-entry")
        self.screen.press("Enter")
        expect(self.field).to_have_value("")
        expect(newest).not_to_have_attribute("data-entry", before or "")
        return self.screen.page.locator(f"#{newest.get_attribute('id')}")

    def run(self, *lines):
        for line in lines:
            self.write(line)
            entry = self.enter()
        return entry
