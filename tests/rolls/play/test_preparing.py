import pytest

from campaign.journal.undo import undo
from campaign.sheets.edits import set_archived
from rolls.play import switches
from rolls.play.combat import fight_summary, prepared_fights
from rolls.play.table import Table
from rolls.rules.plans import Recruit
from tests.rolls.play.script import key_of, refused, state_of
from tests.tables import by_gm

pytestmark = pytest.mark.both_databases


def fighters(campaign):
    now = Table(campaign).now
    return {now.actors[one.key].name: one.side for one in now.order.present}


def prepare(campaign, name, *recruits):
    prepared_fights.prepare(by_gm(campaign), name, recruits)
    return next(fight for fight in prepared_fights.prepared(campaign) if fight.name == name)


def test_a_prepared_fight_takes_the_party_of_the_day_and_can_be_used_again(d20):
    dalyrus = key_of(d20, "Dalyrus")
    raid = prepare(d20, "Raid", Recruit(dalyrus), Recruit(key_of(d20, "Pirate"), copies=2, side=2))
    switches.flip(by_gm(d20), dalyrus, "in_scene", False)
    for _ in range(2):
        prepared_fights.start(by_gm(d20), raid.key)
        assert fighters(d20) == {"Thorveld": 0, "Pirate 1": 2, "Pirate 2": 2}
        fight_summary.end(by_gm(d20))
        assert [one.name for one in Table(d20).cast] == ["Dalyrus", "Thorveld", "Capitaine", "Pirate"]


def test_an_archived_foe_stays_away(d20):
    set_archived(by_gm(d20), key_of(d20, "Pirate"), True)
    prepared_fights.start(by_gm(d20), prepared_fights.prepared(d20)[0].key)
    assert fighters(d20) == {"Dalyrus": 0, "Thorveld": 0, "Capitaine": 1}


def test_starting_and_removing_are_undone_whole(d20):
    before = state_of(d20)
    key = prepared_fights.prepared(d20)[0].key
    for entry in reversed([prepared_fights.start(by_gm(d20), key), prepared_fights.discard(by_gm(d20), key)]):
        undo(by_gm(d20), entry.key)
    assert state_of(d20) == before


def test_it_needs_a_name_a_foe_and_room(d20):
    pirate = key_of(d20, "Pirate")
    with refused(d20, "a name"):
        prepare(d20, "", Recruit(pirate))
    with refused(d20, "at least one"):
        prepare(d20, "Nobody", Recruit(key_of(d20, "Thorveld")))
    with refused(d20, "50 fighters"):
        prepare(d20, "Horde", Recruit(pirate, copies=51))
