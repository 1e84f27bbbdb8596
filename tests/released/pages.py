"""A browser without scripts. It finds its addresses on the pages, so that it works on any release.

freeze.py runs this file against the release, so it imports nothing of Paravent.
"""

import csv
import io
import json
import re
from secrets import token_hex
from urllib.parse import urljoin

from django.test import Client
from selectolax.lexbor import LexborHTMLParser

CONDITIONS = ("dazed", "blessed", "cursed", "sonné")
HOUSE_RULES = (
    *("tens", "ones", "botch", "wide_difficulty", "strictly_under", "naturals"),
    *("players_roll", "players_see_odds", "initiative_first", "initiative_second"),
)


def parse(html):
    return LexborHTMLParser(html)


def text_of(node):
    """What a reader sees of it, less its buttons."""
    copy = parse(re.sub(r"</(p|div|li)>|<br>", r" \g<0>", node.html))
    copy.strip_tags(["button"])
    return re.sub(r"[ \t\r\n]+", " ", copy.text()).strip()


def fields_of(form):
    """What a browser would send if the form were submitted as it is."""
    fields = {}
    for control in form.css("input[name], select[name], textarea[name]"):
        attributes = control.attributes
        if control.tag == "textarea":
            value = control.text()
        elif control.tag == "select":
            value = (control.css_first("option[selected]") or control.css_first("option")).attributes["value"]
        elif attributes.get("type") not in ("checkbox", "radio"):
            value = attributes.get("value")
        elif "checked" in attributes:
            value = attributes.get("value", "on")
        else:
            continue
        fields.setdefault(attributes["name"], []).append(value or "")
    return fields


def buttons(node, label):
    return [each for each in node.css("button") if label in (each.text().strip(), each.attributes.get("aria-label"))]


def _form_of(node):
    while node and node.tag != "form":
        node = node.parent
    return node


class Visitor:
    """A GM at a campaign's screen, or a player at a seat: `home` is the address of that page."""

    def __init__(self, home, cookies=(), language="en"):
        self.home = home
        self.client = Client(headers={"Accept-Language": language})
        self.client.cookies.load(dict(cookies))

    @property
    def cookies(self):
        return {name: cookie.value for name, cookie in self.client.cookies.items()}

    def fetch(self, path="", **query):
        answer = self.client.get(urljoin(self.home, path), query)
        assert answer.status_code == 200, f"{path}: {answer.status_code}"
        return answer

    def open(self, path="", **query):
        return parse(self.fetch(path, **query).text)

    def post(self, path, **data):
        return self.client.post(urljoin(self.home, path), data | {"token": token_hex(8)})

    def do(self, path, **data):
        answer = self.post(path, **data)
        assert answer.status_code < 400, f"{path} {data}: {text_of(parse(answer.text).body)}"
        return answer

    def type(self, *lines):
        for line in lines:
            self.do("command/", command=line)

    def press(self, button, **typed):
        """As htmx does: with the fields of its form, and its own values."""
        form = _form_of(button)
        data = fields_of(form) if form else {}
        data |= json.loads(button.attributes.get("hx-vals") or "{}")
        if name := button.attributes.get("name"):
            data[name] = button.attributes.get("value") or ""
        return self.do(button.attributes.get("hx-post") or form.attributes["hx-post"], **data | typed)

    def entries(self, **filters):
        """The whole journal, newest first."""
        page = self.open("journal/", **filters)
        while True:
            yield from page.css("[data-entry]")
            older = page.css_first("a[hx-get*='at=']")
            if not older:
                return
            page = parse(self.client.get(older.attributes["hx-get"], headers={"HX-Request": "true"}).text)

    def newest(self):
        return next(self.entries())

    def latest(self):
        """The newest entry's text, with plain spaces."""
        return " ".join(text_of(self.newest()).split())

    def reading(self, **filters):
        return [
            [text_of(entry), entry.attributes.get("data-outcome"), entry.attributes.get("data-score")]
            for entry in self.entries(**filters)
        ]

    def choices(self, name):
        """The values of one of the journal's filters, by their label."""
        options = self.open("journal/").css(f"select[name={name}] option")
        return {option.text().strip(): option.attributes["value"] for option in options}

    def request(self, reason):
        """The card of the pending request that gives this reason, if there is one."""
        return next((card for card in self.open().css("[data-request]") if reason in card.text()), None)

    def table(self):
        """Who is on the page and how they are, the order of the fight, and whose beat it is."""
        page = self.open()
        cast = {card.attributes["data-character"]: card for card in page.css("[data-character]")}

        def fighters(selector):
            return [fighter.attributes["data-fighter"] for fighter in page.css(f"{selector} [data-fighter]")]

        vitality = {name: card.attributes.get("data-vitality") for name, card in cast.items()}
        return {
            "vitality": {name: points and int(points) for name, points in vitality.items()},
            "conditions": sorted(
                [name, each] for name in cast for each in CONDITIONS if each in cast[name].text().lower()
            ),
            "order": fighters("[data-beat]"),
            "acting": fighters("[data-beat][aria-current=step]"),
        }

    def sheets(self):
        """The cast's CSV, as rows."""
        text = self.fetch("sheets/export/").content.decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text), delimiter=re.search("[,;\t]", text)[0]))

    def state(self):
        """All that an undo must put back."""
        settings = fields_of(self.open("settings/").css_first("main"))
        return {
            "table": self.table(),
            "sheets": self.sheets(),
            "rules": {name: settings.get(name) for name in HOUSE_RULES},
        }

    def seat(self, invitation):
        """A new browser, once it has followed that invitation."""
        phone = Visitor("/")
        phone.home = phone.do(invitation).url
        return phone

    def invitations(self):
        """By the title of their card."""
        cards = [card for card in self.open("invite/").css("[data-part]") if "/join/" in card.html]
        return {card.css_first("h2").text().strip(): re.search(r"/join/[\w-]+/", card.html)[0] for card in cards}
