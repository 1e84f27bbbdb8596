"""Money and things that are gained, lost and given."""

import pytest
from django.urls import reverse
from selectolax.lexbor import LexborHTMLParser

from tests.rolls.commands.box import preview, reading, run
from tests.rolls.play.script import key_of, refused
from tests.seated import Phone, amend
from tests.tables import by_gm, named, save_line


def owned(campaign, name):
    return {line.name: line.number for line in named(campaign, name).lines.filter(heading__key="belongings")}


def write(campaign, who, name, **more):
    values = {"heading_id": campaign.headings.get(key="belongings").pk, "name": name, **more}
    save_line(by_gm(campaign), key_of(campaign, who), values)


def readers(campaign, words):
    return [name for name in ("Bob", "Jeanne", None) if words in Phone(campaign, name).get("seat_journal").text]


def test_money_is_counted_on_one_line_however_it_is_written_and_only_its_owner_is_told(d10):
    run(d10, "bob écus +30", "bob +5 ECUS", "bob -1 écu", "bob écus -3", "bob gagne 10 écus", "bob paie 2 écus")
    write(d10, "Bob", "ecus", number=5)
    assert owned(d10, "Bob") == {"Écus": 44}
    assert readers(d10, "Écus") == ["Bob"]


def test_a_gift_is_one_entry_that_tells_no_total_and_one_undo_takes_it_back(d10, gm_client):
    run(d10, "bob +4321 écus", "donne bob boîte à clés")
    assert "Bob 4301, Jeanne 20" in preview(gm_client, d10, "bob donne 20 écus à jeanne").text.replace(",3", "3")
    run(d10, "bob donne boîte à clés à jeanne")
    gift = run(d10, "bob donne 20 écus à jeanne")
    assert (owned(d10, "Bob"), owned(d10, "Jeanne")) == ({"Écus": 4301}, {"Boîte à clés": None, "Écus": 20})
    assert {"Bob", "Jeanne"} <= set(readers(d10, "Écus"))
    assert "4301" not in str(gift.told)
    run(d10, "undo", "undo")
    assert (owned(d10, "Bob"), owned(d10, "Jeanne")) == ({"Écus": 4321, "Boîte à clés": None}, {})


def test_a_gift_shows_no_hidden_giver_no_note_of_an_npc_and_no_line_for_the_gm(d10):
    write(d10, "Sbire", "Ring", note="Cursed")
    write(d10, "Sbire", "Tracker", gm_only=True)
    amend(named(d10, "Sbire"), hidden=True)
    assert "Sbire" not in str(run(d10, "sbire gives ring to bob").told)
    run(d10, "sbire gives tracker > bob")
    assert owned(d10, "Bob") == {"Ring": None, "Tracker": None}
    assert [word for word in ("Ring", "Cursed", "Tracker") if word in Phone(d10, "Bob").everything()] == ["Ring"]
    assert named(d10, "Sbire").lines.get(name="Ring").note == "Cursed"
    assert run(d10, "!bob +3 pearls").is_secret


def test_what_several_lose_is_not_named_after_the_line_of_one(d10):
    write(d10, "Sbire", "Key of the crypt")
    write(d10, "Bob", "Key of the inn")
    assert "crypt" not in str(run(d10, "sbire,bob lose key").told)


def test_the_window_adds_and_gives(d10, gm_client):
    address = reverse("move_belongings", args=[d10.key, key_of(d10, "Bob")])
    gm_client.post(address, {"thing": "gold", "number": 9})
    gm_client.post(address, {"thing": "gold", "number": 4, "receiver": key_of(d10, "Jeanne")})
    assert (owned(d10, "Bob"), owned(d10, "Jeanne")) == ({"Gold": 5}, {"Gold": 4})


def test_wounds_gauges_and_rolls_keep_their_lines(d10):
    run(d10, "bob -4")
    meant = {
        "bob -2 + 1d6": "wound",
        "bob -1d6 x3": "wound",
        "bob +3": "heal",
        "bob dex +1": "roll",
        "bob 5d +1": "roll",
    }
    meant |= dict.fromkeys(("bob -1 willpower", "bob willpower -1", "bob +3 xp", "bob xp +3"), "gauge")
    meant |= dict.fromkeys(("bob gets 2 ale", 'bob gets 3 "xp"', "bob gets 3 magic arrows"), "belongings")
    meant |= dict.fromkeys(("bob +3 or", "bob +1 potion", "bob +2 flèches", "bob +9 credits"), "belongings")
    assert {line: reading(d10, line).verb for line in meant} == meant


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("bob -31 gold", "at 30, and cannot go under 0"),
        ("bob,jeanne -1 gold", "Jeanne has no “gold”"),
        ("bob +0 gold", "from 1 to"),
        ("bob gives 3 gold", "who gets it"),
        ("bob gives gold to bob", "to one other"),
        ("bob gets 3", "thing is missing"),
        ("bob gagne 3 xp", "no thing"),
        ("bob gains 3 hp", "no thing"),
        ("give bob 1 willpower", "no thing"),
        ("bob +3 hp", "makes no sense"),
        ("bob -2 bashnig", "Did you mean “bashing”"),
        ("bob dxe +1", "Did you mean “Dexterity”"),
    ],
)
def test_refusals(d10, line, cause):
    run(d10, "bob +30 gold")
    with refused(d10, cause):
        run(d10, line)


