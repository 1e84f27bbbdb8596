import pytest
from selectolax.lexbor import LexborHTMLParser

from campaign.text.markdown import pieces


def as_html(text, secrets="ignored"):
    return "".join(each if isinstance(each, str) else f"<{each.target}|{each.label}>" for each in pieces(text, secrets))


def test_the_gms_text_is_formatted_under_the_pages_headings():
    assert as_html("# Night\n**cold**\nwax") == "<h3>Night</h3>\n<p><strong>cold</strong><br />\nwax</p>\n"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> <img src=x onerror=alert(1)>",
        "![map](https://example.org/map.png)",
        "[go](javascript:alert(1)) <javascript:alert(1)>",
        "| a |\n|--:|\n| b |",
    ],
)
def test_it_runs_fetches_and_styles_nothing(text):
    assert not LexborHTMLParser(as_html(text)).css("script, img, [style], [onerror], [href^=javascript]")


def test_a_line_that_looks_like_the_definition_of_a_link_stays():
    assert as_html("[Secret]: Nephandus") == "<p>[Secret]: Nephandus</p>\n"


@pytest.mark.parametrize("citing", ["## GM Notes\nHe lies.[^2]\n## End\n", "%%He lies.[^2]%%\n", ""])
def test_a_footnote_is_secret_unless_the_open_text_cites_it(citing):
    text = f"A ledger.[^a]\n{citing}Bye\n\n[^2]: Nephandus[^3]\nand liar\n\n    since 1831\n[^a]: Red\n[^3]: Fallen"
    told = as_html(text, "cut")
    assert "ledger.<sup>a</sup>" in told
    assert "<sup>a</sup> Red" in told
    for secret in ("Nephandus", "liar", "1831", "Fallen"):
        assert secret not in told
        assert secret in as_html(text, "marked")
