from html.parser import HTMLParser


class _Controls(HTMLParser):
    def __init__(self):
        super().__init__()
        self.values = {}
        self._name = self._textarea = None

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self._name = attributes.get("name", self._name)
        if tag == "textarea":
            self._textarea = self._name
        elif tag == "option" and ("selected" in attributes or self._name not in self.values):
            self.values[self._name] = attributes["value"]
        elif tag == "input" and attributes.get("type") not in ("radio", "checkbox"):
            self.values[self._name] = attributes.get("value", "")
        elif tag == "input" and "checked" in attributes:
            self.values[self._name] = attributes.get("value", "on")

    def handle_data(self, data):
        if self._textarea:
            self.values[self._textarea] = data.removeprefix("\n").replace("\n", "\r\n")
            self._textarea = None


def filled_in(html):
    """What a browser would send if this page's form were submitted as it is."""
    controls = _Controls()
    controls.feed(html)
    return controls.values
