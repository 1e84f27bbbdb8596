"""What is no trait, and what is unclear, from the preview to the sheets."""

import io
import json
import re
from html import unescape

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import translation

from campaign import journal, limits
from campaign.journal.undo import undo
from campaign.models import Heading, Line
from campaign.sheet_files.drafts import Briefing
from campaign.sheet_files.exporting import cast_csv, forum
from campaign.sheet_files.importing.plans import SheetFile, plan_import
from campaign.sheet_files.importing.services import import_sheets
from campaign.sheets.catalog import Catalog
from campaign.sheets.new_campaign import found_campaign
from campaign.sheets.services import edit_sheet
from campaign.sheets.sheet import sheets_of
from campaign.sheets.values import values_of
from tests.tables import by_gm, named

TABLE = (
    "Nom;Force;Astuce;Tradition;Pilotage;Historiques;Arme;Secret;Devise\n"
    "Ada;9;?;Verbena;3;Alliés 2, Mentor 1;Couteau;Espionne;Hop"
)


def lines(campaign):
    rows = Line.objects.filter(character__campaign=campaign)
    return list(rows.values_list("heading__name_en", "name", "number", "note", "gm_only"))


def sheets(campaign):
    return sheets_of(campaign.characters.order_by("pk"), Catalog(campaign))


def bring(campaign, text):
    return import_sheets(by_gm(campaign), SheetFile(text.encode()))


@pytest.fixture
def post(gm_client, empty_d10):
    return lambda **data: gm_client.post(reverse("import_sheets", args=[empty_d10.key]), data)


def confirmed(page):
    return {"previewed": re.search(r'name="previewed" value="(\w+)"', page.text)[1], "confirm": "", "token": "once"}


def test_the_gm_corrects_skips_moves_and_drops(post, empty_d10):
    page = post(text=TABLE)
    assert "2 unclear values skipped" in page.text
    strength, wits = re.findall(r'name="(fix-\w+)"', page.text)
    assert "from 1 to 5, not 8" in post(text=TABLE, **{strength: "8"}).text
    answers = {
        "Tradition": "=",
        "Pilotage": "drive",
        "Mentor": "",
        "Alliés": ">list.identity",
        "Devise": ">description",
    }
    sent = {"text": TABLE, "label": list(answers), "meaning": list(answers.values()), strength: "4", wits: ""}
    assert "changed since the preview" in post(**sent, **confirmed(page)).text
    assert post(**sent, **confirmed(post(**sent))).status_code == 302
    wanted = {
        "value.strength": 4,
        "value.wits": 1,
        "value.drive": 3,
        "gear.knife": "readied",
        "description": "Devise: Hop",
    }
    assert wanted.items() <= values_of(sheets(empty_d10)[0]).items()
    assert lines(empty_d10) == [
        ("Identity", "Tradition", None, "Verbena", False),
        ("Identity", "Alliés", 2, "", False),
        ("Identity", "Secret", None, "Espionne", True),
    ]


def test_a_sheet_that_changed_since_the_preview_is_not_overwritten(post, empty_d10):
    bring(empty_d10, "Nom;Force;Astuce\nAda;2;2")
    page = post(text=(text := "Nom;Force;Astuce\nAda;3;2"))
    edit_sheet(by_gm(empty_d10), named(empty_d10, "Ada").key, {"value.wits": 4})
    assert "Wits 4 → 2" in unescape(post(text=text, **confirmed(page)).text)


@pytest.mark.parametrize(
    ("labels", "cells", "correction", "corrected"),
    [
        ("Force;Force", "2;3", "4", {"value.strength": 4}),
        ("PV", "15/12", "11/12", {"vitality": 11, "max_vitality": 12}),
        ("Quintessence", "30", "30/40", {"value.quintessence": 40, "current.quintessence": 30}),
        ("Volonté", "12", "7", {"value.willpower": 7}),
        ("En scène", "bof", "non", {"in_scene": False}),
    ],
)
def test_nothing_of_an_unclear_value_is_read_until_it_is_corrected(empty_d10, labels, cells, correction, corrected):
    def reading(corrections):
        data = f"Nom;Astuce;{labels}\nAda;2;{cells}".encode()
        return plan_import(empty_d10, SheetFile(data, briefing=Briefing(lenient=True, corrections=corrections))).reading

    rest = {"name": "Ada", "value.wits": 2}
    (doubt,) = reading({}).doubts
    assert reading({}).drafts[0].values == rest
    assert reading({doubt.key: correction}).drafts[0].values == rest | corrected
    for wrong in ("5000", "15/12", "99/98"):
        assert ([each.settled for each in reading({doubt.key: wrong}).doubts]) == [False]
        assert reading({doubt.key: wrong}).drafts[0].values == rest


