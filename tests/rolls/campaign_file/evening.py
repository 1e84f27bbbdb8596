"""Play that writes every kind of entry, and a walk through all that reads them."""

import re
from random import Random
from unittest.mock import patch

from django.urls import reverse

from campaign import journal
from campaign.catalog import services as catalog_edits
from campaign.catalog.services import save_heading
from campaign.codex import services as codex
from campaign.journal.corrections import correct
from campaign.journal.notes import write_note
from campaign.journal.reveals import reveal
from campaign.journal.revisions import Revision
from campaign.models import Meeting, Trait
from campaign.refusal import Refusal
from campaign.sheets import services as edits
from rolls.belongings import services as belongings
from rolls.cast import services as switches
from rolls.checks import repeats
from rolls.clues import services as knowledge
from rolls.combat import loot
from rolls.evening import closing, recap
from rolls.growth import services as purchases
from rolls.house_rules.services import change_settings
from rolls.magic.services import save_spell
from rolls.maps import services as maps
from rolls.models import Pin, Request
from rolls.notebook import services as notebook
from rolls.play.acts import perform
from rolls.play.table import Table
from rolls.post import services as posts
from rolls.requests import asks
from rolls.rules.checks import Roll
from rolls.rules.growth import BuyDot
from rolls.rules.magic.casting import Backlash
from rolls.rules.plans import Side
from rolls.scenes import stage
from rolls.session_zero.services import save_budget
from rolls.tv import services as tv
from tests.pictures import picture_in
from tests.rolls.commands.box import run
from tests.scenes import prepare_clue, prepare_scene
from tests.seated import Phone
from tests.tables import by_gm, save_line

CAST = {
    "d10": {"a": "bob", "b": "maelle", "foe": "sbire", "boss": "vesper", "sum": "dex+ath", "bare": "5d"}
    | {"effort": "wp", "gauge": "willpower -1", "first": "bob"},
    "d20": {"a": "thorveld", "b": "dalyrus", "foe": "pirate", "boss": "capitaine", "sum": "pow+phy", "bare": "c14"}
    | {"effort": "+2", "gauge": "experience +1", "first": "dalyrus"},
}
# All that a move may be refused for, when it is attempted out of its order.
OUT_OF_ORDER = re.compile(
    "No fight is running|already running|no wound to heal|not the turn of|could be: |no condition .* to lift"
    "|is dead|already dead|not in the fight|already has that in hand|cannot go to|no point of Willpower"
    "|not a standing secret|nothing to undo|[Nn]o (open )?task|already failed"
    "|is in the fight|already has one|maximum|highest"
)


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
    switches.flip(gm, [twin.key], "shows_vitality", True)


def _customise(campaign):
    gm, number = by_gm(campaign), campaign.entries.count()
    trait = catalog_edits.save_trait(gm, None, {"name": f"Knots {number}", "kind": "skill"})
    catalog_edits.move_trait(gm, "brawl", up=False)
    gear = catalog_edits.save_gear(gm, None, {"name": f"Rope {number}", "kind": "weapon", "dice": "1d4"})
    catalog_edits.save_gear(gm, gear.key, {"skill": trait.key, "unparriable": True})
    change_settings(gm, {"botch": "no-success", "naturals": True, "initiative_second": trait.key})
    save_budget(gm, {"freebies": number % 99})


def _correct(campaign):
    correct(by_gm(campaign), write_note(by_gm(campaign), "Rian").key, "Rain")


def _search(campaign):
    title = f"Cellar {campaign.entries.count()}."
    scene = prepare_scene(campaign, title, players_text="Damp", picture_id=picture_in(campaign).pk)
    clue = prepare_clue(campaign, scene, "Rope", "alertness", needed=50)
    stage.play(by_gm(campaign), scene.key)
    run(campaign, f'"{_hero(campaign).name}" search')
    knowledge.give(by_gm(campaign), clue.key, [_hero(campaign).key])
    codex.give(by_gm(campaign), codex.add_page(by_gm(campaign), "Guild", text=f"[[{title}]] %%lies%%").key)


def _map(campaign):
    page = codex.add_page(by_gm(campaign), "Plan", kind="map", picture_id=picture_in(campaign, "tan").pk)
    values = {"name": "Hall", "outline": "0,0 50,0 0,50", "scene_id": campaign.scenes.last().pk, "about_id": page.pk}
    room = maps.save_room(by_gm(campaign), Revision(values), page=page.key)
    maps.show_room(by_gm(campaign), room.key, [_hero(campaign).key])


def _notebook(campaign):
    notebook.write_party_page(by_gm(campaign), "Loot: [[Guild]]", "")
    notebook.forget(by_gm(campaign), Meeting.objects.filter(campaign=campaign).last().character.key)


def _by_post(campaign):
    gm, hero = by_gm(campaign), _hero(campaign).key
    change_settings(gm, {"pace": "post"})
    posts.narrate(gm, "Dawn %%already%%")
    posts.remind(gm, hero)
    posts.post(
        gm, Roll((Side(hero, (campaign.traits.filter(kind="skill", retired=False).first().key,)),), reason="I look")
    )
    asks.answer(gm, Request.objects.filter(campaign=campaign).latest("pk").key, granted=True)
    posts.mark_away(gm, hero, away=True)


