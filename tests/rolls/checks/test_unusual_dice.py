from django.urls import reverse

from tests.rolls.commands.box import run


def test_an_unusual_spread_says_how_often_fair_dice_give_it(empty_d10, gm_client):
    """Chi-square is 14 with 5 degrees of freedom, which fair dice reach 1.56 times in 100."""
    run(empty_d10, "20d6 =" + " 1" * 20, "4d6 = 2 2 2 2", *(f"9d6 ={f' {face}' * 9}" for face in (3, 4, 5, 6)))
    page = gm_client.get(reverse("statistics", args=[empty_d10.key])).text
    assert 'data-verdict="unusual"' in page
    assert "about once in 64," in page
