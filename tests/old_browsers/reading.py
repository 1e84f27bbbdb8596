"""What a style sheet or a script asks of a browser."""

import re

from rcssmin import cssmin
from rjsmin import jsmin

from tests.old_browsers import floor

STRING = r'"[^"]*"'
DECLARATION = re.compile(r"(?<=[{;])([\w-]+):([^{};]*)(?=[;}])")


def words_of_style(source):
    """Each property, keyword, function(), :pseudo-class, @rule, (media feature) and unit."""
    css = re.sub(STRING, '""', cssmin(source))
    words = set()
    for name, written in DECLARATION.findall(css):
        value = re.sub(r"--[\w-]+|#\w+|!important", "", written)
        words |= set() if name.startswith("--") else {f"{name}:"}
        words |= {f"{function}()" for function in re.findall(r"([a-z][\w-]*)\(", value)}
        words |= {f"1{unit}" for unit in re.findall(r"(?<![\w-])-?[\d.]+([a-z]+)", value)}
        if name not in floor.TAKE_OUR_NAMES:
            words |= set(re.findall(r"(?<![\w.-])(-?[a-z][\w-]*)(?![\w(-])", value))
    for prelude in re.findall(r"([^{};]+)\{", css):
        if prelude.startswith("@"):
            words |= {re.match(r"@[\w-]+", prelude)[0], *(f"({name})" for name in re.findall(r"\(([\w-]+):", prelude))}
        else:
            words |= set(re.findall(r"::?[\w-]+", prelude))
    return words


def too_new_in_style(source):
    css = re.sub(STRING, '""', cssmin(source))
    found = words_of_style(source) - floor.STYLE - floor.STYLE_TO_SPARE.keys()
    found |= {name for name, pattern in floor.NEWER_STYLE.items() if re.search(pattern, css)}
    return found | {f"a list that :has() spoils: {each}" for each in re.findall(r"([^{};]+)\{", css) if _spoilt(each)}


def _spoilt(selectors):
    """Whether a browser without :has() would lose a selector that does not use it."""
    while (flat := re.sub(r"([\w-]*)\(([^()]*)\)", _fold, selectors)) != selectors:
        selectors = flat
    return {"HAS" in each for each in selectors.split(",")} == {True, False}


def _fold(call):
    name, inside = call.groups()
    return "HAS" if name == "has" or ("HAS" in inside and name not in ("is", "where")) else ""


def too_new_in_script(source):
    script = jsmin(source)
    found = set(re.findall(r"\w+", script)) & floor.NEWER_NAMES
    return found | {name for name, pattern in floor.NEWER_SCRIPT.items() if re.search(pattern, script)}
