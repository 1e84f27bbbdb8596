import pytest
from django.urls import reverse

from campaign import journal
from campaign.journal.undo import undo
from campaign.models import Role, Scene
from campaign.sheets.services import set_archived
from rolls.cast import services as switches
from rolls.combat import prepared as prepared_fights
from rolls.combat import summary as fight_summary
from rolls.play.table import Table
from rolls.rules.plans import Recruit
from rolls.scenes import stage
from tests.campaign.forms import filled_in
from tests.rolls.play.script import key_of, refused, state_of
from tests.seated import Phone, amend
from tests.tables import by_gm, named

pytestmark = pytest.mark.both_databases


def fighters(campaign):
    now = Table(campaign).now
    return {now.actors[one.key].name: one.side for one in now.order.present}


def party(campaign):
    return [Recruit(one.key) for one in Table(campaign).party]


def prepare(campaign, name, *recruits):
    prepared_fights.prepare(by_gm(campaign), name, recruits)
    return next(fight for fight in prepared_fights.prepared(campaign) if fight.name == name)


def test_a_prepared_fight_takes_the_party_of_the_day_and_can_be_used_again(d20):
    dalyrus = key_of(d20, "Dalyrus")
    raid = prepare(d20, "Raid", *party(d20), Recruit(key_of(d20, "Pirate"), copies=2, side=2))
    switches.flip(by_gm(d20), [dalyrus], "in_scene", False)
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


def test_a_hero_fights_or_not_as_ticked(d20, gm_client):
    dalyrus, thorveld, pirate = (key_of(d20, name) for name in ("Dalyrus", "Thorveld", "Pirate"))
    switches.flip(by_gm(d20), [thorveld], "in_scene", False)
    ticked = [Recruit(thorveld), Recruit(pirate, copies=1)]
    duel = prepare(d20, "Duel", *ticked)
    # Saving it again on a day when the hero is away does not forget that he was left out.
    switches.flip(by_gm(d20), [dalyrus], "in_scene", False)
    prepared_fights.prepare(by_gm(d20), "Duel", ticked, duel.key)
    switches.flip(by_gm(d20), [dalyrus], "in_scene", True)
    assert prepared_fights.recruits_of(Table(d20), prepared_fights.find(d20, duel.key)) == ticked
    prepared_fights.start(by_gm(d20), duel.key)
    assert fighters(d20) == {"Thorveld": 0, "Pirate 1": 1}


@pytest.mark.parametrize("copies", [0, 2])
def test_playing_a_scene_hides_the_foes_that_its_fight_hides(d20, copies):
    captain, screen = named(d20, "Capitaine"), Phone(d20)
    amend(captain, in_scene=False, hidden=False)
    with journal.unrecorded():
        scene = Scene.objects.create(campaign=d20, title="The hold")
        Role.objects.create(scene=scene, character=captain)
    prepared_fights.prepare(by_gm(d20), "Ambush", [Recruit(captain.key, copies, hidden=True)], scene=scene.key)
    before = state_of(d20)
    assert stage.foresee(Table(d20), scene.key).hiding == (captain.who,)
    played = stage.play(by_gm(d20), scene.key)
    assert "Capitaine" not in screen.everything()
    undo(by_gm(d20), played.key)
    assert state_of(d20) == before


@pytest.mark.parametrize("route", ["start_fight", "prepare_fight"])
@pytest.mark.parametrize("hidden_when_drawn", [True, False])
def test_only_unticking_hidden_shows_a_foe(d20, gm_client, route, hidden_when_drawn):
    captain = named(d20, "Capitaine")
    amend(captain, hidden=hidden_when_drawn, in_scene=True)
    box = f'name="hidden-{captain.key}" checked'
    page = gm_client.get(reverse("roster", args=[d20.key])).text
    assert (box in page) == hidden_when_drawn
    sent = filled_in(page.replace(box, box.removesuffix(" checked"))) | {"fighters": captain.key, "name": "A"}
    amend(captain, hidden=True)
    assert gm_client.post(reverse(route, args=[d20.key]), sent).status_code == 204
    if route == "prepare_fight":
        assert named(d20, "Capitaine").hidden
        prepared_fights.start(by_gm(d20), prepared_fights.prepared(d20)[0].key)
    assert named(d20, "Capitaine").hidden != hidden_when_drawn