def gear(campaign, name):
    return {row.gear.name: row.readied for row in named(campaign, name).carried.all()}


def test_a_weapon_is_given_with_the_line_that_names_it(d20):
    write(d20, "Thorveld", "Sword")
    write(d20, "Thorveld", "Sword oil")
    run(d20, "thorveld gives sword to dalyrus")
    assert ("Long sword" in gear(d20, "Thorveld"), gear(d20, "Dalyrus")["Long sword"]) == (False, False)
    assert ["Sword" in owned(d20, name) for name in ("Thorveld", "Dalyrus")] == [False, True]
    assert "Sword oil" in owned(d20, "Thorveld")
    run(d20, "undo")
    assert gear(d20, "Thorveld")["Long sword"]


def test_all_of_a_heros_things_pass_in_one_line_and_those_for_the_gm_stay_so(d10):
    run(d10, "bob +30 coins", "bob gets key", "jeanne +2 coins", "bob draw hook 1d6", "bob -99")
    write(d10, "Bob", "Coin", number=3)
    write(d10, "Bob", "Tracker", gm_only=True)
    run(d10, "bob donne tout à jeanne")
    assert owned(d10, "Jeanne") == {"Coins": 35, "Key": None, "Tracker": None}
    assert (set(owned(d10, "Bob").values()), "Hook" in gear(d10, "Jeanne")) == ({0}, True)
    assert "Tracker" not in Phone(d10, "Jeanne").everything()
    with refused(d10, "Nothing is left"):
        run(d10, "bob gives all to jeanne")


def test_buying_and_selling_are_one_entry_each(d10, gm_client):
    run(d10, "bob +30 écus")
    shown = LexborHTMLParser(preview(gm_client, d10, "bob achète 2 corde pour puits pour 3 écus").text).text()
    assert "Corde pour puits +2 · Écus −3 · New total: Corde pour puits 2, Écus 27" in " ".join(shown.split())
    run(d10, "bob achète 2 corde pour puits pour 3 écus", "bob sells 1 corde for 20 écus")
    assert (owned(d10, "Bob"), readers(d10, "Corde")) == ({"Écus": 47, "Corde pour puits": 1}, ["Bob"])
    for line, why in {
        "bob buys horse for 48 écus": "cannot go under 0",
        "bob sells horse for 1 écu": "has no",
        "bob buys horse 3 écus": "End with the price",
        "bob buys 5 écus for 3 écus": "both the goods and the price",
        "bob sells all for 3 écus": "both the goods and the price",
    }.items():
        with refused(d10, why):
            run(d10, line)
    run(d10, "undo", "undo")
    assert owned(d10, "Bob") == {"Écus": 30}


def test_a_player_gives_from_a_line_that_they_may_count_to_a_hero_in_sight(d10):
    write(d10, "Bob", "Gold", number=900, gm_only=True)
    write(d10, "Bob", "Gold", number=30)
    write(d10, "Jeanne", "Gold", number=500, gm_only=True)
    write(d10, "Bob", "Allies", number=3, heading_id=d10.headings.get(key="backgrounds").pk)
    bob, jeanne, lines = Phone(d10, "Bob"), key_of(d10, "Jeanne"), named(d10, "Bob").lines
    secret, gold, allies = lines.order_by("pk").values_list("key", flat=True)
    offered = [jeanne in bob.client.get(bob.url("seat_count_line", key)).text for key in (gold, allies)]
    assert offered == [True, False]
    for _ in range(2):
        assert bob.post("seat_give", gold, receiver=jeanne, amount=20, token="once").status_code == 204
    for key, to, amount in [
        *((key, jeanne, 1) for key in (secret, allies)),
        *((gold, jeanne, amount) for amount in (11, -1, "")),
        *((gold, key_of(d10, name), 1) for name in ("Bob", "Sbire")),
    ]:
        assert bob.post("seat_give", key, receiver=to, amount=amount).status_code == 422
    assert list(lines.order_by("pk").values_list("number", flat=True)) == [900, 10, 3]
    assert set(named(d10, "Jeanne").lines.values_list("number", "gm_only")) == {(500, True), (20, False)}
    amend(d10.headings.get(key="belongings"), players_count=False)
    amend(named(d10, "Bob"), open_to_player=False)
    assert "closed this sheet" in bob.post("seat_give", gold, receiver=jeanne, amount=1).text


@pytest.mark.parametrize("line", ["bob sells gold for 2 gems to jeanne", "bob buys key from jeanne for 2 gold"])
def test_a_trading_partner_never_ends_up_in_a_things_name(d10, line):
    run(d10, "bob +30 gold")
    with refused(d10, "Between two characters"):
        run(d10, line)
    assert run(d10, 'bob buys "letter to jeanne" for 2 gold').for_gm.name == "Letter to jeanne"
