import json
import re
from functools import reduce
from operator import getitem

import pytest
from django.db import transaction
from django.utils import translation
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.explain import explain
from campaign.journal.readers import GM, TABLE
from campaign.models import Campaign
from campaign.refusal import Refusal
from tests.rolls.campaign_file.evening import use
from tests.rolls.campaign_file.test_round_trip import FORMAT_1
from tests.rolls.campaign_file.whole import import_campaign, read
from tests.tables import render_entry

pytestmark = pytest.mark.both_databases

GONE = object()
MARKUP = '"><img src=x>'
ODD_VALUES = [GONE, None, True, False, 0, -1, 1, 99, 10**9, 10**30, 1.5, "", "zzz", "gm", MARKUP, "\0", [], {}, [{}]]


def paths(value, path=()):
    members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for name, member in members:
        yield (*path, name)
        yield from paths(member, (*path, name))


def changed(path, value):
    file = json.loads(FORMAT_1)
    parent = reduce(getitem, path[:-1], file)
    if value is GONE:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return json.dumps(file).encode()


PATHS = list(paths(json.loads(FORMAT_1)))


def accepted(data):
    try:
        return bool(read(data))
    except Refusal:
        return False


def assert_usable(data, gm, client):
    with transaction.atomic():
        campaign = import_campaign(gm, data)
        drawn = [render_entry(each, campaign, GM) for each in campaign.entries.all()]
        drawn += [render_entry(each, campaign, TABLE) for each in campaign.entries.filter(told__isnull=False)]
        assert "<img src=x" not in "".join(drawn) + use(campaign, client)
        transaction.set_rollback(True)


def test_what_is_wrong_is_named_and_nothing_is_written(gm):
    for data, cause in [
        (b"", "not JSON"),
        (b"{}", "not a Paravent campaign"),
        (b'{"name": "Bob", "type": "Mage", "system": {}}', "not a Paravent campaign"),
        (b'{"paravent": "sheets", "format": 1}', "go to Sheets"),
        (FORMAT_1[:-40], "cut short: see line"),
        (FORMAT_1.replace(b"Thorveld", b"Thor\xffveld"), "damaged at byte"),
        (b"[" * 100_000, "nested too deeply"),
        (b"[" + b"[]," * 2_000_000, "nested too deeply"),
        (b"9" * 5000, "thousands of digits"),
        (b" " * (100 * 2**20 + 1), "at most 100 MB"),
        (changed(["format"], 3), "newer version"),
        (changed(["name"], "a\0"), "at name. .*NUL"),
        (changed(["name"], "\ud800"), "at name. .*broken"),
        (changed(["\ud800"], 1), r"at \\ud800. Paravent knows nothing"),
        (changed(["characters", 0, "vitality"], float("nan")), r"characters\[0\].vitality. A whole number"),
        (changed(["characters", 0, "vitality"], 999), r"characters\[0\].vitality. .* above its maximum, 30"),
        (changed(["characters", 0, "entelechie"], 11), r"characters\[0\].entelechie. .* from 0 to 10"),
        (changed(["gear", 1, "skill"], "power"), r"gear\[1\].skill. Choose one of this campaign's skills"),
        (changed(["gear", 0, "retired"], True), r"gear\[0\].retired. Everyone has bare hands"),
        (changed(["fights", 1, "order", "round"], GONE), r"fights\[1\].order.round. This is missing"),
        (changed(["fights", 1, "status"], "running"), r"fights\[2\].status. Only one fight"),
        (changed(["fights", 0, "roster", 0, "odd"], 1), r"roster\[0\].odd. Paravent knows nothing"),
        (changed(["characters", 0, "key"], "../x"), "A key is expected"),
        (changed(["characters", 0, "key"], "all"), "already in use"),
        (changed(["characters", 0, "ratings", 0, "trait"], "luck"), r"ratings\[0\].trait. “luck”"),
        (changed(["gear", 0, "dice"], "2D"), r"gear\[0\].dice. .*not dice notation"),
        (changed(["traits"], []), "“brawl” is the key of nothing"),
        (FORMAT_1.replace(b'"finesse"', b'"grace"'), "at traits. The rules need “finesse”"),
        (FORMAT_1.replace(b'"bare-hands"', b'"fists"'), "at gear. The rules need “bare-hands”"),
        (changed(["journal", 0, "kind"], "../base"), r"journal\[0\].kind"),
        (changed(["journal", 1, "audience"], "ALL"), r"journal\[1\].audience. “ALL”"),
        (changed(["journal", 0, "undone_by"], "later"), r"journal\[0\].undone_by"),
        (changed(["journal", 1, "facts", "plan"], GONE), r"journal\[1\].facts.plan. This is missing"),
    ]:
        with pytest.raises(Refusal, match=cause):
            import_campaign(gm, data)
    assert not Campaign.objects.exists()


