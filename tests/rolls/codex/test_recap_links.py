import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from campaign.codex.services import save_page
from campaign.journal.revisions import Revision
from campaign.sheets.services import edit_sheet
from rolls.evening import recap
from rolls.scenes.services import edit_scene
from tests.rolls.commands.box import run
from tests.scenes import prepare_scene
from tests.seated import Phone
from tests.tables import by_gm, named


def links(answer, selector):
    return [each.text() for each in LexborHTMLParser(answer.text).css(f"{selector} a")]


@pytest.mark.both_databases
@pytest.mark.parametrize("knew_them", [True, False])
def test_a_recaps_links_follow_a_rename_but_undo_no_disguise(d10, gm_client, knew_them):
    author, phone, scene = by_gm(d10), Phone(d10, "Bob"), prepare_scene(d10, "Town archive")
    learning = ("scene archive", "vesper show", "page mill > bob")
    run(d10, "new page Old mill", "vesper hide", *learning * knew_them)
    recap.write(author, "Vesper ran from the Town archive to the Old mill.")
    edit_sheet(author, named(d10, "Vesper").key, {"name": "Vesper Two"})
    edit_scene(author, scene.key, Revision({"title": "The archive"}))
    save_page(author, Revision({"title": "Cursed mill"}), d10.pages.get().key)
    run(d10, *learning * (not knew_them))
    names = ["Vesper", "Town archive", "Old mill"]
    assert links(phone.get(), "#recap") == names * knew_them
    assert links(gm_client.get(reverse("overview", args=[d10.key])), "[data-recap]") == names
