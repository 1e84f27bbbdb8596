import pytest

from campaign.sheets.services import create_sheet
from rolls.models import Request
from rolls.play.table import Table
from tests.rolls.commands.box import run, sides
from tests.rolls.play.script import refused
from tests.tables import by_gm, named

CLIMB = ("Bob", "dexterity+athletics", 6, 6)


def test_rolls_of_a_d10_campaign(d10):
    for line, expected in {
        "bob dex+ath": [CLIMB],
        "B DEXTÉRITÉ + athletics": [CLIMB],
        "bob dexterite+ath @7 *3 +1": [("Bob", "dexterity+athletics", 7, 7)],
        "bob dex+ath-2": [("Bob", "dexterity+athletics", 4, 6)],
        "bob for+bag": [("Bob", "strength+brawl", 6, 6)],
        "bob per+vig": [("Bob", "perception+alertness", 5, 6)],
        "bob vig+ath": [("Bob", "stamina+athletics", 5, 6)],
        "bob dex+armes à feu": [("Bob", "dexterity+firearms", 4, 6)],
        "bob volonte": [("Bob", "willpower", 5, 6)],
        "5d @7": [("", "", 5, 7)],
        "maelle magic @8": [("Maëlle", "", 3, 8)],
        "maelle magie": [("Maëlle", "", 3, 6)],
        "bob,maelle dex+ath": [CLIMB, ("Maëlle", "dexterity+athletics", 2, 6)],
        '"mere cot" cha': [("Mère Cottivet", "charisma", 4, 6)],
        "mère cottivet cha": [("Mère Cottivet", "charisma", 4, 6)],
        "bob dex+ath +1 vs sbire per+alert @7 vs 4d": [
            ("Bob", "dexterity+athletics", 7, 6),
            ("Sbire", "perception+alertness", 3, 7),
            ("", "", 4, 6),
        ],
    }.items():
        assert sides(d10, line) == expected, line
    for word in ("all", "tous"):
        assert [side[0] for side in sides(d10, f"{word} per+alert")] == ["Bob", "Idriss", "Jeanne", "Maëlle"]


def test_rolls_of_a_d20_campaign(d20):
    assert sides(d20, "c14") == [("", "", 14, 0)]
    assert sides(d20, "thorveld hab+phy+epe @-4 +1") == [("Thorveld", "finesse+physique+sword", 13, -4)]
    entry = run(d20, "thorveld pui+phy vs dalyrus = 10 / 6 # arm-wrestling")
    assert [(side["who"]["name"], side["score"]) for side in entry.facts["sides"]] == [("Thorveld", 7), ("Dalyrus", 5)]
    assert (entry.facts["leaders"], entry.for_gm.reason) == (1, "arm-wrestling")


def test_a_party_roll_is_one_entry_ranked_by_result(d10):
    entry = run(d10, "!bob,maelle dex+ath = 2 2 2 2 2 7 / 8 9")
    assert [(side["who"]["name"], side["score"]) for side in entry.facts["sides"]] == [("Maëlle", 2), ("Bob", 1)]
    assert entry.is_secret
    assert d10.entries.count() == 1


def test_wounds_gauges_and_conditions(d10):
    run(d10, "bob,idriss -2d6 = 3 4", "idriss -5", "all +3", "bob volonte -1", "bob is out of breath -1 2r")
    assert [named(d10, name).vitality for name in ("Bob", "Idriss", "Jeanne")] == [11, 7, 14]
    assert named(d10, "Bob").ratings.get(trait__key="willpower").current == 4
    assert list(named(d10, "Bob").conditions.values_list("name", "modifier", "rounds")) == [("Out of breath", -1, 2)]
    assert run(d10, "bob dex+ath wp = 2 2 2 2 1").for_gm.verdict[1] == 1
    run(d10, "bob sans OUT OF BREATH", "jeanne -99", "all +1")
    assert not named(d10, "Bob").conditions.exists()
    assert named(d10, "Jeanne").vitality == 0


