"""The GM's text as HTML. Raw HTML stays text, and no image is ever fetched."""

from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

# Under the page's own headings.
_TOP_HEADING = 3

# As a link's definition, a line such as `[Secret]: Nephandus` would vanish.
_OFF = ["image", "reference"]
_parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable(["table", "strikethrough"]).disable(_OFF)


def as_html(text: str) -> SafeString:
    tokens = _parser.parse(text)
    for token in tokens:
        token.attrs.pop("style", None)  # A table's alignment, which the content security policy would refuse.
        if token.type.startswith("heading_"):
            token.tag = f"h{min(6, max(_TOP_HEADING, int(token.tag[1]) + 1))}"
        for link in token.children or []:
            if link.type == "link_open":
                link.attrs.update({"target": "_blank", "rel": "noreferrer"})
    return SafeString(_parser.renderer.render(tokens, _parser.options, {}))
