"""Lines as dice bots taught them."""

from django.utils.html import strip_tags

from campaign.sheets.services import create_sheet
from rolls.house_rules.services import change_settings
from tests.rolls.commands.box import preview, reading, run, sides
from tests.rolls.play.script import Scene, refused, roll_again
from tests.tables import by_gm, named

AS_MAIDEN = ("4d10 t7 f1", "4d10t7f1", "4d10 f1 ie10 t7", "4wod7", "/r 4WoD7")


def test_sums(d10):
    create_sheet(by_gm(d10), {"name": "Rolland"})
    for line, expected in {
        **dict.fromkeys(("/r 2d8", "r 2d8", "/roll 2d8", "/2d8"), ("2D8", "", False)),
        **dict.fromkeys(("!roll 2d8", "!/r 2d8", "/!2d8"), ("2D8", "", True)),
        **dict.fromkeys(("2d4x5", "2D4 X5", "2d4 x 5", "2d4*5", "2d4×5"), ("2D4×5", "", False)),
        **dict.fromkeys(("1d6 + -1", "1d6+-1", "1d6 - +1"), ("1D6-1", "", False)),
        "1d6 - -1d4": ("1D6+1D4", "", False),
        "d%": ("1D100", "", False),
        "6d10": ("6D10", "", False),
        "3d10x10+5": ("3D10×10+5", "", False),
        "1d8 falling tiles": ("1D8", "falling tiles", False),
        "1d8+1 l’arc-en-ciel, 2 fois = 3": ("1D8+1", "l’arc-en-ciel, 2 fois", False),
        "2d6 magic door #3": ("2D6", "magic door #3", False),
    }.items():
        entry = run(d10, line)
        assert (entry.facts["throw"]["notation"], entry.for_gm.reason, entry.is_secret) == expected, line
    assert [one.name for one in reading(d10, "r -2d8").about["people"]] == ["Rolland"]
    assert run(d10, "/note Rain").facts["text"] == "Rain"


def test_pools(d10, d20):
    for line in ("4d10 @7", "4d10>=7", "4d10 ≥ 7", "4d10 t7", "4d10t7", "/r 4D10 diff 7", "3d10+1 *2 @7", *AS_MAIDEN):
        for campaign in (d10, d20):
            assert sides(campaign, line) == [("", "", 4, 7)], line
    assert sides(d10, "5d10 vs 4d10") == [("", "", 5, 6), ("", "", 4, 6)]
    assert [side[3] for side in sides(d10, "/r bob dex >=8 vs sbire t7")] == [8, 7]
    assert run(d20, "2d10>=7 = 7 8").for_gm.verdict[1] == 2


def test_a_sum_of_d10s_offers_the_pool_where_actions_are_pools(d10, d20, gm_client):
    [(_, pool)] = preview(gm_client, d10, "!2d10 the wall = 7 2").context["completions"]
    entry = run(d10, pool)
    assert (entry.for_gm.verdict[1], entry.for_gm.reason, entry.is_secret) == (1, "the wall", True)
    assert not preview(gm_client, d20, "6d10").context["completions"]


def test_an_option_never_passes_for_a_reason(d10):
    for line in ("4d6 kh3", "1d20 adv", "2d6!", "6d10 wp", "6d10 magei", "2d6 secrte", "1d8 tiles-2", "2d6 vs 1d8"):
        with refused(d10, "put # before it"):
            run(d10, line)
    for line, cause in {
        "3d6 @4": "pool of D10s",
        "6d10>6": "pool of D10s",
        "6d10*3": "unclear",
        "maelle magic > sbire 2d6 *2": "unclear",
        "2d6+1x5": "follows the only dice",
    }.items():
        with refused(d10, cause):
            run(d10, line)


def test_a_multiplier_shows_in_the_journal_rolls_again_and_wounds(d10, gm_client):
    entry = run(d10, "2d4x5+1 = 3 4")
    journal = " ".join(strip_tags(gm_client.get(d10.get_absolute_url()).text).split())
    assert "2D4×5+1: (3 + 4) × 5 + 1 = 36" in journal
    again = roll_again(d10, entry.key).facts["throw"]
    assert again["total"] == 5 * sum(die["face"] for die in again["dice"]) + 1
    run(d10, "bob -1d4x3 = 2")
    assert named(d10, "Bob").vitality == 9


def test_an_option_that_the_dice_would_not_follow_is_refused(d10):
    for line in ("2d20kh1", "/r 4d6dl1+2", "d20kl", "3d6e6"):
        with refused(d10, "is not dice notation"):
            run(d10, line)
    assert run(d10, "4d10 t8 f1 = 8 9 1 2").for_gm.verdict[1] == 1
    change_settings(by_gm(d10), {"ones": "off", "tens": "once"})
    for line in ("4d10 t8 f1", "4d10 t8 ie10"):
        with refused(d10, "house rules"):
            run(d10, line)


def test_a_name_wins_over_a_bot_s_word(d10):
    for name in ("4wod8", "D2R2"):
        create_sheet(by_gm(d10), {"name": name})
        assert sides(d10, f"{name} dex")[0][0] == name


def test_a_first_word_and_a_number_or_a_weapon_s_last_word_are_enough(d20):
    create_sheet(by_gm(d20), {"name": "Canut thug", "is_player": False})
    run(d20, "fight all, 12x canut")
    assert [one.name for one in reading(d20, "canut1 -1").about["people"]] == ["Canut thug 1"]
    assert [side[0] for side in sides(d20, "canut1-2 finesse")] == ["Canut thug 1", "Canut thug 2"]
    scene = Scene(d20)
    scene.give("Thorveld", scene.gear("Short-bow", kind="weapon", dice="1D6"), readied=False)
    assert reading(d20, "thorveld draw bow").about["weapon"].key == "Short-bow"
    scene.give("Thorveld", scene.gear("Bowie", kind="weapon", dice="1D4"), readied=False)
    assert reading(d20, "thorveld draw bow").about["weapon"].key == "Bowie"
