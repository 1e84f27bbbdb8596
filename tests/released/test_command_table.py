"""Each line of the release's command table, in its English form and in its French one, on the demos.

A step is: the English line, the French one, and pieces of the entry that it writes, with `…` between them.
"""

import json

import pytest

from tests.released.games import command
from tests.released.pages import Visitor

D10 = [
    (
        "bob dex+ath @7 *3 +1 wp",
        "bob dex+ath @7 *3 +1 volonte",
        "Bob · Dexterity 4 + Athletics 2 + 1 = 7 dice, diff. 7, 3 successes needed…+ 1 (Willpower)",
    ),
    ("bob willpower", "bob volonte", "Bob · Willpower 5 = 5 dice, diff. 6"),
    ("5d @7", "5d @7", "Someone · 5 dice, diff. 7"),
    ("maelle magic @8", "maelle magie @8", "Maëlle · Magic · Arete 3 = 3 dice, diff. 8"),
    ("maelle magic > sbire 2d6 = 6 2 2 1 2", "maelle magie > sbire 2d6 = 6 2 2 1 2", "Sbire · 3 − armour 1 = 2 damage"),
    ("all per+alert", "tous per+vig", "Party roll · Perception + Alertness…Bob…Idriss…Jeanne…Maëlle"),
    ("bob,maelle dex+ath", "bob,maelle dex+ath", "Party roll · Dexterity + Athletics…Bob…Maëlle"),
    ("bob str @8 vs idriss sta +1", "bob force @8 contre idriss vigueur +1", "Opposed…3 dice, diff. 8…Stamina 4 + 1"),
    ("bob -2d6 = 1 3", "bob -2d6 = 1 3", "Damage 2D6…Bob · 4 damage (15 → 11)"),
    ("idriss -2d6 = 1 3", "idriss -2d6 = 1 3", "Idriss · 4 − armour 1 = 3 damage"),
    ("idriss -2", "idriss -2", "Idriss · 2 damage (12 → 10)"),
    ("all +3", "tous +3", "Bob · +3 HP (11 → 14)…Idriss · +3 HP (10 → 13)"),
    ("bob willpower -1", "bob volonte -1", "Bob · Willpower −1 (4 → 3)"),
    ("bob is dazed -1 2r", "bob est sonné -1 2r", "Bob · …−1 · 2 rounds"),
    ("bob not dazed", "bob sans sonné", "Bob · condition lifted"),
    ("2d6-1", "2d6-1", "2D6-1:"),
    ("note It rains", "note It rains", "It rains"),
    ("chapter The docks", "séance The docks", "The docks"),
    (
        "!bob dex+ath = 3 9 5 7 5 6 # drainpipe",
        "!bob dex+ath = 3 9 5 7 5 6 # drainpipe",
        "secret Bob…3 9 5 7 5 6 ⇒ 3 successes…typed “drainpipe”",
    ),
    ('"mere cot" per', '"mere cot" per', "Mère Cottivet · Perception 3"),
    ("bob draw bare", "bob degaine mains", "Bob changes weapon: Bare hands"),
    ("fight", "combat", "8 Vesper › 7 Idriss › 6 Bob › 5 Jeanne + Maëlle › 4 Sbire"),
    ("vesper show", "vesper montre", "Vesper · appears to the players"),
    ("vesper hide", "vesper cache", "Vesper · hides from the players"),
    ("next", "suivant", "Round 1, Idriss"),
    ("next", "suivant", "Round 1, Bob"),
    ("bob pass", "bob passe", "Bob passes"),
    ("undo", "annuler", "Undone: Bob passes"),
    ("bob brief", "bob bref", "Bob takes a brief action"),
    ("undo", "annuler", "Undone: Bob takes a brief action"),
    ("bob draw knife", "bob degaine couteau", "Bob changes weapon: Knife"),
    ("bob leave", "bob quitte", "Bob leaves the fight"),
    ("end", "fin", "The fight ends"),
]
D20 = [
    ("c14", "c14", "Someone · chances 14"),
    ("thorveld pow+phy @-4", "thorveld pui+phy @-4", "Power 9 + Physique 8 − 4 (difficulty) = chances 13"),
    ("thorveld pow+phy vs dalyrus", "thorveld pui+phy contre dalyrus", "Opposed…Dalyrus · Power 7 + Physique 4"),
    ("pirate -5", "pirate -5", "Pirate · 5 damage (8 → 3)"),
    ("undo", "annuler", "Undone: Pirate · 5 damage"),
    (
        "fight all,4x pirate",
        "combat tous,4x pirate",
        "14 Thorveld + Pirate 1 + Pirate 2 + Pirate 3 + Pirate 4 › 12 Dal",
    ),
    ("join 2x pirate", "renfort 2x pirate", "Pirate 5, Pirate 6 join the fight"),
    ("end", "fin", "The fight ends"),
    ("fight boarding", "combat boarding", "A fight begins · Boarding party…11 Capitaine"),
    ("end", "fin", "The fight ends"),
    ("fight thorveld,pirate", "combat thorveld,pirate", "14 Thorveld + Pirate"),
    ("thorveld > pirate = 3 1 1", "thorveld > pirate = 3 1 1", "attacks Pirate · hit…Long sword…(8 → 7)"),
    ("undo", "annuler", "Undone"),
    ("thorveld > pirate parry = 9 1", "thorveld > pirate parade = 9 1", "attacks Pirate · parried"),
    ("thorveld > pirate dodge = 9 1", "thorveld > pirate esquive = 9 1", "attacks Pirate · dodged"),
    ("thorveld > pirate with dagger = 3 2", "thorveld > pirate avec dague = 3 2", "Dagger 1D6…(8 → 6)"),
    ("pirate brief", "pirate bref", "Pirate takes a brief action"),
    ("pirate brief", "pirate bref", "Pirate takes a brief action"),
    ("thorveld > pirate parry overrule = 9 1", "thorveld > pirate parade outre = 9 1", "parried…rules do not allow"),
    ("thorveld > pirate ko = 3 6 6", "thorveld > pirate assomme = 3 6 6", "knock-out blow…knocked out"),
]


@pytest.fixture
def demos(gm, gm_client):
    cookies = {name: cookie.value for name, cookie in gm_client.cookies.items()}
    paths = json.loads(command("demo", "--owner", gm.username, "--json"))
    return {system: (Visitor(demo["screen"], cookies), demo["invites"]) for system, demo in paths.items()}


@pytest.mark.parametrize("form", [0, 1], ids=["English", "French"])
def test_each_line_keeps_its_meaning(demos, form):
    for system, steps in (("d10", D10), ("d20", D20)):
        gm, _ = demos[system]
        gm.type(*(step[form] for step in steps))
        for (*lines, pieces), (text, *_) in zip(steps, reversed(gm.reading()), strict=True):
            told = " ".join(text.split())
            assert all(piece in told for piece in pieces.split("…")), f"{lines[form]}: {told}"


@pytest.mark.parametrize("line", ["thorveld pow+phy ask", "thorveld pui+phy demande"])
def test_a_roll_is_handed_to_its_player(demos, line):
    gm, invitations = demos["d20"]
    phone = gm.seat(invitations["Thorveld"])
    gm.type(line)
    phone.press(phone.open().css_first("[data-request] [type=submit]"), typed="4")
    assert "Thorveld · Power 9 + Physique 8 = chances 17 4 ⇒" in gm.latest()
