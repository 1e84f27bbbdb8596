"""An admin form as a browser holds it: opened once, and sent back later with a few changes."""

from html.parser import HTMLParser

from django.urls import reverse


def admin_url(row_or_model, view):
    meta = row_or_model._meta
    return reverse(
        f"admin:{meta.app_label}_{meta.model_name}_{view}", args=[row_or_model.pk] * (view in ("change", "delete"))
    )


class AdminPage(HTMLParser):
    def __init__(self, client, row_or_model):
        super().__init__()
        self.client = client
        self.url = admin_url(row_or_model, "add" if isinstance(row_or_model, type) else "change")
        self._read(client.get(self.url))

    def save(self, add=(), **changes):
        """`add` holds an inline's prefix and values for each new row. False unticks. Says whether it was saved."""
        data = self.values | {name.replace("__", "-"): value for name, value in changes.items()}
        for prefix, values in add:
            index = int(data[f"{prefix}-TOTAL_FORMS"])
            data[f"{prefix}-TOTAL_FORMS"] = index + 1
            data |= {f"{prefix}-{index}-{name}": value for name, value in values.items()}
        response = self.client.post(self.url, {name: value for name, value in data.items() if value is not False})
        if response.status_code != 302:
            self._read(response)
        return response.status_code == 302

    def _read(self, response):
        assert response.status_code == 200
        self.html, self.values, self.options, self._open = response.text, {}, {}, None
        self.feed(self.html)

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name = attrs.get("name")
        if tag == "input" and name and attrs["type"] != "submit":
            self.values[name] = "checked" in attrs if attrs["type"] == "checkbox" else attrs.get("value", "")
        elif tag in ("select", "textarea"):
            self._open, self.values[name] = (tag, name), ""
        elif tag == "option":
            self.options.setdefault(self._open[1], set()).add(attrs["value"])
            if "selected" in attrs:
                self.values[self._open[1]] = attrs["value"]

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.values[self._open[1]] += data.removeprefix("\n")

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None