def _spell(campaign):
    save_spell(by_gm(campaign), _hero(campaign).key, {"name": f"Bolt {campaign.entries.count()}"})


def _backlash(campaign):
    if not campaign.traits.filter(key="paradox").exists():
        with journal.unrecorded():
            Trait.objects.create(
                campaign=campaign,
                key="paradox",
                kind="gauge",
                name_fr="Paradoxe",
                name_en="Paradox",
                maximum=99,
                start=20,
            )
    edits.edit_sheet(by_gm(campaign), _hero(campaign).key, {"current.paradox": 6})
    perform(by_gm(campaign), Backlash(_hero(campaign).key))


def _close(campaign):
    belongings.perform(by_gm(campaign), belongings.Move("Pearls", 3, receivers=[_hero(campaign).key]))
    givers = campaign.characters.filter(is_player=False).values_list("key", flat=True)
    for pile in loot.piles_of(campaign, givers)[-1:]:
        loot.hand_over(by_gm(campaign), [pile.holders[0].key], pile.gear.key, _hero(campaign).key)
    recap.write(by_gm(campaign), recap.draft(campaign) or "Nothing")
    closing.close(by_gm(campaign), closing.Closing({_hero(campaign).key: 0}, 1, "", closing.last_key(campaign)))


def _grow(campaign):
    gm, hero = by_gm(campaign), _hero(campaign).key
    heading = save_heading(gm, None, {"name": f"Rotes {campaign.entries.count()}"})
    save_line(gm, hero, {"heading_id": heading.pk, "name": "Gold", "number": 5})
    purchases.buy(gm, BuyDot(hero, "stealth", Table(campaign).sheet(hero).values["stealth"], 0))


def _pin(campaign):
    repeats.pin(by_gm(campaign), Side(_hero(campaign).key, ("brawl",), bonus=1), on=True)


# Each move, with the kinds of the entries that it writes.
EVENING = [
    ("chapter The docks", "chapter"),
    ("{a} {sum} +1 # <b>why</b>", "roll"),
    ("{a} {sum} {effort}", "roll"),
    ("all {sum}", "roll"),
    ("{a} {sum} vs {foe} vs {bare}", "roll"),
    ("!{foe} {sum}", "roll"),
    ("{b} magic", "roll"),
    ("!2d6-1", "dice"),
    (_reveal, "reveal"),
    ("undo", "undo"),
    (_reveal, "reveal"),
    (_answer, "answer"),
    (_edit, "sheet sheet sheet sheet scene"),
    (_customise, "trait trait gear gear settings budget"),
    (_pin, ""),
    (_grow, "heading line purchase"),
    (_spell, "spell"),
    (_backlash, "sheet backlash"),
    ("task ritual *90", "task"),
    ("{a} {sum} into ritual", "roll"),
    ("{b} magic > {a} is warded +1", "roll"),
    (_correct, "note correction"),
    ("tell {a} You are followed", "message"),
    ("{a} is dazed -1 2r", "condition"),
    ("{a} not dazed", "condition"),
    ("{b} is blessed +1", "condition"),
    ("{a} {gauge}", "gauge"),
    ("{foe} hide", "scene"),
    ("{foe} show", "scene"),
    ("{a} > {foe} ko", "attack"),
    ("fight all,{boss},2x {foe}", "fight"),
    ("{first} pass", "turn"),
    ("{b} brief", "turn"),
    ("{a} draw bare", "turn"),
    ("{boss} > {a} parry overrule", "attack"),
    ("{a} > {boss} dodge overrule", "attack"),
    ("{b} magic @5 > {boss} 1d6", "roll"),
    ("next", "turn"),
    ("join 1x {foe}", "fight"),
    ("{b} leave", "fight"),
    ("{a},{boss} -1d6", "vitality"),
    ("{a} +2", "vitality"),
    ("{boss} -99", "vitality"),
    ("undo", "undo"),
    ("note <script>x</script>", "note"),
    ("end", "fight"),
    ("new npc Roche", "sheet"),
    ("roche draw syringe 1d6", "equipment"),
    ("undo", "undo"),
    ("redo", "redo"),
    (lambda campaign: tv.show(by_gm(campaign), "", picture_in(campaign, "olive").key), "tv"),
    ("rest 2", "rest"),
    (_close, "belongings loot recap rest closed"),
    (_by_post, "settings narration reminder post answer absence"),
    ("fight", "fight"),
    (_search, "preparation preparation preparation stage search clue page page-given"),
    (_map, "page room room-shown"),
    (_notebook, "party-page unmet"),
    ("date 9 December", "date"),
]


def play(campaign):
    """The evening, in which nothing is refused."""
    with patch("secrets.randbelow", Random(1).randrange):
        for move, kinds in EVENING:
            before = campaign.entries.count()
            _make(campaign, move)
            assert [entry.kind for entry in campaign.entries.order_by("pk")[before:]] == kinds.split(), move
    assert Pin.objects.filter(character=_hero(campaign)).exists()
    return campaign


def attempt(campaign, move):
    try:
        _make(campaign, move)
    except Refusal as refusal:
        if not OUT_OF_ORDER.search(str(refusal)):
            raise


def _make(campaign, move):
    if callable(move):
        move(campaign)
    else:
        run(campaign, move.format(**CAST[campaign.system]))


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