def test_a_namesake_and_a_nameless_row_wait_for_a_name(post):
    text = "Nom;Force\nAda;2\nAda;3\n;4"
    page = post(text=text)
    twin, nameless = re.findall(r'name="(fix-\w+)"', page.text)
    assert "1 new sheet" in page.text
    assert "3 new sheets" in post(text=text, **{twin: "Eve", nameless: "Zoé"}).text


def test_the_command_refuses_unless_told_to_skip(tmp_path):
    (file := tmp_path / "cast.csv").write_text(TABLE)
    arguments = ("import_sheets", str(file), "--system=d10", "--dry-run", "--json")
    with pytest.raises(CommandError, match="from 1 to 5, not 9"):
        call_command(*arguments)
    call_command(*arguments, "--skip-bad", "--details", stdout=(out := io.StringIO()))
    report = json.loads(out.getvalue())
    assert {"Row 2, column B: Force 9", "Row 2, column E: Pilotage 3"} < set(report["unread"])
    assert (report["characters"][0]["traits"], len(report["skipped"]), report["dropped"]) == ({}, 2, [])


@pytest.mark.both_databases
def test_a_second_import_updates_lines_by_name_and_one_undo_takes_it_back(empty_d10):
    bring(empty_d10, "Nom;Force;Historiques (liste du MJ);Or\nAda;2;Mentor 1: Porthos;10")
    before = lines(empty_d10)
    for _ in range(2):
        bring(empty_d10, "Nom;Force;MENTOR;Or;Rotes (liste)\nAda;2;3;12;Bond")
    assert lines(empty_d10) == [
        ("Backgrounds", "Mentor", 3, "Porthos", True),
        ("Other", "Or", 12, "", False),
        ("Rotes", "Bond", None, "", False),
    ]
    _, second = empty_d10.entries.filter(kind="import").order_by("pk")
    undo(by_gm(empty_d10), second.key)
    assert (lines(empty_d10), empty_d10.headings.count()) == (before, 5)


def test_prose_adds_to_a_description_once_and_as_far_as_it_fits(empty_d10):
    def moved(motto):
        source = SheetFile(
            f"Nom;Force;Devise\nAda;2;{motto}".encode(), briefing=Briefing(moves={"Devise": "description"})
        )
        return import_sheets(by_gm(empty_d10), source)

    bring(empty_d10, "Nom;Force;Description\nAda;2;Grande")
    assert [len(moved(motto).overflow) for motto in ("Hop", "Hop", "x" * (limits.NOTES - 10))] == [0, 0, 1]
    assert named(empty_d10, "Ada").description == "Grande\nDevise: Hop"


def test_lines_cost_no_query_per_sheet_and_those_past_the_limits_are_listed(empty_d10):
    for gold in (5, 6):
        with CaptureQueriesContext(connection) as queries:
            bring(empty_d10, "Nom;PV;Or\n" + "".join(f"Garde {number};{gold};{gold}\n" for number in range(100)))
        assert len(queries) < 70
    cell = "\n".join(f"Objet n°{number}" for number in range(limits.LINES + 1))
    plan = bring(empty_d10, f'Nom;Force;Possessions\nGarde 1;2;"{cell}"')
    assert (len(plan.reading.unread), len(plan.overflow), len(sheets(empty_d10)[1].lines)) == (0, 2, limits.LINES)


