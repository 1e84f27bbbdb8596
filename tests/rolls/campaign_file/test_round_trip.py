import json
from pathlib import Path

import pytest

from campaign.journal.corrections import correct
from campaign.journal.notes import write_note
from campaign.journal.undo import undo
from campaign.models.facts import kinds
from campaign.refusal import Refusal
from rolls.campaign_file import exports
from rolls.play.table import Table
from tests.campaign.journal.test_samples import KINDS, SAMPLES
from tests.rolls.campaign_file.evening import play, use
from tests.rolls.campaign_file.whole import export_campaign, import_campaign
from tests.rolls.commands.box import run
from tests.seated import Phone, amend
from tests.tables import by_gm, named

FORMAT_1 = Path(__file__).with_name("format-1.json").read_bytes()


def journal_of(campaign):
    columns = ("key", "kind", "created", "audience", "facts", "told", "undone_by__key", "facts_index", "told_index")
    rows = campaign.entries.order_by("pk").values_list(*columns)
    return [(*row[:-2], set(row[-2].split()), set(row[-1].split())) for row in rows]


def round_trip(campaign, owner):
    export = export_campaign(campaign)
    assert export.obstacle is None
    twin = import_campaign(owner, export.content)
    assert twin.key != campaign.key
    assert json.loads(export_campaign(twin).content) == json.loads(export.content)
    assert journal_of(twin) == journal_of(campaign)
    return twin


@pytest.mark.parametrize("system", ["d10", "d20"])
@pytest.mark.both_databases
def test_all_that_play_writes_comes_back(demos, gm, gm_client, system):
    campaign = play(demos[system])
    assert set(campaign.entries.values_list("kind", flat=True)) >= kinds().keys() - {
        "admin",
        "import",
        "gauge",
        "vault",
    }
    received = use(round_trip(campaign, gm), gm_client)
    assert "&lt;script&gt;x" in received
    assert "<script>x" not in received


@pytest.mark.both_databases
def test_the_stored_sample_of_each_kind_comes_back(empty_d10, gm):
    assert kinds().keys() == KINDS
    for sample in SAMPLES:
        stored = {name: sample[name] for name in ("kind", "format", "facts", "told") if name in sample}
        empty_d10.entries.create(audience="all" if sample.get("told") else "gm", **stored)
    twin = import_campaign(gm, export_campaign(empty_d10).content)
    for old, new in zip(empty_d10.entries.order_by("pk"), twin.entries.order_by("pk"), strict=True):
        assert (new.format, new.facts) == (kinds()[old.kind].FORMAT, old.for_gm.as_json())
        assert new.told == (old.told and old.for_players.as_json())


@pytest.mark.both_databases
def test_a_running_fight_carries_on_and_old_entries_lose_undo(d20, gm):
    blow = run(d20, "fight", "thorveld > capitaine = 5 3 3")
    twin = round_trip(d20, gm)
    assert Table(twin).now.order == Table(d20).now.order
    with pytest.raises(Refusal, match="cannot be undone"):
        undo(by_gm(twin), blow.key)
    summary = run(twin, "capitaine -1", "undo", "end").facts["summary"]
    assert {row["who"]["name"]: row["taken"] for row in summary if row["taken"]} == {"Capitaine": 3}
    assert Table(d20).fight


def test_the_file_holds_no_login_and_nothing_of_the_seats(d20, gm, gm_client):
    seat = Phone(d20, "Thorveld").seat
    amend(seat, notes="my-diary")
    gm_client.post(f"{d20.get_absolute_url()}command/", {"command": "2d6", "token": "oneusetoken"})
    text = export_campaign(d20).content.decode()
    assert '"kind":"dice"' in text
    for secret in (seat.secret, seat.key, "my-diary", "oneusetoken", gm.password, '"by"', d20.key):
        assert secret not in text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.both_databases
def test_the_stored_file_of_format_1_is_read_for_ever(gm, encoding):
    campaign = import_campaign(gm, FORMAT_1.decode().encode(encoding))
    assert named(campaign, "Thorveld").ratings.get(trait__key="power").value == 9
    assert campaign.traits.get(key="finesse").name_fr == "Habileté"
    assert campaign.entries.filter(kind="reveal", undone_by__isnull=False).count() == 1
    assert campaign.entries.filter(told_index__contains="docks").get().kind == "chapter"
    assert Table(campaign).now.order.present


def test_a_correction_during_an_export_is_in_it_whole(empty_d10, monkeypatch):
    note, read = write_note(by_gm(empty_d10), "Rian"), exports._journal

    def overtaken(*arguments):
        correct(by_gm(empty_d10), note.key, "Rain")
        return read(*arguments)

    monkeypatch.setattr(exports, "_journal", overtaken)
    journal = json.loads(export_campaign(empty_d10).content)["journal"]
    assert [line["kind"] for line in journal] == ["note", "correction"]
