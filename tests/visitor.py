"""A browser without scripts."""

import json
from secrets import token_hex
from urllib.parse import urljoin

from django.test import Client
from selectolax.lexbor import LexborHTMLParser


def parse(html):
    return LexborHTMLParser(html)


def fields_of(form):
    """What a browser would send if the form were submitted as it is."""
    fields = {}
    for control in form.css("input[name], select[name]:not([multiple]), textarea[name]"):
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
        assert answer.status_code < 400, f"{path} {data}: {parse(answer.text).text()}"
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

    def seat(self, invitation):
        """A new browser, once it has followed that invitation."""
        phone = Visitor("/")
        phone.home = phone.do(invitation).url
        return phone
