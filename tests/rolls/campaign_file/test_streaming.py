"""The file is never held whole, and reads as if it were."""

import json
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from campaign.models import Campaign
from campaign.refusal import Refusal
from rolls.campaign_file import exports, parser
from rolls.campaign_file.window import Window
from tests.rolls.campaign_file import swelling
from tests.rolls.campaign_file.test_bad_files import changed
from tests.rolls.campaign_file.test_round_trip import FORMAT_1, journal_of
from tests.rolls.campaign_file.whole import export_campaign, import_campaign, read

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


def walked(window):
    if window.peek() == "{":
        return {
            name: [window.value() for _ in window.places()] if window.peek() == "[" else window.value()
            for name in window.names()
        }
    return window.value()


def assert_read_as_a_whole(text, size):
    window = Window(text[start : start + size] for start in range(0, len(text), size))
    try:
        expected = repr(json.loads(text))
    except json.JSONDecodeError as error:
        # Newer Pythons point at a trailing comma, and older ones at what follows it.
        place = "" if "trailing comma" in error.msg else f"line {error.lineno}, column {error.colno}."
        with pytest.raises(Refusal, match=f"not JSON.*{place}"):
            walked(window), window.require_end()
    else:
        assert (repr(walked(window)), window.require_end()) == (expected, None)


@settings(max_examples=40)
@given(VALUES, st.integers(1, 40), st.integers(0, 200), st.text('{}[]",:\\\n1e-u', max_size=2))
def test_the_window_gives_the_same_values_and_faults_wherever_it_is_cut(value, size, place, damage):
    text = json.dumps({"a": value, "b": [value, 1.5e300]}, indent=1)
    assert_read_as_a_whole(text[:place] + damage + text[place + len(damage) :], size)


def test_members_come_in_any_order_and_the_last_of_a_name_counts(gm, monkeypatch):
    usual = import_campaign(gm, FORMAT_1)
    monkeypatch.setattr("rolls.campaign_file.window._PIECE", 101)
    text = json.dumps(dict(reversed(json.loads(FORMAT_1).items())), indent=4, ensure_ascii=False)
    twin = import_campaign(gm, ('{"journal": [1],' + text[1:]).replace("\n", "\r\n").encode("utf-16"))
    assert journal_of(twin) == journal_of(usual)
    assert export_campaign(twin) == export_campaign(usual)
    with pytest.raises(Refusal, match=f"damaged at byte {FORMAT_1.rindex(b'Thorveld')}."):
        read(b"\xff".join(FORMAT_1.rsplit(b"Thorveld", 1)))


def test_what_ties_entries_is_checked_across_the_whole_journal(gm):
    journal = json.loads(FORMAT_1)["journal"]
    long = journal + [journal[0] | {"key": f"more{number}"} for number in range(110)]
    for data, cause in [
        (changed(["journal"], [*long, journal[0]]), rf"journal\[{len(long)}\].key. .* already in use"),
        (changed(["journal", 1, "key"], "all"), r"journal\[1\].key. .* already in use"),
        (changed(["journal", 0, "undone_by"], journal[1]["key"]), r"journal\[0\].undone_by"),
        (changed(["fights", 2, "started_by"], "never"), r"fights\[2\].started_by"),
    ]:
        with pytest.raises(Refusal, match=cause):
            import_campaign(gm, data)
    assert not Campaign._base_manager.exists()


def test_an_export_with_too_much_for_the_import_says_so(d20, gm, monkeypatch):
    for module in (exports, parser):
        monkeypatch.setattr(module, "HEAVIEST", 100)
    content, obstacle = export_campaign(d20)
    assert "too much here" in str(obstacle)
    with pytest.raises(Refusal, match="too much here"):
        import_campaign(gm, content)
    assert import_campaign(gm, content, any_size=True).characters.count() == 4


def test_what_would_swell_in_memory_is_refused_quickly():
    seen = json.loads(subprocess.check_output([sys.executable, "-m", swelling.__name__], timeout=120))
    for name, (_, words) in swelling.FILES.items():
        refusal, seconds = seen[name]
        assert (words in refusal, seconds < 5) == (True, True), (name, refusal, seconds)
