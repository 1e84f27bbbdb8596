"""The GM screen's routes: what they do with good data, and that they name the cause of bad data."""

import pytest
from django.urls import reverse

from rolls.combat import services as fights
from rolls.play.table import Table
from tests.rolls.play.script import key_of, state_of
from tests.tables import by_gm, named

pytestmark = pytest.mark.both_databases

HUGE = "9" * 30
OF_A_CHARACTER = ("vitality", "gauge", "switch", "condition", "turn", "leave_fight")
LIFT = {"who": "Thorveld", "trait_0": "power"}
BLOW = {"mode": "attack", "who": "Thorveld", "target": "Pirate"}
SPELL = {"mode": "magic", "who": "Dalyrus", "targets": "Pirate"}
BAD = [
    ("vitality", {}, "required"),
    ("vitality", {"amount": "lots"}, "lots"),
    ("vitality", {"amount": "-3", "heals": "on"}, "negative"),
    ("vitality", {"amount": "999999D6"}, "50"),
    ("vitality", {"amount": "1D6", "typed": "7"}, "no face 7"),
    ("vitality", {"amount": "3", "reason": "a\0b"}, "Null"),
    ("gauge", {"gauge": "power", "points": 1}, "not a gauge"),
    ("gauge", {"gauge": "luck", "points": 1}, "not in this campaign"),
    ("gauge", {"gauge": "experience", "points": HUGE}, "99"),
    ("switch", {"switch": "archived"}, "valid choice"),
    ("switch", {"switch": "hidden", "on": "on"}, "cannot be hidden"),
    ("condition", {"name": " "}, "required"),
    ("condition", {"name": "Dazed", "modifier": HUGE}, "20"),
    ("condition", {"name": "Dazed", "rounds": 0}, "99"),
    ("condition", {"name": "Dazed", "lift": "on"}, "no condition"),
    ("turn", {"deed": "dance"}, "valid choice"),
    ("turn", {"deed": "draw"}, "does not carry"),
    ("start_fight", {"everyone": "on"}, "already running"),
    ("join_fight", {}, "at least one"),
    ("join_fight", {"fighters": "nobody"}, "no longer"),
    ("join_fight", {"fighters": "a b"}, "slug"),
    ("join_fight", {"fighters": "x", "copies-x": HUGE}, "50"),
    ("join_fight", {"fighters": "x", "copies-x": -1}, "Copies"),
    ("join_fight", {"fighters": "x", "side-x": -1}, "8"),
    ("next", {"beat": "soon"}, "moved on"),
    ("roll", {}, "choose a character"),
    ("roll", {"mode": "dance"}, "valid choice"),
    ("roll", {"who": "all"}, "from 1 to 50"),
    ("roll", {"who": "improvised", "bare": HUGE}, "99"),
    ("roll", LIFT | {"difficulty": HUGE}, "20"),
    ("roll", LIFT | {"typed": "²"}, "not the face"),
    ("roll", LIFT | {"willpower": "on"}, "has a margin"),
    ("roll", LIFT | {"mode": "opposed"}, "opponent"),
    ("roll", BLOW | {"target": ""}, "target"),
    ("roll", BLOW | {"target": "Thorveld"}, "itself"),
    ("roll", BLOW | {"weapon": "spoon"}, "does not carry"),
    ("roll", BLOW | {"defence": "other", "parry_traits": "luck"}, "not in this campaign"),
    ("roll", SPELL, "both dice and a target"),
    ("roll", SPELL | {"damage": "1D6", "needed": HUGE}, "50"),
]


@pytest.fixture
def post(gm_client, d20):
    keys = dict(d20.characters.values_list("name", "key"))

    def send(route, data=(), key=keys["Thorveld"]):
        url = reverse(route, args=[d20.key, key] if route in OF_A_CHARACTER else [d20.key])
        return gm_client.post(url, {name: keys.get(value, value) for name, value in dict(data).items()})

    return send


def test_bad_data_is_refused_with_its_cause(post, d20):
    fights.start(by_gm(d20), fights.everyone_in_scene(Table(d20)))
    before = state_of(d20)
    answers = [(route, data, cause, post(route, data)) for route, data, cause in BAD]
    assert [(*case, got.text) for *case, got in answers if got.status_code != 422 or case[-1] not in got.text] == []
    assert (state_of(d20), d20.entries.count()) == (before, 1)


def test_what_needs_a_fight_says_so(post):
    for route in ("next", "end_fight", "join_fight", "leave_fight", "turn"):
        answer = post(route, {"deed": "pass"})
        assert (answer.status_code, "No fight is running" in answer.text) == (422, True), route


def test_a_character_who_is_gone_is_named_as_the_cause(post):
    post("start_fight", {"everyone": "on"})
    data = {"amount": 1, "gauge": "experience", "points": 1, "switch": "hidden", "name": "Dazed", "deed": "brief"}
    for route in OF_A_CHARACTER:
        answer = post(route, data, key="gone")
        assert (answer.status_code, "no longer in the campaign" in answer.text) == (422, True), route


def test_a_whole_fight_where_each_click_is_sent_twice(post, gm_client, d20):
    clicks = [
        ("start_fight", {"everyone": "on"}),
        ("roll", BLOW | {"typed": "3 2 4"}),
        ("vitality", {"amount": 3}),
        ("condition", {"name": "Dazed", "rounds": 2}),
        ("next", {}),
        ("turn", {"deed": "draw", "weapon": "dagger"}),
        ("leave_fight", {}),
        ("join_fight", {"fighters": "Thorveld"}),
        ("end_fight", {}),
    ]
    pages = [reverse(name, args=[d20.key]) for name in ("screen", "roster")]
    pages.append(reverse("controls", args=[d20.key, key_of(d20, "Thorveld")]))
    for number, (route, data) in enumerate(clicks):
        assert [post(route, data | {"token": f"click{number}"}).status_code for _ in range(2)] == [204, 204], route
        assert [gm_client.get(page).status_code for page in pages] == [200, 200, 200], route
    assert (named(d20, "Pirate").vitality, named(d20, "Thorveld").vitality) == (3, 11)
    assert d20.entries.count() == len(clicks)
