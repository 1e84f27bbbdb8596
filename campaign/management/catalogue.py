"""The French catalogue is kept in step with the source without GNU gettext."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polib
from django.utils.translation.template import templatize

from campaign.hosting.folders import ASSETS, PACKAGE

PO_FILE = PACKAGE / "locale" / "fr" / "LC_MESSAGES" / "django.po"
SOURCES = (PACKAGE, PACKAGE.parent / "rolls", ASSETS / "templates")
HEADER = {
    "Project-Id-Version": "Paravent",
    "Language": "fr",
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
    "Plural-Forms": "nplurals=2; plural=(n > 1);",
}
# These name the first arguments of each function. The lazy forms take the same.
SIGNATURES = {
    "_": ("text",),
    "gettext": ("text",),
    "gettext_noop": ("text",),
    "ngettext": ("text", "plural"),
    "pgettext": ("context", "text"),
    "npgettext": ("context", "text", "plural"),
}
_STRING = r"""u?(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_TEMPLATE_CALL = re.compile(rf"\b(?:n?p?gettext|_)\({_STRING}(?:, {_STRING})*")


class Translatable(NamedTuple):
    text: str
    context: str = ""
    plural: str = ""


def messages_in_python(source: str) -> Iterator[Translatable]:
    for call in ast.walk(ast.parse(source)):
        if not isinstance(call, ast.Call):
            continue
        name = call.func.attr if isinstance(call.func, ast.Attribute) else getattr(call.func, "id", "")
        roles = SIGNATURES.get(name.removesuffix("_lazy"), ())
        parts = {
            role: argument.value
            for role, argument in zip(roles, call.args, strict=False)
            if isinstance(argument, ast.Constant) and isinstance(argument.value, str)
        }
        if parts.get("text") and len(parts) == len(roles):
            yield Translatable(**parts)


def messages_in_template(source: str) -> Iterator[Translatable]:
    # Django rewrites a template as gettext calls amid filler that is not valid Python.
    for start in _TEMPLATE_CALL.findall(templatize(source)):
        yield from messages_in_python(start + ")")


def extract(folders: tuple[Path, ...] = SOURCES) -> list[Translatable]:
    found: dict[tuple[str, str], Translatable] = {}
    for folder in folders:
        for pattern, read in (
            ("*.py", messages_in_python),
            ("*.html", messages_in_template),
            ("*.txt", messages_in_template),
        ):
            for path in sorted(folder.rglob(pattern)):
                for message in read(path.read_text(encoding="utf-8")):
                    # gettext allows one entry for a text, so the one with a plural wins.
                    if message.plural or message[:2] not in found:
                        found[message.text, message.context] = message
    return sorted(found.values())


def message_of(entry: polib.POEntry) -> Translatable:
    return Translatable(entry.msgid, entry.msgctxt or "", entry.msgid_plural)


def update(path: Path, messages: list[Translatable]) -> polib.POFile:
    """Rewrite the .po file to hold just these messages, keeping their translations, and compile it."""
    known = {message_of(entry): entry for entry in polib.pofile(str(path))} if path.exists() else {}
    catalogue = polib.POFile(wrapwidth=0)
    catalogue.metadata = dict(HEADER)
    for message in messages:
        entry = known.get(message) or polib.POEntry(
            msgid=message.text,
            msgctxt=message.context or None,
            msgid_plural=message.plural,
            msgstr_plural={0: "", 1: ""} if message.plural else {},
        )
        entry.obsolete = False
        entry.occurrences = []
        catalogue.append(entry)
    path.parent.mkdir(parents=True, exist_ok=True)
    catalogue.save(str(path), newline="\n")
    catalogue.save_as_mofile(str(path.with_suffix(".mo")))
    return catalogue
