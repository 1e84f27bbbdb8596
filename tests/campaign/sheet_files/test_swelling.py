"""Files that would swell in memory are refused quickly."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from campaign import limits
from campaign.refusal import Refusal
from campaign.sheet_files.drafts import Briefing
from campaign.sheet_files.formats import read_sheets
from tests.campaign.sheet_files import swelling
from tests.campaign.sheet_files.samples import D10, values


def test_each_is_refused_under_a_cap_on_memory_and_time():
    printed = subprocess.check_output([sys.executable, "-m", swelling.__name__], cwd=Path(__file__).parents[3])
    outcomes = {name: (outcome, seconds) for name, outcome, seconds in map(json.loads, printed.splitlines())}
    for name, (_, words) in swelling.FILES.items():
        outcome, seconds = outcomes[name]
        assert words in outcome, name
        assert seconds < 3, name


@pytest.mark.parametrize("lenient", [False, True])
@pytest.mark.parametrize(
    "start", ["name: A\nForce: 2\nx: [", "Nom : A\nForce 2\n## Équipement\n", 'Nom;Force;Équipement\nA;2;"']
)
def test_the_items_of_a_list_count_as_values(monkeypatch, start, lenient):
    def read(items):
        end = {"[": "]", '"': '"'}.get(start[-1], "")
        return read_sheets(f"{start}{'rope, ' * items}rope{end}".encode(), "a", D10, Briefing(lenient=lenient))

    monkeypatch.setattr(limits, "SHEET_FILE_VALUES", 20)
    assert [draft.name for draft in read(10).drafts] == ["A"]
    with pytest.raises(Refusal, match="20 values"):
        read(30)


def test_commas_inside_a_text_are_not_values(monkeypatch):
    monkeypatch.setattr(limits, "SHEET_FILE_VALUES", 20)
    assert values(json.dumps({"name": "A", "Force": 2, "description": 'He said "a, b", ' * 30}))
