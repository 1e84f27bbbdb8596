"""Entries stay in people's databases for years. A sample is never edited: a new shape of facts gets a new one."""

import json
from pathlib import Path

import pytest
from django.template import Context, Template
from django.utils import translation

from campaign.journal.as_text import lines_of
from campaign.journal.notes import Note
from campaign.models.facts import kinds, read_facts
from tests.campaign.journal.edits import record

SAMPLES = json.loads(Path(__file__).with_name("samples.json").read_text(encoding="utf-8"))
KINDS = {path.stem for path in (Path(__file__).parents[3] / "templates").glob("*/entries/*.html")}


def test_each_kind_has_a_sample_at_format_1():
    assert {each["kind"] for each in SAMPLES if each["format"] == 1} == KINDS


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["kind"])
def test_a_stored_entry_still_shows_its_names_and_figures(sample, language):
    for version, words in sample["shows"].items():
        facts = read_facts(sample["kind"], sample["format"], sample[version])
        with translation.override(language):
            text = " ".join(run.text for line in lines_of(facts) for run in line)
        assert text
        assert not [word for word in words if word not in text], text
        assert not [trace for trace in ("None", "{") if trace in text], text


def test_each_template_has_a_declared_kind_and_each_kind_a_template():
    assert set(kinds()) == KINDS


def test_a_template_that_asks_for_a_missing_fact_is_caught(missing_facts):
    Template("{% if facts.txet %}{% endif %}{{ facts.text }}").render(Context({"facts": Note(text="Rain")}))
    assert "Note has no “txet”" in missing_facts.pop()


def test_facts_are_checked_when_written_and_a_damaged_entry_breaks_no_page(empty_d10, gm_client):
    with pytest.raises(ValueError, match="text"), record(empty_d10) as recording:
        recording.facts = Note.model_construct(text="a\0b")
    empty_d10.entries.create(kind="roll", facts={"sides": "none"})
    assert "This entry is damaged" in gm_client.get(empty_d10.get_absolute_url()).text
