import json
from functools import reduce
from operator import getitem

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.journal.readers import GM, TABLE, render_entry
from campaign.models import Campaign
from campaign.refusal import Refusal
from rolls.campaign_file.imports import import_campaign
from rolls.campaign_file.parser import read
from tests.rolls.campaign_file.evening import use
from tests.rolls.campaign_file.test_round_trip import FORMAT_1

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
        (changed(["format"], 2), "newer version"),
        (changed(["name"], "a\0"), "at name. .*NUL"),
        (changed(["name"], "\ud800"), "at name. .*broken"),
        (changed(["\ud800"], 1), r"at \\ud800. Paravent knows nothing"),
        (changed(["characters", 0, "vitality"], float("nan")), r"characters\[0\].vitality. A whole number"),
        (changed(["characters", 0, "vitality"], 999), r"characters\[0\].vitality. .* from 0 to 30"),
        (changed(["characters", 0, "key"], "../x"), "A key is expected"),
        (changed(["characters", 0, "key"], "all"), "already in use"),
        (changed(["characters", 0, "ratings", 0, "trait"], "luck"), r"ratings\[0\].trait. “luck”"),
        (changed(["gear", 0, "dice"], "2D"), r"gear\[0\].dice. .*not dice notation"),
        (changed(["traits"], []), "The rules need"),
        (changed(["journal", 0, "kind"], "../base"), r"journal\[0\].kind"),
        (changed(["journal", 0, "undone_by"], "later"), r"journal\[0\].undone_by"),
        (changed(["journal", 1, "facts", "plan"], GONE), r"journal\[1\].facts.plan. This is missing"),
    ]:
        with pytest.raises(Refusal, match=cause):
            import_campaign(gm, data)
    assert not Campaign.objects.exists()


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
