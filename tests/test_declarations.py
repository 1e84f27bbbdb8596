"""Models, house rules and the fields of a character are each declared once."""

import subprocess
import sys
from collections import Counter

import pytest
from django.apps import apps
from django.db import models
from django.urls import reverse
from django.utils import translation

from campaign.journal.readers import GM
from campaign.models import Campaign, Character
from campaign.models.characters import DETAILS
from campaign.models.declarations import declared_models, field_of, links_of, path_to_campaign
from campaign.models.journalled import Journalled
from campaign.sheets.tags import field_word
from rolls.campaign_file.layout import FORMATS
from rolls.house_rules.services import change_settings
from rolls.models.house_rules import RULES, HouseRules
from tests.tables import by_gm, render_entry

# What the entries of released versions hold. These lists may grow, and must never lose a name.
STORED_FIELDS = """name entelechie vitality max_vitality description gm_notes is_player in_scene hidden shows_vitality
    open_to_player current speciality group minimum maximum start starts_full retired dice skill unparriable
    protection"""
STORED_RULES = {
    "tens": {"chain", "once", "off"},
    "ones": {"all", "first", "off"},
    "botch": {"off", "no-success", "net-negative"},
    **{name: set() for name in ("wide_difficulty", "strictly_under", "naturals", "players_roll", "players_see_odds")},
    **{name: set() for name in ("initiative_first", "initiative_second")},
}


def test_every_model_is_declared():
    ours = [model for model in apps.get_models() if model._meta.app_label in ("campaign", "rolls")]
    assert [model.__name__ for model in ours if model not in declared_models()] == []
    for place, (model, declared) in enumerate(declared_models().items()):
        assert model._base_manager.filter(**{path_to_campaign(model): 0}).query, "It must belong to a campaign."
        assert declared.file or not issubclass(model, Journalled), f"A file would lose {model.__name__}."
        assert not model._meta.many_to_many, "A model of its own must hold each such link."
        for name, target in links_of(model).items():
            link = field_of(model, name)
            assert link.null or target not in ours[place:], f"{link} needs a model that is defined later."
            assert link.remote_field.on_delete in (models.CASCADE, models.SET_NULL) or not link.db_constraint


def test_no_list_of_a_campaign_file_has_the_name_of_its_neighbour():
    for model, outer in FORMATS.items():
        beside = ["paravent", "format", "pictures", "journal"] if model is Campaign else []
        names = Counter(
            [*beside, *outer.fields, *(one.declared.name for one in FORMATS.values() if one.parent is model)]
        )
        assert [name for name in names if names[name] > 1] == [], f"In {model.__name__}, one would replace the other."


def test_a_declaration_is_all_that_a_new_model_needs():
    command = [sys.executable, "-m", "pytest", "tests/declared/trial.py", "--ds=tests.declared.settings", "-q"]
    trial = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (trial.returncode, "4 passed" in trial.stdout) == (0, True), trial.stdout


def test_no_name_that_entries_hold_is_lost():
    assert [name for name in STORED_FIELDS.split() if not field_word(name)] == []
    assert STORED_RULES.keys() <= RULES.keys()
    for name, choices in STORED_RULES.items():
        assert choices <= dict(field_of(HouseRules, name).flatchoices).keys()


def test_every_field_is_declared():
    assert {field.name for field in HouseRules._meta.fields} - RULES.keys() == {"id", "campaign"}
    bookkeeping = {"id", "key", "campaign", "copy_of", "known_as", "version"}
    assert {field.name for field in Character._meta.fields} - DETAILS.keys() == bookkeeping


@pytest.mark.parametrize(
    ("system", "titles"),
    [
        ("d10", ["Campaign · D10 pool", "Actions and magic", "Initiative"]),
        ("d20", ["Campaign · D20", "D20 actions", "Magic", "Initiative"]),
    ],
)
def test_the_settings_page_shows_the_rules_of_its_system(demos, gm_client, system, titles):
    page = gm_client.get(reverse("settings", args=[demos[system].key])).text
    places = [page.index(f"<h2>{title}</h2>") for title in titles]
    assert places == sorted(places)
    assert ('name="naturals"' in page) == (system == "d20")
    assert all(f'name="{name}"' in page for name, rule in RULES.items() if not (rule.systems or rule.gauge))
    assert ('name="paradox"' in page) == (system == "d10")


@pytest.mark.parametrize(
    ("change", "line"),
    [
        ({"name": "Lyon"}, "<p> Name · Empty D20 → Lyon </p>"),
        ({"tens": "off"}, "<p> A 10 adds no die </p>"),
        ({"botch": "net-negative"}, "<p> Botch · The total is under 0 </p>"),
        ({"players_see_odds": False}, "<p> Players see the odds · yes → no </p>"),
        ({"initiative_first": "power"}, "<p> Initiative · Finesse → Power </p>"),
    ],
)
def test_the_journal_words_a_rule_from_its_field(empty_d20, change, line):
    change_settings(by_gm(empty_d20), change)
    with translation.override("en"):
        assert line in " ".join(render_entry(empty_d20.entries.get(), empty_d20, GM).split())


def test_the_editor_labels_its_fields_in_the_readers_language(d10, gm_client):
    for language, label in (("en", "Arete"), ("fr", "Entéléchie")):
        page = gm_client.get(reverse("new_character", args=[d10.key]), headers={"accept-language": language})
        assert f'aria-label="{label}"' in page.text