def first_entry(kind):
    return next(place for place, entry in enumerate(json.loads(FORMAT_1)["journal"]) if entry["kind"] == kind)


@pytest.mark.parametrize(
    ("kind", "path", "value", "fault"),
    [
        ("fight", ["beats", 0, "score"], "8", "beats[0].score. A whole number is expected here."),
        ("fight", ["did"], "dance", "did. One of these is expected here: "),
        ("fight", ["did"], GONE, "did. This is missing."),
        ("roll", ["sides", 0, "terms", 0, "name", "fr"], GONE, "sides[0].terms[0].name.fr. This is missing."),
        ("roll", ["sides", 0, "who", "key"], "a b", "sides[0].who.key. A key is expected here"),
        ("attack", ["strike", "typed"], 1, "strike.typed. true or false is expected here."),
        ("attack", ["strike", "who", "name"], GONE, "strike.who.name. This is missing."),
        ("vitality", ["blows", 0, "after"], GONE, "blows[0].after. This is missing."),
        ("undo", ["of", "odd"], 1, "of.odd. Paravent knows nothing of this name here."),
        ("note", ["text"], "a" * 10_001, "text. A text of at most 10000 characters is expected here."),
    ],
    ids=lambda value: str(value)[:12] if isinstance(value, str) else "",
)
def test_a_fault_in_an_entry_is_named_by_its_place_in_the_file(kind, path, value, fault):
    place = first_entry(kind)
    with pytest.raises(Refusal, match=re.escape(f"at journal[{place}].facts.{fault}")):
        read(changed(["journal", place, "facts", *path], value))


def test_a_fault_is_told_in_the_readers_language():
    with translation.override("fr"):
        for path, cause in [
            (["characters"], "Une liste est attendue"),
            (["journal", 0, "at"], "Une date et une heure"),
        ]:
            with pytest.raises(Refusal) as refused:
                read(changed(path, 1))
            assert cause in explain(refused.value)


def test_a_flood_of_faults_is_refused_as_one():
    flood = {f"odd{number}": 0 for number in range(20_000)}
    with pytest.raises(Refusal, match=r"at journal\[0\].facts. This value cannot stand here"):
        read(changed(["journal", 0, "facts"], flood))


@given(st.binary(max_size=60), st.integers(0, len(FORMAT_1)), st.booleans())
def test_any_bytes_are_read_or_refused(junk, place, alone):
    data = junk if alone else FORMAT_1[:place] + junk + FORMAT_1[place + len(junk) :]
    try:
        file = read(data)
    except Refusal as refusal:
        explanation = str(refusal).encode()
    else:
        explanation = file["paravent"]
    assert explanation


def test_a_changed_file_is_refused_or_makes_a_usable_campaign(gm, gm_client):
    @settings(max_examples=4)
    @given(st.randoms(use_true_random=True))
    def check(random):
        files = iter(lambda: changed(random.choice(PATHS), random.choice(ODD_VALUES)), None)
        assert_usable(next(filter(accepted, files)), gm, gm_client)

    check()
