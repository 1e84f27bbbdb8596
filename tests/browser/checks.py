"""What every page owes a phone."""

from axe_playwright_python.base import AXE_SCRIPT, AxeResults

TARGET_PX = 44
COLOUR_RULES = ["color-contrast", "link-in-text-block"]  # A theme changes nothing but colours.
# The rest of its report is large, and slow to carry over.
VIOLATIONS = "options => axe.run(options).then(({ violations }) => ({ violations }))"
# A tick box is as large as its label, and a link inside a sentence is exempt (WCAG 2.5.5).
SMALL_TARGETS = """least => [...document.querySelectorAll("a[href], button, input, select, textarea, summary")]
  .filter((control) => control.checkVisibility() && !control.matches(".skip"))
  .filter((control) => !(control.matches("p a") && getComputedStyle(control).display === "inline"))
  .filter((control) => ![control, ...(control.matches("[type=checkbox], [type=radio]") ? control.labels : [])]
    .map((part) => part.getBoundingClientRect())
    .some(({ width, height }) => Math.round(Math.min(width, height)) >= least))
  .map((control) => control.outerHTML.slice(0, 120))"""

# An iPhone zooms in on them.
SMALL_FIELDS = """() => [...document.querySelectorAll("input, select, textarea")]
  .filter((field) => parseFloat(getComputedStyle(field).fontSize) < 16).map((field) => field.outerHTML.slice(0, 120))"""

# A number field keeps room for its arrows.
CLIPPED_HINTS = """() => [...document.querySelectorAll("input:placeholder-shown")].filter((field) => {
  const style = getComputedStyle(field), ruler = document.createElement("canvas").getContext("2d");
  const arrows = field.type === "number" && style.appearance !== "textfield" ? 15 : 0;
  const room = field.clientWidth - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) - arrows;
  ruler.font = style.font;
  return field.checkVisibility() && ruler.measureText(field.placeholder).width > room + 1;
}).map((field) => field.placeholder)"""


def assert_no_sideways_scroll(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url


def assert_large_targets(page):
    small = page.evaluate(SMALL_TARGETS, TARGET_PX)
    assert not small, f"Under {TARGET_PX} px on {page.url}: {small}"
    assert page.evaluate(SMALL_FIELDS) == []


def assert_accessible(page, **options):
    """Axe takes up to seconds: ask for it once for each page and theme, in the whole suite."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    results = AxeResults(page.evaluate(VIOLATIONS, {"resultTypes": ["violations"], **options}))
    assert not results.violations_count, results.generate_report()


def assert_fits_a_phone(page):
    """In both themes."""
    assert_no_sideways_scroll(page)
    assert_large_targets(page)
    page.emulate_media(color_scheme="dark")
    assert_accessible(page)
    page.emulate_media(color_scheme="light")
    assert_accessible(page, runOnly=COLOUR_RULES)
