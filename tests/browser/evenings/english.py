"""Finds the English left on a French page."""

import re
from functools import cache
from pathlib import Path

import polib

import campaign

CATALOGUE = Path(campaign.__file__).parent / "locale/fr/LC_MESSAGES/django.po"
# They betray a sentence that was never marked for translation.
COMMON_WORDS = re.compile(r"\b(the|and|you|your|with|of|is|to|for|this|not|roll|dice)\b", re.IGNORECASE)
TEXTS = """() => [...document.querySelectorAll("title, body *")]
  .filter((element) => !element.closest("script, code, body [lang=en], .address"))
  .flatMap((element) => [
    ...[...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE).map((node) => node.data),
    ...["title", "placeholder", "aria-label", "hx-confirm"].map((name) => element.getAttribute(name) || ""),
  ])"""


@cache
def english_messages():
    entries = polib.pofile(str(CATALOGUE))
    return {entry.msgid for entry in entries} - {entry.msgstr or entry.msgstr_plural.get(0) for entry in entries}


def english_on(page):
    texts = {" ".join(text.split()).strip("· ") for text in page.evaluate(TEXTS)}
    return {text for text in texts if text in english_messages() or COMMON_WORDS.search(text)}
