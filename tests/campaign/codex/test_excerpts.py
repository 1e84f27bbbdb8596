"""The GM reads an embedded note in place, and a player only the link."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from campaign.codex.drawing import MOST_EXCERPTS, draw
from campaign.codex.services import add_page
from campaign.codex.viewers import Viewer
from campaign.text.excerpts import LONGEST
from tests.rolls.commands.box import run
from tests.rolls.vault.vaults import bring
from tests.tables import by_gm

MARY = "A cook. ^job\n\n## Wants\nHer ring.\n```\n# code\n```\n### Why\nLove.\n\n## Fears\nRat.\n## GM notes\nShe lies."


def excerpts(text, viewer, **how):
    return [" ".join(each.text().split()) for each in LexborHTMLParser(draw(text, viewer, **how)).css("[data-excerpt]")]


@pytest.mark.parametrize("folder", ["NPCs", "Places"])
def test_the_gm_reads_the_section_that_is_named(empty_d10, folder):
    bring(empty_d10, {f"{folder}/Mary.md": MARY, "Scenes/Mill.md": "> [!clue] Flour\n> White."})
    for text, expected in {
        "![[Mary#wants]]": ["Her ring. # code Why Love."],
        "- She fears ![[Mary#Fears|this]] and ![[Mary#^job]]": ["Rat.", "A cook."],
        "![[Mary#GM notes]]": ["She lies."],
        "![[Mill#Flour]]": ["White."],
        "![[Mary#Nothing]] [[Mary]] ![[Nobody]] `![[Mary]]`": [],
    }.items():
        assert excerpts(text, Viewer.gm(empty_d10)) == expected, text
    (whole,) = excerpts("![[Mary]]", Viewer.gm(empty_d10))
    assert whole.startswith("A cook.")
    assert whole.endswith("She lies.")


def test_it_goes_one_level_deep_and_is_bounded(empty_d10):
    titles = [f"Room #{number}" for number in range(MOST_EXCERPTS + 1)]
    for title in titles:
        add_page(by_gm(empty_d10), title, text=f"![[{title}]] " + "echo " * LONGEST)
    shown = excerpts("\n\n".join(f"![[{title}]] ![[{title}]]" for title in titles), Viewer.gm(empty_d10))
    assert [(each[:7], each[-1], len(each) <= LONGEST) for each in shown] == [(t, "…", True) for t in titles[:-1]]


def test_players_get_none_and_cannot_write_one(d10):
    add_page(by_gm(d10), "Mary", text=MARY)
    run(d10, "page mary > all")
    assert draw("![[Mary#Wants]]", Viewer(d10)) == "<p>Mary</p>\n"
    assert excerpts("![[Mary]]", Viewer.gm(d10), by_player=True) == []
