import pytest

from campaign.refusal import Refusal
from rolls.house_rules.services import change_settings
from rolls.play.table import Table
from rolls.post import services
from rolls.post.waiting import awaited
from tests.rolls.commands.box import run
from tests.rolls.play.script import key_of
from tests.tables import by_gm


def waited_on(campaign):
    return {each.who.name if each.who else "gm" for each in awaited(Table(campaign))}


@pytest.mark.both_databases
def test_at_the_table_only_a_fight_waits_on_anyone(d10):
    assert waited_on(d10) == set()
    run(d10, "fight bob,sbire")
    seen = []
    for _ in range(2):
        seen += awaited(Table(d10))
        run(d10, "next")
    assert {each.who and each.who.name for each in seen} == {"Bob", None}


@pytest.mark.both_databases
def test_the_away_are_neither_awaited_nor_reminded(d10):
    change_settings(by_gm(d10), {"pace": "post"})
    bob = key_of(d10, "Bob")
    assert services.remind(by_gm(d10), bob).for_players.to.name == "Bob"
    with pytest.raises(Refusal, match="an hour"):
        services.remind(by_gm(d10), bob)
    services.mark_away(by_gm(d10), bob, away=True)
    assert waited_on(d10) == {"Maëlle", "Jeanne", "Idriss"}
    with pytest.raises(Refusal, match="not waiting"):
        services.remind(by_gm(d10), bob)
