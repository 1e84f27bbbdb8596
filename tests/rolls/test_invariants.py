"""No write leaves a state that the rules forbid, and a campaign that is already in one stays usable."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from campaign import journal, limits
from campaign.catalog.services import save_gear, save_trait
from campaign.journal.invariants import Writes, problems_of, to_mend
from campaign.journal.undo import Blocked, blockers_of, undo
from campaign.models import Trait
from campaign.refusal import Invalid, Refusal
from campaign.sheet_files.importing.plans import SheetFile
from campaign.sheet_files.importing.services import import_sheets
from campaign.sheets.services import create_sheet, edit_sheet, set_archived
from rolls.combat import prepared as prepared_fights
from rolls.combat.services import Recruit
from rolls.house_rules.services import change_settings
from tests.campaign.journal.edits import everything
from tests.campaign.sheets.test_edits import stored
from tests.rolls.commands.box import run
from tests.tables import by_gm, named


@pytest.fixture
def author(empty_d10):
    gm = by_gm(empty_d10)
    create_sheet(gm, {"name": "Bob", "gear.knife": "carried", "gear.sword": "readied", "gear.club": "carried"})
    create_sheet(gm, {"name": "Orc", "is_player": False})
    return gm


def sheet(name, changes):
    return lambda gm: edit_sheet(gm, named(gm.campaign, name).key, changes)


def new_sheet(name):
    return lambda gm: create_sheet(gm, {"name": name})


def archive(name):
    return lambda gm: set_archived(gm, named(gm.campaign, name).key, True)


def trait(key, **changes):
    return lambda gm: save_trait(gm, key, changes)


def gear(key, **changes):
    return lambda gm: save_gear(gm, key, changes)


def initiative(key):
    return lambda gm: change_settings(gm, {"initiative_second": key})


def typed(*lines):
    return lambda gm: run(gm.campaign, *lines)


def prepare(gm):
    prepared_fights.prepare(gm, "Ambush", [Recruit(named(gm.campaign, "Orc").key)])


def discard(gm):
    prepared_fights.discard(gm, prepared_fights.prepared(gm.campaign)[0].key)


def entries_of(gm, *edits):
    entries = []
    for edit in edits:
        edit(gm)
        entries.append(gm.campaign.entries.latest("pk"))
    return entries


# Undoing the last edit but one, alone, would break a rule.
STORIES = {
    "over the maximum": [trait("strength", maximum=8), sheet("Bob", {"value.strength": 7})],
    "under the minimum": [trait("strength", minimum=0, start=1), sheet("Bob", {"value.strength": 0})],
    "back over the maximum": [sheet("Bob", {"value.art": 5}), sheet("Bob", {"value.art": 2}), trait("art", maximum=3)],
    "two weapons": [typed("bob draw bare"), sheet("Bob", {"gear.club": "readied"})],
    "archived": [archive("Bob"), new_sheet("bob")],
    "renamed": [sheet("Bob", {"name": "Robert"}), new_sheet("Bob")],
    "retired trait": [trait("drive", retired=True), trait(None, name="Conduite", kind="skill")],
    "renamed item": [gear("knife", name="Dirk"), gear("club", name="Couteau")],
    "weapon's skill": [gear("knife", skill="art"), gear("knife", skill="melee"), trait("art", retired=True)],
    "restored skill": [trait("art", retired=True), trait("art", retired=False), gear("knife", skill="art")],
    "retired weapon": [gear("knife", skill="art"), gear("knife", retired=True), trait("art", retired=True)],
    "initiative": [initiative("perception"), initiative("wits"), trait("perception", retired=True)],
    "conditions": [typed("bob is dazed -1"), typed("bob not dazed"), typed("bob is blessed +1")],
    "prepared fights": [prepare, discard, prepare],
    "characters": [typed("fight bob, orc, 2x orc"), typed("end"), new_sheet("Ann")],
}


@pytest.mark.both_databases
@pytest.mark.parametrize("story", STORIES)
def test_an_undo_that_would_break_a_rule_is_offered_with_its_cause(author, monkeypatch, story):
    for name, limit in {"CONDITIONS": 1, "PREPARED_FIGHTS": 1, "CHARACTERS": 4}.items():
        monkeypatch.setattr(limits, name, limit)
    *_, entry, cause = entries_of(author, *STORIES[story])
    sheet("Orc", {"description": "Nothing to do with it"})(author)
    assert blockers_of(entry) == []
    before = everything()
    with pytest.raises(Blocked) as blocked:
        undo(author, entry.key)
    assert (blocked.value.blockers, everything()) == ([cause], before)
    undo(author, entry.key, frozenset({cause.key}))
    assert problems_of(author.campaign) == []
    assert named(author.campaign, "Orc").description


def test_the_offer_names_the_rule(author, gm_client):
    raised, given = entries_of(author, *STORIES["over the maximum"])
    url = reverse("undo", args=[author.campaign.key, raised.key])
    assert "alone would break a rule. Bob: Strength goes from 1 to 5." in gm_client.post(url).text
    assert gm_client.post(url, {"along_with": given.key}).status_code == 204
    assert stored(author.campaign)["value.strength"] == 1


def test_an_undo_with_no_entry_to_blame_names_what_is_in_the_way(author):
    raised, _, lowered = entries_of(author, *STORIES["over the maximum"], sheet("Bob", {"value.strength": 4}))
    undo(author, raised.key)
    with pytest.raises(Refusal, match=r"break a rule\. Bob: Strength goes from 1 to 5\. Change that first"):
        undo(author, lowered.key)
    assert stored(author.campaign)["value.strength"] == 4


def test_a_minimum_is_not_raised_over_a_sheet_left_at_the_default(author):
    with pytest.raises(Invalid, match=r"(Bob|Orc) has 0 in this trait") as refusal:
        save_trait(author, "art", {"minimum": 1})
    assert list(refusal.value.problems) == ["minimum"]
    typed("fight bob, 1x orc", "end")(author)
    entries_of(author, sheet("Bob", {"value.art": 2}), sheet("Orc", {"value.art": 1}), trait("art", minimum=1))
    assert stored(author.campaign)["value.art"] == 2


def test_undoing_a_change_of_default_changes_no_sheet(author):
    raised, lowered, _ = entries_of(author, trait("art", start=2), trait("strength", minimum=0), new_sheet("Ann"))
    undo(author, raised.key)
    assert [stored(author.campaign, name)["value.art"] for name in ("Bob", "Ann")] == [0, 2]
    assert stored(author.campaign, "Ann")["value.strength"] == 0
    with pytest.raises(Refusal, match="Ann: Strength goes from 1 to 5"):
        undo(author, lowered.key)


def test_two_weapons_in_hand_are_mended_by_drawing_one(author):
    with journal.unrecorded():
        named(author.campaign, "Bob").carried.update(readied=True)
    assert [problem.sentence for problem in to_mend(author.campaign)] == ["Bob: Only one weapon can be in hand."]
    entries_of(author, typed("fight bob, 1x bob", "end", "bob > orc"), sheet("Bob", {"gear.leather-jacket": "readied"}))
    run(author.campaign, "bob draw bare")
    assert to_mend(author.campaign) == []


def test_a_weapon_is_not_restored_with_a_retired_skill(author):
    entries_of(author, *STORIES["retired weapon"])
    with pytest.raises(Invalid, match="Art is retired"):
        save_gear(author, "knife", {"retired": False})


def test_a_foe_whose_name_a_player_took_still_fights_and_shows_itself(author):
    entries_of(author, sheet("Orc", {"hidden": True}), sheet("Bob", {"open_to_player": True}), typed("fight bob,orc"))
    orc, bob = (named(author.campaign, name).key for name in ("Orc", "Bob"))
    with pytest.raises(Invalid, match="already in use"):
        edit_sheet(author, bob, {"name": "Orc"})
    edit_sheet(author, bob, {"name": "Orc"}, for_player=True)
    assert not edit_sheet(author, orc, {"hidden": False}).hidden
    edit_sheet(author, bob, {"description": "Green"}, for_player=True)
    assert run(author.campaign, "next", "end", "undo").kind == "undo"
    assert [problem.sentence for problem in to_mend(author.campaign)] == ["Orc: The name “Orc” is already in use."]


def test_a_broken_sheet_is_played_copied_and_mended(author):
    entries_of(author, trait("strength", maximum=8), sheet("Orc", {"value.strength": 7}))
    with journal.unrecorded():
        Trait.objects.filter(key="strength").update(maximum=5)
    run(author.campaign, "fight bob, orc, 2x orc", "next", "end", "undo", "end")
    entries_of(author, sheet("Orc", {"value.art": 1, "name": "Ogre"}), trait("strength", name="Might"))
    with pytest.raises(Invalid, match="goes from 1 to 5"):
        sheet("Ogre", {"value.strength": 6})(author)
    assert [problem.sentence for problem in to_mend(author.campaign)] == ["Ogre: Might goes from 1 to 5."]
    sheet("Ogre", {"value.strength": 5})(author)
    assert to_mend(author.campaign) == []


@pytest.fixture
def checks(monkeypatch):
    """The number of queries that each check makes."""
    counts, check = [], Writes.check

    def counted(writes, **options):
        with CaptureQueriesContext(connection) as queries:
            check(writes, **options)
        counts.append(len(queries))

    monkeypatch.setattr(Writes, "check", counted)
    return counts


def test_rolls_wounds_and_turns_cost_no_query(author, checks):
    run(author.campaign, "fight", "bob is dazed -1 2r")
    checks.clear()
    run(author.campaign, "bob dex", "bob -3", "bob +1", "bob > orc", *["next"] * 4)
    assert checks == [0] * 8
    assert not named(author.campaign, "Bob").conditions.exists()


def test_an_import_and_its_undo_cost_no_query_for_each_sheet(author, checks):
    def cost(sheets):
        checks.clear()
        for value in (2, 3):
            rows = "".join(f"\nFoe {number};{value};Couteau (en main)" for number in range(sheets))
            import_sheets(author, SheetFile(f"Nom;Force;Équipement{rows}".encode()))
        run(author.campaign, "undo", "undo")
        return sum(checks)

    assert cost(3) == cost(510) < 15