@pytest.mark.parametrize("language", ["fr", "en"])
@pytest.mark.parametrize("form", ["csv", "forum"])
def test_lists_come_back_from_an_export(empty_d10, gm, form, language):
    def exported(campaign):
        cast = sheets(campaign)
        return cast_csv.write(cast, cast[0].catalog) if form == "csv" else forum.write(cast[0]).encode()

    bring(empty_d10, "Nom;Force\nAda;2")
    awkward = [("Force", 3, ""), ("Nom", None, "Eve"), ("Zone 51", None, ""), ("=A1", 0, "a, b; c\n\n- [b]d: 3\\")]
    awkward += [("- 1. <i>*x*", 999_999, "~~y~~ &amp;"), ("Couteau", None, ""), ("Couteau", None, ""), ("12", None, "")]
    with journal.unrecorded():
        own = [Heading.objects.create(campaign=empty_d10, name_fr=n, name_en=n, order=9) for n in ("Sphères", "A: (b)")]
        ada = named(empty_d10, "Ada")
        for heading in [*empty_d10.headings.filter(key__in=["identity", "belongings"]), *own]:
            for name, number, note in awkward:
                Line.objects.create(character=ada, heading=heading, name=name, number=number, note=note)
        Line.objects.create(character=ada, heading=own[1], name="Traîtresse", gm_only=True)
    other = found_campaign(gm, "Other", "d10")
    with translation.override(language):
        first = exported(empty_d10)
        assert import_sheets(by_gm(other), SheetFile(first)).reading.unread == ()
        assert exported(other) == first
        assert not plan_import(empty_d10, SheetFile(first)).updated
    assert lines(other) == [line for line in lines(empty_d10) if form == "csv" or not line[-1]]


def test_a_players_line_does_not_overwrite_its_namesake_for_the_gm(empty_d10):
    bring(empty_d10, "Name: Ada\nStrength 2\nBackgrounds\n- Mentor 2: a traitor")
    with journal.unrecorded():
        Line.objects.filter(name="Mentor").update(gm_only=True)
    bring(empty_d10, "Name: Ada\nStrength 2\nBackgrounds\n- Mentor 3: a friend")
    assert list(Line.objects.values_list("note", "gm_only")) == [("a traitor", True), ("a friend", False)]


def test_the_preview_words_a_gauge_once_and_tells_a_default_and_a_foreign_sheet(gm_client, empty_d10, empty_d20):
    def preview(campaign, text):
        page = gm_client.post(reverse("import_sheets", args=[campaign.key]), {"text": text, "side": "party"}).text
        return " ".join(re.sub(r"<[^>]*>", "", page).split())

    skills = "Brawl;Melee;Firearms;Drive;Occult;Law;Science;Computer;Enigmas;Politics;Cosmology;Meditation;Etiquette"
    text = f"Name;Paradox;{skills}\nAda;3/20{';2' * 13}"
    page = preview(empty_d10, text)
    assert ("Gauges · Paradox 3/20" in page, page.count("Paradox 3/20")) == (True, 1)
    assert ("10/10 by default" in page, "another action system" in page) == (True, False)
    assert "another action system" in preview(empty_d20, text)
    assert "by default" not in preview(empty_d10, "Name;Strength;Vitality\nAda;2;10")


@pytest.mark.parametrize("text", ["# The Archivist\nStrength 2", "Strength 2"])
def test_a_guessed_or_missing_name_gets_a_box(post, empty_d10, text):
    (box,) = re.findall(r'name="(fix-\w+)"', post(text=text).text)
    sent = {"text": text, box: "Ada"}
    assert post(**sent, **confirmed(post(**sent))).status_code == 302
    assert empty_d10.characters.get().name == "Ada"


@pytest.mark.parametrize(
    ("text", "read", "missed"),
    [("Name: Ada\nStrength 2, Wits 9", "Strength 2", "Wits 9"), ("Name,Strength,Wits\nAda,2,9", "2", "9")],
)
def test_the_source_shows_what_was_read_and_what_was_missed(post, text, read, missed):
    marks = re.findall(r'<mark class="(\w+)">([^<]*)', post(text=text).text)
    assert {("read", read), ("missed", missed)} < set(marks)


@pytest.mark.both_databases
def test_a_weapon_with_dice_joins_the_campaigns_unless_its_box_is_emptied(post, empty_d10):
    text, count = "Name: Ada\nWits 2\nWeapons: Rapier (1d6+2), Knife 1d4\nGear: Potion (2d4)", empty_d10.gear.count()
    page = post(text=text)
    rapier, _potion = re.findall(r'name="(fix-\w+)"', page.text)
    assert "Rapier: 1d6+2" in post(text=text, **{rapier: ""}).text
    assert post(text=text, **{rapier: "many"}).status_code == 422
    assert post(text=text, **confirmed(page)).status_code == 302
    assert {gear.name: gear.dice for gear, _ in sheets(empty_d10)[0].items} == {"Rapier": "1D6+2", "Knife": "1D10-1"}
    assert (lines(empty_d10), empty_d10.gear.count()) == ([("Belongings", "Potion", None, "2d4", False)], count + 1)
    assert "just as they are" in post(text=text).text
    undo(by_gm(empty_d10), empty_d10.entries.get().key)
    assert empty_d10.gear.count() == count
