"""The GM screen as a GM works it."""

import re

from playwright.sync_api import Error, expect

from campaign.models import Campaign
from tests.browser.conftest import TIMEOUT_MS
from tests.browser.network import HELD_UP

# A test also clicks faster than anyone can read, so the page would take two clicks on one spot for a double click.
# A click on nothing parts them. It does not bubble, so that only the guard against double clicks hears it.
SETTLE = """async ([pulse, patience]) => {
  if (!window.underWay) {
    const underWay = (window.underWay = new Set());
    addEventListener("htmx:beforeSend", ({ detail: { xhr } }) => {
      underWay.add(xhr);
      xhr.addEventListener("loadend", () => underWay.delete(xhr));
    });
    // This timer runs just after the one by which the panel follows an act.
    addEventListener("paravent:acted", (act) => underWay.add(act) && setTimeout(() => underWay.delete(act), 120));
  }
  const shown = () => Number(document.querySelector("[data-connected] [data-part=pulse]")?.textContent ?? pulse);
  for (let waited = 0; shown() < pulse || underWay.size || document.querySelector(".htmx-request"); waited += 10) {
    if (!patience) break;
    if (waited > patience) throw new Error("The screen never settled. A test holds requests through `network`.");
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  document.documentElement.dispatchEvent(new MouseEvent("click"));
}"""


class GmScreen:
    """Each click or key adds one to `steps`."""

    def __init__(self, page, campaign=None):
        self.page, self.campaign = page, campaign
        self.steps = 0
        self.panel = page.locator("#panel")
        self.heading = self.panel.locator("h2")
        self.chances = self.panel.locator("[data-chance]")
        self.alert = self.panel.get_by_role("alert")
        self.dice = page.locator("#typed")
        self.entries = page.locator("[data-entry]")
        self.newest = self.entries.first
        self.acting = page.locator("[data-beat][aria-current=step]")
        page.wait_for_selector("body[data-connected]")
        self.settle()

    @classmethod
    def of(cls, page, campaign):
        page.goto(campaign.get_absolute_url())
        return cls(page, campaign)

    def settle(self):
        """Waits until the page has heard of every change and redrawn all that follows, so that no click races it."""
        revisions = Campaign.objects.filter(pk=self.campaign.pk).values_list("table_revision") if self.campaign else []
        try:
            self.page.evaluate(SETTLE, [max(revisions, default=[0])[0], 0 if self.page in HELD_UP else TIMEOUT_MS])
        except Error as error:
            if "context was destroyed" not in error.message:  # The next page is on its way.
                raise

    def click(self, target):
        self.steps += 1
        self.settle()
        target.click()

    def press(self, key):
        self.steps += 1
        self.page.keyboard.press(key)

    def more(self):
        """Unfolds the rest of the roll."""
        if self.page.locator("#more").get_attribute("open") is None:
            self.click(self.page.locator("#more > summary"))

    def type(self, field, text):
        if field.evaluate("field => field.closest('#more') !== null"):
            self.more()
        self.steps += 1 + len(text)
        field.fill(text)

    def button(self, name):
        if name == "New chapter":
            self.click(self.page.locator(".top .menu > summary"))
        if name == "Improvised NPC" and self.page.locator("#elsewhere").get_attribute("open") is None:
            self.click(self.page.locator("#elsewhere > summary"))
        if quick := re.fullmatch(r"(?:Wound|Heal) (.+) by 1", name):
            self.card(quick[1]).first.hover()
        return self.page.get_by_role("button", name=name, exact=True)

    def card(self, name):
        return self.page.locator(f'[data-character="{name}"]')

    def pick(self, name):
        self.click(self.card(name).locator("[data-who]"))
        expect(self.heading).to_have_text(name)

    def choose(self, *labels, within="#panel"):
        """Clicks the first visible choice that bears each label: a trait, a kind of roll, a target."""
        for label in labels:
            choices = self.page.locator(f"{within} label.choice:visible")
            member = choices.and_(self.page.get_by_title(label, exact=True))
            self.click(choices.filter(has_text=re.compile(rf"^\s*{re.escape(label)}(\s|$)")).or_(member).first)

    def act(self, button):
        """Clicks what writes to the journal, and gives that entry."""
        before = [self.newest.get_attribute("data-entry")] if self.entries.count() else []
        # What the test has just written may still be on its way to the page.
        before += self.campaign.entries.order_by("-pk").values_list("key", flat=True)[:20] if self.campaign else []
        self.click(button)
        expect(self.newest).to_have_attribute("data-entry", re.compile(rf"^(?!({'|'.join(before)})$)"))
        entry = self.page.locator(f"#{self.newest.get_attribute('id')}")
        self.settle()
        return entry

    def roll(self, faces=""):
        if faces:
            self.type(self.dice, faces)
        entry = self.act(self.page.locator("#roll"))
        expect(self.dice).to_have_value("")
        return entry

    def undo(self, entry):
        self.click(entry.get_by_role("button", name="Undo", exact=True))

    def expect_vitality(self, name, points):
        expect(self.card(name)).to_have_attribute("data-vitality", str(points))
