"""Play that writes every kind of entry, and a walk through all that reads them."""

from django.urls import reverse

from campaign.journal.reveals import reveal
from campaign.sheets import catalog_edits, edits
from rolls.models import Pin, Request
from rolls.play import scene
from rolls.play.checks import repeats
from rolls.play.requests import asks
from rolls.play.settings import change_settings
from rolls.rules.checks import Roll
from rolls.rules.plans import Side
from tests.rolls.commands.box import run
from tests.seated import Phone
from tests.tables import by_gm

CAST = {
    "d10": {"a": "bob", "b": "maelle", "foe": "sbire", "boss": "vesper", "sum": "dex+ath", "bare": "5d"},
    "d20": {"a": "thorveld", "b": "dalyrus", "foe": "pirate", "boss": "capitaine", "sum": "pow+phy", "bare": "c14"},
}
LINES = [
    "chapter The docks",
    "{a} {sum} +1 # <b>why</b>",
    "{a} {sum} wp",
    "all {sum}",
    "{a} {sum} vs {foe} vs {bare}",
    "!{foe} {sum}",
    "{b} magic",
    "!2d6-1",
    "note <script>x</script>",
    "{a} is dazed -1 2r",
    "{a} not dazed",
    "{b} is blessed +1",
    "{a} willpower -1",
    "{boss} hide",
    "{a} > {foe} ko",
    "fight all,{boss},2x {foe}",
    "{a} pass",
    "{b} brief",
    "{a} draw bare",
    "{boss} > {a} parry overrule",
    "{a} > {boss} dodge overrule",
    "{b} magic @5 > {boss} 1d6",
    "next",
    "join 1x {foe}",
    "{b} leave",
    "{a},{boss} -1d6",
    "{a} +2",
    "{boss} -99",
    "undo",
    "end",
    "fight",
]


def _hero(campaign):
    return campaign.characters.filter(is_player=True).earliest("pk")


def _reveal(campaign):
    if secret := campaign.entries.filter(audience="gm", told__isnull=False).last():
        reveal(by_gm(campaign), secret.key, _hero(campaign).key)


def _answer(campaign):
    hero = _hero(campaign).key
    asks.ask(by_gm(campaign), Roll((Side(hero, (campaign.traits.first().key,)),)))
    asks.answer(by_gm(campaign), Request.objects.last().key, granted=False, reason="Not now")


def _edit(campaign):
    gm, hero = by_gm(campaign), _hero(campaign).key
    edits.edit_sheet(gm, hero, {"gm_notes": "Owes", "max_vitality": 30, "value.brawl": 4, "gear.bare-hands": "carried"})
    twin = edits.create_sheet(gm, {"name": f"Zoé {campaign.entries.count()}", "is_player": False})
    edits.set_archived(gm, edits.duplicate_sheet(gm, twin.key).key, True)
    scene.flip(gm, twin.key, "shows_vitality", True)


def _customise(campaign):
    gm, number = by_gm(campaign), campaign.entries.count()
    trait = catalog_edits.save_trait(gm, None, {"name": f"Knots {number}", "kind": "skill"})
    catalog_edits.move_trait(gm, "brawl", up=False)
    gear = catalog_edits.save_gear(gm, None, {"name": f"Rope {number}", "kind": "weapon", "dice": "1d4"})
    catalog_edits.save_gear(gm, gear.key, {"skill": trait.key, "unparriable": True})
    change_settings(gm, {"botch": "no-success", "naturals": True, "initiative_second": trait.key})


def _pin(campaign):
    repeats.pin(by_gm(campaign), Side(_hero(campaign).key, ("brawl",), bonus=1), on=True)


MOVES = [*LINES[:9], _reveal, "undo", _reveal, _answer, _edit, _customise, _pin, *LINES[9:]]


def play(campaign, moves=MOVES):
    """Every move is made, and leaves an entry or a pin."""
    for move in moves:
        before = _traces(campaign)
        make(campaign, move)
        assert _traces(campaign) != before, move
    return campaign


def make(campaign, move):
    if callable(move):
        move(campaign)
    else:
        run(campaign, move.format(**CAST[campaign.system]))


def _traces(campaign):
    return campaign.entries.count(), Pin.objects.count()


def use(campaign, client):
    """Opens the pages, rolls again and ends the fight. Gives all that was received."""

    def url(name, *keys):
        return reverse(name, args=[campaign.key, *keys])

    pages = ["screen", "screen_stream", "journal", "statistics", "characters", "traits", "gear", "settings", "roster"]
    answers = [client.get(url(name)) for name in pages]
    answers.append(client.get(url("journal_copy"), {"secrets": "on", "format": "markdown"}))
    answers.append(client.get(url("journal_copy")))
    if hero := campaign.characters.filter(is_player=True, archived=False).first():
        answers += [client.get(url("panel"), {"who": hero.key}), client.get(url("character", hero.key))]
        phone = Phone(campaign, hero.name)
        answers += [phone.get(name) for name in ("seat", "seat_journal", "seat_statistics")]
    assert {answer.status_code for answer in answers} == {200}
    again = campaign.entries.filter(kind__in=("roll", "dice")).values_list("key", flat=True)
    answers += [client.post(url("roll_again", key)) for key in list(again)]
    answers += [client.post(url(name)) for name in ("next", "end_fight")]
    assert {answer.status_code for answer in answers} <= {200, 204, 422}
    return "".join(answer.text for answer in answers)
