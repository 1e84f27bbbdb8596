"""Spheres, saved spells, long tasks and specialities in the command box."""

import pytest

from campaign import journal
from campaign.models import Rating, Trait
from campaign.sheets.services import create_sheet
from rolls.play.table import Table
from rolls.rules.magic.casting import Spell
from tests.rolls.commands.box import preview, reading, run, save, sides
from tests.rolls.play.script import refused
from tests.tables import by_gm, named


def plan(campaign, line):
    return reading(campaign, line).about["preview"].plan


def actor(campaign, name):
    key = named(campaign, name).key
    return Table(campaign).state([key]).actors[key]


def tasks(campaign):
    return [(task.name, task.progress, task.state) for task in Table(campaign).now.tasks.values()]


@pytest.fixture
def d10(d10):
    run(d10, "maelle quintessence +2")
    return d10


def test_spheres_manner_and_quintessence_come_in_any_order_and_either_language(d10, gm_client):
    vulgar = Spell(spheres=(("forces", 2),), manner="vulgar", quintessence=1)
    for line in ("magic forces2 vulgar q1", "magie Q1 vulgaire for 2", "magic quintessence 1 +1 forces2 *2 vulgar wp"):
        assert plan(d10, f"maelle {line}").spell == vulgar, line
    for words, difficulty in {"": 5, "coïncidente": 5, "témoins": 7, "devant témoins": 7, "@8 witnessed": 8}.items():
        assert sides(d10, f"maelle magic forces2 {words}") == [("Maëlle", "", 3, difficulty)]
    ratings = actor(d10, "Maëlle").ratings
    for line in ("maelle magic prime1 forces", "maelle magic forces+prime1", "maelle magic forces, prime 1"):
        assert plan(d10, line).spell.spheres == (("forces", ratings["forces"]), ("prime", 1))

    shown = preview(gm_client, d10, "maelle magic forces2 vulgar q1").text
    assert all(part in shown for part in ("data-chance", 'data-notice="gauge"', 'data-notice="paradox"'))
    before = actor(d10, "Maëlle").gauges
    run(d10, "maelle magic forces2 vulgar q1 = 5 5 2")
    after = actor(d10, "Maëlle").gauges
    assert [after[key].points - before[key].points for key in ("quintessence", "paradox")] == [-1, 1]
    run(d10, f"maelle paradox +{5 - after['paradox'].points}", "maelle contrecoup = 6 6 2 2 2")
    assert actor(d10, "Maëlle").gauges["paradox"].points == 3


def test_what_cannot_be_cast_is_refused(d10):
    for line, cause in {
        "maelle magic forces5": "cannot use level 5",
        "maelle magic forces2 q4": "at most 3",
        "maelle magic vulgar": "Name a sphere",
        "maelle magic forces1 forces2": "only once",
        "maelle magic forces2 vulgar witnessed": "makes no sense",
        "maelle magic forces2 q1 q2": "makes no sense",
        "maelle,idriss magic forces2": "one caster",
        "maelle dex forces2": "makes no sense",
        "maelle magic > sbire": "dice are missing",
        "maelle magic > sbire 2d6 per": "per success",
        "maelle backlash": "at least 5",
        "all backlash": "one caster",
        "bob dex+ath spec": "No speciality",
    }.items():
        with refused(d10, cause):
            run(d10, line)


def test_a_spell_wounds_heals_or_gives_a_condition(d10):
    full = named(d10, "Bob").vitality
    run(d10, "maelle magic > bob 3 par succès @5 = 5 5 2")
    assert named(d10, "Bob").vitality == full - 6
    run(d10, "maelle magic > bob +1d6 = 6 2 2 4")
    assert named(d10, "Bob").vitality == full - 2
    run(d10, "maelle magic forces2 > bob,jeanne is dazed -1 2r = 6 2 2")
    assert [each[:3] for each in actor(d10, "Jeanne").conditions] == [("Dazed", -1, 2)]
    spell = plan(d10, "maelle magic forces2 > bob is held fast vulgar q1").spell
    assert (spell.condition, spell.manner, spell.quintessence) == ("Held fast", "vulgar", 1)


def test_a_saved_spell_is_cast_by_name_and_what_is_typed_overrides_it(d10):
    bolt = {"spheres": {"forces": 2}, "manner": "vulgar", "effect": "wound", "dice": "1d6", "difficulty": 8}
    save(d10, "Maëlle", name="Force bolt", needed=2, **bolt)
    run(d10, "fight maelle,3x sbire", "task ritual *10")
    for words, expected in {
        "bolt": (8, 2, 0, "1d6", 0),
        "force bolt > sbire1-3": (8, 2, 0, "1d6", 3),
        "q1 bolt *1 > sbire1 2d6": (7, 1, 0, "2d6", 1),
        '"force" > sbire1 +1 @5': (5, 2, 1, "1d6", 1),
        "bolt into ritual": (8, 1, 0, "1d6", 0),
    }.items():
        cast = plan(d10, f"maelle magic {words}")
        side = cast.sides[0]
        assert (cast.spell.name, cast.spell.effect) == ("Force bolt", "wound")
        assert (side.difficulty, side.needed, side.bonus, cast.spell.dice, len(cast.targets)) == expected, words
    assert plan(d10, "maelle magic force").spell.name == ""


