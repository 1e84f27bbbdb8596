"""Every style sheet and script, htmx included, keeps to what `floor` allows."""

from pathlib import Path

import pytest
from django.contrib.staticfiles import finders

from tests.old_browsers.reading import too_new_in_script, too_new_in_style

STATIC = Path(__file__).parents[2] / "static"
# A newer name may be used by a script that first asks whether it is there.
GUARDS = {
    "turn.js": {"vibrate": "navigator.vibrate?.(", "userActivation": "navigator.userActivation?."},
    "htmx-2.min.js": {
        "moveBefore": ".moveBefore){",
        "parseHTMLUnsafe": 'if("parseHTMLUnsafe"in Document)',
        "startViewTransition": "&&document.startViewTransition){",
    },
}


def test_the_style_sheets_keep_to_the_floor():
    found = {path.name: too_new_in_style(path.read_text("utf-8")) for path in STATIC.rglob("*.css")}
    assert "base.css" in found
    assert {name: words for name, words in found.items() if words} == {}, "See tests/old_browsers/floor.py."


def test_the_scripts_and_htmx_keep_to_the_floor():
    for path in [*STATIC.rglob("*.js"), Path(finders.find("django_htmx/htmx-2.min.js"))]:
        source = path.read_text("utf-8")
        guarded = {name for name, guard in GUARDS.get(path.name, {}).items() if guard in source}
        assert too_new_in_script(source) == guarded, path.name


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        (":root { --page: light-dark(#fff, #000); }", "light-dark()"),
        ("a { color: color-mix(in srgb, #fff, #000) }", "color-mix()"),
        ("@container (min-width: 1px) { a { top: 0 } }", "@container"),
        ("a { field-sizing: content }", "field-sizing:"),
        ("a { grid-template-columns: subgrid }", "subgrid"),
        ("a { height: 2lh }", "1lh"),
        ("a:user-invalid { top: 0 }", ":user-invalid"),
        ("a { top: 0; b { top: 0 } }", "nesting"),
        ("@media (width < 700px) { a { top: 0 } }", "a range"),
        ("a { text-decoration: underline 2px }", "several values"),
        ("a { height: 100dvh }", "dvh with no vh"),
        ("a, b:not(:has(i)) { top: 0 }", "a list that :has() spoils"),
    ],
)
def test_newer_style_is_caught(style, fault):
    assert any(each.startswith(fault) for each in too_new_in_style(style))


@pytest.mark.parametrize("script", ["form.requestSubmit()", "x = /(?<=a)b/", "map.keys().map(f)", "URL.parse(x)"])
def test_newer_script_is_caught(script):
    assert too_new_in_script(script)
