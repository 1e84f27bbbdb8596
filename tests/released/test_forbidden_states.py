"""The first release let a campaign break its own rules. It opens, imports, plays, and says what to mend."""

from io import StringIO

import pytest
from django.contrib.messages import WARNING
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from campaign.catalog.services import save_trait
from campaign.journal.invariants import problems_of
from campaign.models import Campaign
from campaign.sheets.services import edit_sheet
from tests.released.archive import FIRST
from tests.released.games import campaign_at, of_release, sheets_of
from tests.rolls.commands.box import run
from tests.tables import by_gm, named
from tests.visitor import Visitor, parse

pytestmark = of_release(FIRST)
TO_MEND = ["Alice", "Bob", "Carl", "Carl", "Conduite"]


def listed(client, campaign):
    """Whom the Sheets page says to mend. Each link leads to a page that opens."""
    notice = parse(client.get(reverse("characters", args=[campaign.key])).text).css_first("[hx-get$='to-mend/']")
    links = parse(client.get(notice.attributes["hx-get"]).text).css("[data-to-mend] a")
    assert len(links) == len(problems_of(campaign))
    assert all(client.get(link.attributes["href"]).status_code == 200 for link in links)
    return sorted(next(name for name in TO_MEND if name in link.text()) for link in links)


@pytest.mark.both_databases
def test_its_pages_open(released_database):
    gm = Visitor(FIRST.seen["forbidden"]["screen"], FIRST.seen["login"])
    campaign = campaign_at(gm.home)
    assert [row["Name"] for row in sheets_of(gm, campaign)] == ["Alice", "Bob", "Bob", "Carl"]
    assert campaign.entries.count() == 16
    for route in ("screen", "journal", "characters", "traits", "gear", "settings", "invite"):
        assert "Forbidden states" in gm.fetch(reverse(route, args=[campaign.key])).text
    for name, key in FIRST.seen["forbidden"]["keys"]:
        for route in ("character", "edit_character"):
            assert name in gm.fetch(reverse(route, args=[campaign.key, key])).text
        assert name in gm.fetch(reverse("panel", args=[campaign.key]), who=key).text


@pytest.mark.both_databases
def test_the_database_plays_on_and_is_mended(released_database, client):
    campaign = Campaign.objects.get(name="Forbidden states")
    client.force_login(campaign.members.get().user)
    gm = by_gm(campaign)
    run(campaign, "alice str", "carl dex wp", "alice -2", "undo", "fight", "alice > carl", "next", "end")
    assert listed(client, campaign) == TO_MEND
    edit_sheet(gm, named(campaign, "Alice").key, {"value.strength": 5})
    edit_sheet(gm, named(campaign, "Carl").key, {"value.dexterity": 4})
    edit_sheet(gm, campaign.characters.filter(name="Bob").first().key, {"name": "Robert"})
    save_trait(gm, "drive", {"retired": True})
    assert listed(client, campaign) == []


def test_the_file_imports_with_a_word_on_what_to_mend(release, files_of, gm_client):
    file, errors = files_of(release) / "forbidden.json", StringIO()
    upload = {"file": SimpleUploadedFile(file.name, file.read_bytes())}
    answer = gm_client.post(reverse("import_campaign"), upload, follow=True)
    assert WARNING in [message.level for message in answer.context["messages"]]
    assert listed(gm_client, Campaign.objects.get()) == TO_MEND
    call_command("import_campaign", file, owner="gm", stdout=StringIO(), stderr=errors)
    assert all(name in line for name, line in zip(TO_MEND, sorted(errors.getvalue().splitlines()), strict=True))