def test_a_whole_fight(d20):
    run(d20, "fight", "thorveld > pirate = 5 5 4", "pirate > thorveld = 20 6")
    assert (named(d20, "Pirate").vitality, named(d20, "Thorveld").vitality) == (0, 14)
    run(d20, "join 2x pirate", "dalyrus magic > pirate2,capitaine 1d6 = 7 8 / 5", "capitaine pass")
    assert (named(d20, "Pirate 2").vitality, named(d20, "Capitaine").vitality) == (3, 9)
    parried = run(d20, "thorveld > capitaine parade = 15 / 1 / 6 6")
    assert (parried.for_gm.strikes[0].parried, parried.for_gm.overruled) == (True, ())
    run(d20, "pirate 1 brief # dives", "pirate2 leave", "dalyrus draw arc", "undo", "suivant")
    assert Table(d20).sheet(named(d20, "Dalyrus").key).weapon.key == "dagger"
    assert Table(d20).now.order.round == 3
    assert run(d20, "thorveld > pirate1 ko with bare = 1 6").for_gm.strikes[0].weapon.en == "Bare hands"
    assert run(d20, "end").facts["rounds"] == 3
    assert run(d20, "combat boarding").facts["name"] == "Boarding party"


def test_fighters_come_first_then_the_exact_name(d20):
    create_sheet(by_gm(d20), {"name": "Thor"})
    assert sides(d20, "thor pow")[0][0] == "Thor"
    run(d20, "fight thorveld,pirate")
    assert sides(d20, "thor pow")[0][0] == "Thorveld"


def test_notes_chapters_free_rolls_and_handing_over(d20):
    assert run(d20, "note Rain = mud # wet").facts["text"] == "Rain = mud # wet"
    assert run(d20, "séance Le port").kind == "chapter"
    assert run(d20, "2D6 − 1 = 5 4").facts["throw"]["total"] == 8
    run(d20, "thorveld pow+phy ask")
    assert Request.objects.get(status="handed").players == named(d20, "Thorveld").key


def test_what_is_unclear_or_wrong_is_refused_with_its_cause(d10):
    for line, cause in {
        "m dex": "could be: Maëlle, Mère Cottivet",
        "bob dex+in": "could be: .*Intimidation.*Investigation",
        "zoe dex": "No character's name starts with “zoe”",
        "bob dex+zzz": "No trait's name starts with “zzz”",
        "bob": "A trait is missing",
        "bob dex+entropy": "sphere",
        "bob magic": "no Arete",
        "bob dex @4": "from 5 to 9",
        "bob dex @7 @8": "“@” makes no sense",
        "bob dex oops": "“oops” makes no sense",
        "bob dex =": "not the face of a die",
        "bob dex = 1 2 3": "die 4",
        "c14": "5d",
        "999999D6": "50 dice",
        "next": "No fight",
        "!bob dex ask": "house rules|secret",
        "fight = 3": "no dice",
        "undo": "nothing to undo",
        "x" * 501: "500 characters",
    }.items():
        with refused(d10, cause):
            run(d10, line)


@pytest.mark.parametrize(
    ("typed", "completed"),
    [("ma", "Maëlle"), ("bob dex+at", "bob dex+Athletics"), ("!bob > me", '!bob > "Mère Cottivet"')],
)
def test_the_name_being_typed_is_completed(d10, gm_client, typed, completed):
    response = gm_client.get(f"{d10.get_absolute_url()}command/preview/", {"command": typed})
    assert response.context["completions"][0][1] == completed


def test_a_line_sent_twice_acts_once(d10, gm_client):
    for line in ("bob -3", "undo", "fight", "end"):
        for _ in range(2):
            sent = gm_client.post(f"{d10.get_absolute_url()}command/", {"command": line, "token": line})
            assert sent.status_code == 204
    assert d10.entries.count() == 4