def test_a_task_is_opened_rolled_into_continued_and_put_away(d10):
    run(d10, "tâche the old lock *6 5r", "!task ritual *10", "bob dex vers old lock @7 = 7 2 2 2")
    assert [task.secret for task in Table(d10).now.tasks.values()] == [False, True]
    assert [side[0] for side in sides(d10, "bob,jeanne dex into lock")] == ["Bob", "Jeanne"]
    run(d10, "continue lock wp = 7 7 6 2", "3d into lock = 6 6 2")
    assert tasks(d10) == [("the old lock", 6, "done"), ("ritual", 0, "open")]
    for line, cause in {
        "bob dex into lock": "already done",
        "continue": "no roll to repeat",
        "bob dex into": "name of a task is missing",
        "bob dex *2 into ritual": "they add up",
        "bob dex vs jeanne into ritual": "no opponent",
        "task door": "Give the total",
        "task *5": "name of a task is missing",
        "task door *201": "from 1 to 200",
        "task door *5 0r": "from 1 to 50",
    }.items():
        with refused(d10, cause):
            run(d10, line)
    run(d10, "!maelle magic into ritual = 6 2 2", "ranger lock")
    assert plan(d10, "continuer").secret
    run(d10, "task ritual *3", "3d into ritual = 6 6 2")
    assert tasks(d10) == [("ritual", 1, "open"), ("ritual", 2, "open")]


def test_a_d20_roll_adds_its_margin(d20):
    run(d20, "task chase *20", "c14 into chase = 9")
    assert tasks(d20) == [("chase", 5, "open")]


def test_a_speciality_serves_rolls_and_attacks(d10):
    skill = actor(d10, "Bob").weapon.traits[-1]
    with journal.locked(d10), journal.unrecorded():
        Rating.objects.filter(character=named(d10, "Bob"), trait__key=skill).update(speciality="Low blows")
    assert reading(d10, f"bob dex+{skill} spé @7").about["preview"].ready.attempts[0].check.doubles
    for line in ("bob > sbire spec", "bob > sbire parry speciality"):
        assert reading(d10, line).about["preview"].ready.strikes[0].attack.check.doubles


@pytest.mark.parametrize("word", ["task", "continue", "close", "ranger"])
def test_a_name_that_starts_like_a_new_word_is_still_that_name(d10, word):
    create_sheet(by_gm(d10), {"name": f"{word}y"})
    assert sides(d10, f"{word} dex")[0][0] == f"{word}y"


def test_a_trait_that_starts_like_a_new_word_is_still_that_trait(d10):
    with journal.locked(d10), journal.unrecorded():
        for key, name in {"brawl": "Versification", "athletics": "Spectacle", "alertness": "Backlashing"}.items():
            d10.traits.filter(key=key).update(name_en=name)
        d10.traits.get(key="brawl").save()
    assert sides(d10, "bob backlash")[0][1] == "alertness"
    assert sides(d10, "bob force+vers")[0][1] == "strength+brawl"
    assert [side[1] for side in sides(d10, "bob dex vs jeanne vers vs idriss spec")][1:] == ["brawl", "athletics"]
    assert plan(d10, "bob > sbire parry spec").strikes[0].parry_traits == ("athletics",)
    assert plan(d10, "5d10 into the night").reason == "into the night"


def test_completions_and_suggestions(d10, gm_client):
    save(d10, "Maëlle", name="Blue spark", spheres={"forces": 1})
    run(d10, "task ritual *10")
    for typed, first in {
        "maelle magic ": 'maelle magic "Blue spark"',
        "maelle magic blu": 'maelle magic "Blue spark"',
        "maelle magic forc": "maelle magic Forces",
        "maelle magic forces2 ": "maelle magic forces2 vulgar",
        "maelle magic forcse2 q1": "maelle magic Forces2 q1",
        "maelle magic forces2 vulgra": "maelle magic forces2 vulgar",
        "bob dex itno ritual": "bob dex into ritual",
        "bob dex into ": "bob dex into ritual",
        "bob dex into ritaul @7": "bob dex into ritual @7",
        "maelle bakclash": "maelle backlash",
    }.items():
        assert preview(gm_client, d10, typed).context["completions"][0][1] == first, typed


def test_spheres_are_neither_shown_nor_read_where_the_campaign_has_none(d10, d20, gm_client):
    def helps(campaign):
        return "Quintessence" in gm_client.get(f"{campaign.get_absolute_url()}command/syntax/").text

    assert (helps(d10), helps(d20)) == (True, False)
    with journal.locked(d10), journal.unrecorded():
        for gauge in Trait.objects.filter(campaign=d10, key__in=("quintessence", "paradox")):
            gauge.retired = True
            gauge.save()
    assert not helps(d10)
    with refused(d10, "makes no sense"):
        run(d10, "maelle magic forces2")
