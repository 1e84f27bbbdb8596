from rolls.models import Newcomer
from rolls.play.table import Table
from rolls.session_zero import services
from rolls.session_zero.making import Making
from tests.tables import by_gm, named


def test_a_new_mage_has_the_quintessence_of_her_avatar(d10):
    lines = [["backgrounds", "Avatar", 4, ""]]
    newcomer = Newcomer.objects.create(campaign=d10, values={"name": "Noor"}, lines=lines, submitted=True)
    services.approve(by_gm(d10), newcomer.key, Making.of(newcomer).fingerprint)
    key = named(d10, "Noor").key
    assert Table(d10).state([key]).actors[key].gauges["quintessence"] == (4, 20)
