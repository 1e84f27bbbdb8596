"""Forums and chats read these formats. In each, what people have typed stays text."""

import html
import re
import sys
from collections.abc import Callable
from dataclasses import dataclass

from campaign.journal.as_text import Run

# BBCode has no escape, and no format has one for mentions and links. A zero-width space breaks them unseen.
_BREAK = "\\g<0>\u200b"
_MENTION = re.compile(r"@(?=\S)")
_LINK = re.compile(r":(?=\S)|(?<=\w)\.(?=[^\W\d]{2})")
_TAG = re.compile(r"[\[<]")
_MARKDOWN_SIGN = re.compile(r"[\\`*_\[\]<>~|#&$^]")
_MARKDOWN_BLOCK = re.compile(r"^(\d+(?=[.)])|(?=[-+=]))")


def _plain(text: str) -> str:
    return _MENTION.sub(_BREAK, text)


def _bbcode(text: str) -> str:
    return _TAG.sub(_BREAK, _LINK.sub(_BREAK, _plain(text)))


def _markdown(text: str) -> str:
    escaped = _MARKDOWN_SIGN.sub(r"\\\g<0>", _LINK.sub(_BREAK, _plain(text)))
    return _MARKDOWN_BLOCK.sub(r"\1\\", escaped)


def _browser_length(text: str) -> int:
    """A browser counts an emoji as two characters."""
    return len(text.encode("utf-16-le")) // 2


def _phpbb_length(text: str) -> int:
    """phpBB measures a post once it has escaped it for HTML, so a quotation mark counts as six characters."""
    return _browser_length(html.escape(text, quote=False).replace('"', "&quot;"))


@dataclass(frozen=True)
class Markup:
    escape: Callable[[str], str]
    strong: str = "{}"
    struck: str = "{}"
    heading: str = "{}"
    line_break: str = "\n"
    # One message holds at most this many characters.
    longest: int = sys.maxsize
    length: Callable[[str], int] = _browser_length
    italic: str = "{}"
    quote: str = "> {}"
    spoiler: str = "{}"
    # Without it, a link's address is broken like any that is typed.
    link: str = ""
    # Where this stands between two quoted lines, they are joined as one quotation.
    seam: str = "\n"

    def line(self, runs: list[Run]) -> str:
        line = "".join((self.spoiler if run.spoiler else "{}").format(self._run(run)) for run in runs)
        return self.quote.format(line) if runs[0].quoted else line

    def _run(self, run: Run) -> str:
        if run.is_address and self.link:
            return self.link.format(run.text.replace("[", "%5B").replace("]", "%5D"))
        words = run.text.strip()
        if not ((run.strong or run.italic) and words):
            return self.escape(run.text)
        # Markdown ignores a mark that has a space on its inner side.
        before, _, after = run.text.partition(words)
        marked = self.italic.format(self.escape(words)) if run.italic else self.escape(words)
        return before + (self.strong.format(marked) if run.strong else marked) + after


MARKUPS = {
    # Stock phpBB cannot strike text through.
    "bbcode": Markup(
        _bbcode,
        "[b]{}[/b]",
        "[i]{}[/i]",
        "[b][u]{}[/u][/b]",
        longest=60_000,
        length=_phpbb_length,
        italic="[i]{}[/i]",
        quote="[quote]{}[/quote]",
        spoiler="[spoiler]{}[/spoiler]",
        link="[url]{}[/url]",
        seam="[/quote]\n[quote]",
    ),
    "markdown": Markup(_markdown, "**{}**", "~~{}~~", "## {}", "  \n", italic="*{}*", quote="> {}\n"),
    "discord": Markup(_markdown, "**{}**", "~~{}~~", "## {}", longest=2000, italic="*{}*", spoiler="||{}||"),
    "text": Markup(_plain, heading="— {} —"),
}
