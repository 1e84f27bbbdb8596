"""How a user's text is kept from being taken for a formula, for markup or for a separator."""

import re

_FORMULA = re.compile(r"'*[=+\-@]")
_ESCAPED = re.compile(r"\\([ !-/:-@\[-`{-~])")
# While a line is cut up, its literal characters wait in a private plane of Unicode, where no pattern looks.
_SHELTER = {code: 0xF0000 + code for code in range(128)}
_RELEASE = {sheltered: code for code, sheltered in _SHELTER.items()}

# A forum would print a backslash. An invisible separator after the character does its work, and breaks a tag too.
_UNSEEN = "\u2063"
_TO_HIDE = re.compile(r"\\([ !-/:-@\[-`{-~\n])")
_HIDDEN = re.compile(rf"([ !-/:-@\[-`{{-~\n]){_UNSEEN}")
MARKUP = "[]*_<>|~`&"
SEPARATORS = MARKUP + ",;:()/"


def as_cell(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def from_cell(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def escape(text: str, special: str) -> str:
    return "".join(f"\\{letter}" if letter in special or letter == "\\" else letter for letter in text)


def hide_escapes(text: str) -> str:
    return _TO_HIDE.sub(rf"\1{_UNSEEN}", text.replace(_UNSEEN, ""))


def show_escapes(text: str) -> str:
    return _HIDDEN.sub(r"\\\1", text)


def shelter_escaped(text: str) -> str:
    return _ESCAPED.sub(lambda found: shelter(found[1]), text)


def shelter(text: str) -> str:
    return text.translate(_SHELTER)


def release(text: str) -> str:
    return text.translate(_RELEASE)
