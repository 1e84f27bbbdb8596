"""The release let a campaign break its own rules. It opens, imports, plays, and says what to mend."""

from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from campaign.catalog.services import save_trait
from campaign.models import Campaign
from campaign.sheets.services import edit_sheet
from tests.released.pages import parse
from tests.rolls.commands.box import run
from tests.tables import by_gm, named

TO_MEND = [
    "Alice: Strength goes from 1 to 5.",
    "Bob: The name “Bob” is already in use.",
    "Carl: Dexterity is not a gauge, so it has no points.",
    "Carl: Dexterity is not a skill, so it has no speciality.",
    "Conduite: The name “Conduite” is already in use.",
]


def listed(client, campaign):
    links = parse(client.get(f"{campaign.get_absolute_url()}sheets/").text).css("[data-to-mend] a")
    assert all(client.get(link.attributes["href"]).status_code == 200 for link in links)
    return sorted(link.text() for link in links)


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


def test_the_file_imports_with_a_word_on_what_to_mend(released_files, gm_client):
    file, errors = released_files / "forbidden.json", StringIO()
    upload = {"file": SimpleUploadedFile(file.name, file.read_bytes())}
    assert "The Sheets page lists what to mend" in gm_client.post(reverse("import_campaign"), upload, follow=True).text
    assert listed(gm_client, Campaign.objects.get()) == TO_MEND
    call_command("import_campaign", file, owner="gm", stdout=StringIO(), stderr=errors)
    assert sorted(errors.getvalue().splitlines()) == [f"To mend: {each}" for each in TO_MEND]
